//! What goes into the checks around a call, and what comes out.

use std::sync::Arc;

use graft_schema::Input;

use super::entry::Entry;
use crate::context::{CallContext, OperationId};
use crate::host::{Host, Reply};
use crate::metrics::Ending;
use crate::rpc::Fault;

/// One round of a call to a tool, resource or prompt.
pub(crate) struct Attempt<'a> {
    /// What is called.
    pub(crate) entry: &'a Arc<Entry>,
    /// The host's code for it.
    pub(crate) operation: OperationId,
    /// Checks the arguments; with none, any JSON is passed on as it is.
    pub(crate) input: Option<&'a Input>,
    /// JSON, of which only the brackets and quotes may have been checked.
    pub(crate) arguments: Option<&'a str>,
    /// Who calls, and how.
    pub(crate) context: &'a Arc<CallContext>,
    /// Where the operation runs.
    pub(crate) host: &'a Arc<dyn Host>,
}

/// How an attempt ended.
pub(crate) enum Outcome {
    /// The host's code ran.
    Replied(Reply),
    /// The user must say yes to `message`; then the call is attempted again.
    Confirm {
        /// Names the question.
        key: String,
        /// What the user is shown.
        message: String,
    },
    /// The arguments do not fit; what to tell the model.
    Invalid(String),
    /// The call did not run, or passed its deadline; what to tell the model.
    Refused(String),
    /// An OAuth client must come back with more scopes.
    Challenge(Fault),
    /// The client cancelled the call.
    Cancelled,
}

/// Why a call goes no further than its checks.
pub(super) struct Stop(pub(super) Ending, pub(super) Box<Outcome>);

impl Stop {
    pub(super) fn refused(ending: Ending, why: impl Into<String>) -> Self {
        Self(ending, Box::new(Outcome::Refused(why.into())))
    }
}

impl Attempt<'_> {
    /// The same text for all spellings of the same arguments.
    pub(super) fn canonical(&self, checked: &[u8]) -> String {
        self.input.map_or_else(|| self.arguments.unwrap_or("{}").to_owned(), |input| input.to_json(checked))
    }
}

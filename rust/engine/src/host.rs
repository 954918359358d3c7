//! What the engine asks of the program that it lives in.

use std::sync::Arc;

use crate::context::{CallContext, OperationId};

/// Runs jobs on the host's own threads.
pub trait Host: Send + Sync {
    /// Takes a job, without blocking.
    fn submit(&self, job: Job);

    /// Whether jobs run on a thread that the host lent for this request, which must never wait for a permit.
    fn lends_request_thread(&self) -> bool {
        false
    }
}

/// One run of an operation.
pub struct Job {
    /// What to run.
    pub operation: OperationId,
    /// Checked arguments, or whatever else the operation takes.
    pub input: Vec<u8>,
    /// The call that the job serves, if any.
    pub context: Option<Arc<CallContext>>,
    /// Called when the host's code has returned, even if nobody waits any more; dropped if it never ran.
    pub done: Box<dyn FnOnce(Reply) + Send>,
}

impl Job {
    /// Whether the call that it serves has been cancelled, or has passed its deadline.
    pub fn is_cancelled(&self) -> bool {
        self.context.as_ref().is_some_and(|context| context.is_cancelled())
    }

    /// Ends a job that will not run, so that a retry is not taken for a repeat.
    pub fn decline(self, reason: &str) {
        self.context.iter().for_each(|context| context.set_declined());
        (self.done)(Reply::Failed(reason.to_owned()));
    }
}

/// How an operation ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    /// The text of one text block, not yet escaped.
    Text(String),
    /// A JSON object to send as structured content and as text.
    Structured(String),
    /// JSON in a shape that the operation and its user in the engine agree on.
    Json(String),
    /// A failure, in words fit for the caller.
    Failed(String),
    /// The operation unwound to ask the client; JSON that holds the questions.
    Asked(String),
    /// A JSON-RPC error object to answer with.
    Error(String),
}

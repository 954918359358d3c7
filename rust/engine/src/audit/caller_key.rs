//! Whose record it is, for sharing the log fairly.

use std::sync::Arc;

use crate::caller::Caller;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallerKey {
    pub(super) authenticator: &'static str,
    pub(super) name: String,
    /// Tells anonymous callers apart.
    pub(super) address: Option<Arc<str>>,
}

impl CallerKey {
    pub(super) fn of(caller: &Caller) -> Self {
        Self {
            authenticator: caller.authenticator,
            name: caller.name.clone(),
            address: caller.address.clone(),
        }
    }
}

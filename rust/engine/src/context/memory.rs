//! The memory that a call holds for its arguments and its result.

use super::CallContext;
use crate::shares::Lease;

impl CallContext {
    /// Keeps a lease, in place of any other, for as long as the call or its method lasts.
    pub(crate) fn hold(&self, lease: Option<Lease>) {
        let former = std::mem::replace(&mut self.state.lock().memory, lease);
        drop(former);
    }

    /// Tells whether the caller has room for so many more bytes, and holds them if so.
    pub(super) fn hold_more(&self, bytes: usize) -> bool {
        let Some(account) = self.outbox.account() else { return true };
        let mut state = self.state.lock();
        let lease = state.memory.get_or_insert_with(|| account.nothing());
        lease.resize(lease.amount().saturating_add(bytes))
    }
}

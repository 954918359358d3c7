//! What the guard and the host's code may learn about the call that they serve.

use std::sync::Arc;

use crate::exchange::RequestHead;
use crate::guard::Caller;

/// One call, from arrival to reply.
pub struct CallContext {
    /// Who calls.
    pub caller: Arc<Caller>,
    /// The HTTP request; stdio has none.
    pub head: Option<Arc<RequestHead>>,
}

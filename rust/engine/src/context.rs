//! What the guard and the host's code may learn about the call that they serve.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};

use parking_lot::Mutex;

use crate::exchange::RequestHead;
use crate::guard::Caller;

/// One call, from arrival to reply.
pub struct CallContext {
    /// Who calls.
    pub caller: Arc<Caller>,
    /// The HTTP request; stdio has none.
    pub head: Option<Arc<RequestHead>>,
    client_name: Option<String>,
    trace_parent: Option<String>,
    can_confirm: bool,
    is_task: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    cancelled: bool,
    waiting: Vec<Waker>,
    confirmation: Option<(String, bool)>,
}

impl CallContext {
    /// A call from a client that can, or cannot, ask its user.
    #[cfg(test)]
    pub fn for_test(caller: Arc<Caller>, head: Option<Arc<RequestHead>>, can_confirm: bool) -> Arc<Self> {
        let state = Mutex::default();
        Arc::new(Self {
            caller,
            head,
            client_name: None,
            trace_parent: None,
            can_confirm,
            is_task: false,
            state,
        })
    }

    /// The name that the client program gave itself.
    pub fn client_name(&self) -> Option<&str> {
        self.client_name.as_deref()
    }

    /// The W3C `traceparent` of the request's `_meta`, or else of its headers.
    pub fn trace_parent(&self) -> Option<&str> {
        self.trace_parent.as_deref()
    }

    /// Whether the client can put a yes-or-no question to its user.
    pub fn can_confirm(&self) -> bool {
        self.can_confirm
    }

    /// The key of the confirmation that the user answered last, and whether they accepted.
    pub fn confirmation(&self) -> Option<(String, bool)> {
        self.state.lock().confirmation.clone()
    }

    /// Records the user's answer to a confirmation.
    pub fn set_confirmation(&self, key: String, accepted: bool) {
        self.state.lock().confirmation = Some((key, accepted));
    }

    /// Whether the call runs as a task, with no request waiting for it.
    pub fn is_task(&self) -> bool {
        self.is_task
    }

    /// Sets the cancellation flag, and runs the host's callbacks.
    pub fn cancel(&self) {
        let mut state = self.state.lock();
        state.cancelled = true;
        state.waiting.drain(..).for_each(Waker::wake);
    }

    /// Whether the cancellation flag is set.
    pub fn is_cancelled(&self) -> bool {
        self.state.lock().cancelled
    }

    /// Ends once the cancellation flag is set.
    pub async fn cancelled(&self) {
        poll_fn(|task| {
            let mut state = self.state.lock();
            if state.cancelled {
                return Poll::Ready(());
            }
            if !state.waiting.iter().any(|waker| waker.will_wake(task.waker())) {
                state.waiting.push(task.waker().clone());
            }
            Poll::Pending
        })
        .await
    }

    /// Answers a question from the job that serves this call, without blocking.
    pub fn query(&self, _question: &[u8]) -> Vec<u8> {
        self.is_cancelled().to_string().into_bytes()
    }
}

//! What the policy and the host's code may learn about the call that they serve.

mod query;
mod trace;

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::task::{Poll, Waker};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use crate::asking::{Dialogue, Origin};
use crate::caller::Caller;
use crate::client::{Ability, Client, Level};
use crate::conversation::Outbox;
use crate::exchange::RequestHead;
use crate::rpc::Meta;
use crate::shares::Lease;
use trace::Trace;

/// Names a piece of host code (a tool, a resource, an authenticator, a sink). The host picks the number.
pub type OperationId = u32;

/// Runs host code whose reply nobody waits for.
pub(crate) trait Callbacks: Send + Sync {
    fn call_back(&self, operation: OperationId, input: Vec<u8>);
}

/// Takes rows for a query, while the method that gives them still runs.
pub(crate) trait RowReader: Send + Sync {
    /// Tells whether more are wanted.
    fn take(&self, rows: &str) -> bool;
}

/// What a call takes from its request.
pub(crate) struct CallParts<'a> {
    pub(crate) caller: Arc<Caller>,
    pub(crate) head: Option<Arc<RequestHead>>,
    pub(crate) client: Client,
    pub(crate) meta: &'a Meta<'a>,
    pub(crate) log_level: Option<Level>,
    pub(crate) may_ask: bool,
    pub(crate) in_batch: bool,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) callbacks: Arc<dyn Callbacks>,
}

/// One call, from arrival to reply, through all its rounds.
pub struct CallContext {
    /// Who calls.
    pub caller: Arc<Caller>,
    /// The HTTP request; stdio has none.
    pub head: Option<Arc<RequestHead>>,
    pub(crate) client: Client,
    trace: Trace,
    progress_token: Option<Box<RawValue>>,
    log_level: Option<Level>,
    may_ask: bool,
    in_batch: bool,
    outbox: Arc<Outbox>,
    callbacks: Arc<dyn Callbacks>,
    /// Set under the lock of `state`, so that no waiter or watcher misses it.
    cancelled: AtomicBool,
    is_task: AtomicBool,
    is_cut: AtomicBool,
    rows: Option<Arc<dyn RowReader>>,
    timeout_millis: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    declined: bool,
    denied: bool,
    waiting: SmallVec<[Waker; 1]>,
    /// Each runs once, to learn whether the call was cancelled or is simply over.
    watchers: Vec<OperationId>,
    progress: Option<f64>,
    dialogue: Option<Box<Dialogue>>,
    memory: Option<Lease>,
}

impl CallContext {
    pub(crate) fn new(parts: CallParts<'_>) -> Arc<Self> {
        let CallParts { caller, head, client, meta, log_level, may_ask, in_batch, outbox, callbacks } = parts;
        Arc::new(Self {
            caller,
            head,
            client,
            trace: Trace::of(meta),
            progress_token: meta.progress_token.map(RawValue::to_owned),
            log_level,
            may_ask,
            in_batch,
            outbox,
            callbacks,
            cancelled: false.into(),
            is_task: false.into(),
            is_cut: false.into(),
            rows: None,
            timeout_millis: 0.into(),
            state: Mutex::default(),
        })
    }

    /// A call that a query makes for this one's caller. It can ask the client nothing, and tells it nothing.
    pub(crate) fn for_page(&self, rows: Arc<dyn RowReader>) -> Arc<Self> {
        Arc::new(Self {
            caller: self.caller.clone(),
            head: self.head.clone(),
            client: Client { abilities: 0, ..self.client },
            trace: self.trace.clone(),
            progress_token: None,
            log_level: None,
            may_ask: true,
            // The next page needs the container's thread too.
            in_batch: true,
            outbox: self.outbox.clone(),
            callbacks: self.callbacks.clone(),
            cancelled: false.into(),
            is_task: false.into(),
            is_cut: false.into(),
            rows: Some(rows),
            timeout_millis: 0.into(),
            state: Mutex::default(),
        })
    }

    /// Whether the result goes to a query and not to a model, so that it need not be cut to a model's size.
    pub fn reads_rows(&self) -> bool {
        self.rows.is_some()
    }

    /// Gives a query a list of rows ahead of the reply. Tells whether it wants more.
    pub fn give_rows(&self, rows: &str) -> bool {
        !self.is_cancelled() && self.rows.as_ref().is_some_and(|reader| reader.take(rows))
    }

    /// Notes that the result is cut short, and that its note ends with "Ask for less at a time."
    pub fn set_cut(&self) {
        self.is_cut.store(true, Relaxed);
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.is_cut.load(Relaxed)
    }

    /// The name that the client program gave itself.
    pub fn client_name(&self) -> Option<&str> {
        self.client.name.as_deref()
    }

    /// The W3C `traceparent` of the request's `_meta`, or else of its headers, if it is well formed.
    pub fn trace_parent(&self) -> Option<&str> {
        self.trace.parent(self.head.as_deref())
    }

    /// Whether the client can put a yes-or-no question to its user.
    pub fn can_confirm(&self) -> bool {
        self.client.can(Ability::Forms)
    }

    /// The key of the confirmation that the user answered last, and whether they accepted.
    pub fn confirmation(&self) -> Option<(String, bool)> {
        self.state.lock().dialogue.as_ref()?.confirmation.clone()
    }

    /// Where the answers that the client carried back to this call began, if it carried any.
    pub(crate) fn answered(&self, by_answers: bool) -> Option<Origin> {
        self.may_ask.then(|| self.state.lock().dialogue.as_ref()?.origin(by_answers))?
    }

    /// Drops the answers that came with no signed state, to questions that nobody had put.
    pub(crate) fn forget_volunteered_answers(&self) {
        if self.may_ask {
            self.state.lock().dialogue.iter_mut().for_each(|dialogue| dialogue.volunteered.clear());
        }
    }

    pub(crate) fn with_dialogue<T>(&self, step: impl FnOnce(&mut Dialogue) -> T) -> T {
        step(self.state.lock().dialogue.get_or_insert_default())
    }

    /// Whether the call runs as a task, with no request waiting for it.
    pub fn is_task(&self) -> bool {
        self.is_task.load(SeqCst)
    }

    pub(crate) fn set_task(&self) {
        self.is_task.store(true, SeqCst);
    }

    /// Keeps a lease, in place of any other, for as long as the call or its method lasts.
    pub(crate) fn hold(&self, lease: Option<Lease>) {
        let former = std::mem::replace(&mut self.state.lock().memory, lease);
        drop(former);
    }

    /// Tells whether the caller has room for a new amount of memory, and holds it if so.
    fn resize_held(&self, to: impl FnOnce(usize) -> usize) -> bool {
        let Some(account) = self.outbox.account() else { return true };
        let mut state = self.state.lock();
        let lease = state.memory.get_or_insert_with(|| account.nothing());
        lease.resize(to(lease.amount()))
    }

    /// Notes how long the job that is about to be submitted may take.
    pub(crate) fn set_timeout(&self, timeout: Duration) {
        self.timeout_millis.store(timeout.as_millis() as u64, Relaxed);
    }

    /// Whether the same request may bring another job once this call's has ended.
    pub fn may_be_followed(&self) -> bool {
        self.in_batch || self.may_ask && !self.client.revision.is_stateless()
    }

    pub(crate) fn set_declined(&self) {
        self.state.lock().declined = true;
    }

    /// Whether the host gave the job back without running it.
    pub(crate) fn is_declined(&self) -> bool {
        self.state.lock().declined
    }

    /// Notes that one of the host's guards has refused the call.
    pub fn set_denied(&self) {
        self.state.lock().denied = true;
    }

    pub(crate) fn is_denied(&self) -> bool {
        self.state.lock().denied
    }

    /// Sets the cancellation flag, and runs the host's callbacks.
    pub fn cancel(&self) {
        let mut state = self.state.lock();
        self.cancelled.store(true, SeqCst);
        let (waiting, watchers) = (std::mem::take(&mut state.waiting), std::mem::take(&mut state.watchers));
        drop(state);
        waiting.into_iter().for_each(Waker::wake);
        self.run_watchers(watchers, true);
    }

    fn run_watchers(&self, watchers: Vec<OperationId>, cancelled: bool) {
        for operation in watchers {
            self.callbacks.call_back(operation, cancelled.to_string().into_bytes());
        }
    }

    /// Whether the cancellation flag is set.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(SeqCst)
    }

    /// Ends once the cancellation flag is set.
    pub async fn cancelled(&self) {
        poll_fn(|task| {
            let mut state = self.state.lock();
            if self.is_cancelled() {
                return Poll::Ready(());
            }
            if !state.waiting.iter().any(|waker| waker.will_wake(task.waker())) {
                state.waiting.push(task.waker().clone());
            }
            Poll::Pending
        })
        .await
    }

    /// Lets go of the callbacks of a run that has unwound.
    pub(crate) fn release_watchers(&self) {
        let watchers = std::mem::take(&mut self.state.lock().watchers);
        self.run_watchers(watchers, false);
    }
}

impl Drop for CallContext {
    fn drop(&mut self) {
        self.release_watchers();
    }
}

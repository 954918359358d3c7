//! The work on one POST or line, as a stream of what it has to say.

use std::collections::VecDeque;
use std::future::Future;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, Stream};
use parking_lot::Mutex;

use crate::rpc::Answer;
use crate::shares::{Account, Lease, SMALL};

/// How many bytes of notifications may wait for a slow client.
const BACKLOG: usize = 1 << 20;

pub(crate) enum Event {
    /// A notification or a request for the client.
    Message(Bytes),
    /// The client may hang up, and come back for the rest.
    Release,
    /// The last event. Notifications, responses and cancelled requests have no answer.
    Done(Option<Answer>),
}

/// Where any thread leaves messages that go ahead of the answer.
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    account: OnceLock<Account>,
}

#[derive(Default)]
struct Queue {
    events: VecDeque<Event>,
    bytes: usize,
    /// For the backlog, once there has been one.
    memory: Option<Lease>,
    reader: Option<Waker>,
    open: bool,
    idle: bool,
    cancelled: bool,
}

impl Outbox {
    /// It is not `open` for a client that reads nothing but the answer.
    pub(crate) fn new(open: bool) -> Arc<Self> {
        Arc::new(Self { queue: Mutex::new(Queue { open, ..Queue::default() }), account: OnceLock::new() })
    }

    /// What the conversation's memory is charged to.
    pub(crate) fn account(&self) -> Option<&Account> {
        self.account.get()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.queue.lock().open
    }

    /// Queues a notification unless the client is far behind, and tells whether it did.
    pub(crate) fn offer(&self, message: Bytes) -> bool {
        let mut queue = self.queue.lock();
        let bytes = queue.bytes + message.len();
        let has_room = queue.open
            && queue.bytes < BACKLOG
            && self
                .account()
                .filter(|_| bytes > SMALL)
                .is_none_or(|account| queue.memory.get_or_insert_with(|| account.nothing()).resize(bytes));
        drop(queue);
        has_room && self.send(Event::Message(message))
    }

    /// Queues what must not be lost.
    pub(crate) fn send(&self, event: Event) -> bool {
        let mut queue = self.queue.lock();
        if !queue.open {
            return false;
        }
        queue.bytes += event.size();
        queue.events.push_back(event);
        let reader = queue.reader.take();
        drop(queue);
        reader.into_iter().for_each(Waker::wake);
        true
    }

    /// Promises that the work will run no more of the host's code.
    pub(crate) fn set_idle(&self) {
        self.queue.lock().idle = true;
    }

    /// Notes that a request was cancelled, which from its silence alone looks like a notification.
    pub(crate) fn set_cancelled(&self) {
        self.queue.lock().cancelled = true;
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.queue.lock().idle
    }
}

impl Event {
    /// The message or answer, if the event has one.
    pub(crate) fn into_json(self) -> Option<Bytes> {
        match self {
            Self::Message(json) | Self::Done(Some(Answer { json, .. })) => Some(json),
            Self::Release | Self::Done(None) => None,
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::Message(message) => message.len(),
            Self::Release | Self::Done(_) => 0,
        }
    }
}

/// Polling it drives the work; dropping it drops the work.
pub(crate) struct Conversation {
    outbox: Arc<Outbox>,
    work: Option<BoxFuture<'static, Option<Answer>>>,
    last: Option<Event>,
    /// Whether the answer goes on to wait in a queue of another's, where no connection bounds small ones.
    is_relayed: bool,
}

impl Conversation {
    pub(crate) fn new(
        outbox: Arc<Outbox>,
        account: Account,
        is_relayed: bool,
        work: impl Future<Output = Option<Answer>> + Send + 'static,
    ) -> Self {
        outbox.account.get_or_init(|| account);
        Self { outbox, work: Some(work.boxed()), last: None, is_relayed }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.outbox.is_idle()
    }

    pub(crate) fn was_cancelled(&self) -> bool {
        self.outbox.queue.lock().cancelled
    }

    fn count(&self, json: Bytes) -> Bytes {
        match self.outbox.account() {
            Some(account) => account.count(json),
            None => json,
        }
    }
}

impl Stream for Conversation {
    type Item = Event;

    fn poll_next(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Event>> {
        let this = self.get_mut();
        if let Some(Poll::Ready(mut answer)) = this.work.as_mut().map(|work| work.poll_unpin(task)) {
            this.work = None;
            // An answer that comes first is sent at once, and counted by whoever sends it.
            let waits = || !this.outbox.queue.lock().events.is_empty();
            if let Some(Answer { json, .. }) = &mut answer
                && (this.is_relayed || json.len() > SMALL && waits())
            {
                *json = this.count(std::mem::take(json));
            }
            this.last = Some(Event::Done(answer));
        }
        let mut queue = this.outbox.queue.lock();
        if this.work.is_none() {
            (queue.open, queue.reader) = (false, None);
        }
        if let Some(event) = queue.events.pop_front() {
            queue.bytes -= event.size();
            let left = queue.bytes;
            queue.memory.iter_mut().for_each(|lease| lease.overdraw(left));
            return Poll::Ready(Some(match event {
                Event::Message(json) if this.is_relayed => Event::Message(this.count(json)),
                event => event,
            }));
        }
        if this.work.is_none() {
            return Poll::Ready(this.last.take());
        }
        if !queue.reader.as_ref().is_some_and(|reader| reader.will_wake(task.waker())) {
            queue.reader = Some(task.waker().clone());
        }
        Poll::Pending
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        // A method that outlives its request may go on reporting progress.
        if self.work.is_some() || self.last.is_some() {
            *self.outbox.queue.lock() = Queue::default();
        }
    }
}

//! The work on one POST or line, as a stream of what it has to say.

use std::collections::VecDeque;
use std::future::Future;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, Stream};
use parking_lot::Mutex;

use crate::rpc::Answer;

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
pub(crate) struct Outbox(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    events: VecDeque<Event>,
    bytes: usize,
    reader: Option<Waker>,
    open: bool,
    idle: bool,
}

impl Outbox {
    /// It is not `open` for a client that reads nothing but the answer.
    pub(crate) fn new(open: bool) -> Arc<Self> {
        Arc::new(Self(Mutex::new(Queue { open, ..Queue::default() })))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.0.lock().open
    }

    /// Queues a notification unless the client is far behind, and tells whether it did.
    pub(crate) fn offer(&self, message: Bytes) -> bool {
        let has_room = self.0.lock().bytes < BACKLOG;
        has_room && self.send(Event::Message(message))
    }

    /// Queues what must not be lost.
    pub(crate) fn send(&self, event: Event) -> bool {
        let mut queue = self.0.lock();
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
        self.0.lock().idle = true;
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.0.lock().idle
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
}

impl Conversation {
    pub(crate) fn new(
        outbox: Arc<Outbox>,
        work: impl Future<Output = Option<Answer>> + Send + 'static,
    ) -> Self {
        Self { outbox, work: Some(work.boxed()), last: None }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.outbox.is_idle()
    }
}

impl Stream for Conversation {
    type Item = Event;

    fn poll_next(self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Event>> {
        let this = self.get_mut();
        if let Some(Poll::Ready(answer)) = this.work.as_mut().map(|work| work.poll_unpin(task)) {
            this.work = None;
            this.last = Some(Event::Done(answer));
        }
        let mut queue = this.outbox.0.lock();
        if this.work.is_none() {
            (queue.open, queue.reader) = (false, None);
        }
        if let Some(event) = queue.events.pop_front() {
            queue.bytes -= event.size();
            return Poll::Ready(Some(event));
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
            *self.outbox.0.lock() = Queue::default();
        }
    }
}

//! What is open, and the order in which it ends: idle streams, running calls, then streams that carry replies.

use std::future::{Future, poll_fn};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::task::Poll;

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::Shared;
use parking_lot::Mutex;
use tokio::sync::Notify;

/// Something that happens once, for any number of waiters.
pub(crate) struct Signal {
    is_raised: AtomicBool,
    trigger: Mutex<Option<oneshot::Sender<()>>>,
    raised: Shared<oneshot::Receiver<()>>,
}

impl Default for Signal {
    fn default() -> Self {
        let (trigger, raised) = oneshot::channel();
        Self {
            is_raised: AtomicBool::new(false),
            trigger: Mutex::new(Some(trigger)),
            raised: raised.shared(),
        }
    }
}

impl Signal {
    pub(crate) fn raise(&self) {
        self.is_raised.store(true, Ordering::SeqCst);
        let trigger = self.trigger.lock().take();
        drop(trigger);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::SeqCst)
    }

    pub(crate) fn raised(&self) -> impl Future<Output = ()> + Send + Unpin + use<> {
        self.raised.clone().map(drop)
    }
}

/// Counts unfinished work, so that a drain can wait for it.
#[derive(Default)]
pub(crate) struct WaitGroup {
    count: AtomicUsize,
    /// Spares the last to leave a lock while nobody waits.
    is_awaited: AtomicBool,
    emptied: Notify,
}

/// Leaves its group when it is dropped.
pub(crate) struct WaitToken(Arc<WaitGroup>);

impl WaitGroup {
    pub(crate) fn add(self: &Arc<Self>) -> WaitToken {
        self.enter();
        WaitToken(self.clone())
    }

    pub(crate) fn enter(&self) {
        self.count.fetch_add(1, Ordering::SeqCst);
    }

    pub(crate) fn leave(&self) {
        if self.count.fetch_sub(1, Ordering::SeqCst) == 1 && self.is_awaited.load(Ordering::SeqCst) {
            self.emptied.notify_waiters();
        }
    }

    /// Ends once no work is left.
    pub(crate) async fn emptied(&self) {
        self.is_awaited.store(true, Ordering::SeqCst);
        loop {
            let emptied = self.emptied.notified();
            if self.count.load(Ordering::SeqCst) == 0 {
                return;
            }
            emptied.await;
        }
    }
}

impl Drop for WaitToken {
    fn drop(&mut self) {
        self.0.leave();
    }
}

/// Runs `work` until it ends, or until `interruption` does, which gives the error.
pub(crate) async fn unless<T, E>(
    interruption: impl Future<Output = E>,
    work: impl Future<Output = T>,
) -> Result<T, E> {
    let (mut interruption, mut work) = (std::pin::pin!(interruption), std::pin::pin!(work));
    poll_fn(|task| match work.as_mut().poll(task) {
        Poll::Ready(done) => Poll::Ready(Ok(done)),
        Poll::Pending => interruption.as_mut().poll(task).map(Err),
    })
    .await
}

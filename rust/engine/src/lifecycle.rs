//! What is open, and the order in which it ends: idle streams, running calls, then streams that carry replies.

use std::future::{Future, poll_fn};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::task::{Poll, Waker};

use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::Shared;
use parking_lot::Mutex;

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

/// Counts things while they last.
#[derive(Default)]
pub(crate) struct Tally {
    count: AtomicUsize,
    waiting: Mutex<Vec<Waker>>,
}

/// One of the things counted.
pub(crate) struct Counted(Arc<Tally>);

impl Tally {
    pub(crate) fn add(self: &Arc<Self>) -> Counted {
        self.count.fetch_add(1, Ordering::SeqCst);
        Counted(self.clone())
    }

    pub(crate) fn count(&self) -> usize {
        self.count.load(Ordering::SeqCst)
    }

    /// Ends once nothing is counted.
    pub(crate) async fn emptied(&self) {
        poll_fn(|task| {
            let mut waiting = self.waiting.lock();
            if self.count() == 0 {
                return Poll::Ready(());
            }
            waiting.push(task.waker().clone());
            Poll::Pending
        })
        .await
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        if self.0.count.fetch_sub(1, Ordering::SeqCst) == 1 {
            let waiting = std::mem::take(&mut *self.0.waiting.lock());
            waiting.into_iter().for_each(Waker::wake);
        }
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

//! Work that takes too long at a stretch for the thread that does everybody's I/O.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use futures_channel::oneshot;
use futures_util::future::BoxFuture;
use tokio::sync::Notify;

use crate::services::Spawner;

/// Reading and checking a body of this size takes about a millisecond.
pub(crate) const LARGE_BODY: usize = 128 << 10;

#[derive(Default)]
struct NotifyWaker(Notify);

impl Wake for NotifyWaker {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

/// Runs each step of `work` on another thread. `None` if one panicked, or the server has closed.
pub(crate) async fn aside<T: Send + 'static>(
    spawner: Arc<dyn Spawner>,
    mut work: BoxFuture<'static, T>,
) -> Option<T> {
    let woken = Arc::<NotifyWaker>::default();
    loop {
        let ((sender, stepped), waker) = (oneshot::channel(), Waker::from(woken.clone()));
        spawner.run_aside(Box::new(move || {
            if !sender.is_canceled() {
                let step = work.as_mut().poll(&mut Context::from_waker(&waker));
                drop(sender.send((step, work)));
            }
        }));
        match stepped.await.ok()? {
            (Poll::Ready(done), _) => return Some(done),
            (Poll::Pending, rest) => work = rest,
        }
        woken.0.notified().await;
    }
}

//! How far a transport is on its way to closing.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Poll, Waker};

use tokio::sync::watch;
use tokio::task::unconstrained;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Serving,
    /// No new connections. Requests that are on their way over open ones are still served.
    Leaving,
    Closing,
}

/// The transport has ended when all of these are dropped.
#[derive(Clone)]
pub(crate) struct Phases(pub(crate) watch::Receiver<Phase>);

impl Phases {
    /// This takes no lock. It holds because no change is ever marked as seen.
    fn is_serving(&self) -> bool {
        self.0.has_changed().is_ok_and(|changed| !changed)
    }

    pub(crate) fn has_reached(&self, phase: Phase) -> bool {
        !self.is_serving() && *self.0.borrow() >= phase
    }

    /// Cheap to poll in vain, as every connection does for every request.
    pub(crate) async fn reach(&self, phase: Phase) {
        let mut changes = self.0.clone();
        let mut reached = pin!(unconstrained(changes.wait_for(|now| *now >= phase)));
        let mut listening: Option<Waker> = None;
        poll_fn(|task| {
            if self.is_serving() && listening.as_ref().is_some_and(|waker| waker.will_wake(task.waker())) {
                return Poll::Pending;
            }
            listening = Some(task.waker().clone());
            reached.as_mut().poll(task).map(drop)
        })
        .await;
    }
}

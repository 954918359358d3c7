//! How far a transport is on its way to closing.

use tokio::sync::watch;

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
    pub(crate) fn has_reached(&self, phase: Phase) -> bool {
        *self.0.borrow() >= phase
    }

    pub(crate) async fn reach(&mut self, phase: Phase) {
        drop(self.0.wait_for(|now| *now >= phase).await);
    }
}

//! A cap on how many things run at once, with a bounded, fair queue.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::timetable::Patience;

pub(in crate::guard) type Permit = OwnedSemaphorePermit;

pub(in crate::guard) struct Gate {
    pub(in crate::guard) limit: usize,
    running: Arc<Semaphore>,
    queue_limit: usize,
    queue: Semaphore,
}

impl Gate {
    pub(super) fn new(limit: u32, queue_limit: u32) -> Self {
        let [limit, queue_limit] =
            [limit, queue_limit].map(|count| (count as usize).min(Semaphore::MAX_PERMITS));
        Self {
            limit,
            running: Arc::new(Semaphore::new(limit)),
            queue_limit,
            queue: Semaphore::new(queue_limit),
        }
    }

    pub(super) fn try_enter(&self) -> Option<Permit> {
        self.running.clone().try_acquire_owned().ok()
    }

    /// `None` at once if the queue is full, or after `longest_wait`.
    pub(super) async fn enter(&self, longest_wait: Duration, patience: &Patience) -> Option<Permit> {
        let permit = self.try_enter();
        if permit.is_some() || longest_wait.is_zero() {
            return permit;
        }
        let _place = self.queue.try_acquire().ok()?;
        patience.within(longest_wait, Box::pin(self.running.clone().acquire_owned())).await?.ok()
    }

    pub(in crate::guard) fn running(&self) -> usize {
        self.limit - self.running.available_permits()
    }

    pub(in crate::guard) fn queued(&self) -> usize {
        self.queue_limit - self.queue.available_permits()
    }
}

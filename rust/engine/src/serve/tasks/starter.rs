//! Holds a task's first job back until there is a record to keep its result in.

use std::sync::Arc;

use futures_channel::oneshot;
use parking_lot::Mutex;

use crate::context::OperationId;
use crate::host::{Host, Job};

/// The workers, but for the tool's own job, which goes to whoever starts the task.
pub(super) struct Starter {
    workers: Arc<dyn Host>,
    operation: OperationId,
    /// A container's thread waits for the start, so the call may not queue.
    holds_request_thread: bool,
    cleared: Mutex<Option<oneshot::Sender<HeldJob>>>,
}

/// A job that the policy has let through. If it is dropped, its client has left, and it never runs.
pub(super) struct HeldJob(Option<Job>);

impl Starter {
    pub(super) fn new(
        workers: Arc<dyn Host>,
        operation: OperationId,
        holds_request_thread: bool,
    ) -> (Arc<Self>, oneshot::Receiver<HeldJob>) {
        let (sender, cleared) = oneshot::channel();
        (
            Arc::new(Self { workers, operation, holds_request_thread, cleared: Mutex::new(Some(sender)) }),
            cleared,
        )
    }
}

impl Host for Starter {
    fn submit(&self, job: Job) {
        // The host's checks come this way too, and have no call or another operation.
        let cleared =
            self.cleared.lock().take_if(|_| job.operation == self.operation && job.context.is_some());
        match cleared {
            Some(cleared) => drop(cleared.send(HeldJob(Some(job)))),
            None => self.workers.submit(job),
        }
    }

    fn lends_request_thread(&self) -> bool {
        self.holds_request_thread
    }
}

impl HeldJob {
    pub(super) fn run(mut self, workers: &dyn Host) {
        self.0.take().into_iter().for_each(|job| workers.submit(job));
    }

    pub(super) fn decline(mut self, reason: &str) {
        self.0.take().into_iter().for_each(|job| job.decline(reason));
    }
}

impl Drop for HeldJob {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|job| job.decline("Its client left before it began."));
    }
}

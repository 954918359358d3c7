//! The narrow traits through which the engine reaches time, background work and shared state.

#[cfg(test)]
pub(crate) mod testing;

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::context::{Callbacks, OperationId};
use crate::host::{Host, Job};
use crate::shares::Budget;
use crate::store::Store;

pub use crate::clock::Clock;

/// Runs work that outlives a request. All of it is dropped when the server closes.
pub trait Spawner: Send + Sync {
    /// Starts `work`.
    fn spawn(&self, work: BoxFuture<'static, ()>);
    /// Runs a long computation, if possible where it holds up no I/O.
    fn run_aside(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }
}

/// What the embedding program lends to the engine.
#[derive(Clone)]
pub struct Services {
    /// Time.
    pub clock: Arc<dyn Clock>,
    /// Background work.
    pub spawner: Arc<dyn Spawner>,
    /// State that replicas may share.
    pub store: Arc<dyn Store>,
    /// The memory that callers may make the server hold.
    pub budget: Arc<Budget>,
    /// The host's worker threads, for jobs that belong to no request thread.
    pub workers: Arc<dyn Host>,
}

impl Callbacks for Services {
    fn call_back(&self, operation: OperationId, input: Vec<u8>) {
        self.workers.submit(Job { operation, input, context: None, done: Box::new(drop) });
    }
}

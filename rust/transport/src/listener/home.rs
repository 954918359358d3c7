//! Which pool of workers serves a connection.
//!
//! Light calls are fastest on one core, so every connection starts in the first pool. One that keeps calling while the
//! work there is heavy moves, for good, to the pool that has the fewest such connections.

use std::future::poll_fn;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::task::Poll;

use futures_util::future::BoxFuture;
use graft_engine::host::Host;
use tokio::runtime::Handle;

use crate::workers::Workers;

/// So many of a connection's requests must meet heavy work before it moves.
const PATIENCE: u8 = 4;

/// A pool, which each connection that has chosen it holds once.
pub(super) struct Pool {
    workers: Arc<Workers>,
    host: Arc<dyn Host>,
}

impl Pool {
    pub(super) fn all(pools: &[Arc<Workers>]) -> Arc<[Arc<Self>]> {
        pools.iter().map(|pool| Arc::new(Self { workers: pool.clone(), host: pool.clone() })).collect()
    }
}

pub(super) struct Home {
    pools: Arc<[Arc<Pool>]>,
    chosen: OnceLock<Arc<Pool>>,
    heavy_met: AtomicU8,
}

impl Home {
    pub(super) fn new(pools: Arc<[Arc<Pool>]>) -> Arc<Self> {
        Arc::new(Self { pools, chosen: OnceLock::new(), heavy_met: AtomicU8::new(0) })
    }

    /// Where the next request's jobs run.
    pub(super) fn host(&self) -> &Arc<dyn Host> {
        let first = &self.pools[0];
        let is_due = || first.workers.has_heavy_work() && self.heavy_met.fetch_add(1, Relaxed) >= PATIENCE;
        if self.chosen.get().is_none() && !is_due() {
            return &first.host;
        }
        let least_used = || {
            let ready = self.pools.iter().filter(|pool| pool.workers.has_workers());
            ready.min_by_key(|pool| Arc::strong_count(pool)).unwrap_or(first).clone()
        };
        &self.chosen.get_or_init(least_used).host
    }

    /// The runtime that the connection has moved to, if it has.
    pub(super) fn moved_to(&self) -> Option<&Handle> {
        self.chosen.get().map(|pool| &pool.workers.handle)
    }

    /// Runs a connection here, and from when it moves, there.
    pub(super) async fn run(self: Arc<Self>, mut connection: BoxFuture<'static, ()>) {
        let moved = poll_fn(|task| match connection.as_mut().poll(task) {
            Poll::Ready(()) => Poll::Ready(None),
            Poll::Pending => self.moved_to().map_or(Poll::Pending, |runtime| Poll::Ready(Some(runtime))),
        });
        if let Some(runtime) = moved.await {
            runtime.spawn(connection);
        }
    }
}

//! The engine's clock and spawner, on tokio.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use futures_util::future::{BoxFuture, FutureExt};
use graft_engine::services::{Clock, Spawner};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

/// The blocking pool's other threads stay free for files and look-ups.
const MOST_ASIDE: usize = 2;

pub(crate) struct Tokio {
    handle: Handle,
    epoch: Instant,
    aside: Arc<Semaphore>,
}

impl Tokio {
    pub(crate) fn new(handle: Handle) -> Self {
        let half_of_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() / 2);
        let aside = Arc::new(Semaphore::new(half_of_cores.clamp(1, MOST_ASIDE)));
        Self { handle, epoch: Instant::now(), aside }
    }
}

impl Clock for Tokio {
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    fn elapsed(&self) -> Duration {
        self.epoch.elapsed()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        let _context = self.handle.enter();
        match Instant::now().checked_add(duration) {
            Some(end) => tokio::time::sleep_until(end.into()).boxed(),
            None => std::future::pending().boxed(),
        }
    }
}

impl Spawner for Tokio {
    fn spawn(&self, work: BoxFuture<'static, ()>) {
        self.handle.spawn(work);
    }

    fn run_aside(&self, work: Box<dyn FnOnce() + Send>) {
        let turn = self.aside.clone().acquire_owned();
        self.handle.spawn(async move {
            let _turn = turn.await;
            // The panic hook has logged any failure.
            drop(tokio::task::spawn_blocking(work).await);
        });
    }
}

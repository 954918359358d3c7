//! The engine's clock and spawner, on tokio.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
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
    /// The latest second, counted from one, in which a pacing timer was set.
    paced_second: AtomicU64,
    aside: Arc<Semaphore>,
}

impl Tokio {
    pub(crate) fn new(handle: Handle) -> Self {
        let half_of_cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() / 2);
        let aside = Arc::new(Semaphore::new(half_of_cores.clamp(1, MOST_ASIDE)));
        Self { handle, epoch: Instant::now(), paced_second: AtomicU64::new(0), aside }
    }

    /// Setting a timer wakes the I/O driver unless an earlier one is pending. A short timer, set once in
    /// each busy second, spares every call's deadline that wake-up.
    fn pace(&self, now: Instant) {
        let second = (now - self.epoch).as_secs() + 1;
        if self.paced_second.load(Ordering::Relaxed) < second {
            self.paced_second.store(second, Ordering::Relaxed);
            self.handle.spawn(tokio::time::sleep(Duration::from_secs(1)));
        }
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
        let now = Instant::now();
        self.pace(now);
        match now.checked_add(duration) {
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

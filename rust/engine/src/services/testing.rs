//! Services for tests: a clock that moves when told to, and work that runs when polled.

use std::future::Future;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, SystemTime};

use futures_channel::oneshot;
use futures_util::future::{BoxFuture, FutureExt};
use parking_lot::Mutex;

use super::{Clock, Services, Spawner};
use crate::host::{Host, Job};
use crate::shares::Budget;
use crate::store::MemoryStore;

/// A clock, a memory store, background work and a queue of jobs, all under the test's control.
pub(crate) struct World {
    pub(crate) services: Services,
    /// What was submitted to `services.workers`, unless the test gave a host of its own.
    pub(crate) jobs: Arc<Jobs>,
    clock: Arc<VirtualClock>,
    background: Arc<Background>,
}

#[derive(Default)]
pub(crate) struct Jobs(pub(crate) Mutex<Vec<Job>>);

impl Host for Jobs {
    fn submit(&self, job: Job) {
        self.0.lock().push(job);
    }
}

#[derive(Default)]
struct VirtualClock {
    elapsed: Mutex<Duration>,
    sleepers: Mutex<Vec<(Duration, oneshot::Sender<()>)>>,
}

impl Clock for VirtualClock {
    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000) + self.elapsed()
    }

    fn elapsed(&self) -> Duration {
        *self.elapsed.lock()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        let (sender, receiver) = oneshot::channel();
        if !duration.is_zero() {
            self.sleepers.lock().push((self.elapsed() + duration, sender));
        }
        receiver.map(drop).boxed()
    }
}

#[derive(Default)]
struct Background {
    tasks: Mutex<Vec<BoxFuture<'static, ()>>>,
    woken: AtomicBool,
}

impl Spawner for Background {
    fn spawn(&self, work: BoxFuture<'static, ()>) {
        self.tasks.lock().push(work);
        self.woken.store(true, Ordering::SeqCst);
    }
}

impl Wake for Background {
    fn wake(self: Arc<Self>) {
        self.woken.store(true, Ordering::SeqCst);
    }
}

impl World {
    pub(crate) fn new() -> Self {
        Self::with_budget(Budget::new(256 << 20))
    }

    pub(crate) fn with_budget(budget: Arc<Budget>) -> Self {
        let (clock, background, jobs) = <(Arc<VirtualClock>, Arc<Background>, Arc<Jobs>)>::default();
        let services = Services {
            clock: clock.clone(),
            spawner: background.clone(),
            store: Arc::new(MemoryStore::new(clock.clone(), &budget)),
            budget,
            workers: jobs.clone(),
        };
        Self { services, jobs, clock, background }
    }

    /// Polls `future` and all background work until it ends or nothing can go on.
    pub(crate) fn poll<F: Future + Unpin>(&self, future: &mut F) -> Option<F::Output> {
        let waker = Waker::from(self.background.clone());
        let context = &mut Context::from_waker(&waker);
        loop {
            self.background.woken.store(false, Ordering::SeqCst);
            let mut tasks = std::mem::take(&mut *self.background.tasks.lock());
            tasks.retain_mut(|task| task.poll_unpin(context).is_pending());
            self.background.tasks.lock().append(&mut tasks);
            if let Poll::Ready(output) = future.poll_unpin(context) {
                return Some(output);
            }
            if !self.background.woken.load(Ordering::SeqCst) {
                return None;
            }
        }
    }

    /// Runs a future that needs neither time nor a job's reply.
    #[track_caller]
    pub(crate) fn finish<F: Future>(&self, future: F) -> F::Output {
        self.poll(&mut pin!(future)).expect("the future is waiting")
    }

    /// Moves the clock, stopping at each timer to let background work run.
    pub(crate) fn advance(&self, duration: Duration) {
        let end = self.clock.elapsed() + duration;
        loop {
            self.poll(&mut std::future::pending::<()>());
            let next = self.clock.sleepers.lock().iter().map(|(due, _)| *due).filter(|due| *due <= end).min();
            *self.clock.elapsed.lock() = next.unwrap_or(end);
            let Some(now) = next else { return };
            self.clock.sleepers.lock().retain(|(due, _)| *due > now);
        }
    }
}

//! A pool of the host's worker threads, which also drive its I/O while they wait for work.
//!
//! One worker at a time has the *lead*: it runs the tokio runtime until work turns up. If that work is
//! known to be quick, the worker runs it and comes back, so a plain call wakes no other thread. Otherwise
//! it passes the lead on first. An idle worker watches the absent lead, in case quick work turns out slow.

mod job_times;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use graft_engine::host::{Host, Job};
use parking_lot::{Condvar, Mutex, MutexGuard, RwLock};
use slab::Slab;
use tokio::runtime::{Builder, Handle, Runtime};

use self::job_times::JobTimes;

/// The most workers that a pool can have. One of them always stays behind to drive I/O.
const MAX_WORKERS: usize = 256;
/// A lead and its watcher.
const MIN_WORKERS: usize = 2;
const RETIRE_AFTER: Duration = Duration::from_secs(60);
const WATCH_INTERVAL: Duration = Duration::from_millis(2);

/// What a worker is to do.
pub enum Work {
    /// Run an operation.
    Job(Job),
    /// Write what is ready of the lent exchange with this tag.
    Pump(u64),
    /// Run one task from the host's own queue.
    HostTask,
    /// Collect the log's events.
    Log,
    /// Close the server: its client has gone.
    Close,
}

/// One of the pool's threads.
pub struct Worker {
    /// Another worker may get it once this one has left.
    number: usize,
    wakeup: Condvar,
    left: AtomicBool,
}

/// Work that a worker has taken.
struct Running {
    slot: Option<usize>,
    began: Instant,
}

/// The pool.
pub struct Workers {
    state: Mutex<State>,
    is_heavy: AtomicBool,
    runtime: RwLock<Option<Runtime>>,
    pub(crate) handle: Handle,
}

#[derive(Default)]
enum Lead {
    #[default]
    Vacant,
    Driving(Option<Waker>),
    /// With this worker's number.
    Away(usize),
}

#[derive(Default)]
struct State {
    queue: VecDeque<Work>,
    lead: Lead,
    /// The most recently idle is last, and is woken first: its stack and buffers are warm.
    idle: Vec<Arc<Worker>>,
    watcher: Option<Arc<Worker>>,
    /// How often a lead has gone away; the watcher looks for this to stand still.
    lead_absences: u64,
    workers: Slab<Option<Running>>,
    busy: usize,
    times: JobTimes,
    closed: bool,
}

impl State {
    fn has_work(&self) -> bool {
        !self.queue.is_empty() && self.busy + 1 < MAX_WORKERS
    }

    fn is_short(&self) -> bool {
        self.busy == self.workers.len()
    }

    fn may_lead(&self, worker: &Worker) -> bool {
        match self.lead {
            Lead::Vacant => true,
            Lead::Driving(_) => false,
            Lead::Away(lead) => lead == worker.number,
        }
    }

    fn wake_one(&mut self) {
        if let Some(worker) = self.idle.pop().or_else(|| self.watcher.take()) {
            worker.wakeup.notify_one();
        }
    }

    fn hand_out(&mut self, worker: &Worker, now: Instant) -> Option<Work> {
        let work = self.has_work().then(|| self.queue.pop_front())??;
        let slot = self.times.of(&work);
        self.workers[worker.number] = Some(Running { slot, began: now });
        self.busy += 1;
        if self.may_lead(worker) {
            let quick = slot.is_some_and(|slot| self.times.is_quick(slot));
            self.lead = if quick { Lead::Away(worker.number) } else { Lead::Vacant };
            self.lead_absences += u64::from(quick);
        }
        self.cover_lead();
        Some(work)
    }

    /// Calls a worker to take the lead, or to watch it.
    fn cover_lead(&mut self) {
        match self.lead {
            Lead::Vacant => self.wake_one(),
            Lead::Away(_) if self.watcher.is_none() => self.wake_one(),
            Lead::Away(_) | Lead::Driving(_) => {}
        }
    }

    fn remove(&mut self, worker: &Worker) {
        if !worker.left.swap(true, Ordering::Relaxed) {
            self.take_back(worker, Instant::now());
            self.workers.remove(worker.number);
            if self.may_lead(worker) {
                self.lead = Lead::Vacant;
            }
        }
        self.cover_lead();
    }

    fn take_back(&mut self, worker: &Worker, now: Instant) {
        let Some(Running { slot, began }) = self.workers[worker.number].take() else { return };
        self.busy -= 1;
        if let Some(slot) = slot {
            self.times.note(slot, now - began);
        }
    }
}

impl Workers {
    pub(crate) fn new() -> Result<Arc<Self>, String> {
        let runtime = Builder::new_current_thread()
            .enable_all()
            // Calls whose jobs have ended are woken from outside, and go ahead of new requests.
            .global_queue_interval(1)
            .thread_name("mcp-graft-blocking")
            .max_blocking_threads(4)
            .build()
            .map_err(|error| format!("Cannot start the engine's runtime: {error}."))?;
        let handle = runtime.handle().clone();
        let runtime = RwLock::new(Some(runtime));
        Ok(Arc::new(Self { state: Mutex::default(), is_heavy: false.into(), runtime, handle }))
    }

    pub(crate) fn has_heavy_work(&self) -> bool {
        self.is_heavy.load(Ordering::Relaxed)
    }

    /// Whether any worker has joined.
    pub(crate) fn has_workers(&self) -> bool {
        !self.state.lock().workers.is_empty()
    }

    /// Adds a worker, unless the pool has a free one and `only_if_short` is set.
    pub(crate) fn join(&self, only_if_short: bool) -> Option<Arc<Worker>> {
        let mut state = self.state.lock();
        (!only_if_short || state.is_short()).then(|| {
            Arc::new(Worker {
                number: state.workers.insert(None),
                wakeup: Condvar::new(),
                left: false.into(),
            })
        })
    }

    /// Removes a worker.
    pub fn leave(&self, worker: &Arc<Worker>) {
        self.state.lock().remove(worker);
    }

    /// Queues work.
    pub fn push(&self, work: Work) {
        let mut state = self.state.lock();
        if state.closed {
            // Dropping a job runs the engine's code, which may queue more.
            return drop(state);
        }
        state.queue.push_back(work);
        let driver = match &mut state.lead {
            Lead::Driving(waker) => waker.take(),
            // Whoever comes for the lead looks at the queue first.
            Lead::Vacant | Lead::Away(_) => None,
        };
        drop(state);
        driver.into_iter().for_each(Waker::wake);
    }

    /// Waits for work, and tells whether the host should add a worker first. `None` ends the worker.
    pub fn next(&self, worker: &Arc<Worker>) -> Option<(Work, bool)> {
        let mut state = self.state.lock();
        let mut now = Instant::now();
        let is_member = || !worker.left.load(Ordering::Relaxed);
        if is_member() {
            state.take_back(worker, now);
            self.is_heavy.store(state.times.is_heavy(), Ordering::Relaxed);
        }
        while !state.closed && is_member() {
            if let Some(work) = state.hand_out(worker, now) {
                return Some((work, state.is_short()));
            }
            if state.may_lead(worker) {
                state.lead = Lead::Driving(None);
                drop(state);
                // The panic hook has logged a failure, and the lead must not stay with it.
                drop(catch_unwind(AssertUnwindSafe(|| self.drive())));
                state = self.state.lock();
                state.lead = Lead::Vacant;
            } else if state.watcher.is_none() && state.lead_absences > 0 {
                Self::watch(&mut state, worker);
            } else if !Self::rest(&mut state, worker) {
                break;
            }
            now = Instant::now();
        }
        state.remove(worker);
        None
    }

    fn drive(&self) {
        self.block_on(poll_fn(|context| {
            let mut state = self.state.lock();
            if state.closed || state.has_work() {
                return Poll::Ready(());
            }
            state.lead = Lead::Driving(Some(context.waker().clone()));
            Poll::Pending
        }));
    }

    /// Returns when woken, when the lead has been away too long, or when it has stopped going away.
    fn watch(state: &mut MutexGuard<'_, State>, worker: &Arc<Worker>) {
        state.watcher = Some(worker.clone());
        loop {
            let lead_absences = state.lead_absences;
            worker.wakeup.wait_for(state, WATCH_INTERVAL);
            if !state.watcher.as_ref().is_some_and(|watcher| Arc::ptr_eq(watcher, worker)) {
                return;
            }
            if state.lead_absences == lead_absences {
                state.watcher = None;
                state.lead_absences = 0;
                if matches!(state.lead, Lead::Away(_)) {
                    state.lead = Lead::Vacant;
                }
                return;
            }
        }
    }

    /// Sleeps until woken, or returns false if the pool no longer needs this worker.
    fn rest(state: &mut MutexGuard<'_, State>, worker: &Arc<Worker>) -> bool {
        state.idle.push(worker.clone());
        if state.workers.len() > MIN_WORKERS {
            worker.wakeup.wait_for(state, RETIRE_AFTER);
        } else {
            worker.wakeup.wait(state);
        }
        let Some(position) = state.idle.iter().rposition(|idle| Arc::ptr_eq(idle, worker)) else {
            return true;
        };
        state.idle.remove(position);
        state.idle.is_empty()
    }

    /// Runs a future on this thread, beside whichever worker drives. `None` once the pool is closed.
    pub(crate) fn block_on<F: Future>(&self, future: F) -> Option<F::Output> {
        self.runtime.read().as_ref().map(|runtime| runtime.block_on(future))
    }

    /// Ends every worker's wait, and drops all queued work and background tasks.
    pub(crate) fn close(&self) {
        let mut state = self.state.lock();
        state.closed = true;
        while !state.idle.is_empty() || state.watcher.is_some() {
            state.wake_one();
        }
        let (queue, lead) = (std::mem::take(&mut state.queue), std::mem::take(&mut state.lead));
        drop(state);
        drop(queue);
        if let Lead::Driving(Some(driver)) = lead {
            driver.wake();
        }
        let runtime = self.runtime.write().take();
        if let Some(runtime) = runtime {
            runtime.shutdown_timeout(Duration::from_secs(1));
        }
    }
}

impl Host for Workers {
    fn submit(&self, job: Job) {
        self.push(Work::Job(job));
    }
}

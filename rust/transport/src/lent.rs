//! A request in the host's container, polled by the thread that the container lent for it.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt};
use futures_util::stream::{self, BoxStream, StreamExt};
use graft_engine::Engine;
use graft_engine::exchange::{RequestHead, Response, ResponseBody};
use graft_engine::host::{Host, Job};
use graft_engine::policy::{Admitted, BodyError, BodySource, Permit};
use graft_engine::shares::{Account, Holder, Lease, Reserve, Shares};
use http::header::CONTENT_LENGTH;
use http::response::Parts;
use parking_lot::{Condvar, Mutex};

use crate::contain::contained;
use crate::workers::{Work, Workers};

const THREAD_GONE: &str = "This call did not run: its connection broke, or too many calls were waiting for their \
                           users' answers at once. Call it again.";

/// A larger part crosses in pieces, so that a client who does not read it ties up none of the host's heap.
const PIECE: usize = 128 << 10;
/// How many of the container's threads may wait on streams, and how many of those no one caller gets.
const WAITING_THREADS: usize = 40;
const WAITING_RESERVE: Reserve = Reserve::Of(8);
/// How many workers may write at once. A container's writes block for as long as its client does not read.
const WRITING_WORKERS: usize = 64;
const WRITING_RETRY: Duration = Duration::from_millis(100);

/// What all of a server's lent requests share.
pub(crate) struct Lender {
    workers: Arc<Workers>,
    waiting: Arc<Shares>,
    writing: Arc<Shares>,
}

impl Lender {
    pub(crate) fn new(workers: Arc<Workers>) -> Arc<Self> {
        let waiting = Shares::new(WAITING_THREADS, WAITING_RESERVE);
        let writing = Shares::new(WRITING_WORKERS, Reserve::Quarter);
        Arc::new(Self { workers, waiting, writing })
    }
}

/// What the host is to do next for an exchange.
pub enum Step {
    /// Read the body, up to this many bytes.
    ReadBody(usize),
    /// Read so many more bytes of the body, or as many as are left.
    ReadPart(usize),
    /// Run a job on the request thread.
    Run(Job),
    /// Write a whole response.
    Respond(Parts, Bytes),
    /// Write the head of a streamed response.
    Begin(Parts),
    /// Write and flush a part of the stream.
    Write(Bytes),
    /// Nothing yet.
    Pending,
    /// Nothing more.
    End,
}

/// One request. While its thread runs a job, or once it has left, workers are asked to pump the response.
pub struct LentExchange {
    stage: Mutex<Stage>,
    desk: Arc<Desk>,
}

enum Stage {
    Deciding(BoxFuture<'static, Response>),
    Streaming(BoxStream<'static, Bytes>),
    Ended,
}

/// Where the engine leaves things for the request thread.
struct Desk {
    state: Mutex<DeskState>,
    bell: Condvar,
    lender: Arc<Lender>,
    tag: u64,
}

#[derive(Default)]
struct DeskState {
    thread: Thread,
    woken: bool,
    pump_queued: bool,
    jobs: VecDeque<Job>,
    reading: Option<Step>,
    body: Option<Result<Bytes, BodyError>>,
    caller: Option<(Holder, Account)>,
    /// The thread's place among those that serve requests, or else among those that wait on streams.
    serving: Option<Permit>,
    waiting: Option<Lease>,
    writing: Option<Lease>,
    /// The heap into which the body is read, and whether it was refused more.
    body_memory: Option<Lease>,
    lacks_memory: bool,
}

impl DeskState {
    fn holder(&self) -> Holder {
        self.caller.as_ref().map_or(Holder::SERVER, |(holder, _)| *holder)
    }
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Thread {
    #[default]
    Attending,
    InJob,
    /// Gone back to the container while the response goes on.
    Detached,
    /// The response has ended. The thread may serve somebody else by now, so it must get no job of ours.
    Released,
}

impl Desk {
    /// Records a change, and calls whoever will act on it.
    fn update(&self, change: impl FnOnce(&mut DeskState)) {
        let mut state = self.state.lock();
        change(&mut state);
        let unattended = matches!(state.thread, Thread::InJob | Thread::Detached);
        let pump = unattended && state.woken && !std::mem::replace(&mut state.pump_queued, true);
        let left = matches!(state.thread, Thread::Detached | Thread::Released);
        let jobs = if left { std::mem::take(&mut state.jobs) } else { VecDeque::new() };
        drop(state);
        self.bell.notify_one();
        jobs.into_iter().for_each(|job| self.pass_on(job));
        if pump {
            self.lender.workers.push(Work::Pump(self.tag));
        }
    }

    /// A worker lacks the user or tenant that the host's filters put on the request thread, so it gets no call.
    fn pass_on(&self, job: Job) {
        match job.context {
            Some(_) => job.decline(THREAD_GONE),
            None => self.lender.workers.submit(job),
        }
    }
}

impl Wake for Desk {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.update(|state| state.woken = true);
    }
}

impl Host for Desk {
    fn submit(&self, job: Job) {
        self.update(|state| state.jobs.push_back(job));
    }

    fn lends_request_thread(&self) -> bool {
        matches!(self.state.lock().thread, Thread::Attending | Thread::InJob)
    }
}

struct LentBody(Arc<Desk>);

impl LentBody {
    async fn ask(&self, reading: Step) -> Result<Bytes, BodyError> {
        self.0.update(|state| state.reading = Some(reading));
        // No waker is kept: the thread that brings the body polls next.
        poll_fn(|_| self.0.state.lock().body.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

impl BodySource for LentBody {
    fn admit(&mut self, Admitted { holder, budget, thread }: Admitted<'_>) -> Result<(), String> {
        let mut state = self.0.state.lock();
        (state.caller, state.serving) = (Some((holder, budget.of(holder))), thread);
        Ok(())
    }

    async fn read(self, limit: usize) -> Result<Bytes, BodyError> {
        self.ask(Step::ReadBody(limit)).await
    }

    async fn part(&mut self) -> Result<Option<Bytes>, BodyError> {
        Ok(Some(self.ask(Step::ReadPart(PIECE / 2)).await?).filter(|part| !part.is_empty()))
    }
}

impl LentExchange {
    /// `tag` names the exchange in [`Work::Pump`].
    pub(crate) fn new(engine: Arc<Engine>, lender: Arc<Lender>, head: RequestHead, tag: u64) -> Self {
        let desk = Arc::new(Desk { state: Mutex::default(), bell: Condvar::new(), lender, tag });
        let (body, host) = (LentBody(desk.clone()), desk.clone() as Arc<dyn Host>);
        let response = contained(async move { engine.http(head, body, &host).await });
        Self { stage: Mutex::new(Stage::Deciding(response.boxed())), desk }
    }

    /// Hands over the body that [`Step::ReadBody`] or [`Step::ReadPart`] asked for.
    pub fn give_body(&self, body: Result<Bytes, BodyError>) {
        let mut state = self.desk.state.lock();
        state.body = Some(if state.lacks_memory { Err(BodyError::NoRoom) } else { body });
        state.body_memory = None;
    }

    /// Tells whether the host may take so many more bytes for reading the body.
    pub fn hold_memory(&self, bytes: usize) -> bool {
        let DeskState { caller: Some((_, account)), body_memory, lacks_memory, .. } =
            &mut *self.desk.state.lock()
        else {
            return false;
        };
        let lease = body_memory.get_or_insert_with(|| account.nothing());
        *lacks_memory = !lease.resize(lease.amount().saturating_add(bytes));
        !*lacks_memory
    }

    /// Tells whether the request thread may stay with a stream for as long as that lasts.
    pub fn hold_thread(&self) -> bool {
        let mut state = self.desk.state.lock();
        if state.waiting.is_none() {
            state.waiting = self.desk.lender.waiting.take(state.holder(), 1);
        }
        let is_held = state.waiting.is_some();
        state.serving.take_if(|_| is_held);
        is_held
    }

    /// The request thread is back from a job. Calling this before the job is finished spares a pump.
    pub fn attend(&self) {
        let mut state = self.desk.state.lock();
        if state.thread == Thread::InJob {
            state.thread = Thread::Attending;
        }
    }

    /// The request thread's next step.
    pub fn step(&self) -> Step {
        let step = self.poll();
        let mut next = None;
        // A stream's head and parts go first; a job that is left when the response ends still runs here.
        if matches!(step, Step::Pending | Step::End) {
            self.desk.update(|state| {
                next = state.reading.take().or_else(|| {
                    let job = state.jobs.pop_front()?;
                    state.thread = Thread::InJob;
                    Some(Step::Run(job))
                });
            });
        }
        next.unwrap_or(step)
    }

    /// A worker's next step, which is never a job or a read.
    pub fn pump(&self) -> Step {
        let mut state = self.desk.state.lock();
        state.pump_queued = false;
        if state.thread == Thread::Attending {
            return Step::Pending;
        }
        if state.writing.is_none() {
            state.writing = self.desk.lender.writing.take(state.holder(), 1);
        }
        if state.writing.is_none() {
            state.pump_queued = true;
            let desk = self.desk.clone();
            self.desk.lender.workers.handle.spawn(async move {
                tokio::time::sleep(WRITING_RETRY).await;
                desk.lender.workers.push(Work::Pump(desk.tag));
            });
            return Step::Pending;
        }
        drop(state);
        let step = self.poll();
        if matches!(step, Step::Pending) {
            self.desk.state.lock().writing = None;
        }
        step
    }

    /// Blocks the request thread until a step may be ready.
    pub fn wait(&self) {
        let mut state = self.desk.state.lock();
        while !state.woken && state.jobs.is_empty() && state.thread == Thread::Attending {
            self.desk.bell.wait(&mut state);
        }
    }

    /// The request thread leaves; workers do the rest.
    pub fn detach(&self) {
        self.leave(Thread::Detached);
    }

    /// Drops whatever is unfinished, as when the client has gone.
    pub fn end(&self) {
        self.leave(Thread::Released);
        let stage = std::mem::replace(&mut *self.stage.lock(), Stage::Ended);
        drop(stage);
    }

    fn leave(&self, thread: Thread) {
        self.desk.update(|state| {
            if state.thread != Thread::Released {
                state.thread = thread;
            }
            state.woken = true;
            (state.serving, state.waiting, state.writing, state.body_memory) = (None, None, None, None);
        });
    }

    fn poll(&self) -> Step {
        let mut stage = self.stage.lock();
        self.desk.state.lock().woken = false;
        let waker = Waker::from(self.desk.clone());
        let context = &mut Context::from_waker(&waker);
        let (next, step) = match &mut *stage {
            Stage::Deciding(response) => match response.poll_unpin(context).map(Response::into_parts) {
                Poll::Pending => return Step::Pending,
                Poll::Ready((head, ResponseBody::Whole(body))) if body.len() <= PIECE => {
                    (Stage::Ended, Step::Respond(head, body))
                }
                Poll::Ready((mut head, ResponseBody::Whole(body))) => {
                    head.headers.insert(CONTENT_LENGTH, body.len().into());
                    (Stage::Streaming(pieces(body).boxed()), Step::Begin(head))
                }
                Poll::Ready((head, ResponseBody::Stream(body))) => {
                    (Stage::Streaming(body.flat_map(pieces).boxed()), Step::Begin(head))
                }
            },
            Stage::Streaming(body) => match body.poll_next_unpin(context) {
                Poll::Pending => return Step::Pending,
                Poll::Ready(Some(part)) => return Step::Write(part),
                Poll::Ready(None) => (Stage::Ended, Step::End),
            },
            Stage::Ended => return Step::End,
        };
        *stage = next;
        step
    }
}

/// An empty part stays one, since it flushes.
fn pieces(part: Bytes) -> impl stream::Stream<Item = Bytes> {
    let starts = (0..part.len().max(1)).step_by(PIECE);
    stream::iter(starts.map(move |start| part.slice(start..part.len().min(start + PIECE))))
}

//! Running a call in the background, and keeping its record true.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bytes::Bytes;
use futures_util::future::{BoxFuture, Either, pending, select};
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use serde_json::value::RawValue;

use super::record::{RENEWAL, Record, Status, Task};
use super::starter::Starter;
use crate::asking::{Questions, Responses};
use crate::engine::Engine;
use crate::host::{Host, Reply};
use crate::lifecycle::unless;
use crate::rpc::{Fault, ResultWriter};
use crate::serve::{Call, Request, Round};
use crate::shared::{decode, random_token};

/// How often the result is offered to a store that fails, a [`RENEWAL`] apart.
const WRITE_ATTEMPTS: usize = 4;

/// The room that is held for the result of a tool that has given none yet. A result is cut short below this by default.
const FIRST_ROOM: usize = 128 << 10;
/// Enough to say how a task ended.
const LEAST_ROOM: usize = 4 << 10;

pub(crate) enum Start {
    /// The result that hands the client its task.
    Running(ResultWriter),
    /// No task came of it.
    Ended(Round),
}

/// A task exists only once the policy has let the call through, so refusals are immediate and fill no store.
pub(crate) async fn start(request: &Request<'_>, call: &Call, arguments: Option<&str>) -> Start {
    let (engine, item) = (request.engine, &call.item);
    call.context.set_task();
    let workers = &engine.services.workers;
    let (starter, cleared) =
        Starter::new(workers.clone(), item.operation, request.peer.host.lends_request_thread());
    let arguments = arguments.map(Arc::<str>::from);
    let mut round = owned_round(engine.clone(), call.clone(), arguments.clone(), starter);
    let job = match unless(&mut round, cleared).await {
        Ok(Ok(job)) => job,
        Ok(Err(_)) => return Start::Ended(round.await),
        Err(ended) => return Start::Ended(ended),
    };
    let task = Task::of(request, random_token());
    let room = match item.task_result_bytes.load(Ordering::Relaxed) {
        0 => FIRST_ROOM,
        seen => seen + seen / 4 + LEAST_ROOM,
    };
    let made = async { Ok::<_, Fault>((task.wakeups().await?, task.create(room).await?)) };
    let (wakeups, record) = match made.await {
        Ok(made) => made,
        Err(Fault { message, .. }) => {
            if task.store_answers().await {
                job.decline(&format!(
                    "{} did not run, since its result could not be kept. {message}",
                    item.name
                ));
            } else {
                // Plain calls go on while the store is down, and so can this one: its client waits for it.
                job.run(&**workers);
            }
            return Start::Ended(round.await);
        }
    };
    job.run(&**workers);
    let mut handle = request.result(0);
    handle.kind = "task";
    task.describe(&record, &mut handle);
    let wakeups = wakeups.chain(stream::pending()).boxed();
    let mut runner = Runner { task, call: call.clone(), arguments, wakeups };
    engine.spawn(async move {
        let outcome = AssertUnwindSafe(runner.run(round)).catch_unwind().await;
        runner.finish(outcome.unwrap_or_else(|_| Err(Fault::panicked()))).await;
    });
    Start::Running(handle)
}

fn owned_round(
    engine: Arc<Engine>,
    call: Call,
    arguments: Option<Arc<str>>,
    host: Arc<dyn Host>,
) -> BoxFuture<'static, Round> {
    async move { call.round(&engine, arguments.as_deref(), &host).await }.boxed()
}

struct Runner {
    task: Task,
    call: Call,
    arguments: Option<Arc<str>>,
    wakeups: BoxStream<'static, Bytes>,
}

impl Runner {
    async fn run(&mut self, mut round: BoxFuture<'static, Round>) -> Result<Box<RawValue>, Fault> {
        let (engine, context) = (self.task.engine.clone(), self.call.context.clone());
        loop {
            let cancel_once_ended = self.watch_until(Record::has_ended).then(|_| {
                context.cancel();
                pending::<Infallible>()
            });
            let Ok(ended) = unless(cancel_once_ended, round).await;
            let responses = match ended {
                Round::Replied(reply) => return self.result_of(&reply),
                Round::Faulted(fault) => return Err(fault),
                Round::Cancelled | Round::BecomesTask => {
                    return Err(Fault::internal("The task was interrupted."));
                }
                Round::Asks(questions) => self.ask(questions).await?,
            };
            context.with_dialogue(|dialogue| dialogue.receive(responses));
            round = owned_round(
                engine.clone(),
                self.call.clone(),
                self.arguments.clone(),
                engine.services.workers.clone(),
            );
        }
    }

    fn result_of(&self, reply: &Reply) -> Result<Box<RawValue>, Fault> {
        let result = self.call.write_result(None, &self.call.item.name, reply)?;
        let json = result.close(self.call.context.client.revision, &self.task.engine.envelope).into_bytes();
        decode(&json).ok_or_else(|| Fault::internal("The task ran, but its result cannot be sent."))
    }

    /// Renews the lease until the record meets a condition.
    async fn watch_until(&mut self, is_met: fn(&Record) -> bool) -> Record {
        loop {
            let _ = unless(self.task.engine.services.clock.sleep(RENEWAL), self.wakeups.next()).await;
            if let Some(record) = self.task.renew().await.ok().filter(is_met) {
                return record;
            }
        }
    }

    async fn ask(&mut self, questions: Questions) -> Result<Responses, Fault> {
        let engine = self.task.engine.clone();
        let _slot = engine.open_question(&self.call.context.caller)?;
        // A key may be used once in a task's life, and a question that is asked again keeps its own.
        let suffix = format!("#{}", self.call.context.with_dialogue(|dialogue| dialogue.rounds));
        let questions: Questions = questions.into_iter().map(|(key, posed)| (key + &suffix, posed)).collect();
        let pose = |record: &mut Record| {
            record.status = Status::InputRequired;
            record.questions = questions.clone();
            record.responses.clear();
        };
        self.task.change(pose).await?;
        let timeout = engine.settings.answer_timeout();
        let interruption =
            select(engine.services.clock.sleep(timeout), engine.closing.raised()).map(|first| match first {
                Either::Left(_) => Fault::internal(format!("No answer came within {timeout:?}.")),
                Either::Right(_) => {
                    Fault::internal("The server stopped before an answer came. Start the call again.")
                }
            });
        let record =
            unless(interruption, self.watch_until(|record| record.status != Status::InputRequired)).await?;
        if record.has_ended() {
            return Err(Fault::internal("The task has ended."));
        }
        let unmarked = |(key, response): (String, _)| Some((key.strip_suffix(&suffix)?.to_owned(), response));
        Ok(record.responses.into_iter().filter_map(unmarked).collect())
    }

    async fn finish(&mut self, outcome: Result<Box<RawValue>, Fault>) {
        if let Ok(result) = &outcome {
            let larger = |seen: usize| Some(result.get().len().max(seen - seen / 8));
            _ = self.call.item.task_result_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, larger);
        }
        for attempt in 1..=WRITE_ATTEMPTS {
            let Err(cause) = self.conclude(&outcome).await else { return };
            if attempt < WRITE_ATTEMPTS {
                self.task.engine.services.clock.sleep(RENEWAL).await;
            } else {
                let lost = format!(
                    "{} ran to its end, but its result could not be kept. Any change that it made stands. {}",
                    self.call.item.name, cause.message
                );
                // If this fails too, the lease runs out.
                let notice = self.result_of(&Reply::Failed(lost));
                _ = self.conclude(&notice).await;
            }
        }
    }

    async fn conclude(&mut self, outcome: &Result<Box<RawValue>, Fault>) -> Result<(), Fault> {
        let conclude = |record: &mut Record| match outcome {
            Ok(result) => {
                record.end(Status::Completed);
                record.result = Some(result.clone());
            }
            Err(fault) => record.fail(fault.clone()),
        };
        self.task.change(conclude).await
    }
}

//! What a running job can ask of its call.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{CallContext, OperationId};
use crate::asking::{Question, Unwinding};
use crate::client::{Ability, Level};
use crate::conversation::Event;
use crate::rpc::notification;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Query {
    Caller,
    /// Gives the value, or null.
    Header(String),
    /// Gives the W3C fields that are present.
    Trace,
    /// Gives the client's name, or null.
    ClientName,
    Can(Ability),
    Cancelled,
    /// Gives the job's deadline, in milliseconds from when it was submitted.
    TimeoutMillis,
    /// Gives true, and runs the operation once, with `true` if the call is cancelled and `false` if it ends otherwise.
    Watch(OperationId),
    Progress {
        progress: f64,
        total: Option<f64>,
        message: Option<String>,
    },
    Log {
        level: Level,
        message: String,
    },
    /// Gives `{answers}` by key, `{refused}` for misuse, or `{}` if the job must unwind and reply `Asked`.
    Ask(BTreeMap<String, Question>),
    /// Gives whether the job may go on; if not, it must unwind and reply `Asked`.
    BecomeTask,
    ReleaseStream,
    /// The failure that the job is about to report is a refusal by one of the host's guards.
    Denied,
    /// The result is cut short.
    Cut,
    /// Gives whether the job may take so many more bytes for its result.
    Hold(usize),
    /// What the arguments were measured to take, which counts where it passes their estimate.
    HoldAtLeast(usize),
}

#[derive(Serialize)]
struct Progress<'a> {
    #[serde(rename = "progressToken")]
    token: &'a RawValue,
    progress: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

impl CallContext {
    /// Answers a question from the job that serves this call, without blocking. No bytes stand for null.
    pub fn query(&self, question: &[u8]) -> Vec<u8> {
        let answer = match serde_json::from_slice(question) {
            Ok(query) => self.answer(query),
            Err(cause) => json!({"refused": cause.to_string()}),
        };
        if answer.is_null() { Vec::new() } else { answer.to_string().into_bytes() }
    }

    fn answer(&self, query: Query) -> Value {
        match query {
            Query::Caller => return json!(*self.caller),
            Query::Header(name) => return json!(self.header(&name)),
            Query::Trace => return self.trace.fields(self.head.as_deref()),
            Query::ClientName => return json!(self.client.name),
            Query::Can(ability) => return self.client.can(ability).into(),
            Query::Cancelled => return self.is_cancelled().into(),
            Query::TimeoutMillis => return self.timeout_millis.load(Relaxed).into(),
            Query::Hold(bytes) => return self.resize_held(|held| held.saturating_add(bytes)).into(),
            Query::HoldAtLeast(bytes) => return self.resize_held(|held| held.max(bytes)).into(),
            Query::Ask(questions) => return self.ask(questions),
            Query::BecomeTask => return self.become_task().into(),
            Query::Watch(operation) => {
                self.watch(operation);
                return true.into();
            }
            Query::Progress { progress, total, message } => self.report_progress(progress, total, message),
            Query::Cut => self.set_cut(),
            Query::Denied => self.set_denied(),
            Query::Log { level, message } => self.log(level, &message),
            Query::ReleaseStream => {
                if self.client.revision.polls_streams() {
                    self.outbox.send(Event::Release);
                }
            }
        }
        Value::Null
    }

    fn header(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(self.head.as_ref()?.headers.get(name)?.as_bytes()).into_owned())
    }

    fn watch(&self, operation: OperationId) {
        let mut state = self.state.lock();
        state.watchers.push(operation);
        let is_late = self.is_cancelled();
        drop(state);
        if is_late {
            self.cancel();
        }
    }

    fn report_progress(&self, progress: f64, total: Option<f64>, message: Option<String>) {
        let Some(token) = &self.progress_token else { return };
        // Held while queueing, so that reports from two threads still rise.
        let mut state = self.state.lock();
        if self.is_cancelled() || self.is_task() || state.progress.is_some_and(|last| progress <= last) {
            return;
        }
        state.progress = Some(progress);
        let message = message.filter(|_| self.client.revision.has_progress_messages());
        self.outbox
            .offer(notification("notifications/progress", &Progress { token, progress, total, message }));
    }

    fn log(&self, level: Level, message: &str) {
        if self.log_level.is_some_and(|wanted| level >= wanted) && !self.is_cancelled() && !self.is_task() {
            self.outbox
                .offer(notification("notifications/message", &json!({"level": level, "data": message})));
        }
    }

    fn ask(&self, questions: BTreeMap<String, Question>) -> Value {
        if !self.may_ask {
            let rule = "Only what is declared as asking may ask the client, since it runs again from the start \
                        with each answer. Add asks = true to its annotation, or asks() to its builder.";
            return json!({"refused": rule});
        }
        match self.with_dialogue(|dialogue| dialogue.look_up(&self.client, questions)) {
            Ok(Some(answers)) => json!({"answers": answers}),
            Ok(None) => json!({}),
            Err(misuse) => json!({"refused": misuse}),
        }
    }

    fn become_task(&self) -> bool {
        let goes_on = self.is_task() || !self.client.can(Ability::Tasks);
        if !goes_on {
            self.with_dialogue(|dialogue| dialogue.unwinding = Some(Unwinding::BecomeTask));
        }
        goes_on
    }
}

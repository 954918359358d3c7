//! Seeing what goes on: each call is counted, remembered and audited in one place.

mod prometheus;
mod recent;
mod report;
mod tally;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub(super) use tally::{Ending, Rejection, Tally};

use super::audit::{Arguments, Audit, Record};
use super::settings::AuditSettings;
use super::{Attempt, AuditSink, Entry, Outcome};
use crate::context::CallContext;
use crate::exchange::RequestHead;
use crate::services::{Clock, Services};
use recent::Recent;

pub(super) struct Recorder {
    pub(super) audit: Arc<Audit>,
    pub(super) recent: Recent,
    rejections: [AtomicU64; Rejection::ALL.len()],
    unknown: AtomicU64,
    clock: Arc<dyn Clock>,
}

/// A call that has yet to be recorded. If it is dropped first, its client has gone, and it is recorded so.
pub(super) struct Trail {
    pub(super) entry: Arc<Entry>,
    pub(super) context: Arc<CallContext>,
    pub(super) started: Duration,
    recorder: Arc<Recorder>,
    arguments: Option<Arguments>,
    reason: Option<String>,
    ended: bool,
}

impl Recorder {
    pub(super) fn new(
        settings: &AuditSettings,
        file: Option<Arc<dyn AuditSink>>,
        services: &Services,
    ) -> Self {
        Self {
            audit: Audit::new(settings, file, services),
            recent: Recent::default(),
            rejections: Default::default(),
            unknown: AtomicU64::new(0),
            clock: services.clock.clone(),
        }
    }

    pub(super) fn begin(self: &Arc<Self>, attempt: &Attempt<'_>) -> Trail {
        let wants_reason = attempt.entry.wants_reason() && self.audit.is_on();
        Trail {
            entry: attempt.entry.clone(),
            context: attempt.context.clone(),
            started: self.clock.elapsed(),
            recorder: self.clone(),
            arguments: None,
            reason: attempt.arguments.filter(|_| wants_reason).and_then(super::audit::reason_in),
            ended: false,
        }
    }

    pub(super) fn unknown(&self, context: &CallContext, kind: &'static str, name: &str) {
        self.unknown.fetch_add(1, Ordering::Relaxed);
        self.audit.write(&Record { name: Some(name), ..Record::of_call(context, kind, "unknown") });
    }

    pub(super) fn rejected(&self, head: &RequestHead, kind: Rejection, why: &str) {
        self.rejections[kind as usize].fetch_add(1, Ordering::Relaxed);
        self.audit.write(&Record { head: Some(head), result: why, ..Record::new("request", kind.as_str()) });
    }
}

impl Trail {
    /// Keeps the arguments, if there is an audit log to write them to.
    pub(super) fn note_arguments(&mut self, checked: bool, json: impl FnOnce() -> String) {
        if self.arguments.is_none() && self.recorder.audit.is_on() {
            self.arguments = Some(self.recorder.audit.arguments(json(), checked));
        }
    }

    /// Records a call that did not reach its method.
    pub(super) fn stop(mut self, ending: Ending, outcome: &Outcome, sent: Option<&str>) {
        self.note_arguments(false, || sent.unwrap_or("{}").to_owned());
        // What is said of invalid arguments may quote a secret that was sent under a misspelt name.
        let text = match outcome {
            Outcome::Refused(why) => why,
            _ => "",
        };
        self.record(ending, text, ending != Ending::Cancelled, false);
    }

    /// Records a call that was handed to the host.
    pub(super) fn end(mut self, ending: Ending, result: &str, awaited: bool) {
        match ending {
            // The host gave the job back.
            Ending::Failed if self.context.is_declined() => {
                let ending = if self.context.is_cancelled() { Ending::Cancelled } else { Ending::Busy };
                self.record(ending, result, awaited, false);
            }
            // A guard of the host's may refuse after the method has run.
            Ending::Failed if self.context.is_denied() => self.record(Ending::Denied, result, awaited, true),
            _ => self.record(ending, result, awaited, true),
        }
    }

    fn record(&mut self, ending: Ending, result: &str, awaited: bool, ran: bool) {
        self.ended = true;
        let Self { entry, context, recorder, .. } = &*self;
        let now = recorder.clock.elapsed();
        let duration = now.saturating_sub(self.started);
        entry.tally.count(ending, ran.then_some(duration));
        recorder.recent.push(entry, &context.caller, ending, now, duration);
        recorder.audit.write(&Record {
            name: Some(&entry.name),
            arguments: self.arguments.as_ref(),
            reason: self.reason.as_deref(),
            result,
            duration,
            client_gone: !awaited,
            ran,
            ..Record::of_call(context, entry.kind.as_str(), ending.as_str())
        });
    }
}

impl Drop for Trail {
    fn drop(&mut self) {
        if !self.ended {
            self.record(Ending::Cancelled, "", false, false);
        }
    }
}

//! Each call is counted and audited in one place, exactly once.

use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;
use serde_json::Value;

use super::attempt::{Attempt, Outcome};
use super::entry::Entry;
use super::settings::PolicySettings;
use crate::audit::{Arguments, Audit, AuditSink, Record, reason_in};
use crate::caller::Caller;
use crate::clock::Clock;
use crate::context::CallContext;
use crate::exchange::RequestHead;
use crate::metrics::{Ending, RecentCall, RecentCalls, Rejection, RequestCounts};
use crate::rpc::Fault;
use crate::services::Services;

pub(crate) struct Recorder {
    pub(crate) audit: Arc<Audit>,
    pub(crate) requests: RequestCounts,
    recent: RecentCalls,
    clock: Arc<dyn Clock>,
}

/// A call that has yet to be recorded. If it is dropped first, its client has gone, and it is recorded so.
pub(super) struct PendingRecord {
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
        settings: &PolicySettings,
        file: Option<Arc<dyn AuditSink>>,
        services: &Services,
    ) -> Self {
        Self {
            audit: Audit::new(&settings.audit, file, settings.console, services),
            recent: RecentCalls::default(),
            requests: RequestCounts::default(),
            clock: services.clock.clone(),
        }
    }

    pub(super) fn begin(self: &Arc<Self>, attempt: &Attempt<'_>) -> PendingRecord {
        let wants_reason = attempt.entry.wants_reason() && self.audit.is_on();
        PendingRecord {
            entry: attempt.entry.clone(),
            context: attempt.context.clone(),
            started: self.clock.elapsed(),
            recorder: self.clone(),
            arguments: None,
            reason: attempt.arguments.filter(|_| wants_reason).and_then(reason_in),
            ended: false,
        }
    }

    /// Records a call to a name that the catalogue lacks.
    pub(crate) fn unknown(&self, context: &CallContext, kind: &'static str, name: &str) {
        self.requests.count_unknown();
        self.audit.write(&Record { name: Some(name), ..Record::of_call(context, kind, "unknown") });
    }

    /// Records and refuses a request whose body has not been understood.
    pub(super) fn reject(
        &self,
        head: &RequestHead,
        caller: Option<&Caller>,
        kind: Rejection,
        status: StatusCode,
        why: &str,
    ) -> Fault {
        self.requests.count_rejected(kind);
        self.audit.write(&Record {
            head: Some(head),
            caller,
            result: why,
            ..Record::new("request", kind.as_str())
        });
        Fault::refused(status, why)
    }

    pub(crate) fn recent_calls(&self, only: Option<&Caller>) -> Vec<Value> {
        self.recent.newest_first(only, &*self.clock)
    }
}

impl PendingRecord {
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
        entry.counts.count(ending, (ran && ending.ends_call()).then_some(duration));
        if ending.ends_call() {
            let (name, caller) = (entry.name.clone(), context.caller.clone());
            recorder.recent.push(RecentCall { kind: entry.kind, name, caller, ending, ended: now, duration });
        }
        recorder.audit.write(&Record {
            name: Some(&entry.name),
            arguments: self.arguments.as_ref(),
            reason: self.reason.as_deref(),
            result,
            duration,
            client_gone: !awaited,
            ran,
            ..Record::of_call(context, entry.kind.noun(), ending.as_str())
        });
    }
}

impl Drop for PendingRecord {
    fn drop(&mut self) {
        if !self.ended {
            self.record(Ending::Cancelled, "", false, false);
        }
    }
}

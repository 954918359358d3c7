//! The calls whose methods are running. Their deadlines hold whether or not a client still waits.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;

use super::attempt::Outcome;
use super::limits::Permits;
use super::recorder::PendingRecord;
use crate::host::Reply;
use crate::lifecycle::WaitGroup;
use crate::metrics::Ending;
use crate::services::Services;
use crate::timetable::Timetable;

/// A running call that has been neither answered nor recorded.
pub(super) struct RunningCall {
    pub(super) record: PendingRecord,
    pub(super) timeout: Duration,
    pub(super) answer: oneshot::Sender<Outcome>,
}

pub(super) struct RunningCalls {
    deadlines: Arc<Timetable<RunningCall>>,
    open: WaitGroup,
}

/// Lasts from a call's arrival until it has returned and been recorded, so that a drain can wait for it.
pub(super) struct OpenCall {
    calls: Arc<RunningCalls>,
    /// Once its method has been submitted: its slot among the deadlines, and its permits.
    started: Option<(usize, Permits)>,
    reply: Option<Reply>,
}

impl RunningCalls {
    pub(super) fn new(services: &Services) -> Self {
        Self { deadlines: Timetable::new(services, RunningCall::time_out), open: WaitGroup::default() }
    }

    pub(super) fn open(self: &Arc<Self>) -> OpenCall {
        self.open.enter();
        OpenCall { calls: self.clone(), started: None, reply: None }
    }

    /// Ends once no call is left.
    pub(super) async fn all_ended(&self) {
        self.open.emptied().await;
    }

    /// Answers and records every call that is still running.
    pub(super) fn abandon(&self) {
        for call in self.deadlines.take_all() {
            call.give_up(Ending::Abandoned, "had not finished when the server shut down");
        }
    }
}

impl RunningCall {
    fn time_out(self) {
        self.record.entry.gate.note_hung(1);
        let cause = format!("did not finish within {:?}", self.timeout);
        self.give_up(Ending::TimedOut, &cause);
    }

    fn give_up(self, ending: Ending, cause: &str) {
        let (entry, context) = (&self.record.entry, self.record.context.clone());
        let warning = match entry.may_write() {
            true => " It may have made its change, or may still make it: check before calling it again.",
            false => "",
        };
        let message = format!("{} {cause}.{warning}", entry.name);
        self.record.end(ending, &message, !self.answer.is_closed());
        drop(self.answer.send(Outcome::Refused(message)));
        context.cancel();
    }

    fn finish(self, reply: Reply) {
        let (ending, text) = match &reply {
            Reply::Text(text) | Reply::Structured(text) | Reply::Json(text) => (Ending::Ok, text),
            Reply::Failed(text) | Reply::Error(text) => (Ending::Failed, text),
            Reply::Asked(text) => (Ending::Asked, text),
        };
        self.record.end(ending, text, !self.answer.is_closed());
        drop(self.answer.send(Outcome::Replied(reply)));
    }
}

impl OpenCall {
    pub(super) fn start(&mut self, call: RunningCall, permits: Permits) {
        self.started = Some((self.calls.deadlines.add(call.timeout, call), permits));
    }

    pub(super) fn finish(mut self, reply: Reply) {
        self.reply = Some(reply);
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        // The permits go first, so that a client which calls again as soon as it is answered finds them free.
        let call = self.started.take().and_then(|(slot, permits)| {
            let call = self.calls.deadlines.remove(slot);
            if call.is_none() {
                permits.entry.gate().note_hung(-1);
            }
            call
        });
        match (call, self.reply.take()) {
            (Some(call), Some(reply)) => call.finish(reply),
            (Some(call), None) => call.give_up(Ending::Abandoned, "was stopped before it gave a result"),
            (None, _) => {}
        }
        self.calls.open.leave();
    }
}

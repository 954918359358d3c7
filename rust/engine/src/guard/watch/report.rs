//! The server's state and each entry's usage, as data.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use http::StatusCode;
use serde::Serialize;
use serde_json::json;

use super::Ending;
use super::tally::BOUNDS_MICROS;
use crate::exchange::Response;
use crate::guard::limits::Health;
use crate::guard::refusal::answer_json;
use crate::guard::{Caller, Entry, Guard, Kind};
use crate::host::Host;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::guard) struct Status {
    /// Why no calls are taken, if so.
    trouble: Option<&'static str>,
    read_only: bool,
    memory_bytes: usize,
    audit_records_lost: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::guard) struct Usage {
    kind: Kind,
    name: String,
    enabled: bool,
    calls: u64,
    errors: u64,
    refusals: u64,
    running: usize,
    queued: usize,
    total_seconds: f64,
    bounds_micros: &'static [u64],
    /// How many calls took at most each bound, and last how many ran.
    cumulative: Vec<u64>,
}

impl Usage {
    fn of(entry: &Entry) -> Self {
        let endings = entry.tally.endings();
        let sum = |counts: fn(Ending) -> bool| {
            endings.iter().filter(|(ending, _)| counts(*ending)).map(|(_, n)| n).sum()
        };
        Self {
            kind: entry.kind,
            name: entry.name.to_string(),
            enabled: entry.enabled.load(Ordering::Relaxed),
            calls: sum(|_| true),
            errors: sum(Ending::is_error),
            refusals: sum(Ending::is_refusal),
            running: entry.gate.running(),
            queued: entry.gate.queued(),
            total_seconds: entry.tally.total_seconds(),
            bounds_micros: &BOUNDS_MICROS,
            cumulative: entry.tally.cumulative().into(),
        }
    }
}

impl Guard {
    pub(in crate::guard) fn status(&self) -> Status {
        Status {
            trouble: if let Health::Down(why) = self.health_now() { Some(why) } else { None },
            read_only: self.permissions.read_only.load(Ordering::Relaxed),
            memory_bytes: self.memory_held(),
            audit_records_lost: self.recorder.audit.lost(),
        }
    }

    pub(super) fn memory_held(&self) -> usize {
        self.services.store.sweep();
        self.services.budget.used()
    }

    pub(in crate::guard) fn usage(&self) -> Vec<Usage> {
        self.entries.all().iter().map(|entry| Usage::of(entry)).collect()
    }

    /// What the console shows: the tools that this caller may use, and its own calls.
    pub(in crate::guard) async fn activity(&self, caller: &Arc<Caller>, host: &Arc<dyn Host>) -> Response {
        let mut tools = self.entries.all();
        tools.retain(|entry| entry.kind == Kind::Tool);
        let tools = Box::pin(self.visible(caller, tools, Arc::as_ref, host)).await;
        let usage: Vec<_> = tools.iter().map(|entry| Usage::of(entry)).collect();
        let recent = self.recorder.recent.newest_first(Some(caller), &*self.services.clock);
        answer_json(StatusCode::OK, &json!({"caller": caller.name, "tools": usage, "recent": recent}))
    }

    /// For load balancers, which hold no key; so it tells nothing more.
    pub(in crate::guard) fn health(&self) -> Response {
        match self.health_now() {
            Health::Up => answer_json(StatusCode::OK, &json!({"status": "UP"})),
            // One caller's hung calls must not take the server away from the others.
            Health::Degraded => answer_json(StatusCode::OK, &json!({"status": "DEGRADED"})),
            Health::Down(_) => answer_json(StatusCode::SERVICE_UNAVAILABLE, &json!({"status": "DOWN"})),
        }
    }
}

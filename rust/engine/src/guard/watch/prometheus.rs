//! Metrics in Prometheus's text format.

use std::fmt::{Display, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use http::StatusCode;

use super::tally::BOUNDS_MICROS;
use super::{Ending, Rejection};
use crate::exchange::Response;
use crate::guard::refusal::{answer, refuse};
use crate::guard::{Caller, Entry, Guard};

const METRICS_SCOPE: &str = "mcp:metrics";

#[derive(Default)]
struct Page {
    text: String,
    family: &'static str,
}

impl Page {
    fn family(&mut self, name: &'static str, kind: &str, help: &str) -> &mut Self {
        self.family = name;
        let _ = writeln!(self.text, "# HELP {name} {help}\n# TYPE {name} {kind}");
        self
    }

    /// `rest` is what follows the family's name: a suffix, labels, both or nothing.
    fn sample(&mut self, rest: impl Display, value: impl Display) {
        let _ = writeln!(self.text, "{}{rest} {value}", self.family);
    }

    fn entries(&mut self, entries: &[(String, Arc<Entry>)]) {
        self.family("mcp_calls_total", "counter", "Calls, by how they ended.");
        for (labels, entry) in entries {
            // Twelve series for each of a thousand tools would be mostly zeros.
            let shown =
                |(ending, count): &(Ending, u64)| *count > 0 || matches!(ending, Ending::Ok | Ending::Failed);
            for (ending, count) in entry.tally.endings().into_iter().filter(shown) {
                self.sample(format_args!("{{{labels},outcome=\"{}\"}}", ending.as_str()), count);
            }
        }
        self.family(
            "mcp_call_duration_seconds",
            "histogram",
            "Time taken by calls that reached their method.",
        );
        for (labels, entry) in entries {
            let [counts @ .., all] = entry.tally.cumulative();
            for (bound, count) in BOUNDS_MICROS.iter().zip(counts) {
                self.sample(format_args!("_bucket{{{labels},le=\"{}\"}}", *bound as f64 / 1e6), count);
            }
            self.sample(format_args!("_bucket{{{labels},le=\"+Inf\"}}"), all);
            self.sample(format_args!("_sum{{{labels}}}"), entry.tally.total_seconds());
            self.sample(format_args!("_count{{{labels}}}"), all);
        }
        self.family("mcp_calls_running", "gauge", "Calls that hold a permit.");
        entries
            .iter()
            .for_each(|(labels, entry)| self.sample(format_args!("{{{labels}}}"), entry.gate.running()));
        self.family("mcp_calls_queued", "gauge", "Calls that wait for a permit.");
        entries
            .iter()
            .for_each(|(labels, entry)| self.sample(format_args!("{{{labels}}}"), entry.gate.queued()));
    }
}

fn labelled(entry: Arc<Entry>) -> (String, Arc<Entry>) {
    let name = entry.name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    (format!("kind=\"{}\",name=\"{name}\"", entry.kind.as_str()), entry)
}

impl Guard {
    pub(in crate::guard) fn prometheus(&self) -> String {
        let (mut page, recorder) = (Page::default(), &self.recorder);
        page.entries(&self.entries.all().into_iter().map(labelled).collect::<Vec<_>>());
        page.family(
            "mcp_requests_rejected_total",
            "counter",
            "HTTP requests refused before their body was understood.",
        );
        for (kind, count) in Rejection::ALL.iter().zip(&recorder.rejections) {
            page.sample(format_args!("{{reason=\"{}\"}}", kind.as_str()), count.load(Ordering::Relaxed));
        }
        page.family("mcp_unknown_calls_total", "counter", "Calls to names that do not exist.")
            .sample("", recorder.unknown.load(Ordering::Relaxed));
        page.family(
            "mcp_body_memory_bytes",
            "gauge",
            "Memory that callers make the server hold, on the heap or off it.",
        )
        .sample("", self.memory_held());
        page.family("mcp_memory_limit_bytes", "gauge", "The most that they may make it hold.")
            .sample("", self.services.budget.capacity());
        page.family(
            "mcp_calls_hung",
            "gauge",
            "Calls that have passed their deadline and still hold a permit.",
        )
        .sample("", self.limits.server.hung());
        page.family("mcp_audit_backlog_bytes", "gauge", "Audit records that wait to be written.")
            .sample("", recorder.audit.backlog());
        page.family("mcp_audit_records_lost_total", "counter", "Audit records that found the backlog full.")
            .sample("", recorder.audit.lost());
        page.text
    }

    /// Metrics name every tool, so a key alone is not enough.
    pub(in crate::guard) fn metrics(&self, caller: &Caller) -> Response {
        if self.permissions.metrics_readers.has(caller) || caller.holds(METRICS_SCOPE) {
            return answer(StatusCode::OK, "text/plain; version=0.0.4; charset=utf-8", self.prometheus());
        }
        let why = format!(
            "Metrics are for callers in the server's allowMetrics(...) and holders of the scope {METRICS_SCOPE}."
        );
        refuse(StatusCode::FORBIDDEN, &why)
    }
}

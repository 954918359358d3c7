//! Metrics in Prometheus's text format.

use std::fmt::{Display, Write};
use std::sync::atomic::Ordering;

use super::counts::BOUNDS_MICROS;
use super::{Ending, Rejection, RequestCounts, Usage};

#[derive(Default)]
pub(crate) struct PrometheusPage {
    pub(crate) text: String,
    family: &'static str,
}

impl PrometheusPage {
    fn family(&mut self, name: &'static str, kind: &str, help: &str) {
        self.family = name;
        let _ = writeln!(self.text, "# HELP {name} {help}\n# TYPE {name} {kind}");
    }

    /// `rest` is what follows the family's name: a suffix, labels, both or nothing.
    fn sample(&mut self, rest: impl Display, value: impl Display) {
        let _ = writeln!(self.text, "{}{rest} {value}", self.family);
    }

    pub(crate) fn entries(&mut self, usage: &[Usage]) {
        let entries = &Vec::from_iter(usage.iter().map(labelled));
        self.family("mcp_calls_total", "counter", "Calls, by how they ended.");
        for (labels, entry) in entries {
            // Twelve series for each of a thousand tools would be mostly zeros.
            let shown =
                |(ending, count): &(Ending, u64)| *count > 0 || matches!(ending, Ending::Ok | Ending::Failed);
            for (ending, count) in entry.endings.into_iter().filter(shown) {
                self.sample(format_args!("{{{labels},outcome=\"{}\"}}", ending.as_str()), count);
            }
        }
        self.family(
            "mcp_call_duration_seconds",
            "histogram",
            "Time taken by calls that reached their method.",
        );
        for (labels, entry) in entries {
            let [counts @ .., all] = entry.cumulative;
            for (bound, count) in BOUNDS_MICROS.iter().zip(counts) {
                self.sample(format_args!("_bucket{{{labels},le=\"{}\"}}", *bound as f64 / 1e6), count);
            }
            self.sample(format_args!("_bucket{{{labels},le=\"+Inf\"}}"), all);
            self.sample(format_args!("_sum{{{labels}}}"), entry.total_seconds);
            self.sample(format_args!("_count{{{labels}}}"), all);
        }
        self.family("mcp_calls_running", "gauge", "Calls that hold a permit.");
        entries.iter().for_each(|(labels, entry)| self.sample(format_args!("{{{labels}}}"), entry.running));
        self.family("mcp_calls_queued", "gauge", "Calls that wait for a permit.");
        entries.iter().for_each(|(labels, entry)| self.sample(format_args!("{{{labels}}}"), entry.queued));
    }

    pub(crate) fn requests(&mut self, counts: &RequestCounts) {
        let help = "HTTP requests refused before their body was understood.";
        self.family("mcp_requests_rejected_total", "counter", help);
        for ((_, reason), count) in Rejection::ALL.iter().zip(&counts.rejected) {
            self.sample(format_args!("{{reason=\"{reason}\"}}"), count.load(Ordering::Relaxed));
        }
        let unknown = counts.unknown.load(Ordering::Relaxed);
        self.single("mcp_unknown_calls_total", "counter", "Calls to names that do not exist.", unknown);
    }

    /// A family with one sample.
    pub(crate) fn single(&mut self, name: &'static str, kind: &str, help: &str, value: impl Display) {
        self.family(name, kind, help);
        self.sample("", value);
    }
}

fn labelled(usage: &Usage) -> (String, &Usage) {
    let name = usage.name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    (format!("kind=\"{}\",name=\"{name}\"", usage.kind.noun()), usage)
}

//! What really happened, and the rules that it must keep.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use serde_json::Value;

use super::WINDOW;

#[derive(Clone, Default)]
pub(super) struct Call {
    pub(super) tool: &'static str,
    pub(super) caller: usize,
    /// Only a retry has the amount of an earlier call.
    pub(super) amount: usize,
    /// The call whose question it answers, and the parameters that do so.
    pub(super) consent: Option<(usize, Value)>,
    pub(super) replica: usize,
    pub(super) sent: Duration,
    pub(super) has_run: bool,
    pub(super) was_refused: bool,
    pub(super) records: Vec<String>,
}

#[derive(Default)]
pub(super) struct History {
    pub(super) calls: Vec<Call>,
    pub(super) outcomes: BTreeSet<String>,
    /// By amount: when its last run ended, or `None` while it runs.
    runs: HashMap<usize, Option<Duration>>,
    /// By amount: when the host last held a job for it that had not begun.
    held: HashMap<usize, Duration>,
    used_consents: HashSet<usize>,
}

pub(super) fn number_in(trace_id: &str) -> usize {
    usize::from_str_radix(trace_id, 16).unwrap() - 1
}

impl History {
    pub(super) fn held(&mut self, number: usize, now: Duration) {
        self.held.insert(self.calls[number].amount, now);
    }

    pub(super) fn began(&mut self, number: usize, now: Duration) {
        let call = &mut self.calls[number];
        assert!(!call.has_run, "call {number} ran twice");
        assert!(!call.was_refused, "call {number} ran after it was told that it did not");
        assert!(call.tool == "plain" || call.caller != 2, "call {number} wrote for a caller who may not");
        call.has_run = true;
        match (call.tool, self.runs.insert(call.amount, None)) {
            ("pay" | "settle", Some(last)) => {
                assert!(
                    last.is_some_and(|end| now >= end + WINDOW),
                    "a write ran twice: call {number} at {now:?}, after {last:?}"
                );
            }
            ("refund" | "erase", _) => {
                let (question, _) = call.consent.as_ref().expect("a write ran with no yes");
                assert!(
                    self.used_consents.insert(*question),
                    "one yes gave two writes: call {number} at {now:?}"
                );
            }
            _ => {}
        }
    }

    pub(super) fn ended(&mut self, number: usize, now: Duration) {
        self.runs.insert(self.calls[number].amount, Some(now));
    }

    /// `calm_since` is when the replicas had put right what the store's last fault left behind.
    pub(super) fn told(&mut self, number: usize, text: &str, calm_since: Duration) {
        if let Some((_, rest)) = text.split_once("Result of ") {
            let source = &self.calls[rest.split('.').next().unwrap().parse::<usize>().unwrap()];
            assert_eq!(source.amount, self.calls[number].amount, "call {number} got another call's result");
        }
        let call = &mut self.calls[number];
        call.was_refused = text.contains("did not run");
        assert!(!(call.was_refused && call.has_run), "call {number} ran, and was told: {text}");
        if text.starts_with("An identical call") && call.tool == "pay" && call.sent >= calm_since {
            let was_held = self.held.get(&call.amount).is_some_and(|held| *held >= call.sent);
            assert!(
                was_held || self.runs.contains_key(&call.amount),
                "nothing ran, and call {number} was told: {text}"
            );
        }
    }

    pub(super) fn recorded(&mut self, record: &Value) {
        let outcome = record["outcome"].as_str().unwrap();
        self.outcomes.insert(outcome.into());
        if let Some(trace_id) = record["traceId"].as_str() {
            self.calls[number_in(trace_id)].records.push(outcome.into());
        }
    }

    pub(super) fn check_records(&self) {
        for (number, Call { has_run, records, .. }) in self.calls.iter().enumerate() {
            let is_true = match records.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["ok" | "failed"] => *has_run,
                ["timed_out" | "abandoned"] => true,
                // A refusal may be only counted.
                [] | [_] => !has_run,
                _ => false,
            };
            assert!(is_true, "call {number} (ran: {has_run}) has the records {records:?}");
        }
    }
}

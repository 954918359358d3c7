//! One tool's, resource's or prompt's figures at one moment.

use serde::Serialize;

use super::counts::BOUNDS_MICROS;
use super::{CallCounts, Ending};
use crate::item_kind::ItemKind;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Usage {
    pub(super) kind: ItemKind,
    pub(super) name: String,
    enabled: bool,
    calls: u64,
    answered: u64,
    errors: u64,
    refusals: u64,
    /// Those of the refusals that were the user's own.
    declined: u64,
    pub(super) running: usize,
    pub(super) queued: usize,
    pub(super) total_seconds: f64,
    bounds_micros: &'static [u64],
    /// How many calls took at most each bound, and last how many ran.
    pub(super) cumulative: [u64; BOUNDS_MICROS.len() + 1],
    #[serde(skip)]
    pub(super) endings: [(Ending, u64); Ending::ALL.len()],
}

impl Usage {
    pub(crate) fn new(
        kind: ItemKind,
        name: &str,
        enabled: bool,
        running: usize,
        queued: usize,
        counts: &CallCounts,
    ) -> Self {
        let endings = counts.endings();
        let sum = |counts: fn(Ending) -> bool| {
            endings.iter().filter(|(ending, _)| counts(*ending)).map(|(_, n)| n).sum()
        };
        Self {
            kind,
            name: name.to_owned(),
            enabled,
            calls: sum(Ending::ends_call),
            answered: sum(|ending| ending == Ending::Ok),
            errors: sum(Ending::is_error),
            refusals: sum(Ending::is_refusal),
            declined: sum(|ending| ending == Ending::Declined),
            running,
            queued,
            total_seconds: counts.total_seconds(),
            bounds_micros: &BOUNDS_MICROS,
            cumulative: counts.cumulative(),
            endings,
        }
    }
}

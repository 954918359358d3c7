//! What a pool remembers of how long its jobs take.

use std::time::Duration;

use super::{WATCH_INTERVAL, Work};

/// Below this, passing the lead on would cost a large part of the work itself.
const QUICK: Duration = Duration::from_micros(200);
/// A job this long takes more than the rest of its request, and gains from a core of its own.
const HEAVY: Duration = Duration::from_micros(15);
/// The work counts as heavy once recent heavy jobs outnumber light ones by this many.
const HEAVY_MARGIN: u8 = 32;

/// How long each operation has taken lately, on average. Operations may share a slot, which costs only a wrong guess.
pub(super) struct JobTimes {
    mean_nanos: [u32; 1024],
    heavy_margin: u8,
}

impl Default for JobTimes {
    fn default() -> Self {
        Self { mean_nanos: [2 * QUICK.as_nanos() as u32; _], heavy_margin: 0 }
    }
}

impl JobTimes {
    pub(super) fn of(&self, work: &Work) -> Option<usize> {
        match work {
            Work::Job(job) => Some(job.operation as usize % self.mean_nanos.len()),
            _ => None,
        }
    }

    pub(super) fn is_quick(&self, slot: usize) -> bool {
        u128::from(self.mean_nanos[slot]) < QUICK.as_nanos()
    }

    pub(super) fn is_heavy(&self) -> bool {
        self.heavy_margin >= HEAVY_MARGIN
    }

    /// A run counts only for as long as it can keep the lead, so one garbage collection does not spoil the average.
    pub(super) fn note(&mut self, slot: usize, took: Duration) {
        let mean = &mut self.mean_nanos[slot];
        *mean = (*mean * 31 + took.min(2 * WATCH_INTERVAL).as_nanos() as u32) / 32;
        self.heavy_margin = if took < HEAVY {
            self.heavy_margin.saturating_sub(1)
        } else {
            (self.heavy_margin + 1).min(2 * HEAVY_MARGIN)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(runs: impl IntoIterator<Item = u64>) -> JobTimes {
        let mut times = JobTimes::default();
        runs.into_iter().for_each(|micros| times.note(0, Duration::from_micros(micros)));
        times
    }

    #[test]
    fn an_operation_is_quick_only_while_its_runs_are_on_the_whole() {
        assert!(!after([]).is_quick(0));
        assert!(after([2; 100]).is_quick(0));
        assert!(after([2; 200].into_iter().chain([1_000_000])).is_quick(0));
        assert!(!after([2; 200].into_iter().chain([20_000; 2])).is_quick(0));
    }

    #[test]
    fn work_is_heavy_while_most_jobs_are() {
        assert!(after([60; 100]).is_heavy());
        assert!(!after([60; 100].into_iter().chain([2; 40])).is_heavy());
        assert!(!after([2, 2, 20_000].repeat(100)).is_heavy());
    }
}

//! Which refusals get a record of their own. The rest are counted, so that they cannot rotate the records of calls
//! that ran out of the log.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use super::caller_key::CallerKey;

pub(super) const PERIOD: Duration = Duration::from_secs(60);
/// What one caller's refusals may take in a period.
const ALLOWANCE: i64 = 256 << 10;
/// Callers past this many in a period share the account of requests with no caller.
const MOST_ACCOUNTS: usize = 1000;
/// The same once there is no credit, since counts take room too.
const FEWEST_ACCOUNTS: usize = 8;

pub(super) struct Refusals {
    /// The bytes that refusals may still take. Only calls that ran earn more; time does not.
    credit: AtomicI64,
    most_credit: i64,
    period: Mutex<Period>,
}

#[derive(Default)]
struct Period {
    began: Duration,
    written: BTreeMap<Option<CallerKey>, i64>,
    counts: Counts,
}

/// How many records were left out, by caller and outcome.
pub(super) type Counts = BTreeMap<Option<CallerKey>, BTreeMap<&'static str, u64>>;

pub(super) enum Verdict {
    Written(Vec<u8>),
    /// The first count since the counts were last taken.
    FirstCounted,
    Counted,
}

impl Refusals {
    /// Refusals may get ahead of the calls that ran by a quarter of what the log holds.
    pub(super) fn new(log_bytes: u64) -> Self {
        let most_credit = (log_bytes / 4) as i64;
        Self { credit: most_credit.into(), most_credit, period: Mutex::default() }
    }

    pub(super) fn earn(&self, bytes: usize) {
        if self.credit.load(Ordering::Relaxed) < self.most_credit {
            self.credit.fetch_add(bytes as i64 / 4, Ordering::Relaxed);
        }
    }

    pub(super) fn spend(&self, bytes: usize) {
        self.credit.fetch_sub(bytes as i64, Ordering::Relaxed);
    }

    pub(super) fn judge(
        &self,
        who: Option<CallerKey>,
        outcome: &'static str,
        now: Duration,
        line: impl FnOnce() -> Vec<u8>,
    ) -> Verdict {
        let period = &mut *self.period.lock();
        if now >= period.began + PERIOD {
            period.began = now;
            period.written.clear();
        }
        let credit = self.credit.load(Ordering::Relaxed);
        let most = if credit > 0 { MOST_ACCOUNTS } else { FEWEST_ACCOUNTS };
        let written = period.written.get(&who).copied();
        // No caller takes all the credit, so that the next one's refusals are still written.
        if written.map_or(period.written.len() < most, |written| written < ALLOWANCE.min(credit / 2))
            && credit > 0
        {
            let line = line();
            *period.written.entry(who).or_default() += line.len() as i64;
            self.spend(line.len());
            return Verdict::Written(line);
        }
        let verdict = if period.counts.is_empty() { Verdict::FirstCounted } else { Verdict::Counted };
        let has_account = period.counts.len() < most || period.counts.contains_key(&who);
        *period.counts.entry(who.filter(|_| has_account)).or_default().entry(outcome).or_default() += 1;
        verdict
    }

    pub(super) fn take_counts(&self) -> Counts {
        std::mem::take(&mut self.period.lock().counts)
    }
}

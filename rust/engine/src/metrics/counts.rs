//! The counts kept for each tool, resource and prompt, and for requests that reach none.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// How a call ended, as audit records and metrics name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Ok,
    Failed,
    TimedOut,
    Abandoned,
    Asked,
    Cancelled,
    Invalid,
    Denied,
    Declined,
    RateLimited,
    Busy,
    Repeated,
}

impl Ending {
    /// With their names, in the order of declaration.
    pub(super) const ALL: [(Self, &str); 12] = [
        (Self::Ok, "ok"),
        (Self::Failed, "failed"),
        (Self::TimedOut, "timed_out"),
        (Self::Abandoned, "abandoned"),
        (Self::Asked, "asked"),
        (Self::Cancelled, "cancelled"),
        (Self::Invalid, "invalid"),
        (Self::Denied, "denied"),
        (Self::Declined, "declined"),
        (Self::RateLimited, "rate_limited"),
        (Self::Busy, "busy"),
        (Self::Repeated, "repeated"),
    ];

    pub(crate) fn as_str(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// A round that asks the user is followed by another round of the same call.
    pub(crate) fn ends_call(self) -> bool {
        self != Self::Asked
    }

    pub(crate) fn is_error(self) -> bool {
        matches!(self, Self::Failed | Self::TimedOut | Self::Abandoned)
    }

    pub(crate) fn is_refusal(self) -> bool {
        !self.is_error() && !matches!(self, Self::Ok | Self::Asked | Self::Cancelled)
    }
}

/// Why a request was refused before its body was understood.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rejection {
    Site,
    Credentials,
    Body,
    Busy,
}

impl Rejection {
    /// With their names, in the order of declaration.
    pub(super) const ALL: [(Self, &str); 4] = [
        (Self::Site, "wrong_site"),
        (Self::Credentials, "unauthenticated"),
        (Self::Body, "bad_body"),
        (Self::Busy, "busy"),
    ];

    pub(crate) fn as_str(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// Requests that reached no tool, resource or prompt.
#[derive(Default)]
pub(crate) struct RequestCounts {
    pub(super) rejected: [AtomicU64; Rejection::ALL.len()],
    pub(super) unknown: AtomicU64,
}

impl RequestCounts {
    pub(crate) fn count_rejected(&self, kind: Rejection) {
        self.rejected[kind as usize].fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn count_unknown(&self) {
        self.unknown.fetch_add(1, Ordering::Relaxed);
    }
}

/// The upper bounds of the latency histogram.
pub(crate) const BOUNDS_MICROS: [u64; 14] = [
    1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000, 2_500_000, 5_000_000,
    10_000_000, 60_000_000,
];

#[derive(Default)]
pub(crate) struct CallCounts {
    endings: [AtomicU64; Ending::ALL.len()],
    buckets: [AtomicU64; BOUNDS_MICROS.len() + 1],
    total_micros: AtomicU64,
}

impl CallCounts {
    /// Only calls that reached their method have a `latency`, so that quick refusals cannot flatter it.
    pub(crate) fn count(&self, ending: Ending, latency: Option<Duration>) {
        self.endings[ending as usize].fetch_add(1, Ordering::Relaxed);
        if let Some(micros) = latency.map(|latency| latency.as_micros() as u64) {
            self.buckets[BOUNDS_MICROS.partition_point(|bound| *bound < micros)]
                .fetch_add(1, Ordering::Relaxed);
            self.total_micros.fetch_add(micros, Ordering::Relaxed);
        }
    }

    pub(crate) fn endings(&self) -> [(Ending, u64); Ending::ALL.len()] {
        Ending::ALL.map(|(ending, _)| (ending, self.endings[ending as usize].load(Ordering::Relaxed)))
    }

    /// How many calls took at most each bound, and last how many there were.
    pub(crate) fn cumulative(&self) -> [u64; BOUNDS_MICROS.len() + 1] {
        let mut sum = 0;
        self.buckets.each_ref().map(|bucket| {
            sum += bucket.load(Ordering::Relaxed);
            sum
        })
    }

    pub(crate) fn total_seconds(&self) -> f64 {
        self.total_micros.load(Ordering::Relaxed) as f64 / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_of_names_are_in_the_order_of_declaration() {
        assert!(Ending::ALL.iter().all(|(ending, name)| ending.as_str() == *name));
        assert!(Rejection::ALL.iter().all(|(kind, name)| kind.as_str() == *name));
    }
}

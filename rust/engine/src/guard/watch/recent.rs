//! The last calls, without their arguments or results.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Ending;
use crate::guard::{Caller, Entry, Kind};
use crate::services::Clock;

const KEPT: usize = 128;

/// A ring with a lock for each place, so that calls never meet.
pub(in crate::guard) struct Recent {
    places: [Mutex<Option<Call>>; KEPT],
    next: AtomicUsize,
}

struct Call {
    kind: Kind,
    name: Arc<str>,
    caller: Arc<Caller>,
    ending: Ending,
    ended: Duration,
    duration: Duration,
}

impl Default for Recent {
    fn default() -> Self {
        Self { places: [const { Mutex::new(None) }; KEPT], next: AtomicUsize::new(0) }
    }
}

impl Recent {
    pub(super) fn push(
        &self,
        entry: &Entry,
        caller: &Arc<Caller>,
        ending: Ending,
        ended: Duration,
        duration: Duration,
    ) {
        let call = Call {
            kind: entry.kind,
            name: entry.name.clone(),
            caller: caller.clone(),
            ending,
            ended,
            duration,
        };
        *self.places[self.next.fetch_add(1, Ordering::Relaxed) % KEPT].lock() = Some(call);
    }

    pub(in crate::guard) fn newest_first(&self, only: Option<&Caller>, clock: &dyn Clock) -> Vec<Value> {
        let since_1970 = clock.now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let clock_start = since_1970.saturating_sub(clock.elapsed());
        let next = self.next.load(Ordering::Relaxed);
        let describe = |call: &Call| {
            json!({
                "endedMillis": (clock_start + call.ended).as_millis() as u64,
                "kind": call.kind,
                "name": *call.name,
                "caller": call.caller.name,
                "outcome": call.ending.as_str(),
                "durationMicros": call.duration.as_micros() as u64,
            })
        };
        let is_wanted = |call: &&Call| {
            only.is_none_or(|only| {
                (only.authenticator, &only.name) == (call.caller.authenticator, &call.caller.name)
            })
        };
        (1..=KEPT)
            .filter_map(|back| {
                self.places[next.wrapping_sub(back) % KEPT].lock().as_ref().filter(is_wanted).map(describe)
            })
            .collect()
    }
}

//! The last calls, without their arguments or results.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Ending;
use crate::caller::Caller;
use crate::clock::Clock;
use crate::item_kind::ItemKind;

const KEPT: usize = 128;

/// A ring with a lock for each slot, so that calls do not contend.
pub(crate) struct RecentCalls {
    slots: [Mutex<Option<RecentCall>>; KEPT],
    next: AtomicUsize,
}

pub(crate) struct RecentCall {
    pub(crate) kind: ItemKind,
    pub(crate) name: Arc<str>,
    pub(crate) caller: Arc<Caller>,
    pub(crate) ending: Ending,
    pub(crate) ended: Duration,
    pub(crate) duration: Duration,
}

impl Default for RecentCalls {
    fn default() -> Self {
        Self { slots: [const { Mutex::new(None) }; KEPT], next: AtomicUsize::new(0) }
    }
}

impl RecentCalls {
    pub(crate) fn push(&self, call: RecentCall) {
        *self.slots[self.next.fetch_add(1, Ordering::Relaxed) % KEPT].lock() = Some(call);
    }

    pub(crate) fn newest_first(&self, only: Option<&Caller>, clock: &dyn Clock) -> Vec<Value> {
        let clock_start = clock.since_1970().saturating_sub(clock.elapsed());
        let next = self.next.load(Ordering::Relaxed);
        let describe = |call: &RecentCall| {
            json!({
                "endedMillis": (clock_start + call.ended).as_millis() as u64,
                "kind": call.kind,
                "name": *call.name,
                "caller": call.caller.name,
                "outcome": call.ending.as_str(),
                "durationMicros": call.duration.as_micros() as u64,
            })
        };
        let is_wanted = |call: &&RecentCall| {
            only.is_none_or(|only| {
                (only.authenticator, &only.name) == (call.caller.authenticator, &call.caller.name)
            })
        };
        (1..=KEPT)
            .filter_map(|back| {
                self.slots[next.wrapping_sub(back) % KEPT].lock().as_ref().filter(is_wanted).map(describe)
            })
            .collect()
    }
}

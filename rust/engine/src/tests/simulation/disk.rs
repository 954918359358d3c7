//! An audit file that is sometimes slow, and sometimes takes only part of a batch.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;

use super::{Dice, SECOND};
use crate::audit::{AuditSink, Unwritten};
use crate::services::Clock;

pub(super) struct Disk {
    state: Mutex<State>,
    clock: Arc<dyn Clock>,
}

#[derive(Default)]
struct State {
    lines: Vec<u8>,
    /// How much of the last batch it took.
    taken: usize,
    troubled_until: Duration,
    /// How many lines of each batch it takes until then.
    room: usize,
    delay: Duration,
}

impl Disk {
    pub(super) fn new(clock: Arc<dyn Clock>) -> Arc<Self> {
        Arc::new(Self { state: Mutex::default(), clock })
    }

    pub(super) fn misbehave(&self, dice: &mut Dice) {
        let mut state = self.state.lock();
        state.troubled_until = self.clock.elapsed() + dice.up_to(15 * SECOND);
        state.room = dice.pick(&[0, 1, usize::MAX]);
        state.delay = dice.pick(&[Duration::ZERO, 5 * SECOND]);
    }

    pub(super) fn records(&self) -> Vec<Value> {
        serde_json::Deserializer::from_slice(&self.state.lock().lines)
            .into_iter()
            .map(Result::unwrap)
            .collect()
    }
}

impl AuditSink for Disk {
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>> {
        let mut state = self.state.lock();
        let is_troubled = self.clock.elapsed() < state.troubled_until;
        let (room, delay) =
            if is_troubled { (state.room, state.delay) } else { (usize::MAX, Duration::ZERO) };
        let after = lines.split_inclusive(|byte| *byte == b'\n').take(room).map(<[u8]>::len).sum();
        state.lines.extend_from_slice(&lines[..after]);
        state.taken = after;
        let written =
            if after == lines.len() { Ok(()) } else { Err(Unwritten { after, cause: "full".into() }) };
        self.clock.sleep(delay).map(|()| written).boxed()
    }

    fn halt(&self) -> usize {
        self.state.lock().taken
    }

    fn close(&self, lines: &[u8]) -> Result<(), Unwritten> {
        self.state.lock().lines.extend_from_slice(lines);
        Ok(())
    }
}

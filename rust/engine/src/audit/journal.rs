//! The records that wait for one sink, and the task that hands them over in batches.
//!
//! The first half of the backlog is open to all. The second is for calls that ran, and a caller may take no more of it
//! than stays free, so that there is room for the next.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;

use super::caller_key::CallerKey;
use super::{AuditSink, Record, Unwritten};
use crate::context::CallContext;
use crate::services::Services;

/// A lone record is written at once; under load, this pause gathers a batch.
const BATCH_PAUSE: Duration = Duration::from_millis(10);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Journal {
    pub(super) sink: Arc<dyn AuditSink>,
    state: Mutex<State>,
    /// Bytes that wait or are being written.
    backlog: AtomicUsize,
    max_backlog: usize,
    lost: AtomicU64,
    attempted: Notify,
    services: Services,
}

#[derive(Default)]
struct State {
    pending: Vec<u8>,
    /// Older than `pending`: what the sink failed to take.
    returned: Bytes,
    /// Older than `pending`: what the sink has been handed, and has not answered for.
    offered: Bytes,
    /// What each caller has added since the backlog passed its half.
    shares: BTreeMap<CallerKey, usize>,
    /// Whether a caller has run out of room since then.
    is_refusing: bool,
    /// Records lost since the last mark of a gap.
    gap: u64,
    has_writer: bool,
    failing: bool,
    stopped: bool,
}

impl Journal {
    pub(super) fn new(sink: Arc<dyn AuditSink>, max_backlog: usize, services: Services) -> Self {
        let (backlog, lost, state, attempted) = Default::default();
        Self { sink, state, backlog, max_backlog, lost, attempted, services }
    }

    pub(super) fn backlog(&self) -> usize {
        self.backlog.load(Ordering::Relaxed)
    }

    fn is_half_full(&self) -> bool {
        self.backlog() > self.max_backlog / 2
    }

    fn room(&self) -> usize {
        self.max_backlog.saturating_sub(self.backlog())
    }

    pub(super) fn has_room_for(&self, context: &CallContext) -> bool {
        if !self.is_half_full() {
            return true;
        }
        let mut state = self.state.lock();
        let has_room = state.shares.get(&CallerKey::of(&context.caller)).unwrap_or(&0) < &self.room();
        if !has_room && !replace(&mut state.is_refusing, true) {
            tracing::warn!(
                "Audit records wait for their sink, and {:?} has used up its share of the backlog.",
                context.caller.name
            );
        }
        has_room
    }

    pub(super) fn is_stuck(&self) -> bool {
        let state = self.state.lock();
        self.room() == 0 || state.failing && state.is_refusing
    }

    pub(super) fn lost(&self) -> u64 {
        self.lost.load(Ordering::Relaxed)
    }

    pub(super) fn append_call(self: &Arc<Self>, line: &[u8], context: &CallContext, must_keep: bool) {
        if !must_keep && !self.has_room_for(context) {
            return self.lose(1);
        }
        let mut state = self.state.lock();
        if self.is_half_full() {
            *state.shares.entry(CallerKey::of(&context.caller)).or_default() += line.len();
        }
        self.append(state, line);
    }

    /// Takes a line that stands for `count` refusals.
    pub(super) fn append_refusals(self: &Arc<Self>, line: &[u8], count: u64) {
        if self.is_half_full() { self.lose(count) } else { self.append(self.state.lock(), line) }
    }

    fn lose(&self, count: u64) {
        self.lost.fetch_add(count, Ordering::Relaxed);
        let mut state = self.state.lock();
        if state.gap == 0 {
            tracing::error!(
                "The audit backlog is filling up. Until it clears, some records are only counted."
            );
        }
        state.gap += count;
    }

    fn append(self: &Arc<Self>, mut state: MutexGuard<'_, State>, line: &[u8]) {
        state.pending.extend_from_slice(line);
        self.backlog.fetch_add(line.len(), Ordering::Relaxed);
        let needs_writer = !replace(&mut state.has_writer, true) && !state.stopped;
        drop(state);
        if needs_writer {
            self.services.spawner.spawn(self.clone().keep_writing().boxed());
        }
    }

    async fn keep_writing(self: Arc<Self>) {
        while let Some(write) = self.offer_batch() {
            let written = write.await;
            let pause = if written.is_ok() { BATCH_PAUSE } else { RETRY_PAUSE };
            self.account(written);
            self.attempted.notify_waiters();
            self.services.clock.sleep(pause).await;
        }
    }

    /// Under the lock, so that closing finds each batch either here or with the sink.
    fn offer_batch(&self) -> Option<BoxFuture<'static, Result<(), Unwritten>>> {
        let mut state = self.state.lock();
        if state.stopped {
            return None;
        }
        state.offered = take(&mut state.returned);
        if state.offered.is_empty() {
            // Under load the next batch will be about as large; when idle this frees the buffer.
            let next = Vec::with_capacity(state.pending.len());
            state.offered = replace(&mut state.pending, next).into();
        }
        state.has_writer = !state.offered.is_empty();
        state.has_writer.then(|| self.sink.write(state.offered.clone()))
    }

    fn account(&self, written: Result<(), Unwritten>) {
        let mut state = self.state.lock();
        let batch = take(&mut state.offered);
        let taken =
            written.as_ref().map_or_else(|unwritten| unwritten.after.min(batch.len()), |()| batch.len());
        self.backlog.fetch_sub(taken, Ordering::Relaxed);
        if !self.is_half_full() {
            state.shares.clear();
            state.is_refusing = false;
        }
        match (&written, replace(&mut state.failing, written.is_err())) {
            (Err(Unwritten { cause, .. }), false) => {
                tracing::error!(
                    "Audit records cannot be written, and are kept in memory until they can: {cause}"
                );
            }
            (Ok(()), true) => tracing::info!("Audit records are being written again."),
            _ => {}
        }
        match written {
            Ok(()) => self.mark_gap(&mut state),
            Err(_) => state.returned = batch.slice(taken..),
        }
    }

    fn mark_gap(&self, state: &mut State) {
        let omitted = take(&mut state.gap);
        if omitted > 0 {
            let line = Record { omitted, ..Record::new("gap", "lost") }.line(self.services.clock.now());
            state.pending.extend_from_slice(&line);
            self.backlog.fetch_add(line.len(), Ordering::Relaxed);
        }
    }

    pub(super) async fn flush(&self) {
        loop {
            let attempted = pin!(self.attempted.notified());
            if self.backlog() == 0 || self.state.lock().stopped {
                return;
            }
            attempted.await;
            if self.state.lock().failing {
                return;
            }
        }
    }

    pub(super) fn stop(&self) {
        self.state.lock().stopped = true;
    }

    /// The host's log is the last resort for what the sink will not take.
    pub(super) fn write_rest(&self) {
        let mut state = self.state.lock();
        self.mark_gap(&mut state);
        let State { offered, returned, pending, .. } = &mut *state;
        let (offered, returned, pending) = (take(offered), take(returned), take(pending));
        drop(state);
        let rest = [offered.get(self.sink.halt()..).unwrap_or_default(), &returned, &pending].concat();
        if let Err(Unwritten { after, cause }) = self.sink.close(&rest) {
            let unwritten = String::from_utf8_lossy(rest.get(after..).unwrap_or_default());
            if !unwritten.is_empty() {
                tracing::error!(
                    "These audit records may not have been written ({cause}):\n{}",
                    unwritten.trim_end()
                );
            }
        }
    }
}

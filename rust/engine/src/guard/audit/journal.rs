//! The records that wait for one sink, and the task that hands them over in batches.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::Record;
use crate::guard::{AuditSink, Unwritten};
use crate::services::Services;

/// A lone record is written at once; under load, this pause gathers a batch.
const BATCH_PAUSE: Duration = Duration::from_millis(10);
const RETRY_PAUSE: Duration = Duration::from_secs(1);

pub(super) struct Journal {
    sink: Arc<dyn AuditSink>,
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

    pub(super) fn is_full(&self) -> bool {
        self.backlog() >= self.max_backlog
    }

    pub(super) fn lost(&self) -> u64 {
        self.lost.load(Ordering::Relaxed)
    }

    pub(super) fn append(self: &Arc<Self>, line: &[u8], must_keep: bool) {
        let mut state = self.state.lock();
        if self.is_full() && !must_keep {
            self.lost.fetch_add(1, Ordering::Relaxed);
            state.gap += 1;
            if state.gap == 1 {
                tracing::error!("The audit backlog is full. Until it clears, records are only counted.");
            }
            return;
        }
        state.pending.extend_from_slice(line);
        self.backlog.fetch_add(line.len(), Ordering::Relaxed);
        let needs_writer = !std::mem::replace(&mut state.has_writer, true) && !state.stopped;
        drop(state);
        if needs_writer {
            self.services.spawner.spawn(self.clone().keep_writing().boxed());
        }
    }

    async fn keep_writing(self: Arc<Self>) {
        while let Some(batch) = self.next_batch() {
            let written = self.sink.write(batch.clone()).await;
            let pause = if written.is_ok() { BATCH_PAUSE } else { RETRY_PAUSE };
            self.account(batch, written);
            self.attempted.notify_waiters();
            self.services.clock.sleep(pause).await;
        }
    }

    fn next_batch(&self) -> Option<Bytes> {
        let mut state = self.state.lock();
        if state.stopped {
            return None;
        }
        if !state.returned.is_empty() {
            return Some(std::mem::take(&mut state.returned));
        }
        // Under load the next batch will be about as large; when idle this frees the buffer.
        let next = Vec::with_capacity(state.pending.len());
        state.has_writer = !state.pending.is_empty();
        Some(std::mem::replace(&mut state.pending, next).into()).filter(|_| state.has_writer)
    }

    fn account(&self, batch: Bytes, written: Result<(), Unwritten>) {
        let mut state = self.state.lock();
        let taken =
            written.as_ref().map_or_else(|unwritten| unwritten.after.min(batch.len()), |()| batch.len());
        self.backlog.fetch_sub(taken, Ordering::Relaxed);
        match (&written, std::mem::replace(&mut state.failing, written.is_err())) {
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
        let omitted = std::mem::take(&mut state.gap);
        if omitted > 0 {
            let before = state.pending.len();
            Record { omitted, ..Record::new("gap", "lost") }
                .write(self.services.clock.now(), &mut state.pending);
            self.backlog.fetch_add(state.pending.len() - before, Ordering::Relaxed);
        }
    }

    pub(super) async fn flush(&self) {
        loop {
            let attempted = pin!(self.attempted.notified());
            if self.backlog() == 0 || self.state.lock().failing {
                return;
            }
            attempted.await;
        }
    }

    pub(super) fn stop(&self) {
        self.state.lock().stopped = true;
    }

    /// The host's log is the last resort for what the sink will not take.
    pub(super) fn write_rest(&self) {
        let mut state = self.state.lock();
        self.mark_gap(&mut state);
        let rest = [&std::mem::take(&mut state.returned)[..], &std::mem::take(&mut state.pending)].concat();
        drop(state);
        if let Err(Unwritten { after, cause }) = self.sink.close(&rest) {
            let unwritten = String::from_utf8_lossy(rest.get(after..).unwrap_or_default());
            if !unwritten.is_empty() {
                tracing::error!(
                    "These audit records could not be written ({cause}):\n{}",
                    unwritten.trim_end()
                );
            }
        }
    }
}

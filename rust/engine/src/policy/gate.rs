//! A cap on how many things run at once, with a bounded queue in which callers take turns.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::time::Duration;

use futures_channel::oneshot;
use parking_lot::Mutex;

use crate::shares::{Holder, Ledger, Reserve};
use crate::timetable::Timeouts;

pub(super) struct Gate {
    /// Names what runs, in the plural.
    what: String,
    pub(super) limit: usize,
    queue_limit: usize,
    state: Mutex<State>,
    /// How many permits are held past their deadline. A return may be noted just before the deadline is.
    hung: AtomicIsize,
    /// For an entry's gate, the server's.
    outer: Option<Arc<Gate>>,
}

/// Permission to run, until it is dropped.
pub struct Permit {
    gate: Arc<Gate>,
    holder: Holder,
}

/// How long to wait for a permit.
#[derive(Clone, Copy)]
pub(super) enum Wait {
    UpTo(Duration),
    /// Only for a caller who has neither a permit nor a place: waiting holds one of the container's threads.
    IfHoldsNothing(Duration),
}

/// How much of a gate is lost to hung work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blockage {
    None,
    /// As much as one caller may take.
    OneShare,
    /// All that the callers seen so far may take.
    Whole,
}

struct State {
    running: Ledger,
    /// A line for each caller who waits. The one that was served last is last.
    lines: VecDeque<CallerQueue>,
    queued: usize,
    last_ticket: u64,
}

struct CallerQueue {
    holder: Holder,
    waiting: VecDeque<(u64, oneshot::Sender<Permit>)>,
}

/// Leaves the queue when it is dropped.
struct QueueEntry<'a> {
    gate: &'a Gate,
    holder: Holder,
    ticket: u64,
}

impl State {
    fn admit(&mut self, holder: Holder) -> bool {
        let is_admitted = self.running.allows(holder, 0, 1);
        if is_admitted {
            self.running.record(holder, 0, 1);
        }
        is_admitted
    }

    fn line_of(&self, holder: Holder) -> Option<usize> {
        self.lines.iter().position(|line| line.holder == holder)
    }

    fn remove(&mut self, line: usize, place: usize) -> Option<oneshot::Sender<Permit>> {
        let (_, sender) = self.lines[line].waiting.remove(place)?;
        self.queued -= 1;
        if self.lines[line].waiting.is_empty() {
            self.lines.remove(line);
        }
        Some(sender)
    }

    /// Takes the last place of the longest line, unless the caller's own would then be the longer.
    fn displace_for(&mut self, holder: Holder) -> Option<oneshot::Sender<Permit>> {
        let own = self.line_of(holder).map_or(0, |line| self.lines[line].waiting.len());
        let lengths = self.lines.iter().map(|line| line.waiting.len()).enumerate();
        let (line, length) =
            lengths.max_by_key(|(_, length)| *length).filter(|(_, length)| *length > own + 1)?;
        self.remove(line, length - 1)
    }

    /// Admits the first in the line of the caller who holds least.
    fn next(&mut self) -> Option<(Holder, oneshot::Sender<Permit>)> {
        let holders = self.lines.iter().map(|line| line.holder).enumerate();
        let (line, holder) = holders.min_by_key(|(_, holder)| self.running.held(*holder))?;
        let served = self.admit(holder).then(|| self.lines.remove(line))??;
        self.lines.push_back(served);
        Some((holder, self.remove(self.lines.len() - 1, 0)?))
    }
}

impl Gate {
    pub(super) fn new(
        what: String,
        limit: u32,
        reserve: Reserve,
        queue_limit: u32,
        outer: Option<Arc<Self>>,
    ) -> Arc<Self> {
        let running = Ledger::new(limit as usize, reserve);
        let state = Mutex::new(State { running, lines: VecDeque::new(), queued: 0, last_ticket: 0 });
        Arc::new(Self {
            what,
            limit: limit as usize,
            queue_limit: queue_limit as usize,
            state,
            hung: 0.into(),
            outer,
        })
    }

    pub(super) fn try_enter(self: &Arc<Self>, holder: Holder) -> Option<Permit> {
        let is_admitted = self.state.lock().admit(holder);
        is_admitted.then(|| Permit { gate: self.clone(), holder })
    }

    /// `None` if the queue has no place for this caller, or when the wait is over.
    pub(super) async fn enter(
        self: &Arc<Self>,
        holder: Holder,
        wait: Wait,
        timeouts: &Timeouts,
    ) -> Option<Permit> {
        match self.try_enter(holder) {
            None => Box::pin(self.queue(holder, wait, timeouts)).await,
            permit => permit,
        }
    }

    async fn queue(self: &Arc<Self>, holder: Holder, wait: Wait, timeouts: &Timeouts) -> Option<Permit> {
        let (sender, receiver) = oneshot::channel();
        let (limit, displaced, _place) = {
            let mut state = self.state.lock();
            if state.admit(holder) {
                return Some(Permit { gate: self.clone(), holder });
            }
            let holds_nothing = || state.running.held(holder) == 0 && state.line_of(holder).is_none();
            let limit = match wait {
                Wait::UpTo(limit) => limit,
                Wait::IfHoldsNothing(limit) if holds_nothing() => limit,
                Wait::IfHoldsNothing(_) => Duration::ZERO,
            };
            if limit.is_zero() {
                return None;
            }
            let displaced =
                if state.queued < self.queue_limit { None } else { Some(state.displace_for(holder)?) };
            let line = state.line_of(holder).unwrap_or_else(|| {
                state.lines.push_back(CallerQueue { holder, waiting: VecDeque::new() });
                state.lines.len() - 1
            });
            state.queued += 1;
            state.last_ticket += 1;
            let ticket = state.last_ticket;
            state.lines[line].waiting.push_back((ticket, sender));
            (limit, displaced, QueueEntry { gate: self, holder, ticket })
        };
        drop(displaced);
        timeouts.within(limit, receiver).await?.ok()
    }

    pub(super) fn running(&self) -> usize {
        self.state.lock().running.used()
    }

    pub(super) fn queued(&self) -> usize {
        self.state.lock().queued
    }

    pub(super) fn hung(&self) -> usize {
        self.hung.load(Relaxed).max(0) as usize
    }

    pub(super) fn blockage(&self) -> Blockage {
        let (running, hung) = (&self.state.lock().running, self.hung());
        match hung >= running.most_for_one() {
            true if hung >= self.limit || !running.is_shared() => Blockage::Whole,
            true => Blockage::OneShare,
            false => Blockage::None,
        }
    }

    /// Notes that a permit's work has passed its deadline (1) or has come back after all (-1), and logs it if
    /// that blocks the gate or frees it.
    pub(super) fn note_hung(&self, change: isize) {
        self.outer.iter().for_each(|outer| outer.note_hung(change));
        let (what, before) = (&self.what, self.blockage());
        self.hung.fetch_add(change, Relaxed);
        match self.blockage() {
            after if after > before => tracing::error!(
                "There is no room for {what}: {} passed the deadline and did not return, so {} can run no more. A \
                 thread dump shows what they wait for.",
                self.hung(),
                if after == Blockage::Whole { "callers" } else { "a caller who holds them" },
            ),
            Blockage::None if before > Blockage::None => tracing::info!("There is room for {what} again."),
            _ => {}
        }
    }
}

impl Permit {
    pub(super) fn gate(&self) -> &Arc<Gate> {
        &self.gate
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = self.gate.state.lock();
        state.running.record(self.holder, 1, 0);
        let admitted: Vec<_> = std::iter::from_fn(|| state.next()).collect();
        drop(state);
        for (holder, sender) in admitted {
            drop(sender.send(Permit { gate: self.gate.clone(), holder }));
        }
    }
}

impl Drop for QueueEntry<'_> {
    fn drop(&mut self) {
        let mut state = self.gate.state.lock();
        let Some(line) = state.line_of(self.holder) else { return };
        let place = state.lines[line].waiting.binary_search_by_key(&self.ticket, |(ticket, _)| *ticket);
        let left = place.ok().and_then(|place| state.remove(line, place));
        drop(state);
        drop(left);
    }
}

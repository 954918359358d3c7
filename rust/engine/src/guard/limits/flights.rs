//! The calls whose methods are running. One timer serves all their deadlines, whether or not a client still waits.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use futures_channel::oneshot;
use futures_util::FutureExt;
use parking_lot::Mutex;
use slab::Slab;
use tokio::sync::Notify;

use super::Permits;
use crate::guard::Outcome;
use crate::guard::watch::{Ending, Trail};
use crate::host::Reply;
use crate::services::Services;

/// A running call that has been neither answered nor recorded.
pub(in crate::guard) struct Flight {
    pub(in crate::guard) trail: Trail,
    pub(in crate::guard) timeout: Duration,
    pub(in crate::guard) answer: oneshot::Sender<Outcome>,
}

pub(in crate::guard) struct Flights {
    board: Mutex<Board>,
    /// How many landings exist.
    open: AtomicUsize,
    watched: AtomicBool,
    emptied: Notify,
    services: Services,
}

#[derive(Default)]
struct Board {
    /// A call keeps its slot until its method returns; its deadline leaves the slot empty.
    slots: Slab<Option<(Duration, Flight)>>,
    /// When the earliest timer that is set will ring.
    alarm: Option<Duration>,
}

/// Lasts from a call's arrival until it has returned and been recorded, so that a drain can wait for it.
pub(in crate::guard) struct Landing {
    flights: Arc<Flights>,
    /// Once it has departed: its slot and its permits.
    seat: Option<(usize, Permits)>,
    reply: Option<Reply>,
}

impl Flights {
    pub(super) fn new(services: Services) -> Self {
        Self {
            board: Mutex::default(),
            open: 0.into(),
            watched: false.into(),
            emptied: Notify::new(),
            services,
        }
    }

    pub(in crate::guard) fn expect(self: &Arc<Self>) -> Landing {
        self.open.fetch_add(1, Ordering::SeqCst);
        Landing { flights: self.clone(), seat: None, reply: None }
    }

    fn set_timer(self: &Arc<Self>, due: Duration) {
        let clock = &self.services.clock;
        let (sleep, flights) = (clock.sleep(due.saturating_sub(clock.elapsed())), self.clone());
        self.services.spawner.spawn(sleep.map(move |()| flights.ring(due)).boxed());
    }

    fn ring(self: &Arc<Self>, due: Duration) {
        let now = self.services.clock.elapsed().max(due);
        let mut board = self.board.lock();
        board.alarm.take_if(|alarm| *alarm <= now);
        let overdue: Vec<_> = board
            .slots
            .iter_mut()
            .filter_map(|(_, slot)| slot.take_if(|(deadline, _)| *deadline <= now))
            .collect();
        let next =
            board.slots.iter().filter_map(|(_, slot)| slot.as_ref().map(|(deadline, _)| *deadline)).min();
        let next = next.filter(|next| board.wants_alarm(*next));
        drop(board);
        for (_, flight) in overdue {
            let cause = format!("did not finish within {:?}", flight.timeout);
            flight.give_up(Ending::TimedOut, &cause);
        }
        if let Some(next) = next {
            self.set_timer(next);
        }
    }

    /// Ends once no call is left.
    pub(in crate::guard) async fn all_landed(&self) {
        self.watched.store(true, Ordering::SeqCst);
        loop {
            let emptied = pin!(self.emptied.notified());
            if self.open.load(Ordering::SeqCst) == 0 {
                return;
            }
            emptied.await;
        }
    }

    /// Answers and records every call that is still running.
    pub(in crate::guard) fn abandon(&self) {
        let running: Vec<_> =
            self.board.lock().slots.iter_mut().filter_map(|(_, slot)| slot.take()).collect();
        for (_, flight) in running {
            flight.give_up(Ending::Abandoned, "had not finished when the server shut down");
        }
    }
}

impl Board {
    fn wants_alarm(&mut self, due: Duration) -> bool {
        let is_sooner = self.alarm.is_none_or(|alarm| due < alarm);
        if is_sooner {
            self.alarm = Some(due);
        }
        is_sooner
    }
}

impl Flight {
    fn give_up(self, ending: Ending, cause: &str) {
        let (entry, context) = (&self.trail.entry, self.trail.context.clone());
        let warning = match entry.may_write() {
            true => " It may have made its change, or may still make it: check before calling it again.",
            false => "",
        };
        let message = format!("{} {cause}.{warning}", entry.name);
        self.trail.end(ending, &message, !self.answer.is_canceled());
        drop(self.answer.send(Outcome::Refused(message)));
        context.cancel();
    }

    fn finish(self, reply: Reply) {
        let (ending, text) = match &reply {
            Reply::Text(text) | Reply::Structured(text) | Reply::Json(text) => (Ending::Ok, text),
            Reply::Failed(text) | Reply::Error(text) => (Ending::Failed, text),
            Reply::Asked(text) => (Ending::Asked, text),
        };
        self.trail.end(ending, text, !self.answer.is_canceled());
        drop(self.answer.send(Outcome::Replied(reply)));
    }
}

impl Landing {
    pub(in crate::guard) fn depart(&mut self, flight: Flight, permits: Permits) {
        let deadline = self.flights.services.clock.elapsed().saturating_add(flight.timeout);
        let mut board = self.flights.board.lock();
        self.seat = Some((board.slots.insert(Some((deadline, flight))), permits));
        let needs_timer = board.wants_alarm(deadline);
        drop(board);
        if needs_timer {
            self.flights.set_timer(deadline);
        }
    }

    pub(in crate::guard) fn land(mut self, reply: Reply) {
        self.reply = Some(reply);
    }
}

impl Drop for Landing {
    fn drop(&mut self) {
        // The permits go first, so that a client which calls again as soon as it is answered finds them free.
        let slot = self.seat.take().map(|(slot, _permits)| slot);
        let flight = slot.and_then(|slot| self.flights.board.lock().slots.remove(slot));
        match (flight, self.reply.take()) {
            (Some((_, flight)), Some(reply)) => flight.finish(reply),
            (Some((_, flight)), None) => {
                flight.give_up(Ending::Abandoned, "was stopped before it gave a result")
            }
            (None, _) => {}
        }
        if self.flights.open.fetch_sub(1, Ordering::SeqCst) == 1
            && self.flights.watched.load(Ordering::SeqCst)
        {
            self.flights.emptied.notify_waiters();
        }
    }
}

//! The calls whose methods are running. Their deadlines hold whether or not a client still waits.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::{Notify, oneshot};

use super::Permits;
use crate::guard::Outcome;
use crate::guard::watch::{Ending, Trail};
use crate::host::Reply;
use crate::services::Services;
use crate::timetable::Timetable;

/// A running call that has been neither answered nor recorded.
pub(in crate::guard) struct Flight {
    pub(in crate::guard) trail: Trail,
    pub(in crate::guard) timeout: Duration,
    pub(in crate::guard) answer: oneshot::Sender<Outcome>,
}

pub(in crate::guard) struct Flights {
    running: Arc<Timetable<Flight>>,
    /// How many landings exist.
    open: AtomicUsize,
    watched: AtomicBool,
    emptied: Notify,
}

/// Lasts from a call's arrival until it has returned and been recorded, so that a drain can wait for it.
pub(in crate::guard) struct Landing {
    flights: Arc<Flights>,
    /// Once it has departed: its slot and its permits.
    seat: Option<(usize, Permits)>,
    reply: Option<Reply>,
}

impl Flights {
    pub(super) fn new(services: &Services) -> Self {
        Self {
            running: Timetable::new(services, Flight::time_out),
            open: 0.into(),
            watched: false.into(),
            emptied: Notify::new(),
        }
    }

    pub(in crate::guard) fn expect(self: &Arc<Self>) -> Landing {
        self.open.fetch_add(1, Ordering::SeqCst);
        Landing { flights: self.clone(), seat: None, reply: None }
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
        for flight in self.running.take_all() {
            flight.give_up(Ending::Abandoned, "had not finished when the server shut down");
        }
    }
}

impl Flight {
    fn time_out(self) {
        self.trail.entry.gate.note_hung(1);
        let cause = format!("did not finish within {:?}", self.timeout);
        self.give_up(Ending::TimedOut, &cause);
    }

    fn give_up(self, ending: Ending, cause: &str) {
        let (entry, context) = (&self.trail.entry, self.trail.context.clone());
        let warning = match entry.may_write() {
            true => " It may have made its change, or may still make it: check before calling it again.",
            false => "",
        };
        let message = format!("{} {cause}.{warning}", entry.name);
        self.trail.end(ending, &message, !self.answer.is_closed());
        drop(self.answer.send(Outcome::Refused(message)));
        context.cancel();
    }

    fn finish(self, reply: Reply) {
        let (ending, text) = match &reply {
            Reply::Text(text) | Reply::Structured(text) | Reply::Json(text) => (Ending::Ok, text),
            Reply::Failed(text) | Reply::Error(text) => (Ending::Failed, text),
            Reply::Asked(text) => (Ending::Asked, text),
        };
        self.trail.end(ending, text, !self.answer.is_closed());
        drop(self.answer.send(Outcome::Replied(reply)));
    }
}

impl Landing {
    pub(in crate::guard) fn depart(&mut self, flight: Flight, permits: Permits) {
        self.seat = Some((self.flights.running.add(flight.timeout, flight), permits));
    }

    pub(in crate::guard) fn land(mut self, reply: Reply) {
        self.reply = Some(reply);
    }
}

impl Drop for Landing {
    fn drop(&mut self) {
        // The permits go first, so that a client which calls again as soon as it is answered finds them free.
        let flight = self.seat.take().and_then(|(slot, permits)| {
            let flight = self.flights.running.remove(slot);
            if flight.is_none() {
                permits.entry.gate().note_hung(-1);
            }
            flight
        });
        match (flight, self.reply.take()) {
            (Some(flight), Some(reply)) => flight.finish(reply),
            (Some(flight), None) => flight.give_up(Ending::Abandoned, "was stopped before it gave a result"),
            (None, _) => {}
        }
        if self.flights.open.fetch_sub(1, Ordering::SeqCst) == 1
            && self.flights.watched.load(Ordering::SeqCst)
        {
            self.flights.emptied.notify_waiters();
        }
    }
}

//! Whether work that never returns keeps calls from running.

use std::sync::Arc;
use std::time::Duration;

use super::gate::{Blockage, Gate, Permit};
use crate::guard::Guard;
use crate::timetable::Timetable;

/// What hung work leaves of the server.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::guard) enum Health {
    Up,
    /// Some tool or some caller can run nothing.
    Degraded,
    /// Nothing can run, and why.
    Down(&'static str),
}

/// A hook's permit, which counts as hung from its deadline on, whether or not a client still waits.
pub(in crate::guard) struct HookPermit {
    permit: Permit,
    deadlines: Arc<Timetable<Arc<Gate>>>,
    slot: usize,
}

impl HookPermit {
    pub(super) fn new(permit: Permit, deadlines: &Arc<Timetable<Arc<Gate>>>, timeout: Duration) -> Self {
        Self { slot: deadlines.add(timeout, permit.gate().clone()), deadlines: deadlines.clone(), permit }
    }
}

impl Drop for HookPermit {
    fn drop(&mut self) {
        if self.deadlines.remove(self.slot).is_none() {
            self.permit.gate().note_hung(-1);
        }
    }
}

impl Guard {
    pub(in crate::guard) fn health_now(&self) -> Health {
        let (server, hooks) = (&self.limits.server, &self.limits.hooks);
        let entries = if server.hung() > 0 { self.entries.all() } else { Vec::new() };
        let of_entries = || entries.iter().map(|entry| entry.gate.blockage());
        if let Some(trouble) = self.trouble() {
            Health::Down(trouble)
        } else if server.blockage() == Blockage::Whole || of_entries().min() == Some(Blockage::Whole) {
            Health::Down("Calls that have passed their deadline hold every permit")
        } else if hooks.blockage() == Blockage::Whole {
            Health::Down("Authenticators or access checks that give no answer hold every permit")
        } else if of_entries().chain([server.blockage(), hooks.blockage()]).max() > Some(Blockage::None) {
            Health::Degraded
        } else {
            Health::Up
        }
    }
}

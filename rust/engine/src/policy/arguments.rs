//! The memory that a call's arguments take while they are checked, and once the host has made objects of them.

use super::attempt::{Attempt, Outcome, Stop};
use super::limits::Limits;
use crate::metrics::Ending;
use crate::rpc::check_syntax;
use crate::shares::{Lease, SMALL, note_freed};

/// What the arguments of a small request come to. The caps on calls bound it.
const UNCOUNTED: usize = 8 * SMALL;
/// What the checker keeps of each member or item, to find repeats, and what it writes of a short one.
const PER_COMMA: usize = 32;

/// Gives the checked arguments, whose memory the call's context then holds.
pub(super) fn check_arguments(attempt: &Attempt<'_>, limits: &Limits) -> Result<Vec<u8>, Stop> {
    let (context, budget) = (attempt.context, &limits.services.budget);
    let (mut lease, mut refused, mut most_held) = (None::<Lease>, None, 0);
    let mut hold = |bytes: usize| {
        if bytes > UNCOUNTED && lease.is_none() {
            // What the last round held, and what callers stored long ago, must not be in the way.
            context.hold(None);
            limits.services.store.sweep();
            lease = Some(budget.of(context.caller.holder).nothing());
        }
        let is_held = lease.as_mut().is_none_or(|lease| lease.resize(bytes));
        refused = (!is_held).then_some(bytes);
        most_held = most_held.max(lease.as_ref().map_or(0, Lease::amount));
        is_held
    };
    let text = attempt.arguments.unwrap_or("{}");
    let commas = || memchr::memchr_iter(b',', text.as_bytes()).count();
    let checked = match attempt.input {
        _ if text.len() > SMALL && !hold(2 * text.len() + PER_COMMA * commas()) => Err(String::new()),
        Some(input) => input.check_within(attempt.arguments, &mut hold),
        None => check_syntax(text).map(|()| text.into()).map_err(|fault| fault.message),
    };
    note_freed(most_held);
    if let Some(needed) = refused {
        return Err(Stop::refused(Ending::Busy, no_room_for(limits, needed, text.len())));
    }
    if lease.is_some() && checked.is_ok() {
        context.hold(lease);
    }
    checked.map_err(|why| Stop(Ending::Invalid, Box::new(Outcome::Invalid(why))))
}

fn no_room_for(limits: &Limits, needed: usize, body: usize) -> String {
    let (needed, most) = (needed + body, limits.services.budget.most_for_one());
    let why = if needed > most {
        format!(
            "These arguments need about {} kB of memory, and even when the server is not busy one caller may \
             have {} kB (maxMemoryBytes), so this call did not run. Send fewer items at a time.",
            needed / 1000,
            most / 1000
        )
    } else {
        "The server is busy with other large calls (maxMemoryBytes), so this one did not run. Try again in a \
         moment, one large call at a time."
            .into()
    };
    limits.note_refusal(&why);
    why
}

//! Asking the client. A job that lacks an answer unwinds, and runs again once the answer is there.
//!
//! Only the way to the client differs: a request on the open stream (`live`), a result that the client sends
//! back with signed state (`sealed`), or a task's record.

mod dialogue;
mod form;
mod live;
mod question;
mod sealed;

pub(crate) use dialogue::{Dialogue, Origin, Questions, Responses, Unwinding};
pub(crate) use live::{ask_live, deliver_response};
pub(crate) use question::Question;
pub(crate) use sealed::Seal;

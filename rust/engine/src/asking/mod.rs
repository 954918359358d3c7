//! Asking the client. A job that lacks an answer unwinds, and runs again once the answer is there.
//!
//! Only the way to the client differs: a request on the open stream (`serve::live_questions`), a result that the client sends
//! back with signed state (`serve::signed_state`), or a task's record.

mod dialogue;
mod form;
mod question;

pub(crate) use dialogue::{Dialogue, Origin, Questions, Responses, Unwinding};
pub(crate) use question::{Posed, Question};

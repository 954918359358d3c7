//! One type model that yields a tool's JSON Schema and checks its arguments.
//!
//! `docs/reference/value-formats.md` fixes the model and the checked format; `docs/reference/arguments.md` says
//! what is accepted.

#![forbid(unsafe_code)]

mod canonical;
mod check;
mod client_keys;
mod format;
mod input;
mod members;
mod model;
mod names;
mod scalar;
mod schema;
mod wording;
mod written;

pub use input::Input;
pub use names::{fold, nearest};
pub use scalar::DateReader;
pub use schema::output_schema;
pub use wording::echo_quoted;

/// How deep lists and objects may nest. A stack overflow would take the host down with us.
const MAX_DEPTH: usize = 64;

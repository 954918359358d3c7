//! Who may call what, within which limits, and the record of it.

mod caller;

pub use caller::Caller;

//! The rule for secrets, which results, failure messages and audit records share. docs/reference/secrets.md describes it.

mod anchors;
mod members;
mod names;
mod plain_names;
mod scrub;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use names::{Held, Place, is_secret};
pub use plain_names::may_be_secret;
pub use scrub::{Form, MARKER_START, scrub};
pub use table::scrub_table;

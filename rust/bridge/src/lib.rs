//! The native library: JNI and a C ABI over one safe facade.
//!
//! Everything crosses through one function, as integers and bytes. `docs/c-abi.md` has the format.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod c_abi;
mod documents;
mod facade;
mod faults;
mod handles;
mod java;
mod lane;
mod log;
mod message;
mod pin;
mod secrets;
mod served;

pub use c_abi::{CAnswer, mcp_graft_answer_free, mcp_graft_cross};
pub use message::{BodyOutcome, Kind, ReplyKind, Request};

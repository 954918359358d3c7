//! MCP with no I/O. The modules lie in layers, which `tests/layers.rs` lists and enforces.

#![forbid(unsafe_code)]

pub mod audit;
pub mod context;
pub mod endpoint;
pub mod exchange;
pub mod files;
pub mod host;
pub mod policy;
pub mod secrets;
pub mod services;
pub mod shares;
pub mod store;

mod aside;
mod asking;
mod caller;
mod catalogue;
mod changes;
mod client;
mod clock;
mod console;
mod conversation;
mod engine;
mod framing;
mod item_kind;
mod lifecycle;
mod metrics;
mod monitor;
mod query;
mod revision;
mod rpc;
mod search;
mod serve;
mod session;
mod settings;
mod shared;
#[cfg(test)]
mod tests;
mod timetable;
mod tool_file;

pub use caller::Caller;
pub use engine::Engine;
pub use framing::{Connection, Idle};
pub use settings::ProtocolSettings;

//! MCP with no I/O: revisions, catalogue, access, policy, audit and metrics.

#![forbid(unsafe_code)]

mod console;
pub mod context;
pub mod exchange;
pub mod guard;
pub mod host;
pub mod services;
pub mod shares;
pub mod store;

mod aside;
mod asking;
mod carrier;
mod catalogue;
mod changes;
mod client;
mod conversation;
mod engine;
mod lifecycle;
mod revision;
mod rpc;
mod serve;
mod session;
mod settings;
mod shared;
mod tasks;
#[cfg(test)]
mod tests;
mod timetable;

pub use carrier::{Connection, Idle};
pub use engine::Engine;
pub use settings::ProtocolSettings;

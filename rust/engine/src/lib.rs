//! MCP with no I/O: revisions, catalogue, access, policy, audit and metrics.

#![forbid(unsafe_code)]

mod console;
pub mod context;
pub mod exchange;
pub mod guard;
pub mod host;
pub mod services;
pub mod store;

//! All of the engine's I/O: the HTTP listener, stdio, files and outside services.

#![forbid(unsafe_code)]

mod contain;
mod crypto;
mod endpoint;
mod file_folder;
mod lent;
mod listener;
mod phase;
mod policy_io;
mod redis_store;
mod runtime;
mod server;
mod stdio;
mod workers;

pub use endpoint::Endpoints;
pub use lent::{LentExchange, Step};
pub use server::{Server, Settings};
pub use stdio::claim_standard_output;
pub use workers::{Work, Worker, Workers};

//! The files and outside services that the guard is lent.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::BoxFuture;

/// What the guard's settings name outside the process.
#[derive(Default)]
pub struct GuardIo {
    /// What the key file holds now, and the way to read it again by its path.
    pub key_file: Option<(Vec<u8>, Arc<dyn Source>)>,
    /// Reads URLs, for an authorization server's metadata and keys.
    pub web: Option<Arc<dyn Source>>,
    /// The audit file.
    pub audit_file: Option<Arc<dyn AuditSink>>,
}

/// Reads small documents.
pub trait Source: Send + Sync {
    /// The document at `location`, or why it cannot be had.
    fn read(&self, location: &str) -> BoxFuture<'static, Result<Vec<u8>, String>>;
}

/// Takes audit records, as whole JSON lines.
pub trait AuditSink: Send + Sync {
    /// Begins to write lines, without blocking. It is not called again until it has answered.
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>>;

    /// Stops the last write if it can, and tells how many of its bytes are known to be written. It may block.
    fn halt(&self) -> usize {
        0
    }

    /// Blocks while it writes the last `lines`.
    fn close(&self, lines: &[u8]) -> Result<(), Unwritten>;
}

/// A write that stopped short.
#[derive(Debug)]
pub struct Unwritten {
    /// How many bytes were written before it stopped; always whole lines.
    pub after: usize,
    /// Why it stopped.
    pub cause: String,
}

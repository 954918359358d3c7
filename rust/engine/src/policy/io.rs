//! The files and outside services that the policy is lent.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::audit::AuditSink;

/// What the policy's settings name outside the process.
#[derive(Default)]
pub struct PolicyIo {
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

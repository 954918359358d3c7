//! The audit log's settings and their defaults.

use std::path::PathBuf;

use serde::Deserialize;

use crate::context::OperationId;

/// Where audit records go, and what happens when they cannot.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct AuditSettings {
    /// A file of JSON lines.
    pub file: Option<AuditFile>,
    /// Each takes JSON lines, and answers `{taken, failure?}` with the number of lines that it took.
    pub(super) sinks: Vec<OperationId>,
    pub(super) hash_key: Option<String>,
    pub(super) max_backlog: usize,
    pub(super) best_effort: bool,
}

impl Default for AuditSettings {
    fn default() -> Self {
        Self { file: None, sinks: Vec::new(), hash_key: None, max_backlog: 8 << 20, best_effort: false }
    }
}

/// An audit file and its rotation.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AuditFile {
    /// The file that is being written.
    pub path: PathBuf,
    /// The size past which a new file is begun.
    pub max_bytes: u64,
    /// How many older files are kept.
    pub keep: u32,
}

//! The policy's settings and their defaults. Durations are in milliseconds.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use crate::audit::AuditSettings;
use crate::context::OperationId;
use crate::shares::Budget;

/// Who may call, within which limits, and what is recorded.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct PolicySettings {
    pub(super) keys: Vec<PlainKey>,
    /// Texts in the key file's format, each under the name of where it came from.
    pub(super) key_sets: BTreeMap<String, String>,
    /// A file of hashed keys, read again when it may have changed.
    pub key_file: Option<PathBuf>,
    pub(super) no_keys_in_query: bool,
    pub(super) allow_anonymous: bool,
    /// Takes `{method, peer, headers}`; answers `{name, scopes, attributes}`, `null` or a refusal's text.
    pub(super) authenticator: Option<OperationId>,
    /// Loads a caller's user, and answers who that is.
    pub(super) identity_trial: Option<OperationId>,
    /// The authorization server whose tokens are accepted.
    pub oauth: Option<OAuthSettings>,
    pub(super) implied_scopes: BTreeMap<String, Vec<String>>,
    pub(super) public_url: Option<String>,
    pub(super) public_prefix: Option<String>,
    pub(super) hosts: Vec<String>,
    pub(super) origins: Vec<String>,
    pub(super) writers: Vec<String>,
    pub(super) metrics_readers: Vec<String>,
    pub(super) read_only: bool,
    pub(super) console: bool,
    pub(super) limits: LimitSettings,
    pub(super) confirmation: ConfirmationSettings,
    /// Where audit records go.
    pub audit: AuditSettings,
}

impl PolicySettings {
    /// Unless set, half as much as the host's heap, up to a gibibyte; but enough for the largest body.
    pub fn budget(&self) -> Arc<Budget> {
        let LimitSettings { max_memory, max_heap, max_body, .. } = self.limits;
        let usual = || ((max_heap / 2).min(1 << 30) as usize).max(max_body.saturating_mul(8));
        Budget::new(max_memory.unwrap_or_else(usual))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlainKey {
    pub(super) name: String,
    pub(super) key: String,
    #[serde(default)]
    pub(super) scopes: Vec<String>,
}

/// An authorization server.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct OAuthSettings {
    pub(super) issuer: String,
    pub(super) jwks_url: Option<String>,
    pub(super) audience: Option<String>,
    pub(super) name_claim: Option<String>,
    pub(super) sign_in_scopes: Option<Vec<String>>,
    /// A PEM file of the authorities to trust in place of the public ones.
    pub trusted_certificates: Option<PathBuf>,
}

/// So many calls in so long a time, all of which may come at once.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rate {
    pub(super) calls: u32,
    pub(super) per: u64,
}

#[derive(Clone, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct LimitSettings {
    pub(super) rate: Rate,
    pub(super) max_concurrent: Option<u32>,
    pub(super) max_queued: u32,
    pub(super) queue_timeout: u64,
    pub(super) max_request_threads: Option<u32>,
    pub(super) timeout: Option<u64>,
    /// Whether every call may take as long as a task.
    pub(super) long_work: bool,
    pub(super) max_body: usize,
    pub(super) body_timeout: u64,
    max_memory: Option<usize>,
    /// The most that the host's heap may grow to.
    max_heap: u64,
}

impl Default for LimitSettings {
    fn default() -> Self {
        Self {
            rate: Rate { calls: 6_000, per: 60_000 },
            max_concurrent: None,
            max_queued: 1_024,
            queue_timeout: 10_000,
            max_request_threads: None,
            timeout: None,
            long_work: false,
            max_body: 4 << 20,
            body_timeout: 15_000,
            max_memory: None,
            max_heap: 512 << 20,
        }
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ConfirmationSettings {
    pub(super) wording: String,
    pub(super) expiry: u64,
}

impl Default for ConfirmationSettings {
    fn default() -> Self {
        let wording = "Run {tool} with these arguments? This may be hard to undo.\n{arguments}".into();
        Self { wording, expiry: 300_000 }
    }
}

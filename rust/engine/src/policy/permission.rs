//! Who may use which entry.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::{ArcSwap, ArcSwapOption};
use http::StatusCode;

use super::entry::Entry;
use super::hooks::{HookFailure, Hooks};
use super::settings::PolicySettings;
use crate::caller::{Caller, CallerList, STDIO};
use crate::context::{CallContext, OperationId};
use crate::host::{Host, Reply};
use crate::rpc::Fault;
use crate::shared::encode;

const METRICS_SCOPE: &str = "mcp:metrics";

pub(crate) struct Permissions {
    hooks: Arc<Hooks>,
    read_only: AtomicBool,
    metrics_readers: CallerList,
    pub(super) grants: ArcSwap<Grants>,
    /// While a tool file reloads, the grants that its tools will run under.
    pub(super) proposed: ArcSwapOption<Grants>,
}

/// Who may write.
pub(super) struct Grants {
    pub(super) writers: CallerList,
    /// Everybody who can ever call, where the settings alone decide that.
    pub(super) fixed_callers: Option<Vec<Arc<Caller>>>,
}

/// Why a caller may not use an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Denial {
    SwitchedOff,
    ReadOnlyMode,
    Scope,
    NotAWriter,
    HostCheck,
}

impl Denial {
    pub(super) fn explain(self, caller: &Caller, entry: &Entry) -> String {
        let (who, name) = (&caller.name, &entry.name);
        match self {
            Self::SwitchedOff => format!("{name} is switched off at the moment."),
            Self::ReadOnlyMode => format!("The server is in read-only mode, and {name} is not read-only."),
            Self::Scope => {
                format!("{who} may not use {name}: it needs the scope {}.", entry.policy.scopes.join(" and "))
            }
            Self::NotAWriter => {
                let effect = if entry.declares_writes() {
                    "changes"
                } else {
                    "is not declared read-only, so it may change"
                };
                format!(
                    "{who} may not use {name}: it {effect} data, which only callers in the server's allowWrites may do."
                )
            }
            Self::HostCheck => format!("{who} may not use {name}."),
        }
    }
}

impl Permissions {
    pub(super) fn new(
        settings: &PolicySettings,
        fixed_callers: Option<Vec<Arc<Caller>>>,
        hooks: Arc<Hooks>,
    ) -> Self {
        Self {
            hooks,
            read_only: AtomicBool::new(settings.read_only),
            metrics_readers: CallerList::new(&settings.metrics_readers),
            grants: ArcSwap::from_pointee(Grants {
                writers: CallerList::new(&settings.writers),
                fixed_callers,
            }),
            proposed: ArcSwapOption::empty(),
        }
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.read_only.load(Ordering::Relaxed)
    }

    pub(crate) fn set_read_only(&self, on: bool) {
        self.read_only.store(on, Ordering::Relaxed);
    }

    /// Metrics name every tool, so a key alone is not enough.
    pub(crate) fn check_metrics_reader(&self, caller: &Caller) -> Result<(), Fault> {
        if self.metrics_readers.has(caller) || caller.holds(METRICS_SCOPE) {
            return Ok(());
        }
        let why = format!(
            "Metrics are for callers in the server's allowMetrics(...) and holders of the scope {METRICS_SCOPE}."
        );
        Err(Fault::refused(StatusCode::FORBIDDEN, &why))
    }

    /// Every rule but the host's own check.
    pub(super) fn denial(&self, caller: &Caller, entry: &Entry) -> Option<Denial> {
        if !entry.enabled.load(Ordering::Relaxed) {
            Some(Denial::SwitchedOff)
        } else if entry.may_write() && self.is_read_only() {
            Some(Denial::ReadOnlyMode)
        } else if entry.may_write() || !entry.policy.scopes.is_empty() {
            self.missing_grant(caller, entry, &self.grants.load().writers)
        } else {
            None
        }
    }

    fn missing_grant(&self, caller: &Caller, entry: &Entry, writers: &CallerList) -> Option<Denial> {
        let scopes = &entry.policy.scopes;
        if caller.authenticator == STDIO {
            None
        } else if !scopes.is_empty() {
            (!scopes.iter().all(|scope| caller.holds(scope))).then_some(Denial::Scope)
        } else {
            // Whoever names the writers means to keep all others from whatever may write.
            let writes = entry.declares_writes() || (entry.may_write() && !writers.is_empty());
            (writes && !entry.policy.application_decides && !writers.has(caller))
                .then_some(Denial::NotAWriter)
        }
    }

    /// Why nobody could ever call this tool that writes, if so.
    pub(super) fn why_uncallable(&self, entry: &Entry) -> Option<String> {
        let grants = self.proposed.load_full().unwrap_or_else(|| self.grants.load_full());
        let reachable = match &grants.fixed_callers {
            Some(callers) => {
                callers.iter().any(|caller| self.missing_grant(caller, entry, &grants.writers).is_none())
            }
            None => {
                entry.policy.application_decides
                    || !entry.policy.scopes.is_empty()
                    || !grants.writers.is_empty()
            }
        };
        if reachable || !entry.declares_writes() || self.is_read_only() {
            return None;
        }
        let fix = match entry.policy.scopes.join(" and ") {
            scopes if scopes.is_empty() => {
                "Name one of the server's callers in allowWrites(...), or give the tool a scope".into()
            }
            scopes => format!("Give a key the scope {scopes}"),
        };
        Some(format!("it writes, but nobody may call it. {fix}."))
    }

    /// Whether every rule but the host's own check lets this caller use the entry.
    pub(crate) fn may_see(&self, caller: &Caller, entry: &Entry) -> bool {
        self.denial(caller, entry).is_none()
    }

    /// The items that this caller may use.
    pub(crate) async fn visible<T>(
        &self,
        caller: &Arc<Caller>,
        items: Vec<T>,
        entry_of: impl Fn(&T) -> &Entry,
        host: &Arc<dyn Host>,
    ) -> Vec<T> {
        let mut shown = Vec::with_capacity(items.len());
        for item in items {
            let entry = entry_of(&item);
            if self.may_see(caller, entry) && self.host_allows(caller, entry, host).await == Ok(true) {
                shown.push(item);
            }
        }
        shown
    }

    /// Leaves out the endpoints that the application would refuse. It is asked once for all of them. Each call
    /// meets its checks anyway, so without an answer they all stay.
    pub(crate) async fn drop_refused<T>(
        &self,
        items: &mut Vec<T>,
        entry_of: impl Fn(&T) -> &Entry,
        context: impl FnOnce() -> Arc<CallContext>,
        host: &Arc<dyn Host>,
    ) {
        let checks: Vec<_> = items.iter().filter_map(|item| entry_of(item).policy.list_check).collect();
        let Some(&first) = checks.first() else { return };
        let (context, input) = (context(), encode(&checks).into());
        let asking = self.hooks.run(context.caller.holder, None, host, first, input, Some(context));
        if let Ok(Reply::Json(answer)) = Box::pin(asking).await {
            let refused: HashSet<OperationId> = serde_json::from_str(&answer).unwrap_or_default();
            items.retain(|item| {
                entry_of(item).policy.list_check.is_none_or(|check| !refused.contains(&check))
            });
        }
    }

    pub(super) async fn host_allows(
        &self,
        caller: &Caller,
        entry: &Entry,
        host: &Arc<dyn Host>,
    ) -> Result<bool, HookFailure> {
        match entry.policy.check {
            Some(check) => Box::pin(self.hooks.ask(host, check, caller)).await,
            None => Ok(true),
        }
    }
}

//! A tool, resource or prompt as the policy knows it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::Deserialize;

use super::gate::Gate;
use super::rate::RateLimiter;
use super::scopes::is_scope;
use super::settings::Rate;
use crate::context::OperationId;
use crate::item_kind::ItemKind;
use crate::metrics::{CallCounts, Usage};

/// What a tool is declared to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Effect {
    /// It changes nothing.
    ReadOnly,
    /// It changes something.
    Writes,
    /// It changes what is hard to undo.
    Destructive,
}

/// Who may use an entry, and within which limits. Durations are in milliseconds.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct PolicySpec {
    /// What the entry is declared to do, if anything.
    pub(crate) effect: Option<Effect>,
    pub(super) scopes: Vec<String>,
    /// Takes a caller, and answers `true` or `false`.
    pub(super) check: Option<OperationId>,
    /// Takes the checked arguments, and runs only the host's guards, before the user is asked to confirm.
    pub(super) precheck: Option<OperationId>,
    /// That check answers with an object, whose members the confirmation may name.
    pub(super) looks_up: bool,
    /// Takes the list checks of many entries, and answers with those that the caller may not use.
    pub(super) list_check: Option<OperationId>,
    /// The application's own checks decide who may write with it.
    pub(super) application_decides: bool,
    pub(super) rate: Option<Rate>,
    pub(super) max_concurrent: Option<u32>,
    pub(super) max_queued: Option<u32>,
    pub(super) timeout: Option<u64>,

    pub(super) confirmation: Option<String>,
    pub(super) confirmation_optional: bool,
    pub(super) repeat_window: Option<u64>,
    pub(super) reason: bool,
    /// The engine runs it, and not the host.
    pub(super) own: bool,
}

/// An enrolled tool, resource or prompt, with its limits and counts.
pub(crate) struct Entry {
    pub(crate) kind: ItemKind,
    pub(super) name: Arc<str>,
    pub(super) policy: PolicySpec,
    pub(super) enabled: AtomicBool,
    pub(super) rate: Option<RateLimiter>,
    pub(super) gate: Arc<Gate>,
    pub(super) counts: CallCounts,
    _scopes_held: Vec<Arc<str>>,
}

impl Entry {
    /// Whether the schema offers the model a `reason` argument for the audit record.
    pub(crate) fn wants_reason(&self) -> bool {
        self.policy.reason
    }

    /// The host's own checks of who may use it.
    pub(crate) fn check(&self) -> impl Iterator<Item = OperationId> {
        self.policy.check.into_iter().chain(self.policy.precheck).chain(self.policy.list_check)
    }

    pub(crate) fn usage(&self) -> Usage {
        let enabled = self.enabled.load(Ordering::Relaxed);
        Usage::new(self.kind, &self.name, enabled, self.gate.running(), self.gate.queued(), &self.counts)
    }

    pub(super) fn declares_writes(&self) -> bool {
        matches!(self.policy.effect, Some(Effect::Writes | Effect::Destructive))
    }

    /// A tool that declares nothing may write, for all we know.
    pub(super) fn may_write(&self) -> bool {
        self.kind == ItemKind::Tool && self.policy.effect != Some(Effect::ReadOnly)
    }
}

/// The entries that the catalogue still holds.
#[derive(Default)]
pub(crate) struct Entries {
    enrolled: Mutex<Vec<Weak<Entry>>>,
    /// Kept by name, so that replacing a tool does not switch it on again.
    switched_off: Mutex<HashSet<String>>,
    /// Entries hold those that they need, so that a 401 need not walk the catalogue.
    scopes: Mutex<BTreeSet<Arc<str>>>,
}

impl Entries {
    /// Makes an entry, unless its policy has a fault or `objection` finds one. It is listed until it is dropped.
    pub(super) fn add(
        &self,
        kind: ItemKind,
        name: &str,
        policy: PolicySpec,
        gate: Arc<Gate>,
        objection: impl FnOnce(&Entry) -> Option<String>,
    ) -> Result<Arc<Entry>, String> {
        let switched_off = self.switched_off.lock();
        let entry = Arc::new(Entry {
            kind,
            name: name.into(),
            enabled: AtomicBool::new(!switched_off.contains(name)),
            rate: policy.rate.map(RateLimiter::new),
            gate,
            counts: CallCounts::default(),
            _scopes_held: policy.scopes.iter().map(|scope| self.hold_scope(scope)).collect(),
            policy,
        });
        if let Some(fault) = fault_in(&entry.policy).or_else(|| objection(&entry)) {
            return Err(format!("{name}: {fault}"));
        }
        let mut enrolled = self.enrolled.lock();
        if enrolled.len() == enrolled.capacity() {
            enrolled.retain(|entry| entry.strong_count() > 0);
        }
        enrolled.push(Arc::downgrade(&entry));
        Ok(entry)
    }

    /// In order of kind and name. An entry that has been replaced but still runs a call is left out.
    pub(crate) fn all(&self) -> Vec<Arc<Entry>> {
        let enrolled = self.enrolled.lock();
        let alive = enrolled.iter().filter_map(Weak::upgrade);
        let newest: BTreeMap<_, _> = alive.map(|entry| ((entry.kind, entry.name.clone()), entry)).collect();
        newest.into_values().collect()
    }

    /// Every scope that some entry needs.
    pub(super) fn scopes_in_use(&self) -> Vec<String> {
        let mut scopes = self.scopes.lock();
        scopes.retain(|scope| Arc::strong_count(scope) > 1);
        scopes.iter().map(ToString::to_string).collect()
    }

    fn hold_scope(&self, scope: &str) -> Arc<str> {
        let mut scopes = self.scopes.lock();
        let held = scopes.get(scope).cloned().unwrap_or_else(|| scope.into());
        scopes.insert(held.clone());
        held
    }

    pub(crate) fn switch(&self, name: &str, enabled: bool) -> Result<(), String> {
        let mut switched_off = self.switched_off.lock();
        let named: Vec<_> = self.all().into_iter().filter(|entry| *entry.name == *name).collect();
        if named.is_empty() {
            return Err(format!("No tool, resource or prompt is named {name:?}."));
        }
        named.iter().for_each(|entry| entry.enabled.store(enabled, Ordering::Relaxed));
        if enabled {
            switched_off.remove(name);
        } else {
            switched_off.insert(name.to_owned());
        }
        Ok(())
    }
}

fn fault_in(policy: &PolicySpec) -> Option<String> {
    if let Some(scope) = policy.scopes.iter().find(|scope| !is_scope(scope)) {
        return Some(format!(
            "the scope {scope:?} must be printable ASCII with no space, quote or backslash."
        ));
    }
    let has_confirmation = policy.confirmation.is_some() || policy.confirmation_optional;
    (has_confirmation && policy.effect != Some(Effect::Destructive)).then(|| {
        "only a destructive tool is confirmed. Add destructive(), or drop the confirmation setting.".into()
    })
}

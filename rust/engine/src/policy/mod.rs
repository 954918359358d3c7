//! Who may call what, and within which limits. Each part owns its state, and `call` puts their checks in order.

mod access;
mod arguments;
mod attempt;
mod body;
mod call;
mod confirm;
mod digest;
mod entry;
mod gate;
mod hooks;
mod identity_trial;
mod io;
mod limits;
mod permission;
mod proposal;
mod rate;
mod recorder;
mod repeat;
mod running;
mod scopes;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::audit::Audit;
use crate::context::OperationId;
use crate::item_kind::ItemKind;
use crate::services::Services;
use access::Access;
use body::RequestLimits;
use confirm::Confirmations;
use entry::Entries;
use gate::Blockage;
use hooks::Hooks;
use limits::Limits;
use permission::Permissions;
use recorder::Recorder;
use repeat::Repeats;
use running::RunningCalls;

pub use access::edit_key_file;
pub(crate) use access::preflight;
pub(crate) use attempt::{Attempt, Outcome};
pub use body::{Admitted, BodyError, BodySource};
pub(crate) use entry::{Effect, Entry, PolicySpec};
pub use gate::Permit;
pub use io::{PolicyIo, Source};
pub use settings::PolicySettings;

/// The parts of one server's policy.
pub struct Policy {
    pub(crate) access: Access,
    pub(crate) permissions: Permissions,
    pub(crate) limits: Arc<Limits>,
    pub(crate) requests: RequestLimits,
    pub(crate) entries: Entries,
    pub(crate) repeats: Repeats,
    pub(crate) recorder: Arc<Recorder>,
    confirmations: Confirmations,
    hooks: Arc<Hooks>,
    identity_trial: Option<OperationId>,
    running: Arc<RunningCalls>,
    draining: AtomicBool,
}

/// Whether calls can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Health {
    Up,
    /// Some tool or some caller can run nothing.
    Degraded,
    /// Nothing can run, and why.
    Down(&'static str),
}

impl Policy {
    /// Checks the settings for a `transport` (stdio, http, sse or container), listing every problem.
    pub fn new(
        settings: PolicySettings,
        transport: &str,
        services: Services,
        mut io: PolicyIo,
    ) -> Result<Self, Vec<String>> {
        let (mut problems, mut of_limits) = (Vec::new(), Vec::new());
        let (over_http, in_container) = (transport != "stdio", transport == "container");
        let limits = Arc::new(Limits::new(&settings.limits, in_container, &services, &mut of_limits));
        let hooks = Arc::new(Hooks::new(limits.clone()));
        let recorder = Arc::new(Recorder::new(&settings, io.audit_file.take(), &services));
        let access =
            Access::new(&settings, over_http, io, hooks.clone(), recorder.clone(), &services, &mut problems);
        problems.extend(of_limits);
        if !problems.is_empty() {
            return Err(problems);
        }
        Ok(Self {
            permissions: Permissions::new(
                &settings,
                access.fixed_callers(&access.keys.fixed()),
                hooks.clone(),
            ),
            requests: RequestLimits::new(limits.clone(), recorder.clone()),
            entries: Entries::default(),
            repeats: Repeats::new(limits.clone()),
            running: Arc::new(RunningCalls::new(&services)),
            confirmations: Confirmations::new(settings.confirmation, hooks.clone(), services.store),
            draining: AtomicBool::new(false),
            identity_trial: settings.identity_trial,
            access,
            limits,
            recorder,
            hooks,
        })
    }

    /// Checks the policy of a tool, resource or prompt, and makes its entry.
    pub(crate) fn enrol(&self, kind: ItemKind, name: &str, spec: PolicySpec) -> Result<Arc<Entry>, String> {
        let gate = self.limits.gate_for(name, &spec);
        self.entries.add(kind, name, spec, gate, |entry| self.permissions.why_uncallable(entry))
    }

    pub(crate) fn health(&self) -> Health {
        let (server, hooks) = (self.limits.server.blockage(), self.hooks.blockage());
        let entries = if self.limits.hung_calls() > 0 { self.entries.all() } else { Vec::new() };
        let of_entries =
            || entries.iter().filter(|entry| !entry.policy.own).map(|entry| entry.gate.blockage());
        if let Some(obstacle) = self.obstacle(Audit::is_stuck) {
            Health::Down(obstacle)
        } else if self.access.is_locked() {
            Health::Down("The key file cannot be used")
        } else if server == Blockage::Whole || of_entries().min() == Some(Blockage::Whole) {
            Health::Down("Calls that have passed their deadline hold every permit")
        } else if hooks == Blockage::Whole {
            Health::Down("Authenticators or access checks that give no answer hold every permit")
        } else if of_entries().chain([server, hooks]).max() > Some(Blockage::None) {
            Health::Degraded
        } else {
            Health::Up
        }
    }

    /// Why calls are refused just now, if they are.
    fn obstacle(&self, is_full: impl FnOnce(&Audit) -> bool) -> Option<&'static str> {
        let shutdown = self.draining.load(Ordering::SeqCst).then_some("The server is shutting down");
        shutdown.or_else(|| is_full(&self.recorder.audit).then_some("The server cannot write its audit log"))
    }

    /// Refuses new calls, then waits for those that run and for their audit records.
    pub(crate) async fn drain(&self) {
        self.draining.store(true, Ordering::SeqCst);
        self.running.all_ended().await;
        self.repeats.all_settled().await;
        self.recorder.audit.flush().await;
    }

    /// Answers and records the calls that still run, and waits for their audit records.
    pub(crate) async fn abandon_calls(&self) {
        self.running.abandon();
        self.recorder.audit.flush().await;
    }

    /// Records the calls that never ended, and writes what is left of the audit log. It may block.
    pub fn close(&self) {
        self.draining.store(true, Ordering::SeqCst);
        self.recorder.audit.stop();
        self.running.abandon();
        self.recorder.audit.write_rest();
    }
}

//! Who may call what, within which limits, and the record of it.

mod access;
mod audit;
mod call;
mod caller;
mod commands;
mod confirm;
mod digest;
mod entry;
mod hooks;
mod io;
mod limits;
mod permission;
mod refusal;
mod repeat;
pub mod secrets;
mod settings;
#[cfg(test)]
mod tests;
mod watch;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use access::Admission;
pub use call::{Attempt, Outcome};
pub use caller::Caller;
pub use entry::{Effect, Entry, Kind, PolicySpec};
pub use io::{AuditSink, GuardIo, Source, Unwritten};
pub use limits::Permit;
pub use settings::{AuditFile, GuardSettings};

use crate::services::Services;
use access::Access;
use entry::Entries;
use limits::Limits;
use permission::Permissions;
use watch::Recorder;

/// Owns the way of a call: who? allowed? within limits? arguments valid? confirmed? run, audit, count.
pub struct Guard {
    access: Access,
    permissions: Permissions,
    limits: Limits,
    entries: Entries,
    confirmation: settings::ConfirmationSettings,
    claims: Arc<repeat::Claims>,
    recorder: Arc<Recorder>,
    services: Services,
    draining: AtomicBool,
}

impl Guard {
    /// Checks the settings for a `transport` (stdio, http, sse or container), listing every problem.
    pub fn new(
        settings: GuardSettings,
        transport: &str,
        services: Services,
        io: GuardIo,
    ) -> Result<Self, Vec<String>> {
        let mut problems = Vec::new();
        let over_http = transport != "stdio";
        let access = Access::new(&settings, over_http, io.key_file, io.web, &services, &mut problems);
        let limits = Limits::new(&settings.limits, transport == "container", &services, &mut problems);
        if !problems.is_empty() {
            return Err(problems);
        }
        Ok(Self {
            permissions: Permissions::new(&settings, access.fixed_callers()),
            recorder: Arc::new(Recorder::new(&settings.audit, io.audit_file, &services)),
            access,
            limits,
            entries: Entries::default(),
            confirmation: settings.confirmation,
            claims: repeat::Claims::new(&services),
            services,
            draining: AtomicBool::new(false),
        })
    }

    /// The caller at the other end of standard input, who started this process and may use everything.
    pub fn stdio_caller(&self) -> Arc<Caller> {
        Arc::new(Caller::new(caller::STDIO, caller::STDIO))
    }

    /// Refuses new calls, then waits for those that run and for their audit records.
    pub async fn drain(&self) {
        self.draining.store(true, Ordering::SeqCst);
        self.limits.flights.all_landed().await;
        self.claims.all_settled().await;
        self.recorder.audit.flush().await;
    }

    /// Answers and records the calls that still run, and waits for their audit records.
    pub async fn abandon_calls(&self) {
        self.limits.flights.abandon();
        self.recorder.audit.flush().await;
    }

    /// Records the calls that never ended, and writes what is left of the audit log. It may block.
    pub fn close(&self) {
        self.draining.store(true, Ordering::SeqCst);
        self.recorder.audit.stop();
        self.limits.flights.abandon();
        self.recorder.audit.write_rest();
    }
}

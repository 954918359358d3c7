//! What keeps callers from wearing the host down.

mod body;
mod flights;
mod gate;
mod rate;

use std::sync::Arc;
use std::time::Duration;

pub(super) use flights::{Flight, Flights, Landing};
pub(super) use gate::{Gate, Permit};
pub(super) use rate::RateLimiter;

use super::settings::LimitSettings;
use super::{Entry, PolicySpec};
use crate::services::Services;
use crate::timetable::Patience;
use body::Memory;

/// With the hooks' share and the audit sinks, this stays within the host's 256 workers.
const MOST_CONCURRENT: u32 = 200;
const CONCURRENT_HOOKS: u32 = 32;
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
const LONG_WORK_TIMEOUT: Duration = Duration::from_secs(3_600);

pub(super) struct Limits {
    pub(super) settings: LimitSettings,
    pub(super) rate: RateLimiter,
    pub(super) flights: Arc<Flights>,
    pub(super) memory: Arc<Memory>,
    server: Gate,
    hooks: Gate,
    /// The container's threads that read a body, or run a hook or a call.
    request_threads: Gate,
    pub(super) patience: Patience,
}

/// Leave to run one call, for as long as its method does.
pub(super) struct Permits {
    _entry: Permit,
    _server: Permit,
    _thread: Option<Permit>,
}

impl Limits {
    pub(super) fn new(settings: &LimitSettings, services: &Services, problems: &mut Vec<String>) -> Self {
        if settings.max_concurrent > MOST_CONCURRENT {
            problems.push(format!("The server's maxConcurrent can be at most {MOST_CONCURRENT}."));
        }
        if settings.max_body > settings.max_memory {
            problems.push(
                "maxBodyBytes is over maxMemoryBytes, so such a body could never be read. Raise both.".into(),
            );
        }
        Self {
            rate: RateLimiter::new(settings.rate),
            flights: Arc::new(Flights::new(services)),
            memory: Arc::new(Memory::new(settings.max_memory)),
            server: Gate::new(settings.max_concurrent, settings.max_queued),
            hooks: Gate::new(CONCURRENT_HOOKS, settings.max_queued),
            request_threads: Gate::new(
                settings.max_request_threads.unwrap_or(settings.max_concurrent.max(64)),
                0,
            ),
            settings: settings.clone(),
            patience: Patience::new(services),
        }
    }

    /// By default an entry may take half of a large server. A small limit marks a slow tool, so its queue is short.
    pub(super) fn gate_for(&self, policy: &PolicySpec) -> Gate {
        let LimitSettings { max_concurrent: server, max_queued, .. } = self.settings;
        let running = policy.max_concurrent.unwrap_or((server / 2).max(server.min(32)));
        let own_queue =
            policy.max_concurrent.map(|running| running.saturating_mul(4).max(16).min(max_queued));
        Gate::new(running, policy.max_queued.or(own_queue).unwrap_or(max_queued))
    }

    pub(super) fn timeout(&self, entry: &Entry, is_task: bool) -> Duration {
        let usual = if is_task || self.settings.long_work { LONG_WORK_TIMEOUT } else { CALL_TIMEOUT };
        entry.policy.timeout.or(self.settings.timeout).map_or(usual, Duration::from_millis)
    }

    /// Takes the entry's permit first, so that calls queued for a slow tool hold nothing that others need.
    pub(super) async fn permits(
        &self,
        entry: &Entry,
        on_request_thread: bool,
        is_task: bool,
    ) -> Result<Permits, String> {
        let longest_wait = match (on_request_thread, is_task) {
            (true, _) => Duration::ZERO,
            (false, true) => self.timeout(entry, true),
            (false, false) => Duration::from_millis(self.settings.queue_timeout),
        };
        let busy = |who: &str, gate: &Gate| {
            format!(
                "{who} is busy (at most {} at once), so this call did not run. Try again in a moment.",
                gate.limit
            )
        };
        let own = entry
            .gate
            .enter(longest_wait, &self.patience)
            .await
            .ok_or_else(|| busy(&entry.name, &entry.gate))?;
        let server = self
            .server
            .enter(longest_wait, &self.patience)
            .await
            .ok_or_else(|| busy("The server", &self.server))?;
        let threads = &self.request_threads;
        // A task that began on a request's thread runs on a worker.
        let thread = (on_request_thread && !is_task)
            .then(|| threads.try_enter().ok_or_else(|| busy("The server", threads)));
        Ok(Permits { _entry: own, _server: server, _thread: thread.transpose()? })
    }

    pub(super) async fn hook_permit(&self, on_request_thread: bool) -> Option<Permit> {
        if on_request_thread {
            return self.request_threads.try_enter();
        }
        self.hooks.enter(Duration::from_millis(self.settings.queue_timeout), &self.patience).await
    }
}

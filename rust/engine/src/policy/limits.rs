//! What keeps callers from wearing the host down.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::{Attempt, Stop};
use super::entry::{Entry, PolicySpec};
use super::gate::{Gate, Permit, Wait};
use super::rate::RateLimiter;
use super::settings::{LimitSettings, Rate};
use crate::caller::Caller;
use crate::metrics::Ending;
use crate::services::Services;
use crate::shares::Reserve;
use crate::timetable::Timeouts;

/// With the hooks' share and the audit sinks, this stays within the host's 256 workers.
const MOST_CONCURRENT: u32 = 200;
const CONCURRENT_CALLS: u32 = 64;
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
const LONG_WORK_TIMEOUT: Duration = Duration::from_secs(3_600);
const REFUSALS_LOGGED: Rate = Rate { calls: 1, per: 60_000 };

pub(crate) struct Limits {
    pub(super) settings: LimitSettings,
    rate: RateLimiter,
    pub(super) server: Arc<Gate>,
    /// The container's threads that we have.
    pub(super) request_threads: Arc<Gate>,
    pub(crate) in_container: bool,
    pub(super) timeouts: Timeouts,
    logged_refusals: RateLimiter,
    pub(super) services: Services,
}

/// Permission to run one call, for as long as its method does.
pub(super) struct Permits {
    pub(super) entry: Permit,
    /// None for a tool of the server's own, which would keep it from the calls that it makes.
    _server: Option<Permit>,
}

fn reserve_of(setting: Option<u32>) -> Reserve {
    setting.map_or(Reserve::Quarter, |_| Reserve::OnceShared)
}

impl Limits {
    pub(super) fn new(
        settings: &LimitSettings,
        in_container: bool,
        services: &Services,
        problems: &mut Vec<String>,
    ) -> Self {
        let LimitSettings { max_concurrent, max_request_threads, max_queued, .. } = *settings;
        let calls = max_concurrent.unwrap_or(CONCURRENT_CALLS);
        if calls > MOST_CONCURRENT {
            problems.push(format!("The server's maxConcurrent can be at most {MOST_CONCURRENT}."));
        }
        if settings.max_body > services.budget.most_for_one() {
            problems.push(
                "maxBodyBytes is over maxMemoryBytes less the quarter that is kept for other callers, so such a body \
                 could never be read. Raise maxMemoryBytes."
                    .into(),
            );
        }
        // So many that one caller's three quarters are enough for every call.
        let usual_threads =
            max_concurrent.map_or(0, |calls| calls.saturating_add(calls / 3)).max(CONCURRENT_CALLS);
        let threads = max_request_threads.unwrap_or(usual_threads);
        Self {
            rate: RateLimiter::new(settings.rate),
            server: Gate::new("calls".into(), calls, reserve_of(max_concurrent), max_queued, None),
            request_threads: Gate::new("requests".into(), threads, reserve_of(max_request_threads), 0, None),
            settings: settings.clone(),
            in_container,
            timeouts: Timeouts::new(services),
            logged_refusals: RateLimiter::new(REFUSALS_LOGGED),
            services: services.clone(),
        }
    }

    /// By default one caller may give an entry half of a large server, and others a quarter as much again. A limit
    /// of its own marks a slow tool, so its queue is short.
    pub(super) fn gate_for(&self, name: &str, policy: &PolicySpec) -> Arc<Gate> {
        let (server, max_queued) = (self.server.limit as u32, self.settings.max_queued);
        let for_one = (server / 2).max(server.min(32));
        let for_others = (for_one / 4).min(server - for_one);
        let (running, reserve) = match policy.max_concurrent {
            Some(running) => (running, Reserve::OnceShared),
            None if for_others == 0 => (for_one, Reserve::OnceShared),
            None => (for_one + for_others, Reserve::Of(for_others as usize)),
        };
        let own_queue =
            policy.max_concurrent.map(|running| running.saturating_mul(4).max(16).min(max_queued));
        let queue = policy.max_queued.or(own_queue).unwrap_or(max_queued);
        Gate::new(format!("calls to {name}"), running, reserve, queue, Some(self.server.clone()))
    }

    pub(super) fn timeout(&self, entry: &Entry, is_task: bool) -> Duration {
        let usual = if is_task || self.settings.long_work { LONG_WORK_TIMEOUT } else { CALL_TIMEOUT };
        entry.policy.timeout.or(self.settings.timeout).map_or(usual, Duration::from_millis)
    }

    /// Takes the entry's permit first, so that calls queued for a slow tool hold nothing that others need.
    pub(super) async fn permits(&self, attempt: &Attempt<'_>) -> Result<Permits, String> {
        let Attempt { entry, context, host, .. } = *attempt;
        let holder = context.caller.holder;
        let wait = match host.lends_request_thread() {
            false if context.is_task() => Wait::UpTo(self.timeout(entry, true)),
            on_request_thread => self.usual_wait(on_request_thread),
        };
        let refuse = |why: String| {
            self.note_refusal(&why);
            why
        };
        let busy = |who: &str, gate: &Gate| {
            let cause = match gate.hung() {
                0 => String::new(),
                hung => format!(", and {hung} past the deadline"),
            };
            refuse(format!(
                "{who} is busy (at most {} at once{cause}), so this call did not run. Try again in a moment.",
                gate.limit
            ))
        };
        let own = entry.gate.enter(holder, wait, &self.timeouts).await;
        let own = own.ok_or_else(|| busy(&entry.name, &entry.gate))?;
        let server = match entry.policy.own {
            true => None,
            false => Some(
                self.server
                    .enter(holder, wait, &self.timeouts)
                    .await
                    .ok_or_else(|| busy("The server", &self.server))?,
            ),
        };
        if self.services.budget.is_overdrawn(holder) {
            return Err(refuse(
                "The server holds too many replies that this caller's clients have not read, so this call did not \
                 run. Read them, or close their connections, and try again."
                    .into(),
            ));
        }
        Ok(Permits { entry: own, _server: server })
    }

    pub(super) fn usual_wait(&self, on_request_thread: bool) -> Wait {
        let limit = Duration::from_millis(self.settings.queue_timeout);
        if on_request_thread { Wait::IfHoldsNothing(limit) } else { Wait::UpTo(limit) }
    }

    /// Spends one call of an entry's own allowance, or else of the server's.
    pub(super) async fn check_rate(
        &self,
        own: Option<(&RateLimiter, &str)>,
        caller: &Caller,
        now: Duration,
    ) -> Result<(), Stop> {
        let (limiter, name) = own.map_or((&self.rate, None), |(limiter, name)| (limiter, Some(name)));
        let (mut spent, store) = (limiter.spend(caller.holder, now), &*self.services.store);
        if spent.is_ok() && store.is_shared() {
            spent = Box::pin(limiter.spend_shared(caller, name.unwrap_or_default(), store)).await;
        }
        spent.map_err(|wait| {
            Stop::refused(Ending::RateLimited, limiter.explain(name.unwrap_or("the server"), wait))
        })
    }

    /// Spends a call of this replica's allowances on a further page that a running call gives to a query.
    pub(crate) fn spend_page(&self, entry: &Entry, caller: &Caller) -> Result<(), String> {
        let now = self.services.clock.elapsed();
        self.rate.spend(caller.holder, now).map_err(|wait| self.rate.explain("the server", wait))?;
        entry
            .rate
            .iter()
            .try_for_each(|own| own.spend(caller.holder, now).map_err(|wait| own.explain(&entry.name, wait)))
    }

    /// Counts such pages for all replicas, which the host's thread could not wait for.
    pub(crate) async fn share_pages(&self, entry: &Entry, caller: &Caller, pages: usize) {
        let store = &*self.services.store;
        for _ in (0..pages).take_while(|_| store.is_shared()) {
            _ = self.rate.spend_shared(caller, "", store).await;
            if let Some(own) = &entry.rate {
                _ = own.spend_shared(caller, &entry.name, store).await;
            }
        }
    }

    pub(crate) fn memory_held(&self) -> usize {
        self.services.store.sweep();
        self.services.budget.used()
    }

    pub(crate) fn memory_limit(&self) -> usize {
        self.services.budget.capacity()
    }

    pub(crate) fn hung_calls(&self) -> usize {
        self.server.hung()
    }

    /// Tells the log, at most once a minute, that a limit turns callers away.
    pub(crate) fn note_refusal(&self, why: &str) {
        if self.logged_refusals.spend((), self.services.clock.elapsed()).is_ok() {
            tracing::warn!("A caller was refused, and for a minute no others will be logged: {why}");
        }
    }
}

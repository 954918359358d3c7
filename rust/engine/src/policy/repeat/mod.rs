//! Keeps a write from running twice: for a client's or a browser's retry, and for a user's answer that is sent again.

mod claims;
mod first;

use std::sync::Arc;
use std::time::Duration;

use data_encoding::HEXLOWER;
use http::HeaderName;

use super::attempt::{Attempt, Stop};
use super::digest::Digest;
use super::limits::Limits;
use crate::asking::Origin;
use crate::context::CallContext;
use crate::metrics::Ending;
use crate::shared::{now_millis, owned_key};
use claims::{Claims, RECOVERY, Refusal, Terms};

pub(super) use claims::{Claim, RunningClaim};

/// The least time for which a replica may be out of touch with the store before its running calls count as dead.
const SHORTEST_LEASE: Duration = Duration::from_secs(60);
/// How far the clock of the replica that signed a state may be ahead of this one's.
const CLOCK_SKEW: Duration = Duration::from_secs(2);
/// How long after a call's end its browser may still notice a broken connection.
const RESEND_WINDOW: Duration = Duration::from_secs(120);

/// The id that the console gives each request. A browser sends a POST again, unasked, if its connection breaks.
pub(super) fn console_request_id(context: &CallContext) -> Option<&str> {
    static ID: HeaderName = HeaderName::from_static("x-console-request");
    context.head.as_ref()?.header(&ID)?.to_str().ok()
}

pub(crate) struct Repeats {
    claims: Arc<Claims>,
    limits: Arc<Limits>,
}

impl Repeats {
    pub(super) fn new(limits: Arc<Limits>) -> Self {
        Self { claims: Claims::new(&limits.services), limits }
    }

    /// Ends once the store has been told how every claim ended.
    pub(super) async fn all_settled(&self) {
        self.claims.all_settled().await;
    }

    /// Claims a call of a tool with `runOnceWithin`.
    pub(super) async fn claim_arguments(
        &self,
        attempt: &Attempt<'_>,
        checked: &[u8],
        window: u64,
    ) -> Result<Claim, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        let (caller, is_shared) = (&context.caller, self.limits.services.store.is_shared());
        let key_of = |arguments: &str| {
            let digest = HEXLOWER
                .encode(&Digest::of_parts(&[caller.authenticator, &caller.name, &entry.name, arguments]).0);
            format!("repeat:{digest}")
        };
        let as_written = key_of(&attempt.canonical(checked));
        let key = attempt.input.map_or_else(|| as_written.clone(), |input| key_of(&input.identity(checked)));
        let window = Duration::from_millis(window);
        let needed = window.max(RECOVERY);
        let claimed = async {
            // Release 0.1.0 stored a call under its numbers as they were written.
            if is_shared && as_written != key {
                self.claims.check_free(&as_written).await?;
            }
            self.claims.claim(self.terms(attempt, key, window), needed).await
        };
        claimed.await.map_err(|refusal| {
            refusal.stop(&entry.name, |intact| {
                let wait = needed.saturating_sub(intact).as_millis().div_ceil(1000);
                format!("If this is a retry, check the first call's effect. Otherwise try again in {wait} s.")
            })
        })
    }

    /// Claims the one run of a request that has an id.
    pub(super) async fn claim_request(
        &self,
        attempt: &Attempt<'_>,
        checked: &[u8],
        id: &str,
    ) -> Result<Claim, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        let digest = HEXLOWER.encode(&Digest::of_parts(&[id, &entry.name, &attempt.canonical(checked)]).0);
        let terms = self.terms(attempt, owned_key("request", &digest, &context.caller), RESEND_WINDOW);
        let claimed = self.claims.claim(terms, Duration::ZERO).await;
        claimed.map_err(|refusal| refusal.stop(&entry.name, |_| String::new()))
    }

    /// Claims the one run that the answers in a signed state allow, however often a client sends that state.
    pub(super) async fn claim_answers(&self, attempt: &Attempt<'_>, origin: Origin) -> Result<Claim, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        let is_foreign = origin.signer.as_ref().is_some_and(|signer| signer != self.signer());
        if is_foreign && entry.declares_writes() && !self.limits.services.store.is_shared() {
            let why = format!(
                "{} did not run, since its question was put by another replica or before a restart, and these \
                 answers may have been used there. Check their effect, or start the call again without \
                 requestState. Replicas need one sharedStore(url) for a tool that writes and asks.",
                entry.name
            );
            return Err(Stop::refused(Ending::Busy, why));
        }
        let key = owned_key("answered", &origin.id, &context.caller);
        // A copy of the state may arrive just before it expires, and then wait in a queue.
        let queued =
            self.limits.timeout(entry, true).max(Duration::from_millis(self.limits.settings.queue_timeout));
        let window = Duration::from_millis(origin.lifetime).saturating_add(queued);
        let age =
            Duration::from_millis(now_millis(&*self.limits.services.clock).saturating_sub(origin.began));
        self.claims.claim(self.terms(attempt, key, window), age.saturating_add(CLOCK_SKEW)).await.map_err(|refusal| {
            refusal.stop(&entry.name, |_| {
                "If these answers were sent before, check their effect. Otherwise start the call again without \
                 requestState."
                    .into()
            })
        })
    }

    /// Tells this server from other replicas, and from itself before a restart.
    pub(crate) fn signer(&self) -> &str {
        &self.claims.id
    }

    fn terms(&self, attempt: &Attempt<'_>, key: String, window: Duration) -> Terms {
        let timeout = self.limits.timeout(attempt.entry, attempt.context.is_task());
        Terms {
            holder: attempt.context.caller.holder,
            key,
            window,
            lease: timeout.max(SHORTEST_LEASE).saturating_add(window),
        }
    }
}

impl Refusal {
    fn stop(self, tool: &str, advice: impl FnOnce(Duration) -> String) -> Stop {
        let cause = match self {
            Self::Repeat(first) => return Stop(Ending::Repeated, Box::new(first.again(tool))),
            Self::Store(error) => error.0,
            Self::StoreLostKeys { intact } => {
                format!("The server's shared store has restarted or lost entries. {}", advice(intact))
            }
        };
        let why = format!("{tool} did not run, since a repeated call cannot be ruled out just now. {cause}");
        Stop::refused(Ending::Busy, why)
    }
}

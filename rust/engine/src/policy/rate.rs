//! Rate limits for each caller, by the generic cell rate algorithm: one number for each.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use data_encoding::HEXLOWER;
use foldhash::HashMap;
use foldhash::quality::RandomState;
use parking_lot::RwLock;

use super::digest::Digest;
use super::settings::Rate;
use crate::caller::Caller;
use crate::store::Store;

pub(super) struct RateLimiter {
    rate: Rate,
    /// In nanoseconds, as are the times below.
    period: u64,
    interval: u64,
    /// For each caller's hash, the time at which its allowance will be whole again.
    rested_at: RwLock<HashMap<u64, AtomicU64>>,
    hasher: RandomState,
}

impl RateLimiter {
    pub(super) fn new(rate: Rate) -> Self {
        let period = rate.per.saturating_mul(1_000_000);
        let interval = period / u64::from(rate.calls.max(1));
        Self { rate, period, interval, rested_at: RwLock::default(), hasher: RandomState::default() }
    }

    /// Spends one call of this replica's allowance, or tells how long to wait.
    pub(super) fn spend(&self, who: impl std::hash::Hash, now: Duration) -> Result<(), Duration> {
        let (who, now) = (self.hasher.hash_one(who), now.as_nanos() as u64);
        if let Some(rested_at) = self.rested_at.read().get(&who) {
            return self.advance(rested_at, now);
        }
        let mut all = self.rested_at.write();
        if all.len() == all.capacity() {
            all.retain(|_, rested_at| *rested_at.get_mut() > now);
            let kept = all.len();
            all.reserve(kept);
        }
        self.advance(all.entry(who).or_default(), now)
    }

    fn advance(&self, rested_at: &AtomicU64, now: u64) -> Result<(), Duration> {
        let latest = now.saturating_add(self.period);
        let next = |old: u64| old.max(now).saturating_add(self.interval);
        rested_at
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |old| {
                Some(next(old)).filter(|next| *next <= latest)
            })
            .map(drop)
            .map_err(|old| Duration::from_nanos(next(old) - latest))
    }

    /// Spends one call of the allowance that all replicas share. A store that fails leaves the local limit in charge.
    pub(super) async fn spend_shared(
        &self,
        caller: &Caller,
        subject: &str,
        store: &dyn Store,
    ) -> Result<(), Duration> {
        let who = caller.address.as_deref().unwrap_or(&caller.name);
        let key =
            format!("rate:{}", HEXLOWER.encode(&Digest::of_parts(&[caller.authenticator, who, subject]).0));
        let period = Duration::from_millis(self.rate.per);
        match store.count(&key, period).await {
            Ok(calls) if calls > u64::from(self.rate.calls) => Err(period),
            _ => Ok(()),
        }
    }

    pub(super) fn explain(&self, subject: &str, wait: Duration) -> String {
        format!(
            "The rate limit of {subject} has been reached (at most {} in {:?} for each caller), so this call did not \
             run. Try again in {} s.",
            self.rate.calls,
            Duration::from_millis(self.rate.per),
            wait.as_millis().div_ceil(1000).max(1),
        )
    }
}

//! Notices when Redis has lost keys, by a marker that all replicas keep in it.
//!
//! The marker names the Redis process and how many keys that has evicted. So a flush removes it, and a restart, a
//! failover or an eviction outdates it. It needs no command that the rest of the store does without.
//!
//! A replica that has seen the marker listens on a channel of the same name. By that a new replica which finds no marker
//! can tell a flush from a Redis that nobody has used yet.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use futures_util::StreamExt;
use redis::aio::MultiplexedConnection;
use redis::{InfoDict, RedisResult, cmd, pipe};
use tokio::sync::watch;

use super::messages::Messages;

/// Every replica renews it all the time, so it ends only with the service.
const MARKER_LIFETIME_MILLIS: u64 = 30 * 24 * 60 * 60 * 1000;
/// Losses that follow each other more closely than this many seconds are logged as one.
const QUIET_SECONDS: u64 = 60;
/// In so many seconds after a loss, the replicas write their running calls' claims again.
const RECOVERY_SECONDS: u64 = 3;

pub(super) struct Losses {
    key: String,
    /// The marker as this replica last saw it.
    known: watch::Sender<Option<Marker>>,
    /// Redis's uptime then.
    seen: AtomicU64,
}

#[derive(Clone, PartialEq)]
struct Marker {
    run_id: String,
    evicted: u64,
    /// Redis's uptime in seconds when it was written, so that no replica's clock counts.
    written: u64,
    /// Whether its writer knew of no marker before it, as when a service first uses this Redis.
    is_first: bool,
    /// Tells two markers of one second apart.
    stamp: u128,
}

impl Losses {
    pub(super) fn new(key: String) -> Self {
        Self { key, known: watch::Sender::new(None), seen: 0.into() }
    }

    /// Listens as a witness from when the marker is first seen, and for good.
    pub(super) async fn bear_witness(&self, messages: &Messages) {
        drop(self.known.subscribe().wait_for(Option::is_some).await);
        messages.listen(self.key.clone(), false).await.count().await;
    }

    /// For how long, at least, Redis has lost nothing.
    pub(super) async fn intact_for(&self, redis: &mut MultiplexedConnection) -> RedisResult<Duration> {
        // Taken first, so that it is never newer than the answer.
        let known = self.known.borrow().clone();
        let mut has_witness = known.is_some();
        if !has_witness {
            // Before the marker is read, since a witness listens only after it was written.
            has_witness = cmd("PUBLISH").arg(&self.key).arg("").query_async::<u64>(redis).await? > 0;
        }
        let mut look = pipe();
        look.cmd("INFO").arg("server").cmd("INFO").arg("stats").get(&self.key);
        let (server, stats, stored): (InfoDict, InfoDict, Option<String>) = look.query_async(redis).await?;
        let now = Marker {
            run_id: server.get("run_id").unwrap_or_default(),
            evicted: stats.get("evicted_keys").unwrap_or_default(),
            written: server.get("uptime_in_seconds").unwrap_or_default(),
            is_first: stored.is_none() && !has_witness,
            stamp: UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos(),
        };
        let stored = stored.as_deref().and_then(Marker::parse);
        // An outage before the replicas had recovered from a loss begins the wait anew.
        let seen = self.seen.swap(now.written, Ordering::Relaxed);
        let is_cut_short = now.written > seen + 2
            && known
                .as_ref()
                .is_some_and(|known| !known.is_first && seen <= known.written + RECOVERY_SECONDS);
        let marker = match stored {
            Some(stored) if stored.holds_at(&now, known.as_ref()) && !is_cut_short => stored,
            _ => self.mark(redis, now.clone(), stored.or(known)).await?,
        };
        // Uptime counts whole seconds.
        let age = now.written.saturating_sub(marker.written).saturating_sub(1);
        let intact = if marker.is_first { Duration::MAX } else { Duration::from_secs(age) };
        self.known.send_replace(Some(marker));
        Ok(intact)
    }

    pub(super) async fn renew(&self, redis: &mut MultiplexedConnection) -> RedisResult<()> {
        self.intact_for(redis).await?;
        cmd("PEXPIRE").arg(&self.key).arg(MARKER_LIFETIME_MILLIS).exec_async(redis).await
    }

    /// Gives the marker that stands afterwards.
    async fn mark(
        &self,
        redis: &mut MultiplexedConnection,
        now: Marker,
        last: Option<Marker>,
    ) -> RedisResult<Marker> {
        let mut write = pipe();
        write.cmd("SET").arg(&self.key).arg(now.to_string()).arg("PX").arg(MARKER_LIFETIME_MILLIS);
        // Replicas that start together agree on one first marker, and none overwrites word of a loss with its own.
        if now.is_first {
            write.arg("NX");
        }
        let (standing,): (Option<String>,) = write.ignore().get(&self.key).query_async(redis).await?;
        let is_news = |last: Marker| {
            last.is_first || last.run_id != now.run_id || now.written > last.written + QUIET_SECONDS
        };
        if last.is_some_and(is_news) {
            tracing::warn!(
                "The shared store has lost entries: Redis restarted, failed over, was flushed or evicted keys. Each \
                 tool with runOnceWithin is refused for the length of its window. Against evictions, set \
                 maxmemory-policy to noeviction."
            );
        }
        Ok(standing.as_deref().and_then(Marker::parse).unwrap_or(Marker { is_first: false, ..now }))
    }
}

impl Marker {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        Some(Self {
            run_id: words.next()?.into(),
            evicted: words.next()?.parse().ok()?,
            written: words.next()?.parse().ok()?,
            is_first: words.next()?.parse().ok()?,
            stamp: words.next()?.parse().ok()?,
        })
    }

    /// A first marker in place of another was written by a new replica that found no witness.
    fn holds_at(&self, now: &Self, known: Option<&Self>) -> bool {
        let hides_a_flush = self.is_first && known.is_some_and(|known| known != self);
        (&self.run_id, self.evicted) == (&now.run_id, now.evicted) && !hides_a_flush
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run_id, evicted, written, is_first, stamp } = self;
        write!(formatter, "{run_id} {evicted} {written} {is_first} {stamp}")
    }
}

//! Time, which the engine is lent.

use std::time::{Duration, SystemTime};

use futures_util::future::BoxFuture;

/// The engine's only source of time.
pub trait Clock: Send + Sync {
    /// Calendar time, for records and for expiry that other replicas must agree on.
    fn now(&self) -> SystemTime;
    /// The same, as a duration.
    fn since_1970(&self) -> Duration {
        self.now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
    }
    /// Time since some fixed moment; it never goes back.
    fn elapsed(&self) -> Duration;
    /// Ends after `duration`. Any thread may poll it.
    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()>;
}

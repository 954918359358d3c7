//! What the two connections have in common: how long they wait, and how they say that they are down.

use std::time::Duration;

use graft_engine::services::Clock;

use super::address::{Address, Failure};

/// A command that takes longer marks the store as down, so that only the calls in flight wait this long.
pub(super) const COMMAND_TIME: Duration = Duration::from_secs(1);
pub(super) const CONNECT_TIME: Duration = Duration::from_secs(3);
pub(super) const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Shorter than any idle limit of Redis or a proxy. It also finds a connection that died without a word.
pub(super) const KEEP_ALIVE: Duration = Duration::from_secs(1);

/// Uses our clock, since container threads poll this outside the runtime.
pub(super) async fn in_time<F: Future>(clock: &dyn Clock, work: F) -> Option<F::Output> {
    tokio::select! {
        biased;
        output = work => Some(output),
        () = clock.sleep(COMMAND_TIME) => None,
    }
}

/// Logs each cause of an outage once.
#[derive(Default)]
pub(super) struct Outage(Option<String>);

impl Outage {
    pub(super) fn note(&mut self, address: &Address, cause: &Failure, effect: &str) {
        let cause = cause.to_string();
        if self.0.as_ref() != Some(&cause) {
            tracing::warn!(
                "The shared store at {}:{} is down: {cause}. {effect}",
                address.host,
                address.port
            );
            self.0 = Some(cause);
        }
    }

    /// Tells whether there was one.
    pub(super) fn end(&mut self) -> bool {
        self.0.take().is_some()
    }
}

//! A value that is read again when somebody needs it and it is old, so that an idle server does nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use arc_swap::ArcSwapOption;
use futures_util::future::BoxFuture;
use tokio::sync::Mutex;

use crate::clock::Clock;

const NEVER: u64 = u64::MAX;

pub(super) struct Reloaded<T> {
    value: ArcSwapOption<T>,
    /// When the last attempt ended, in milliseconds on the clock.
    attempted: AtomicU64,
    /// Held while reading. It holds the last failure, so that each is logged once.
    reading: Mutex<Option<String>>,
    clock: Arc<dyn Clock>,
}

impl<T> Reloaded<T> {
    pub(super) fn new(value: Option<T>, clock: Arc<dyn Clock>) -> Self {
        let attempted = if value.is_some() { clock.elapsed().as_millis() as u64 } else { NEVER };
        Self {
            value: ArcSwapOption::from_pointee(value),
            attempted: attempted.into(),
            reading: Mutex::default(),
            clock,
        }
    }

    /// The last good value, after one `load` for all who ask if the last attempt is older than `max_age`.
    pub(super) async fn get<'a>(
        &self,
        max_age: Duration,
        load: impl FnOnce() -> BoxFuture<'a, Result<T, String>>,
    ) -> Option<Arc<T>> {
        if self.is_older_than(max_age) {
            let mut last_failure = self.reading.lock().await;
            if self.is_older_than(max_age) {
                let failure = load().await.map(|value| self.value.store(Some(Arc::new(value)))).err();
                if let Some(failure) = failure.as_ref().filter(|_| failure != *last_failure) {
                    tracing::error!("{failure}");
                }
                *last_failure = failure;
                self.attempted.store(self.clock.elapsed().as_millis() as u64, Ordering::Release);
            }
        }
        self.value.load_full()
    }

    fn is_older_than(&self, age: Duration) -> bool {
        let attempted = self.attempted.load(Ordering::Acquire);
        attempted == NEVER || self.clock.elapsed() >= Duration::from_millis(attempted) + age
    }
}

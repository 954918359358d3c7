//! The store of a server that runs alone.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{FutureExt, ready};
use futures_util::stream::BoxStream;
use parking_lot::Mutex;

use super::room::Room;
use super::{Listeners, Store, StoreError, Stored};
use crate::services::Clock;

/// What the two indexes spend on an entry.
const ENTRY_OVERHEAD: usize = 160;

/// Keeps state in this process. Expired entries are dropped on the next use, so no timer runs.
pub struct MemoryStore {
    clock: Arc<dyn Clock>,
    entries: Mutex<Entries>,
    listeners: Arc<Listeners>,
}

#[derive(Default)]
struct Entries {
    by_key: HashMap<Arc<str>, (Bytes, Duration)>,
    by_expiry: BTreeSet<(Duration, Arc<str>)>,
    room: Room,
    now: Duration,
}

impl Entries {
    fn get(&self, key: &str) -> Option<Bytes> {
        self.by_key.get(key).map(|(value, _)| value.clone())
    }

    /// Takes a key out of both indexes, and leaves its room to the caller.
    fn unlist(&mut self, key: &str) -> Option<Bytes> {
        let (key, (value, expiry)) = self.by_key.remove_entry(key)?;
        self.by_expiry.remove(&(expiry, key));
        Some(value)
    }

    fn remove(&mut self, key: &str) -> Option<Bytes> {
        let value = self.unlist(key)?;
        drop(self.room.resize(key, weight(key, &value), 0));
        Some(value)
    }

    fn insert(&mut self, key: &str, value: &[u8], expiry: Duration) -> Result<(), StoreError> {
        let freed = self.by_key.get(key).map_or(0, |(old, _)| weight(key, old));
        self.room.resize(key, freed, weight(key, value))?;
        self.unlist(key);
        let key = Arc::<str>::from(key);
        self.by_expiry.insert((expiry, key.clone()));
        // A copy, since a slice would keep its whole request body alive uncounted.
        self.by_key.insert(key, (Bytes::copy_from_slice(value), expiry));
        Ok(())
    }

    fn expire(&mut self, now: Duration) {
        self.now = now;
        while let Some((_, key)) = self.by_expiry.first().filter(|(expiry, _)| *expiry <= now).cloned() {
            self.remove(&key);
        }
    }

    fn after(&self, ttl: Duration) -> Duration {
        self.now.saturating_add(ttl)
    }
}

fn weight(key: &str, value: &[u8]) -> usize {
    key.len() + value.len() + ENTRY_OVERHEAD
}

impl MemoryStore {
    /// An empty store.
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { clock, entries: Mutex::default(), listeners: Listeners::new(|_| ()) }
    }

    fn with<T: Send + 'static>(
        &self,
        step: impl FnOnce(&mut Entries) -> Result<T, StoreError>,
    ) -> Stored<'_, T> {
        let mut entries = self.entries.lock();
        entries.expire(self.clock.elapsed());
        ready(step(&mut entries)).boxed()
    }
}

impl Store for MemoryStore {
    fn is_shared(&self) -> bool {
        false
    }

    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        let mut entries = self.entries.lock();
        // Every call looks for its session's state, which most servers never have.
        if !entries.by_key.is_empty() {
            entries.expire(self.clock.elapsed());
        }
        ready(Ok(entries.get(key))).boxed()
    }

    fn put<'a>(&'a self, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.with(|entries| entries.insert(key, &value, entries.after(ttl)))
    }

    fn swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.with(|entries| {
            if entries.get(key) != expected {
                return Ok(false);
            }
            entries.insert(key, &value, entries.after(ttl)).map(|()| true)
        })
    }

    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.with(|entries| Ok(entries.remove(key)))
    }

    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.with(|entries| {
            let (sum, expiry) = match entries.by_key.get(key) {
                Some((digits, expiry)) => (serde_json::from_slice::<u64>(digits).unwrap_or(0) + 1, *expiry),
                None => (1, entries.after(ttl)),
            };
            entries.insert(key, sum.to_string().as_bytes(), expiry).map(|()| sum)
        })
    }

    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        ready(Ok(self.listeners.deliver(channel, &message))).boxed()
    }

    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        ready(Ok(self.listeners.listen(channel))).boxed()
    }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;

    use super::*;
    use crate::services::testing::World;
    use crate::store::room::CAPACITY;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn an_entry_lasts_until_its_latest_expiry() {
        let world = World::new();
        let store = &world.services.store;
        world.finish(store.put("a", "1".into(), MINUTE)).unwrap();
        world.finish(store.put("a", "2".into(), 2 * MINUTE)).unwrap();
        world.advance(MINUTE);
        assert_eq!(world.finish(store.get("a")), Ok(Some("2".into())));
        world.advance(MINUTE);
        assert_eq!(world.finish(store.get("a")), Ok(None));
    }

    #[test]
    fn a_counter_keeps_its_first_expiry() {
        let world = World::new();
        let count = || world.finish(world.services.store.count("n", 2 * MINUTE));
        assert_eq!(count(), Ok(1));
        world.advance(MINUTE);
        assert_eq!(count(), Ok(2));
        world.advance(MINUTE);
        assert_eq!(count(), Ok(1));
    }

    #[test]
    fn a_full_kind_refuses_only_its_own_and_recovers_as_entries_expire() {
        let world = World::new();
        let put = |key| world.finish(world.services.store.put(key, vec![0; CAPACITY / 2].into(), MINUTE));
        assert_eq!(put("task:a"), Ok(()));
        assert!(put("task:b").unwrap_err().0.contains("room for task state is full"));
        assert_eq!(put("task:a"), Ok(()));
        assert_eq!(put("confirmation:a"), Ok(()));
        world.advance(MINUTE);
        assert_eq!(put("task:b"), Ok(()));
    }

    #[test]
    fn a_listener_that_falls_behind_is_ended_and_a_dropped_one_is_forgotten() {
        let world = World::new();
        let store = &world.services.store;
        let slow = world.finish(store.subscribe("c")).unwrap();
        let heard = (0..5000).take_while(|_| world.finish(store.publish("c", "m".into())).unwrap()).count();
        assert!((1000..2000).contains(&heard));
        assert_eq!(world.finish(slow.count()), heard);
        drop(world.finish(store.subscribe("c")));
        assert_eq!(world.finish(store.publish("c", "m".into())), Ok(false));
    }

    #[test]
    fn large_messages_end_a_listener_that_takes_none_and_spare_one_that_keeps_up() {
        let world = World::new();
        let store = &world.services.store;
        let stalled = world.finish(store.subscribe("c")).unwrap();
        let mut reading = world.finish(store.subscribe("c")).unwrap();
        let message = Bytes::from(vec![0; 5 << 20]);
        for _ in 0..100 {
            assert_eq!(world.finish(store.publish("c", message.clone())), Ok(true));
            assert_eq!(world.finish(reading.next()).map(|heard| heard.len()), Some(message.len()));
        }
        assert!(world.finish(stalled.count()) * message.len() <= 70 << 20);
    }
}

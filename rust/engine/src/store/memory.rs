//! The store of a server that runs alone.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{FutureExt, ready};
use futures_util::stream::BoxStream;
use parking_lot::Mutex;

use super::{Listeners, Store, StoreError, Stored};
use crate::clock::Clock;
use crate::shares::{Budget, Holder, Lease, Shares};

/// What the two indexes spend on an entry.
const ENTRY_OVERHEAD: usize = 200;
/// What any entry is charged at least, so that a brief one can be rewritten when its holder has no room left.
const LEAST: usize = 512;
/// A caller's entries past this size have a share of their own, so that results cannot crowd out confirmations.
const BRIEF: usize = 4096;

/// Keeps state in this process. Expired entries are dropped on the next use, so no timer runs.
pub struct MemoryStore {
    clock: Arc<dyn Clock>,
    entries: Mutex<Entries>,
    listeners: Arc<Listeners>,
}

struct Entry {
    value: Bytes,
    expiry: Duration,
    holder: Holder,
    room: Lease,
}

struct Entries {
    by_key: HashMap<Arc<str>, Entry>,
    by_expiry: BTreeSet<(Duration, Arc<str>)>,
    room: Arc<Shares>,
    now: Duration,
}

impl Entries {
    fn get(&self, key: &str) -> Option<Bytes> {
        self.by_key.get(key).map(|entry| entry.value.clone())
    }

    fn remove(&mut self, key: &str) -> Option<Bytes> {
        let (key, entry) = self.by_key.remove_entry(key)?;
        self.by_expiry.remove(&(entry.expiry, key));
        Some(entry.value)
    }

    /// An entry that exists keeps its holder. Only growing can fail.
    fn insert(
        &mut self,
        holder: Holder,
        key: &str,
        value: &[u8],
        expiry: Duration,
    ) -> Result<(), StoreError> {
        let weight = (key.len() + value.len() + ENTRY_OVERHEAD).max(LEAST);
        let old = self.by_key.get_mut(key);
        let holder = old.as_ref().map_or(holder, |old| old.holder);
        let payer = if weight > BRIEF { Holder::of((holder, "large")) } else { holder };
        let room = match old {
            Some(old) if old.room.holder() == payer || weight <= old.room.amount() => {
                old.room.resize(weight).then(|| std::mem::replace(&mut old.room, self.room.nothing(payer)))
            }
            _ => self.room.take(payer, weight),
        };
        let room = room.ok_or_else(|| StoreError::full(key))?;
        self.remove(key);
        let key = Arc::<str>::from(key);
        self.by_expiry.insert((expiry, key.clone()));
        // A copy, since a slice would keep its whole request body alive uncounted.
        self.by_key.insert(key, Entry { value: Bytes::copy_from_slice(value), expiry, holder, room });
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

impl MemoryStore {
    /// An empty store, whose entries come out of the budget.
    pub fn new(clock: Arc<dyn Clock>, budget: &Budget) -> Self {
        let room = budget.state.clone();
        let entries =
            Entries { by_key: HashMap::new(), by_expiry: BTreeSet::new(), room, now: Duration::ZERO };
        Self { clock, entries: Mutex::new(entries), listeners: Listeners::new(|_| ()) }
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

    fn put_for<'a>(&'a self, holder: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.with(|entries| entries.insert(holder, key, &value, entries.after(ttl)))
    }

    fn swap_for<'a>(
        &'a self,
        holder: Holder,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.with(|entries| {
            if entries.get(key) != expected {
                return Ok(false);
            }
            entries.insert(holder, key, &value, entries.after(ttl)).map(|()| true)
        })
    }

    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.with(|entries| Ok(entries.remove(key)))
    }

    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.with(|entries| {
            let (sum, expiry) = match entries.by_key.get(key) {
                Some(old) => (serde_json::from_slice::<u64>(&old.value).unwrap_or(0) + 1, old.expiry),
                None => (1, entries.after(ttl)),
            };
            entries.insert(Holder::SERVER, key, sum.to_string().as_bytes(), expiry).map(|()| sum)
        })
    }

    fn sweep(&self) {
        self.entries.lock().expire(self.clock.elapsed());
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
    fn a_caller_whose_results_fill_its_share_leaves_room_for_others_and_for_its_own_brief_records() {
        let world = World::with_budget(Budget::new(16 << 20));
        let (store, budget) = (&world.services.store, &world.services.budget);
        let put = |who: &str, key: &str, size| {
            world.finish(store.put_for(Holder::of(who), key, vec![0; size].into(), MINUTE))
        };
        let fill =
            |kind, size| (0..).take_while(|n| put("greedy", &format!("{kind}:{n}"), size).is_ok()).count();
        assert_eq!(fill("task", 100_000), 31);
        assert!(put("greedy", "task:more", 100_000).unwrap_err().0.contains("room for task state is full"));
        assert!(fill("confirmation", 1) > 1000);
        assert_eq!(put("quiet", "task:quiet", 100_000), Ok(()));
        assert_eq!([put("greedy", "task:0", 100_000), put("greedy", "task:0", 9)], [Ok(()), Ok(())]);
        assert_eq!(put("greedy", "confirmation:0", 200), Ok(()));
        world.advance(MINUTE);
        store.sweep();
        assert_eq!(budget.used(), 0);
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

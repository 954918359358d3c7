//! Callers' shares of a store that is not ours, judged by what this replica has written to it.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::stream::BoxStream;
use parking_lot::Mutex;

use super::{Store, StoreError, Stored};
use crate::clock::Clock;
use crate::shares::{Holder, Lease, Reserve, Shares};

/// What any key is charged at least, which keeps our own note of it to a small part of that.
const LEAST: usize = 1024;

/// Refuses a new key to a caller who has used up its share. A key that exists may always be rewritten.
pub struct Rationed<S> {
    store: S,
    clock: Arc<dyn Clock>,
    room: Arc<Shares>,
    hasher: RandomState,
    written: Mutex<Written>,
}

/// By the key's hash.
#[derive(Default)]
struct Written {
    by_key: HashMap<u64, (Lease, Duration)>,
    by_expiry: BTreeSet<(Duration, u64)>,
}

impl Written {
    fn remove(&mut self, key: u64) -> Option<Lease> {
        let (lease, expiry) = self.by_key.remove(&key)?;
        self.by_expiry.remove(&(expiry, key));
        Some(lease)
    }
}

impl<S: Store> Rationed<S> {
    /// Lets this replica's callers keep so many bytes in `store`.
    pub fn new(store: S, clock: Arc<dyn Clock>, bytes: usize) -> Self {
        let room = Shares::new(bytes, Reserve::Quarter);
        Self { store, clock, room, hasher: RandomState::new(), written: Mutex::default() }
    }

    /// Notes a write before it is sent, and tells whether the key is new to us.
    fn charge(&self, holder: Holder, name: &str, value: &[u8], ttl: Duration) -> Result<bool, StoreError> {
        let (key, now) = (self.hasher.hash_one(name), self.clock.elapsed());
        let (mut written, weight) = (self.written.lock(), (name.len() + value.len()).max(LEAST));
        while let Some(&(_, expired)) = written.by_expiry.first().filter(|(expiry, _)| *expiry <= now) {
            written.remove(expired);
        }
        let known = written.remove(key);
        let is_new = known.is_none();
        let mut lease = match known {
            Some(lease) => lease,
            None if holder == Holder::SERVER => return Ok(false),
            None => self.room.take(holder, weight).ok_or_else(|| StoreError::full(name))?,
        };
        lease.overdraw(weight);
        let expiry = now.saturating_add(ttl);
        written.by_key.insert(key, (lease, expiry));
        written.by_expiry.insert((expiry, key));
        Ok(is_new)
    }

    fn forget(&self, name: &str) {
        self.written.lock().remove(self.hasher.hash_one(name));
    }
}

impl<S: Store> Store for Rationed<S> {
    fn is_shared(&self) -> bool {
        self.store.is_shared()
    }

    fn intact_for(&self) -> Stored<'_, Duration> {
        self.store.intact_for()
    }

    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.store.get(key)
    }

    fn put_for<'a>(&'a self, holder: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        async move {
            let is_new = self.charge(holder, key, &value, ttl)?;
            let put = self.store.put(key, value, ttl).await;
            if is_new && put.is_err() {
                self.forget(key);
            }
            put
        }
        .boxed()
    }

    fn swap_for<'a>(
        &'a self,
        holder: Holder,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        async move {
            let is_new = self.charge(holder, key, &value, ttl)?;
            let swapped = self.store.swap(key, expected, value, ttl).await;
            if is_new && swapped != Ok(true) {
                self.forget(key);
            }
            swapped
        }
        .boxed()
    }

    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.forget(key);
        self.store.take(key)
    }

    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.store.count(key, ttl)
    }

    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        self.store.publish(channel, message)
    }

    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        self.store.subscribe(channel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::services::testing::World;
    use crate::store::MemoryStore;

    const MINUTE: Duration = Duration::from_secs(60);

    #[test]
    fn a_caller_past_its_share_gets_no_new_key_until_its_old_ones_have_gone() {
        let world = World::new();
        let (clock, budget) = (&world.services.clock, &world.services.budget);
        let store = Rationed::new(MemoryStore::new(clock.clone(), budget), clock.clone(), 100 * LEAST);
        let claim = |who: &str, key: &str| {
            world.finish(store.swap_for(Holder::of(who), key, None, "1".into(), MINUTE))
        };
        assert_eq!((0..).take_while(|n| claim("greedy", &format!("repeat:{n}")).is_ok()).count(), 75);
        assert_eq!(claim("quiet", "repeat:quiet"), Ok(true));

        assert_eq!(world.finish(store.take("repeat:0")), Ok(Some("1".into())));
        assert_eq!(world.finish(store.put("repeat:1", vec![0; 5 * LEAST].into(), MINUTE)), Ok(()));
        assert!(claim("greedy", "repeat:more").unwrap_err().0.contains("room for repeat state is full"));
        world.advance(MINUTE);
        assert_eq!((claim("greedy", "repeat:more"), store.room.used()), (Ok(true), LEAST));
    }
}

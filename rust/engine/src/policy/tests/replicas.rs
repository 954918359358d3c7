use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::stream::BoxStream;

use super::confirmation::{answering, ask};
use super::*;
use crate::shares::Holder;
use crate::store::{Store, StoreError, Stored};

/// The memory store, posing as one that replicas share and that can go down.
struct Shared {
    store: Arc<dyn Store>,
    down: AtomicBool,
}

impl Shared {
    fn if_up<'a, T: Send + 'a>(&'a self, ask: impl FnOnce(&'a dyn Store) -> Stored<'a, T>) -> Stored<'a, T> {
        match self.down.load(Ordering::Relaxed) {
            true => ready(Err(StoreError("The store is down.".into()))).boxed(),
            false => ask(&*self.store),
        }
    }
}

impl Store for Shared {
    fn is_shared(&self) -> bool {
        true
    }
    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.if_up(|store| store.get(key))
    }
    fn put_for<'a>(&'a self, _: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.if_up(|store| store.put(key, value, ttl))
    }
    fn swap_for<'a>(
        &'a self,
        _: Holder,
        key: &'a str,
        old: Option<Bytes>,
        new: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.if_up(|store| store.swap(key, old, new, ttl))
    }
    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.if_up(|store| store.take(key))
    }
    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.if_up(|store| store.count(key, ttl))
    }
    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        self.if_up(|store| store.publish(channel, message))
    }
    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        self.if_up(|store| store.subscribe(channel))
    }
}

fn replicas(rate: u32, policy: Value) -> (Arc<Shared>, [(Rig, Arc<Entry>); 2]) {
    let world = Arc::new(World::new());
    let store = Arc::new(Shared { store: world.services.store.clone(), down: false.into() });
    let settings =
        json!({"authenticator": 7, "writers": ["alice"], "limits": {"rate": {"calls": rate, "per": 1_000}}});
    let replicas = [(); 2].map(|()| {
        let services = Services { store: store.clone(), ..world.services.clone() };
        let rig = Rig::in_world(settings.clone(), Arc::default(), services, world.clone()).unwrap();
        let tool = rig.tool("tool", policy.clone());
        (rig, tool)
    });
    (store, replicas)
}

#[test]
fn replicas_share_a_rate_and_fall_back_to_their_own() {
    let (store, replicas) = replicas(4, json!({}));
    for (down, expected) in [(false, 4), (true, 8), (false, 4)] {
        store.down.store(down, Ordering::Relaxed);
        replicas[0].0.world.advance(seconds(2));
        let calls = replicas.iter().cycle().take(20).map(|(rig, tool)| rig.call(tool, &alice()));
        assert_eq!(calls.filter(|outcome| outcome == "ran").count(), expected);
    }
}

#[test]
fn a_confirmation_works_on_any_replica_but_never_twice_and_not_without_the_store() {
    let (store, [(first, on_first), (second, on_second)]) = replicas(100, json!({"effect": "destructive"}));
    let context = answering(alice(), &ask(&first, &on_first, "{}"), true);
    store.down.store(true, Ordering::Relaxed);
    assert_like(first.call(&on_first, &context), "refused: tool did not run...The store is down.");
    assert_like(first.call(&on_first, &alice()), "refused: tool did not run");
    store.down.store(false, Ordering::Relaxed);
    assert_eq!(second.call(&on_second, &context), "ran");
    assert_like(first.call(&on_first, &context), "confirm");
}

#[test]
fn a_retry_on_another_replica_does_not_run_and_neither_does_one_that_cannot_be_checked() {
    let (store, [(first, on_first), (second, on_second)]) = replicas(100, json!({"repeatWindow": 9_000}));
    assert_eq!(first.call(&on_first, &alice()), "ran");
    assert_like(second.call(&on_second, &alice()), "An identical call");
    store.down.store(true, Ordering::Relaxed);
    assert_like(second.call(&on_second, &alice()), "refused...cannot be ruled out");
}

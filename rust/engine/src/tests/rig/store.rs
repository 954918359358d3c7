//! A store for replicas.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::ready;
use futures_util::stream::BoxStream;

use crate::services::testing::World;
use crate::shares::Holder;
use crate::store::{Store, StoreError, Stored};

/// The memory store, passing for one that replicas share and that can go down.
pub(crate) struct SharedStore {
    memory: Arc<dyn Store>,
    pub(crate) is_down: AtomicBool,
}

impl SharedStore {
    fn when_up<'a, T: Send + 'a>(&'a self, step: impl FnOnce() -> Stored<'a, T>) -> Stored<'a, T> {
        if self.is_down.load(Ordering::SeqCst) {
            ready(Err(StoreError("The store is down.".into()))).boxed()
        } else {
            step()
        }
    }
}

impl Store for SharedStore {
    fn is_shared(&self) -> bool {
        true
    }
    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.when_up(|| self.memory.get(key))
    }
    fn put_for<'a>(&'a self, _: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.when_up(|| self.memory.put(key, value, ttl))
    }
    fn swap_for<'a>(
        &'a self,
        _: Holder,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.when_up(|| self.memory.swap(key, expected, value, ttl))
    }
    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.when_up(|| self.memory.take(key))
    }
    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.when_up(|| self.memory.count(key, ttl))
    }
    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        self.when_up(|| self.memory.publish(channel, message))
    }
    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        self.when_up(|| self.memory.subscribe(channel))
    }
}

pub(crate) fn shared_world() -> (Rc<World>, Arc<SharedStore>) {
    let mut world = World::new();
    let store = Arc::new(SharedStore { memory: world.services.store.clone(), is_down: false.into() });
    world.services.store = store.clone();
    (Rc::new(world), store)
}

//! A shared store with the faults of a real one.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::stream::BoxStream;
use parking_lot::Mutex;

use super::{Dice, SECOND, WINDOW};
use crate::services::Services;
use crate::shares::Holder;
use crate::store::{Store, StoreError, Stored};

/// How long replicas get to put right what a fault left behind.
const RECOVERY: Duration = Duration::from_secs(3);

pub(super) struct FaultyStore {
    /// With the memory store that holds the keys.
    services: Services,
    state: Mutex<State>,
}

struct State {
    fault: Fault,
    faulty_until: Duration,
    last_loss: Option<Duration>,
    /// A loss can take the withdrawal that was to block a late claim. That claim then stands until its lease ends.
    stale_until: Duration,
    keys: BTreeSet<String>,
    dice: Dice,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    /// Commands take a moment, so that they interleave.
    Slow,
    Down,
    /// Some commands take effect, and their answers are lost.
    Mute,
    /// Some commands get no answer, and take effect after the fault has passed.
    Late,
}

impl FaultyStore {
    pub(super) fn new(services: &Services) -> Arc<Self> {
        let (faulty_until, last_loss, stale_until, keys) = Default::default();
        let state = State { fault: Fault::Slow, faulty_until, last_loss, stale_until, keys, dice: Dice(0) };
        Arc::new(Self { services: services.clone(), state: Mutex::new(state) })
    }

    /// After late commands have arrived too.
    pub(super) fn calm_since(&self) -> Duration {
        let state = self.state.lock();
        state.faulty_until.max(state.last_loss.unwrap_or_default()).max(state.stale_until) + 2 * RECOVERY
    }

    pub(super) fn misbehave(&self, dice: &mut Dice) {
        let (now, mut state) = (self.services.clock.elapsed(), self.state.lock());
        let is_loss = dice.below(4) == 0;
        if is_loss {
            // A flush or an eviction.
            let odds = dice.pick(&[1, 3]);
            for key in state.keys.iter().filter(|_| dice.below(odds) == 0) {
                drop(self.services.store.take(key).now_or_never());
            }
            if state.fault == Fault::Late && now < state.faulty_until + RECOVERY {
                state.stale_until = state.faulty_until + 60 * SECOND + WINDOW;
            }
            state.last_loss = Some(now.max(state.faulty_until));
        } else if now > state.faulty_until + RECOVERY {
            // With these gaps no outage is as long as a lease.
            state.fault = dice.pick(&[Fault::Slow, Fault::Down, Fault::Mute, Fault::Late]);
            state.faulty_until = now + dice.up_to(10 * SECOND);
            state.dice = Dice(dice.below(usize::MAX) as u64);
            // As with Redis, an outage before the replicas have recovered from a loss begins the wait anew.
            let until = state.faulty_until;
            state.last_loss.iter_mut().filter(|loss| now < **loss + RECOVERY).for_each(|loss| *loss = until);
        }
    }

    fn run<T: Send + 'static>(
        &self,
        key: &str,
        command: impl for<'a> FnOnce(&'a dyn Store, &'a str) -> Stored<'a, T> + Send + 'static,
    ) -> Stored<'static, T> {
        let Services { clock, spawner, store, .. } = self.services.clone();
        let (key, mut state) = (key.to_owned(), self.state.lock());
        state.keys.insert(key.clone());
        let left = state.faulty_until.saturating_sub(clock.elapsed());
        let fault = Some(state.fault)
            .filter(|fault| !left.is_zero() && (*fault == Fault::Down || state.dice.below(3) == 0));
        let delay = match fault {
            Some(Fault::Slow) => state.dice.up_to(SECOND / 5),
            Some(Fault::Late) => left + state.dice.up_to(RECOVERY),
            _ => Duration::ZERO,
        };
        let (arrival, timeouts) = (clock.sleep(delay), clock.clone());
        let effect = async move {
            arrival.await;
            command(&*store, &key).await
        };
        match fault {
            None => return effect.boxed(),
            Some(Fault::Slow) => {
                // A command that has been sent takes effect even if nobody waits for it any more.
                let (sender, answer) = futures_channel::oneshot::channel();
                spawner.spawn(effect.map(|done| drop(sender.send(done))).boxed());
                return answer.map(Result::unwrap).boxed();
            }
            Some(Fault::Mute | Fault::Late) => spawner.spawn(effect.map(drop).boxed()),
            Some(Fault::Down) => {}
        }
        let wait = if fault == Some(Fault::Down) { Duration::ZERO } else { SECOND };
        timeouts.sleep(wait).map(|()| Err(StoreError("The store is down.".into()))).boxed()
    }
}

impl Store for FaultyStore {
    fn is_shared(&self) -> bool {
        true
    }
    fn intact_for(&self) -> Stored<'_, Duration> {
        let since = move |loss| self.services.clock.elapsed().saturating_sub(loss);
        self.get("intact")
            .map(move |reached| reached.map(|_| self.state.lock().last_loss.map_or(Duration::MAX, since)))
            .boxed()
    }
    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.run(key, |store, key| store.get(key))
    }
    fn put_for<'a>(&'a self, _: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.run(key, move |store, key| store.put(key, value, ttl))
    }
    fn swap_for<'a>(
        &'a self,
        _: Holder,
        key: &'a str,
        old: Option<Bytes>,
        new: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.run(key, move |store, key| store.swap(key, old, new, ttl))
    }
    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.run(key, |store, key| store.take(key))
    }
    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.run(key, move |store, key| store.count(key, ttl))
    }
    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        self.run(channel, |store, channel| store.publish(channel, message))
    }
    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        self.services.store.subscribe(channel)
    }
}

//! Whose share a connection comes out of: its address's, until a request on it names a caller.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::task::Waker;

use futures_util::task::AtomicWaker;
use graft_engine::shares::{Budget, Holder, Lease, Reserve, SMALL, Shares};
use parking_lot::Mutex;

/// The most that hyper may buffer of a connection's input, or of its output.
pub(super) const BUFFER_SIZE: usize = 64 << 10;
/// What a connection takes before its buffers have grown.
const PLAIN_SIZE: usize = 2 * SMALL;
/// An address with more silent connections than this gives up its oldest for a new one.
const MOST_SILENT: usize = 16;

pub(super) struct Connections {
    pub(super) places: Arc<Shares>,
    budget: Arc<Budget>,
    /// The connections on which nobody has been admitted yet, by address and age.
    strangers: Mutex<BTreeMap<(Holder, u64), Weak<ConnectionSlot>>>,
    last_number: AtomicU64,
}

/// One of the connections that may be open at once.
pub(super) struct ConnectionSlot {
    connections: Arc<Connections>,
    key: (Holder, u64),
    held: Mutex<Held>,
    is_stranger: AtomicBool,
    is_evicted: AtomicBool,
    reader: AtomicWaker,
    /// Bytes read since the last write.
    unanswered: AtomicUsize,
    is_in_request: AtomicBool,
    must_close: AtomicBool,
}

struct Held {
    /// `None` once a newer connection has taken it.
    place: Option<Lease>,
    /// hyper keeps a buffer that has grown for as long as the connection lasts.
    buffer: Option<Lease>,
}

impl Connections {
    pub(super) fn new(limit: usize, budget: Arc<Budget>) -> Arc<Self> {
        let places = Shares::new(limit.min((budget.capacity() / PLAIN_SIZE).max(1024)), Reserve::Quarter);
        Arc::new(Self { places, budget, strangers: Mutex::default(), last_number: 0.into() })
    }

    pub(super) fn open(self: &Arc<Self>, address: Holder) -> Option<Arc<ConnectionSlot>> {
        let lease = self.places.take(address, 1).or_else(|| self.evict(address))?;
        let place = Arc::new(ConnectionSlot {
            connections: self.clone(),
            key: (address, self.last_number.fetch_add(1, Relaxed)),
            held: Mutex::new(Held { place: Some(lease), buffer: None }),
            is_stranger: true.into(),
            is_evicted: false.into(),
            reader: AtomicWaker::new(),
            unanswered: 0.into(),
            is_in_request: false.into(),
            must_close: false.into(),
        });
        self.strangers.lock().insert(place.key, Arc::downgrade(&place));
        Some(place)
    }

    /// Behind a proxy every client has one address, so refusing the newest would let one of them shut out all.
    fn evict(&self, address: Holder) -> Option<Lease> {
        let mut strangers = self.strangers.lock();
        let mut keys = strangers.range((address, 0)..=(address, u64::MAX)).map(|(key, _)| *key);
        let oldest = keys.next().filter(|_| keys.nth(MOST_SILENT).is_some())?;
        let oldest = strangers.remove(&oldest)?;
        drop(strangers);
        let oldest = oldest.upgrade()?;
        let lease = oldest.held.lock().place.take_if(|_| oldest.is_stranger.load(Relaxed))?;
        oldest.is_evicted.store(true, Relaxed);
        oldest.reader.wake();
        Some(lease)
    }
}

impl ConnectionSlot {
    /// Moves the connection to this caller's share, or says why not.
    pub(super) fn pass_to(&self, caller: Holder) -> Result<(), String> {
        let mut held = self.held.lock();
        if !held.place.as_mut().is_some_and(|place| place.holder() == caller || place.pass_to(caller)) {
            return Err(format!(
                "This caller has its share of the server's {} connections open (maxConnections), so this request \
                 did not run. Close some, and try again.",
                self.connections.places.capacity()
            ));
        }
        if self.is_stranger.load(Relaxed) {
            self.is_stranger.store(false, Relaxed);
            self.connections.strangers.lock().remove(&self.key);
            if held.buffer.as_mut().is_some_and(|buffer| !buffer.pass_to(caller)) {
                self.must_close.store(true, Relaxed);
            }
        }
        Ok(())
    }

    /// Whether the connection has lost its place. If it still may, `reader` is woken when it does.
    pub(super) fn is_evicted(&self, reader: &Waker) -> bool {
        self.is_stranger.load(Relaxed) && {
            self.reader.register(reader);
            self.is_evicted.load(Relaxed)
        }
    }

    /// Tells whether the connection may go on after reading so many bytes.
    pub(super) fn note_read(&self, bytes: usize) -> bool {
        let unanswered = self.unanswered.load(Relaxed).saturating_add(bytes);
        self.unanswered.store(unanswered, Relaxed);
        if unanswered <= PLAIN_SIZE {
            return true;
        }
        let Held { place, buffer } = &mut *self.held.lock();
        if let (Some(place), None) = (place, &buffer) {
            *buffer = self.connections.budget.open.take(place.holder(), 2 * BUFFER_SIZE);
        }
        // A body has been counted by itself, so its request may end first.
        self.must_close.fetch_or(buffer.is_none(), Relaxed);
        buffer.is_some() || self.is_in_request.load(Relaxed)
    }

    pub(super) fn note_write(&self) {
        self.unanswered.store(0, Relaxed);
    }

    pub(super) fn set_in_request(&self, is_in_request: bool) {
        self.is_in_request.store(is_in_request, Relaxed);
    }

    /// Whether there is no memory for keeping the connection after this response.
    pub(super) fn must_close(&self) -> bool {
        self.must_close.load(Relaxed)
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        if *self.is_stranger.get_mut() {
            self.connections.strangers.lock().remove(&self.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(address: &str) -> Holder {
        Holder::at(&address.into())
    }

    #[test]
    fn a_caller_cannot_take_the_connections_of_another_at_its_address() {
        let connections = Connections::new(100, Budget::new(64 << 20));
        let (proxy, greedy, quiet) = (at("192.0.2.1"), at("greedy"), at("quiet"));
        let open_as = |caller| connections.open(proxy).filter(|place| place.pass_to(caller).is_ok());
        let taken: Vec<_> = std::iter::from_fn(|| open_as(greedy)).collect();
        assert_eq!(taken.len(), 75);
        assert!(open_as(quiet).is_some());
    }

    #[test]
    fn silent_connections_make_way_for_a_new_one_oldest_first() {
        let connections = Connections::new(100, Budget::new(64 << 20));
        let silent: Vec<_> = (0..80).map(|_| connections.open(at("192.0.2.1")).unwrap()).collect();
        let evicted: Vec<_> = silent.iter().map(|place| place.is_evicted(Waker::noop())).collect();
        assert_eq!(evicted, [[true; 5].as_slice(), &[false; 75]].concat());
        assert!(silent[0].pass_to(at("late")).is_err() && silent[79].pass_to(at("quiet")).is_ok());
        drop(silent);
        assert!(connections.places.used() == 0 && connections.strangers.lock().is_empty());
    }

    #[test]
    fn a_buffer_that_grows_is_charged_or_its_connection_ends() {
        let budget = Budget::new(8 * BUFFER_SIZE);
        let connections = Connections::new(100, budget.clone());
        let [first, in_head, in_body] = [(); 3].map(|()| connections.open(at("192.0.2.1")).unwrap());
        assert!(first.note_read(PLAIN_SIZE) && budget.used() == 0);
        assert!(first.note_read(1) && budget.used() == 2 * BUFFER_SIZE);
        assert!(!in_head.note_read(BUFFER_SIZE));
        in_body.set_in_request(true);
        assert!(in_body.note_read(BUFFER_SIZE) && in_body.must_close() && !first.must_close());
    }
}

//! One rule for sharing anything that can run out: a caller may take what is free, except the last quarter.
//! Of that, it must leave as much as it holds already, so whoever holds little is always served.

mod budget;
mod garbage;
mod ledger;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, Hash};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use foldhash::quality::RandomState;
use parking_lot::Mutex;

pub use budget::{Account, Budget, SMALL};
pub(crate) use garbage::note_freed;
pub use garbage::trim_with;
pub(crate) use ledger::Ledger;
pub use ledger::Reserve;

/// Whose share something is taken from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Holder(u64);

impl Holder {
    /// For what no caller has asked for.
    pub const SERVER: Self = Self(0);

    /// The seed is random, so that nobody can choose a name that falls into another's share.
    pub(crate) fn of(identity: impl Hash) -> Self {
        static SEED: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        Self(SEED.hash_one(identity))
    }

    /// Whoever is known only by this address.
    pub fn at(peer: &Arc<str>) -> Self {
        Self::of(network_of(peer))
    }
}

/// One IPv6 machine may use every address of its /64.
pub(crate) fn network_of(peer: &Arc<str>) -> Arc<str> {
    match peer
        .contains(':')
        .then(|| peer.parse::<IpAddr>().ok())
        .flatten()
        .map(|address| address.to_canonical())
    {
        Some(IpAddr::V6(address)) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string().into(),
        Some(address) => address.to_string().into(),
        None => peer.clone(),
    }
}

/// Bytes or places that callers share.
pub struct Shares {
    ledger: Mutex<Ledger>,
    /// A copy of the ledger's sum, to be read without its lock.
    used: AtomicUsize,
    capacity: usize,
    /// What is taken here is taken there too.
    whole: Option<Arc<Shares>>,
}

/// An amount that one caller holds until this is dropped.
pub struct Lease {
    shares: Arc<Shares>,
    holder: Holder,
    amount: usize,
}

impl Shares {
    /// So much, with nothing taken.
    pub fn new(capacity: usize, reserve: Reserve) -> Arc<Self> {
        Self::within(None, capacity, reserve)
    }

    fn within(whole: Option<Arc<Self>>, capacity: usize, reserve: Reserve) -> Arc<Self> {
        Arc::new(Self { ledger: Mutex::new(Ledger::new(capacity, reserve)), used: 0.into(), capacity, whole })
    }

    /// `None` if the amount is not free, or would take the holder past its share.
    pub fn take(self: &Arc<Self>, holder: Holder, amount: usize) -> Option<Lease> {
        let mut lease = self.nothing(holder);
        lease.resize(amount).then_some(lease)
    }

    /// A lease that has yet to grow.
    pub fn nothing(self: &Arc<Self>, holder: Holder) -> Lease {
        Lease { shares: self.clone(), holder, amount: 0 }
    }

    /// How much there is.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// How much is taken.
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    fn change(&self, holder: Holder, old: usize, new: usize, by_force: bool) -> bool {
        let mut ledger = self.ledger.lock();
        let is_allowed = by_force || new <= old || ledger.allows(holder, old, new);
        if !is_allowed || self.whole.as_ref().is_some_and(|whole| !whole.change(holder, old, new, by_force)) {
            return false;
        }
        ledger.record(holder, old, new);
        self.used.store(ledger.used(), Relaxed);
        true
    }
}

impl Lease {
    /// Holds `amount` in place of the present one, and tells whether it could. Only growing can fail.
    #[must_use]
    pub fn resize(&mut self, amount: usize) -> bool {
        self.set(amount, false)
    }

    /// Holds `amount` whatever is free, for what exists already.
    pub(crate) fn overdraw(&mut self, amount: usize) {
        self.set(amount, true);
    }

    fn set(&mut self, amount: usize, by_force: bool) -> bool {
        let is_set = amount == self.amount || self.shares.change(self.holder, self.amount, amount, by_force);
        if is_set {
            self.amount = amount;
        }
        is_set
    }

    /// Moves the amount to another's share, and tells whether that had room.
    #[must_use]
    pub fn pass_to(&mut self, holder: Holder) -> bool {
        let (former, amount) = (self.holder, self.amount);
        self.overdraw(0);
        self.holder = holder;
        let is_passed = self.resize(amount);
        if !is_passed {
            self.holder = former;
            self.overdraw(amount);
        }
        is_passed
    }

    /// How much is held.
    pub fn amount(&self) -> usize {
        self.amount
    }

    /// Who holds it.
    pub fn holder(&self) -> Holder {
        self.holder
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.overdraw(0);
    }
}

//! The memory that callers make the server hold, on the Java heap or off it.

use std::sync::Arc;

use bytes::Bytes;

use super::{Holder, Lease, Reserve, Shares};

/// A body or a reply up to this size is not counted: it is bounded with the connection or thread that carries it.
pub const SMALL: usize = 8 << 10;

/// All of it, and the parts that what lasts long may take, so that calls always have some.
pub struct Budget {
    all: Arc<Shares>,
    /// For open streams and connections' buffers.
    pub open: Arc<Shares>,
    /// For what the memory store keeps.
    pub(crate) state: Arc<Shares>,
}

/// One caller's way to the budget.
#[derive(Clone)]
pub struct Account {
    all: Arc<Shares>,
    holder: Holder,
}

struct Counted {
    bytes: Bytes,
    _lease: Lease,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Budget {
    /// A budget of so many bytes.
    pub fn new(bytes: usize) -> Arc<Self> {
        let all = Shares::new(bytes, Reserve::Quarter);
        let part = |bytes| Shares::within(Some(all.clone()), bytes, Reserve::Quarter);
        Arc::new(Self { open: part(bytes / 2), state: part(bytes / 4), all })
    }

    /// The account of one caller.
    pub fn of(&self, holder: Holder) -> Account {
        Account { all: self.all.clone(), holder }
    }

    /// How many bytes there are.
    pub fn capacity(&self) -> usize {
        self.all.capacity()
    }

    /// How many bytes are held.
    pub fn used(&self) -> usize {
        self.all.used()
    }

    pub(crate) fn most_for_one(&self) -> usize {
        self.all.ledger.lock().most_for_one()
    }

    /// Replies exist before they are counted, so they can take a caller past its share. It must then add nothing.
    pub(crate) fn is_overdrawn(&self, holder: Holder) -> bool {
        let (capacity, free) = (self.capacity(), self.capacity().saturating_sub(self.used()));
        free < capacity / 8 && self.all.ledger.lock().held(holder) > free.max(capacity / 32)
    }
}

impl Account {
    /// A lease that has yet to grow.
    pub fn nothing(&self) -> Lease {
        self.all.nothing(self.holder)
    }

    /// `None` if the caller has no room for so many bytes.
    pub(crate) fn take(&self, bytes: usize) -> Option<Lease> {
        self.all.take(self.holder, bytes)
    }

    /// Counts bytes that exist already, until their last part is dropped.
    pub(crate) fn count(&self, bytes: Bytes) -> Bytes {
        let mut lease = self.nothing();
        lease.overdraw(bytes.len());
        Bytes::from_owner(Counted { bytes, _lease: lease })
    }

    /// The same, unless they are [`SMALL`].
    pub(crate) fn count_large(&self, bytes: Bytes) -> Bytes {
        if bytes.len() <= SMALL { bytes } else { self.count(bytes) }
    }
}

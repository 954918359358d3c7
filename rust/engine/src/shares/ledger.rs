//! Who holds how much, and who may take more.

use foldhash::HashMap;

use super::Holder;

/// How much is kept for callers who hold little.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reserve {
    /// A quarter.
    Quarter,
    /// This much.
    Of(usize),
    /// A quarter, once a second caller has asked. Whoever sets a number for one caller expects it to get them all.
    OnceShared,
}

pub(crate) struct Ledger {
    capacity: usize,
    reserve: Reserve,
    used: usize,
    held: HashMap<Holder, usize>,
    first: Option<Holder>,
    is_shared: bool,
}

impl Ledger {
    pub(crate) fn new(capacity: usize, reserve: Reserve) -> Self {
        Self { capacity, reserve, used: 0, held: HashMap::default(), first: None, is_shared: false }
    }

    /// Whether a lease may grow from `old` to `new`.
    pub(crate) fn allows(&mut self, holder: Holder, old: usize, new: usize) -> bool {
        self.is_shared |= *self.first.get_or_insert(holder) != holder;
        let Some(free) = self.capacity.checked_sub((self.used - old).saturating_add(new)) else {
            return false;
        };
        free >= self.reserved() || {
            let besides = self.held(holder) - old;
            free >= besides && besides + new <= self.most_for_one()
        }
    }

    pub(crate) fn record(&mut self, holder: Holder, old: usize, new: usize) {
        self.used = self.used - old + new;
        let held = self.held.entry(holder).or_default();
        *held = *held - old + new;
        if *held == 0 {
            self.held.remove(&holder);
        }
    }

    pub(crate) fn used(&self) -> usize {
        self.used
    }

    pub(crate) fn held(&self, holder: Holder) -> usize {
        self.held.get(&holder).copied().unwrap_or(0)
    }

    /// Whether more than one caller has ever asked.
    pub(crate) fn is_shared(&self) -> bool {
        self.is_shared
    }

    pub(crate) fn most_for_one(&self) -> usize {
        self.capacity - self.reserved()
    }

    fn reserved(&self) -> usize {
        match self.reserve {
            Reserve::Of(amount) => amount,
            Reserve::OnceShared if !self.is_shared => 0,
            Reserve::Quarter | Reserve::OnceShared => self.capacity / 4,
        }
    }
}

//! Ids for what the host refers to. An id is never used twice, so a stale one finds nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;
use once_cell::sync::Lazy;
use parking_lot::RwLock;

use crate::lane::Lane;
use crate::served::Served;

pub(crate) static SERVERS: Lazy<Table<Served>> = Lazy::new(Table::default);
pub(crate) static LANES: Lazy<Table<Lane>> = Lazy::new(Table::default);

static LAST_ID: AtomicU64 = AtomicU64::new(0);

pub(crate) fn new_id() -> u64 {
    LAST_ID.fetch_add(1, Ordering::Relaxed) + 1
}

pub(crate) struct Table<T>(RwLock<HashMap<u64, Arc<T>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T> Table<T> {
    pub(crate) fn insert(&self, value: T) -> u64 {
        let id = new_id();
        self.0.write().insert(id, Arc::new(value));
        id
    }

    pub(crate) fn get(&self, id: u64) -> Option<Arc<T>> {
        self.0.read().get(&id).cloned()
    }

    pub(crate) fn remove(&self, id: u64) -> Option<Arc<T>> {
        self.0.write().remove(&id)
    }

    pub(crate) fn remove_where(&self, matches: impl Fn(&T) -> bool) -> Vec<Arc<T>> {
        self.0.write().extract_if(|_, value| matches(value)).map(|(_, value)| value).collect()
    }

    pub(crate) fn all(&self) -> Vec<Arc<T>> {
        self.0.read().values().cloned().collect()
    }
}

//! State that replicas may share. Every entry expires.

mod listeners;
mod memory;
mod rationed;

use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;

use crate::rpc::Fault;
use crate::shares::Holder;

pub use listeners::Listeners;
pub use memory::MemoryStore;
pub use rationed::Rationed;

/// Why the store could not answer, in words fit for the caller.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoreError(pub String);

impl StoreError {
    fn full(key: &str) -> Self {
        let kind = key.split_once(':').map_or("other", |(kind, _)| kind);
        Self(format!("This caller's room for {kind} state is full (maxMemoryBytes). Try again later."))
    }
}

/// An answer from the store.
pub type Stored<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

/// Expiring keys and channels. Each method is atomic.
pub trait Store: Send + Sync {
    /// Whether other replicas see the same state.
    fn is_shared(&self) -> bool;
    /// For how long, at least, no key has been lost before its expiry.
    fn intact_for(&self) -> Stored<'_, Duration> {
        Box::pin(async { Ok(Duration::MAX) })
    }
    /// Reads a key.
    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>>;
    /// Writes a key. A new one comes out of `holder`'s share, where the store keeps shares.
    fn put_for<'a>(&'a self, holder: Holder, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()>;
    /// The same, only if the key holds `expected` (`None`: is absent). It tells whether it wrote.
    fn swap_for<'a>(
        &'a self,
        holder: Holder,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool>;
    /// As [`put_for`](Self::put_for), for no caller.
    fn put<'a>(&'a self, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.put_for(Holder::SERVER, key, value, ttl)
    }
    /// As [`swap_for`](Self::swap_for), for no caller.
    fn swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.swap_for(Holder::SERVER, key, expected, value, ttl)
    }
    /// Gives back the memory of expired keys now, and not at the next use.
    fn sweep(&self) {}
    /// Removes a key and returns what it held, to one taker only.
    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>>;
    /// Adds one to a counter and returns the sum. The first addition sets the expiry.
    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64>;
    /// Sends a message to those who listen now, and tells whether anybody did.
    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool>;
    /// Listens until the stream is dropped. The stream ends if its reader falls too far behind.
    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>>;
}

impl From<StoreError> for Fault {
    fn from(StoreError(message): StoreError) -> Self {
        Self::internal(message)
    }
}

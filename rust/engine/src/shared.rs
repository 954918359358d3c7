//! Typed records in the store, and the names that they go by.

use std::time::Duration;

use bytes::Bytes;
use data_encoding::BASE64URL_NOPAD;
use ring::rand::SystemRandom;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::caller::Caller;
use crate::clock::Clock;
use crate::rpc::Fault;
use crate::shares::Holder;
use crate::store::Store;

/// The length of a [`random_token`].
pub(crate) const TOKEN_LENGTH: usize = 22;

/// The pause before listening to a channel again.
pub(crate) const RECONNECT_DELAY: Duration = Duration::from_secs(1);

/// How often a write is tried while others change the same record.
const ATTEMPTS: usize = 32;

/// 128 random bits, in characters that are safe in a URL or a header.
pub(crate) fn random_token() -> String {
    let random = ring::rand::generate::<[u8; 16]>(&SystemRandom::new());
    BASE64URL_NOPAD.encode(&random.expect("the system gives random bytes").expose())
}

pub(crate) fn is_token(text: &str) -> bool {
    text.len() == TOKEN_LENGTH
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'_'))
}

/// The name of a key or channel that only this caller can reach. `token` must pass [`is_token`].
pub(crate) fn owned_key(kind: &str, token: &str, caller: &Caller) -> String {
    [kind, token, caller.authenticator, &caller.name].join(":")
}

/// Calendar time, which replicas agree on.
pub(crate) fn now_millis(clock: &dyn Clock) -> u64 {
    clock.since_1970().as_millis() as u64
}

pub(crate) fn encode(record: &impl Serialize) -> Bytes {
    serde_json::to_vec(record).expect("our records have only strings as keys").into()
}

/// A record that cannot be read counts as lost.
pub(crate) fn decode<T: DeserializeOwned>(stored: &[u8]) -> Option<T> {
    serde_json::from_slice(stored).ok()
}

pub(crate) async fn read<T: DeserializeOwned>(store: &dyn Store, key: &str) -> Result<Option<T>, Fault> {
    Ok(store.get(key).await?.as_deref().and_then(decode))
}

/// Changes a record atomically, and returns it. `change` gives the record, and whether to write it.
/// A new record comes out of `holder`'s share.
pub(crate) async fn revise<T: Serialize + DeserializeOwned>(
    holder: Holder,
    store: &dyn Store,
    key: &str,
    lifetime: Duration,
    mut change: impl FnMut(Option<T>) -> Result<(T, bool), Fault>,
) -> Result<T, Fault> {
    for _ in 0..ATTEMPTS {
        let stored = store.get(key).await?;
        let (record, write) = change(stored.as_deref().and_then(decode))?;
        if !write || store.swap_for(holder, key, stored, encode(&record), lifetime).await? {
            return Ok(record);
        }
    }
    Err(Fault::internal("Too many requests are changing the same state at once. Try again."))
}

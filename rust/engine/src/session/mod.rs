//! Sessions of the revisions with a handshake. What the store holds of one falls back to defaults when lost.

mod follower;
mod id;
mod running;

use std::collections::BTreeSet;
use std::time::Duration;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::caller::Caller;
use crate::client::{Client, Level};
use crate::rpc::Fault;
use crate::shared::{encode, read, revise};
use crate::shares::Holder;
use crate::store::Store;

pub(crate) use follower::follow;
pub(crate) use id::{issue_id, read_id};
pub(crate) use running::Running;

/// How long state outlasts its last change or open stream.
const LIFETIME: Duration = Duration::from_secs(60 * 60);
/// Short, since some clients open and end a session for every call.
const ENDED_LIFETIME: Duration = Duration::from_secs(10 * 60);
/// Stands for "until the connection ends".
const CONNECTION_LIFETIME: Duration = Duration::from_secs(10 * 365 * 24 * 60 * 60);

/// What a session's channel carries besides messages for its HTTP+SSE stream, which start with a bracket.
const CHANGED: &[u8] = b"changed";
const ENDED: &[u8] = b"ended";
const PROBE: &[u8] = b"probe";

/// The name of a session's state, and of its channel.
#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) key: String,
    pub(crate) holder: Holder,
    lifetime: Duration,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SessionState {
    pub(crate) ended: bool,
    pub(crate) log_level: Level,
    pub(crate) subscriptions: BTreeSet<String>,
    /// From the handshake, on transports that have no session id to carry it.
    pub(crate) client: Option<Client>,
    pub(crate) opener: Option<Opener>,
}

/// Who opened an HTTP+SSE stream.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Opener {
    /// The authenticator and the name.
    pub(crate) identity: (String, String),
    /// What their key can be looked up by, if they have one.
    pub(crate) voucher: Option<String>,
}

impl Session {
    pub(crate) fn expiring(key: String) -> Self {
        Self { key, holder: Holder::SERVER, lifetime: LIFETIME }
    }

    /// A session that needs no timer to keep it.
    pub(crate) fn lasting(key: String) -> Self {
        Self { key, holder: Holder::SERVER, lifetime: CONNECTION_LIFETIME }
    }

    /// Has its state come out of this caller's share.
    pub(crate) fn held_by(self, caller: &Caller) -> Self {
        Self { holder: caller.holder, ..self }
    }

    pub(crate) async fn read(&self, store: &dyn Store) -> Result<Option<SessionState>, Fault> {
        read(store, &self.key).await
    }

    /// Changes the state, and tells the session's stream.
    pub(crate) async fn change(
        &self,
        store: &dyn Store,
        change: impl Fn(&mut SessionState),
    ) -> Result<SessionState, Fault> {
        let state = revise(self.holder, store, &self.key, self.lifetime, |state: Option<SessionState>| {
            let mut state = state.unwrap_or_default();
            change(&mut state);
            Ok((state, true))
        })
        .await?;
        self.send(store, CHANGED.into()).await.map(|_| state)
    }

    /// Leaves the mark by which every replica refuses the session, and ends its stream.
    pub(crate) async fn end(&self, store: &dyn Store) -> Result<(), Fault> {
        let mark = encode(&SessionState { ended: true, ..SessionState::default() });
        store.put_for(self.holder, &self.key, mark, ENDED_LIFETIME).await?;
        self.end_stream(store).await
    }

    pub(crate) async fn end_stream(&self, store: &dyn Store) -> Result<(), Fault> {
        self.send(store, ENDED.into()).await.map(drop)
    }

    /// Whether some replica holds the session's stream.
    pub(crate) async fn has_stream(&self, store: &dyn Store) -> Result<bool, Fault> {
        self.send(store, PROBE.into()).await
    }

    /// Sends a message to the session's stream, and tells whether there is one.
    pub(crate) async fn send(&self, store: &dyn Store, message: Bytes) -> Result<bool, Fault> {
        Ok(store.publish(&self.key, message).await?)
    }
}

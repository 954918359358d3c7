//! The requests that `notifications/cancelled`, or the end of their HTTP+SSE stream, can reach.

use std::hash::BuildHasher;
use std::sync::Arc;

use bytes::Bytes;
use foldhash::HashMap;
use foldhash::quality::RandomState;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use parking_lot::Mutex;
use serde_json::value::RawValue;

use super::Session;
use crate::context::CallContext;
use crate::services::Services;
use crate::shared::{RECONNECT_DELAY, decode, encode};
use crate::store::{Listeners, Store};

const CHANNEL: &str = "cancelled";
const SHARDS: usize = 16;

/// This replica's running requests, by a seeded hash of session and id. The store is used only to cancel.
pub(crate) struct Running {
    hasher: RandomState,
    shards: [Mutex<HashMap<u64, Arc<CallContext>>>; SHARDS],
    /// Who waits here for the end of which session's stream.
    departures: Arc<Listeners>,
}

impl Default for Running {
    fn default() -> Self {
        Self {
            hasher: RandomState::default(),
            shards: Default::default(),
            departures: Listeners::new(|_| ()),
        }
    }
}

/// A request's place in [`Running`].
pub(crate) struct Entered<'a> {
    running: &'a Running,
    hash: u64,
}

impl Running {
    fn shard(&self, hash: u64) -> &Mutex<HashMap<u64, Arc<CallContext>>> {
        &self.shards[hash as usize % SHARDS]
    }

    pub(crate) fn enter(&self, session: &Session, id: &RawValue, context: &Arc<CallContext>) -> Entered<'_> {
        let hash = self.hasher.hash_one((&session.key, id.get()));
        let _reused_id = self.shard(hash).lock().insert(hash, context.clone());
        Entered { running: self, hash }
    }

    fn cancel_here(&self, session: &str, id: &str) -> bool {
        let hash = self.hasher.hash_one((session, id));
        let context = self.shard(hash).lock().get(&hash).cloned();
        context.inspect(|context| context.cancel()).is_some()
    }

    pub(crate) async fn cancel(&self, store: &dyn Store, session: &Session, id: &RawValue) {
        if !self.cancel_here(&session.key, id.get()) && store.is_shared() {
            // A cancellation may always come too late, so one that is lost needs no error.
            let _ = store.publish(CHANNEL, encode(&(&session.key, id.get()))).await;
        }
    }

    /// Gives an item once the session's stream has ended, on any replica.
    pub(crate) fn departure(&self, session: &Session) -> BoxStream<'static, Bytes> {
        self.departures.listen(&session.key)
    }

    /// Tells this replica of a stream's end at once, and the others when the future runs.
    pub(crate) fn depart(
        &self,
        store: Arc<dyn Store>,
        session: &Session,
    ) -> impl Future<Output = ()> + use<> {
        self.departures.deliver(&session.key, &Bytes::new());
        let every_request = encode(&(&session.key, None::<&str>));
        async move {
            if store.is_shared() {
                // If this is lost, each request finds out at its next heartbeat.
                let _ = store.publish(CHANNEL, every_request).await;
            }
        }
    }

    /// Cancels here what other replicas were told to cancel.
    pub(crate) async fn listen(self: Arc<Self>, services: Arc<Services>) {
        loop {
            if let Ok(mut messages) = services.store.subscribe(CHANNEL).await {
                while let Some(message) = messages.next().await {
                    match decode::<(String, Option<String>)>(&message) {
                        Some((session, Some(id))) => self.cancel_here(&session, &id),
                        Some((session, None)) => self.departures.deliver(&session, &Bytes::new()),
                        None => false,
                    };
                }
            }
            services.clock.sleep(RECONNECT_DELAY).await;
        }
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        // Bound, so that the context is dropped after the lock.
        let _context = self.running.shard(self.hash).lock().remove(&self.hash);
    }
}

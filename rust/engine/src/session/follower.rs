//! What a session hears without having asked: change notices, and on HTTP+SSE every reply.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::Poll;

use bytes::Bytes;
use futures_util::future::{BoxFuture, pending};
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};

use super::{CHANGED, ENDED, LIFETIME, PROBE, Session, SessionState};
use crate::changes::{self, Change};
use crate::rpc::{Fault, notification};
use crate::services::Services;
use crate::shared::{decode, revise};
use crate::shares::Holder;

struct Follower {
    services: Arc<Services>,
    session: Session,
    state: SessionState,
    is_initialized: bool,
    own: BoxStream<'static, Bytes>,
    changes: BoxStream<'static, Bytes>,
    renewal: BoxFuture<'static, ()>,
}

enum Heard {
    Own(Bytes),
    Change(Bytes),
    RenewalDue,
}

/// The session's messages, until it ends or the store drops us. Notices wait for the handshake, unless the
/// session `is_initialized` already.
pub(crate) async fn follow(
    services: Arc<Services>,
    session: Session,
    is_initialized: bool,
) -> Result<BoxStream<'static, Bytes>, Fault> {
    let store = &*services.store;
    let own = store.subscribe(&session.key).await?;
    let changes = store.subscribe(changes::CHANNEL).await?;
    let state = session.read(store).await?.unwrap_or_default();
    let renewal = next_renewal(&services, &session);
    let follower = Follower { services, session, state, is_initialized, own, changes, renewal };
    Ok(stream::unfold(follower, |mut follower| async { Some((follower.next().await?, follower)) }).boxed())
}

fn next_renewal(services: &Services, session: &Session) -> BoxFuture<'static, ()> {
    if session.lifetime > LIFETIME { pending().boxed() } else { services.clock.sleep(LIFETIME / 3) }
}

impl Follower {
    async fn next(&mut self) -> Option<Bytes> {
        loop {
            match self.hear().await? {
                Heard::Own(word) if word == ENDED => return None,
                Heard::Own(word) if word == PROBE => {}
                Heard::Own(word) if word == CHANGED => {
                    self.state = self.session.read(&*self.services.store).await.ok()?.unwrap_or_default();
                }
                Heard::Own(message) => return Some(message),
                Heard::Change(change) => {
                    if let Some(change) = decode(&change).filter(|change| wants(&self.state, change))
                        && (self.is_initialized || self.state.client.is_some())
                    {
                        return Some(notification(change.method(), &change.params()));
                    }
                }
                Heard::RenewalDue => {
                    self.renewal = next_renewal(&self.services, &self.session);
                    let renew = |state: Option<SessionState>| {
                        Ok(state.map_or_else(Default::default, |state| (state, true)))
                    };
                    revise(Holder::SERVER, &*self.services.store, &self.session.key, LIFETIME, renew)
                        .await
                        .ok()?;
                }
            }
        }
    }

    // The session's own channel comes first, so that a subscription counts before the changes that follow it.
    async fn hear(&mut self) -> Option<Heard> {
        poll_fn(|task| {
            if let Poll::Ready(message) = self.own.poll_next_unpin(task) {
                return Poll::Ready(message.map(Heard::Own));
            }
            if let Poll::Ready(change) = self.changes.poll_next_unpin(task) {
                return Poll::Ready(change.map(Heard::Change));
            }
            self.renewal.poll_unpin(task).map(|()| Some(Heard::RenewalDue))
        })
        .await
    }
}

fn wants(state: &SessionState, change: &Change) -> bool {
    match change {
        Change::Resource(uri) => state.subscriptions.contains(uri),
        Change::Tools | Change::Resources | Change::Prompts => true,
    }
}

//! The right to run one of several identical calls, held in a store that may pause, fail or forget.
//!
//! A claim is written before the method runs, renewed while it runs, and then replaced by its result or withdrawn.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_channel::oneshot;
use futures_util::FutureExt;
use parking_lot::Mutex;

use super::first::FirstCall;
use crate::host::Reply;
use crate::lifecycle::{WaitGroup, WaitToken, unless};
use crate::services::Services;
use crate::shared::{decode, encode, random_token};
use crate::shares::Holder;
use crate::store::StoreError;

/// The pause between renewals, and between offers to a store that fails.
const RENEWAL: Duration = Duration::from_secs(1);
/// By this long after a store has lost its keys, every replica has written its running calls' claims again.
pub(super) const RECOVERY: Duration = Duration::from_secs(3);
/// How long a withdrawal blocks the write of its own claim, which may still be on its way to the store.
const WITHDRAWAL_LIFETIME: Duration = Duration::from_secs(60);
/// How often a key is read again while others change it.
const ATTEMPTS: usize = 4;

pub(in crate::policy) struct Claims {
    pub(super) id: String,
    services: Services,
    /// The tokens of claims under which nothing ran, until the store has been told so.
    unused: Mutex<HashSet<String>>,
    unsettled: Arc<WaitGroup>,
}

pub(super) struct Terms {
    pub(super) key: String,
    pub(super) holder: Holder,
    /// How long the result is kept.
    pub(super) window: Duration,
    /// How long the claim lasts with no renewal.
    pub(super) lease: Duration,
}

pub(super) enum Refusal {
    Repeat(FirstCall),
    Store(StoreError),
    /// An earlier claim may be among what the store lost this long ago.
    StoreLostKeys {
        intact: Duration,
    },
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

/// Dropping it before the method has begun withdraws it.
pub(in crate::policy) struct Claim {
    held: Arc<Held>,
    is_unused: bool,
}

/// The claim of a method that runs. If it is dropped unsettled, the method's fate is unknown and the lease runs out.
pub(in crate::policy) struct RunningClaim {
    held: Arc<Held>,
    end: oneshot::Sender<Option<FirstCall>>,
}

struct Held {
    claims: Arc<Claims>,
    terms: Terms,
    token: String,
    /// What the key held before.
    replaced: Option<Bytes>,
}

/// Lasts until the store has been offered a claim's end once. Draining waits for it, and so may a call.
struct Settling {
    _drain: WaitToken,
    _call: Option<oneshot::Sender<()>>,
}

impl Claims {
    pub(in crate::policy) fn new(services: &Services) -> Arc<Self> {
        Arc::new(Self {
            id: random_token(),
            services: services.clone(),
            unused: Mutex::default(),
            unsettled: Arc::default(),
        })
    }

    pub(in crate::policy) async fn all_settled(&self) {
        self.unsettled.emptied().await;
    }

    /// What a free key holds.
    pub(super) async fn check_free(&self, key: &str) -> Result<Option<Bytes>, Refusal> {
        let stored = self.services.store.get(key).await?;
        match stored.as_deref().map(|stored| decode(stored).unwrap_or(FirstCall::Started)) {
            None | Some(FirstCall::Unused(_)) => Ok(stored),
            Some(FirstCall::Running(token)) if self.unused.lock().contains(&token) => Ok(stored),
            Some(first) => Err(Refusal::Repeat(first)),
        }
    }

    /// A free key proves nothing unless the store has lost none for the time that is `needed`.
    pub(super) async fn claim(self: &Arc<Self>, terms: Terms, needed: Duration) -> Result<Claim, Refusal> {
        let (store, holder) = (&self.services.store, terms.holder);
        for _ in 0..ATTEMPTS {
            // Reading first finds a store that has paused before anything is left in it.
            let replaced = self.check_free(&terms.key).await?;
            let terms = Terms { key: terms.key.clone(), ..terms };
            let held = Arc::new(Held { claims: self.clone(), terms, token: random_token(), replaced });
            // From here on, since a write that gets no answer may still take effect.
            let mut claim = Claim { held: held.clone(), is_unused: true };
            if store
                .swap_for(holder, &held.terms.key, held.replaced.clone(), held.running(), held.terms.lease)
                .await?
            {
                let intact = store.intact_for().await?;
                return if intact >= needed { Ok(claim) } else { Err(Refusal::StoreLostKeys { intact }) };
            }
            claim.is_unused = false;
        }
        Err(contended().into())
    }
}

impl Claim {
    /// Keeps the claim for as long as the method runs. The receiver ends once other replicas can see how it ended.
    pub(in crate::policy) fn begin(mut self) -> (RunningClaim, oneshot::Receiver<()>) {
        self.is_unused = false;
        let ((end, ended), (call, settled)) = (oneshot::channel(), oneshot::channel());
        let claims = &self.held.claims;
        let settling = Settling { _drain: claims.unsettled.add(), _call: Some(call) };
        claims.services.spawner.spawn(self.held.clone().keep(ended, settling).boxed());
        (RunningClaim { held: self.held.clone(), end }, settled)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_unused {
            let claims = &self.held.claims;
            claims.unused.lock().insert(self.held.token.clone());
            let settling = Settling { _drain: claims.unsettled.add(), _call: None };
            claims.services.spawner.spawn(self.held.clone().settle(None, settling).boxed());
        }
    }
}

impl RunningClaim {
    /// `None` means that the method never began.
    pub(in crate::policy) fn end(self, reply: Option<&Reply>) {
        let first = reply.and_then(FirstCall::of);
        if first.is_none() {
            self.held.claims.unused.lock().insert(self.held.token.clone());
        }
        drop(self.end.send(first));
    }
}

impl Held {
    fn running(&self) -> Bytes {
        encode(&FirstCall::Running(self.token.clone()))
    }

    async fn keep(self: Arc<Self>, mut ended: oneshot::Receiver<Option<FirstCall>>, settling: Settling) {
        let clock = &self.claims.services.clock;
        loop {
            match unless(clock.sleep(RENEWAL), &mut ended).await {
                Ok(Ok(first)) => return self.settle(first, settling).await,
                Ok(Err(_)) => return,
                // This also puts back a claim that the store has lost.
                Err(()) => drop(self.write(self.running(), self.terms.lease).await),
            }
        }
    }

    /// Offers the store the result, or else the withdrawal, for as long as the claim could stand in its place.
    async fn settle(self: Arc<Self>, first: Option<FirstCall>, settling: Settling) {
        let clock = &self.claims.services.clock;
        let (ended, mut settling) = (clock.elapsed(), Some(settling));
        loop {
            let since = clock.elapsed().saturating_sub(ended);
            let written = match &first {
                Some(first) => self.keep_result(first, self.terms.window.saturating_sub(since)).await,
                None => self.withdraw().await,
            };
            drop(settling.take());
            if written.is_ok() || since >= self.terms.lease {
                break;
            }
            clock.sleep(RENEWAL).await;
        }
        self.claims.unused.lock().remove(&self.token);
    }

    async fn keep_result(&self, first: &FirstCall, lifetime: Duration) -> Result<(), StoreError> {
        if lifetime.is_zero() {
            // The window has passed, so the key may be another call's by now.
            return self.withdraw().await;
        }
        match self.write(encode(first), lifetime).await {
            // A store with no room for the result may have some for this.
            Err(_) => self.write(encode(&FirstCall::Ended), lifetime).await,
            kept => kept,
        }
    }

    /// Always by a swap, so that a write which reaches the store late cannot undo a later one.
    async fn write(&self, value: Bytes, lifetime: Duration) -> Result<(), StoreError> {
        let (store, key) = (&self.claims.services.store, &self.terms.key);
        let mut expected = Some(self.running());
        for _ in 0..ATTEMPTS {
            if store.swap_for(self.terms.holder, key, expected, value.clone(), lifetime).await? {
                return Ok(());
            }
            expected = store.get(key).await?;
        }
        Err(contended())
    }

    async fn withdraw(&self) -> Result<(), StoreError> {
        let (store, key) = (&self.claims.services.store, &self.terms.key);
        for _ in 0..ATTEMPTS {
            let stored = store.get(key).await?;
            let is_ours = stored == self.replaced || stored == Some(self.running());
            // No write to the memory store arrives late, so there the mark need not last.
            let lifetime = if store.is_shared() { WITHDRAWAL_LIFETIME } else { Duration::ZERO };
            let withdrawn = encode(&FirstCall::Unused(self.token.clone()));
            if !is_ours || store.swap(key, stored, withdrawn, lifetime).await? {
                return Ok(());
            }
        }
        Err(contended())
    }
}

fn contended() -> StoreError {
    StoreError("Identical calls are arriving at once. Try again in a moment.".into())
}

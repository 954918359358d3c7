//! A stream lasts no longer than the key that opened it.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, pending, select};

use crate::engine::Engine;
use crate::guard::Caller;
use crate::lifecycle::Signal;

impl Engine {
    /// The guard's word for a key's holder. A token or a login cannot be looked up anew without its request.
    pub(super) fn voucher(&self, caller: &Caller) -> Option<String> {
        (caller.authenticator == "key").then(|| self.guard.vouch(caller))
    }

    /// Ends at `end`, or within a heartbeat of the removal or expiry of the caller's key.
    pub(crate) fn revoked_or(self: &Arc<Self>, end: &Signal, caller: &Caller) -> BoxFuture<'static, ()> {
        let (engine, voucher) = (self.clone(), self.voucher(caller));
        let revoked = async move {
            let Some(voucher) = voucher else { return pending().await };
            loop {
                engine.services.clock.sleep(engine.settings.heartbeat()).await;
                if engine.guard.recall(&voucher).await.is_none() {
                    return;
                }
            }
        };
        select(end.raised(), revoked.boxed()).map(drop).boxed()
    }
}

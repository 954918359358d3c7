//! Keeps a client's retry from running a write twice.

use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::call::Stop;
use super::digest::Digest;
use super::watch::Ending;
use super::{Attempt, Guard, Outcome};
use crate::host::Reply;
use crate::services::Services;
use crate::store::StoreError;

const MAX_KEPT_RESULT: usize = 128 << 10;

/// What the store knows of the first of several identical calls.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum First {
    Started,
    Text(String),
    Structured(String),
    Failed(String),
    /// It ended with a result that is not kept.
    Ended,
}

/// The right to run the first of several identical calls.
#[derive(Clone)]
pub(super) struct Claim {
    key: String,
    window: Duration,
}

impl First {
    fn stored(&self) -> Bytes {
        json!(self).to_string().into()
    }

    fn again(self, tool: &str) -> Outcome {
        let lead = format!("An identical call to {tool} was made a moment ago, so this one did not run.");
        match self {
            Self::Started => {
                Outcome::Refused(format!("{lead} The first may still be running: check its effect."))
            }
            Self::Text(text) => {
                Outcome::Replied(Reply::Text(format!("{lead} The first one's result:\n{text}")))
            }
            Self::Structured(json) => Outcome::Replied(Reply::Structured(json)),
            Self::Failed(text) => Outcome::Refused(format!("{lead} The first one failed:\n{text}")),
            Self::Ended => {
                Outcome::Refused(format!("{lead} The first has ended, and its result was not kept."))
            }
        }
    }
}

impl Guard {
    pub(super) async fn claim(
        &self,
        attempt: &Attempt<'_>,
        checked: &[u8],
        window: u64,
    ) -> Result<Claim, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        let parts =
            [context.caller.authenticator, &context.caller.name, &entry.name, &attempt.canonical(checked)];
        let key = format!("repeat:{}", hex::encode(Digest::of_parts(&parts).0));
        let (store, window) = (&self.services.store, Duration::from_millis(window));
        let unavailable = |StoreError(cause)| {
            let why = format!(
                "{} did not run, since a repeated call cannot be ruled out just now. {cause}",
                entry.name
            );
            Stop::refused(Ending::Busy, why)
        };
        let running_for = self.limits.timeout(entry, context.is_task()).saturating_add(window);
        if store.swap(&key, None, First::Started.stored(), running_for).await.map_err(unavailable)? {
            return Ok(Claim { key, window });
        }
        let first =
            store.get(&key).await.map_err(unavailable)?.and_then(|first| serde_json::from_slice(&first).ok());
        Err(Stop(Ending::Repeated, Box::new(first.unwrap_or(First::Started).again(&entry.name))))
    }
}

impl Claim {
    /// Keeps the result for the window. A failure is kept too, since it may have come after the write.
    pub(super) fn settle(self, reply: &Reply, services: &Services) {
        let first = match reply {
            Reply::Asked(_) => return,
            Reply::Text(text) if text.len() <= MAX_KEPT_RESULT => First::Text(text.clone()),
            Reply::Structured(json) if json.len() <= MAX_KEPT_RESULT => First::Structured(json.clone()),
            Reply::Failed(text) if text.len() <= MAX_KEPT_RESULT => First::Failed(text.clone()),
            _ => First::Ended,
        };
        let store = services.store.clone();
        // If this fails the claim stays, which errs on the side of not running twice.
        services
            .spawner
            .spawn(async move { drop(store.put(&self.key, first.stored(), self.window).await) }.boxed());
    }

    pub(super) async fn release(self, services: &Services) {
        drop(services.store.take(&self.key).await);
    }
}

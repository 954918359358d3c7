//! Questions to the host's code, which are bounded in number and time as calls are.

use std::sync::Arc;
use std::time::Duration;

use futures_channel::oneshot;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Guard;
use crate::host::{Host, Job, OperationId, Reply};

const HOOK_TIMEOUT: Duration = Duration::from_secs(10);

/// Why a hook gave no answer. None of these ever admits a caller.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum HookFailure {
    Busy,
    Failed,
}

impl HookFailure {
    pub(super) fn explain(self) -> &'static str {
        match self {
            Self::Busy => "The server is too busy to check who may call. Try again in a moment.",
            Self::Failed => "The server could not check who may call. Its log has the cause.",
        }
    }
}

impl Guard {
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        host: &Arc<dyn Host>,
        operation: OperationId,
        question: &(impl Serialize + Sync),
    ) -> Result<T, HookFailure> {
        let input = serde_json::to_vec(question).map_err(|_| HookFailure::Failed)?;
        let permit = self.limits.hook_permit(host.lends_request_thread()).await.ok_or(HookFailure::Busy)?;
        let (sender, receiver) = oneshot::channel();
        let done = Box::new(move |reply| {
            drop(permit);
            drop(sender.send(reply));
        });
        host.submit(Job { operation, input, context: None, done });
        match self.limits.patience.within(HOOK_TIMEOUT, receiver).await {
            Some(Ok(Reply::Json(answer))) => serde_json::from_str(&answer).map_err(|_| HookFailure::Failed),
            Some(_) => Err(HookFailure::Failed),
            None => {
                tracing::warn!("An authenticator or access check gave no answer within {HOOK_TIMEOUT:?}.");
                Err(HookFailure::Failed)
            }
        }
    }
}

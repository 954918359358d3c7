//! Questions to the host's code, which are bounded in number and time as calls are.

use std::sync::Arc;

use futures_channel::oneshot;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::limits::HOOK_TIMEOUT;
use super::{Caller, Guard, Permit};
use crate::context::CallContext;
use crate::exchange::RequestHead;
use crate::host::{Host, Job, OperationId, Reply};
use crate::shared::encode;
use crate::shares::Holder;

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
    /// Asks about a caller.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        host: &Arc<dyn Host>,
        operation: OperationId,
        caller: &Caller,
    ) -> Result<T, HookFailure> {
        read(self.run_hook(caller.holder, None, host, operation, encode(caller).into(), None).await?)
    }

    /// Asks about a request that has no caller yet, out of its address's share.
    pub(super) async fn ask_about_stranger<T: DeserializeOwned>(
        &self,
        head: &RequestHead,
        host: &Arc<dyn Host>,
        operation: OperationId,
        question: &(impl Serialize + Sync),
    ) -> Result<T, HookFailure> {
        let holder = Holder::at(&head.peer);
        let thread = || self.limits.stranger_thread(holder).ok_or_else(|| self.too_many_hooks());
        let thread = host.lends_request_thread().then(thread).transpose()?;
        read(self.run_hook(holder, thread, host, operation, encode(question).into(), None).await?)
    }

    fn too_many_hooks(&self) -> HookFailure {
        self.limits.note_refusal(HookFailure::Busy.explain());
        HookFailure::Busy
    }

    /// Keeps `thread` until the hook returns.
    pub(super) async fn run_hook(
        &self,
        holder: Holder,
        thread: Option<Permit>,
        host: &Arc<dyn Host>,
        operation: OperationId,
        input: Vec<u8>,
        context: Option<Arc<CallContext>>,
    ) -> Result<Reply, HookFailure> {
        let permit = self.limits.hook_permit(holder, host.lends_request_thread()).await;
        let permit = permit.ok_or_else(|| self.too_many_hooks())?;
        let (sender, receiver) = oneshot::channel();
        let done = Box::new(move |reply| {
            drop((permit, thread));
            drop(sender.send(reply));
        });
        host.submit(Job { operation, input, context, done });
        match self.limits.patience.within(HOOK_TIMEOUT, receiver).await {
            Some(reply) => reply.map_err(|_| HookFailure::Failed),
            None => {
                tracing::warn!("An authenticator or access check gave no answer within {HOOK_TIMEOUT:?}.");
                Err(HookFailure::Failed)
            }
        }
    }
}

fn read<T: DeserializeOwned>(reply: Reply) -> Result<T, HookFailure> {
    match reply {
        Reply::Json(answer) => serde_json::from_str(&answer).map_err(|_| HookFailure::Failed),
        _ => Err(HookFailure::Failed),
    }
}

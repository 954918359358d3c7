//! Questions to the host's code, which are bounded in number and time as calls are.

use std::sync::Arc;
use std::time::Duration;

use futures_channel::oneshot;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::gate::{Blockage, Gate, Permit};
use super::limits::Limits;
use crate::caller::Caller;
use crate::context::{CallContext, OperationId};
use crate::exchange::RequestHead;
use crate::host::{Host, Job, Reply};
use crate::shared::encode;
use crate::shares::{Holder, Reserve};
use crate::timetable::Timetable;

const CONCURRENT_HOOKS: u32 = 32;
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

/// A hook's permit, which counts as hung from its deadline on, whether or not a client still waits.
struct HookPermit {
    permit: Permit,
    deadlines: Arc<Timetable<Arc<Gate>>>,
    slot: usize,
}

impl Drop for HookPermit {
    fn drop(&mut self) {
        if self.deadlines.remove(self.slot).is_none() {
            self.permit.gate().note_hung(-1);
        }
    }
}

pub(super) struct Hooks {
    gate: Arc<Gate>,
    deadlines: Arc<Timetable<Arc<Gate>>>,
    limits: Arc<Limits>,
}

impl Hooks {
    pub(super) fn new(limits: Arc<Limits>) -> Self {
        let most = if limits.in_container { limits.request_threads.limit as u32 } else { CONCURRENT_HOOKS };
        let what = "authenticators or access checks".into();
        let gate = Gate::new(what, most, Reserve::Quarter, limits.settings.max_queued, None);
        Self { gate, deadlines: Timetable::new(&limits.services, |gate| gate.note_hung(1)), limits }
    }

    pub(super) fn blockage(&self) -> Blockage {
        self.gate.blockage()
    }

    /// Asks about a caller.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        host: &Arc<dyn Host>,
        operation: OperationId,
        caller: &Caller,
    ) -> Result<T, HookFailure> {
        read(self.run(caller.holder, None, host, operation, encode(caller).into(), None).await?)
    }

    /// Asks about a request that has no caller yet, out of its address's share.
    pub(super) async fn ask_about_request<T: DeserializeOwned>(
        &self,
        head: &RequestHead,
        host: &Arc<dyn Host>,
        operation: OperationId,
        question: &(impl Serialize + Sync),
    ) -> Result<T, HookFailure> {
        let holder = Holder::at(&head.peer);
        let thread = || self.limits.request_threads.try_enter(holder).ok_or_else(|| self.too_many_hooks());
        let thread = host.lends_request_thread().then(thread).transpose()?;
        read(self.run(holder, thread, host, operation, encode(question).into(), None).await?)
    }

    fn too_many_hooks(&self) -> HookFailure {
        self.limits.note_refusal(HookFailure::Busy.explain());
        HookFailure::Busy
    }

    /// Keeps `thread` until the hook returns.
    pub(super) async fn run(
        &self,
        holder: Holder,
        thread: Option<Permit>,
        host: &Arc<dyn Host>,
        operation: OperationId,
        input: Vec<u8>,
        context: Option<Arc<CallContext>>,
    ) -> Result<Reply, HookFailure> {
        let wait = self.limits.usual_wait(host.lends_request_thread());
        let permit = self.gate.enter(holder, wait, &self.limits.timeouts).await;
        let permit = permit.ok_or_else(|| self.too_many_hooks())?;
        let slot = self.deadlines.add(HOOK_TIMEOUT, self.gate.clone());
        let permit = HookPermit { permit, deadlines: self.deadlines.clone(), slot };
        let (sender, receiver) = oneshot::channel();
        let done = Box::new(move |reply| {
            drop((permit, thread));
            drop(sender.send(reply));
        });
        host.submit(Job { operation, input, context, done });
        match self.limits.timeouts.within(HOOK_TIMEOUT, receiver).await {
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

//! One server: its settings, its catalogue, the host's commands, and its end.

use std::future::Future;
use std::sync::{Arc, OnceLock};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, pending, select};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::caller::Caller;
use crate::catalogue::Catalogue;
use crate::changes::{self, Change};
use crate::context::CallContext;
use crate::files::{CallerFiles, Disk, FileSettings, Files};
use crate::lifecycle::{Signal, WaitGroup};
use crate::monitor;
use crate::policy::Policy;
use crate::revision::Revision;
use crate::rpc::{Envelope, Fault};
use crate::services::Services;
use crate::session::{Running, Session};
use crate::settings::ProtocolSettings;
use crate::shared::encode;
use crate::shares::{Lease, Reserve, Shares};
use crate::timetable::Timeouts;
use crate::tool_file::ToolFileReport;

/// The memory of an open response on our own listener, and in a container, which keeps buffers on the heap.
const OWN_STREAM: usize = 24 << 10;
const CONTAINER_STREAM: usize = 128 << 10;

/// A stream's or a question's slot, and its memory.
pub(crate) struct StreamSlot {
    _leases: [Lease; 2],
}

/// An MCP server, for any transport to feed.
pub struct Engine {
    pub(crate) settings: ProtocolSettings,
    pub(crate) policy: Policy,
    pub(crate) services: Arc<Services>,
    pub(crate) catalogue: Catalogue,
    pub(crate) envelope: Envelope,
    pub(crate) running: Arc<Running>,
    pub(crate) timeouts: Timeouts,
    pub(crate) files: OnceLock<Arc<Files>>,
    pub(crate) tool_file: ToolFileReport,
    /// Work that no request waits for, but that draining must.
    background: Arc<WaitGroup>,
    streams: Arc<Shares>,
    questions: Arc<Shares>,
    /// Draining has begun.
    pub(crate) closing: Signal,
    /// Every call has been answered.
    pub(crate) drained: Signal,
}

impl Engine {
    /// A server with an empty catalogue. Its settings must have no [`problems`](ProtocolSettings::problems).
    pub fn new(settings: ProtocolSettings, policy: Policy, services: Services) -> Arc<Self> {
        let (running, services) = (Arc::<Running>::default(), Arc::new(services));
        if services.store.is_shared() {
            services.spawner.spawn(running.clone().listen(services.clone()).boxed());
        }
        Arc::new(Self {
            envelope: Envelope::new(settings.server_info(Revision::Jul2026)),
            catalogue: Catalogue::new(&settings, &policy),
            timeouts: Timeouts::new(&services),
            tool_file: ToolFileReport::default(),
            files: OnceLock::new(),
            background: Arc::default(),
            streams: Shares::new(settings.max_streams, Reserve::OnceShared),
            questions: Shares::new(settings.max_streams, Reserve::OnceShared),
            closing: Signal::default(),
            drained: Signal::default(),
            settings,
            policy,
            services,
            running,
        })
    }

    /// Lends the server a disk, without which it has no files.
    pub fn keep_files(&self, settings: FileSettings, disk: Arc<dyn Disk>) {
        self.files.get_or_init(|| Files::new(settings, disk, self.services.clone()));
    }

    /// The way from one of a call's jobs to its caller's files.
    pub fn open_files(&self, context: &CallContext) -> Option<CallerFiles> {
        let files = self.files.get()?;
        let endpoint =
            context.head.as_ref().map(|head| self.policy.access.public_url(head, files.settings.is_secure));
        Some(CallerFiles { files: files.clone(), caller: context.caller.clone(), endpoint })
    }

    /// Runs one of the host's commands, without blocking. The error lists every problem.
    ///
    /// `add` and `check` take definitions. `remove` takes `{tool | resource | prompt: name}` and gives the item's
    /// operations, or null. `retired` gives those of replaced tools that no call needs any more. `announce` takes
    /// `{change}`, and `toolFile` that file's state. The rest are the monitor's.
    pub fn command(&self, name: &str, arguments: &RawValue) -> Result<Value, Vec<String>> {
        #[derive(serde::Deserialize)]
        struct Announcement {
            change: Change,
        }
        match name {
            "add" => self
                .catalogue
                .add(parse(arguments)?, &self.policy, true)?
                .iter()
                .for_each(|change| self.announce(change)),
            "check" => drop(self.catalogue.add(parse(arguments)?, &self.policy, false)?),
            "announce" => self.announce(&parse::<Announcement>(arguments)?.change),
            "retired" => return Ok(json!(self.catalogue.take_retired())),
            "toolFile" => self.tool_file.set(parse(arguments)?),
            "remove" => {
                let removed =
                    self.catalogue.remove(&parse(arguments)?).inspect(|(change, _)| self.announce(change));
                return Ok(json!(removed.map(|(_, operations)| operations)));
            }
            _ => {
                let answer = monitor::command(&self.policy, name, arguments)?;
                if matches!(name, "switch" | "readOnly") {
                    [Change::Tools, Change::Resources, Change::Prompts]
                        .iter()
                        .for_each(|change| self.announce(change));
                }
                return Ok(answer);
            }
        }
        Ok(Value::Null)
    }

    fn announce(&self, change: &Change) {
        let (store, notice) = (self.services.store.clone(), encode(change));
        // When the store fails, its streams end, and their clients read everything anew.
        self.spawn(async move { drop(store.publish(changes::CHANNEL, notice).await) });
    }

    /// Refuses new calls, ends idle streams, and waits until every running call has been answered.
    pub async fn drain(&self) {
        self.closing.raise();
        self.policy.drain().await;
        self.background.emptied().await;
        self.drained.raise();
    }

    /// Answers and records the calls that draining has waited for in vain.
    pub async fn abandon_calls(&self) {
        self.policy.abandon_calls().await;
    }

    /// Ends every stream, and lets go of what the policy holds.
    pub fn close(&self) {
        self.closing.raise();
        self.drained.raise();
        self.policy.close();
        self.files.get().inspect(|files| files.close());
    }

    /// The most bytes that a body or a line may have.
    pub fn body_limit(&self) -> usize {
        self.policy.requests.body_limit()
    }

    pub(crate) fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.services.spawner.spawn(self.counted(work));
    }

    /// Makes draining wait for `work`.
    pub(crate) fn counted(&self, work: impl Future<Output = ()> + Send + 'static) -> BoxFuture<'static, ()> {
        let counted = self.background.add();
        work.map(move |()| drop(counted)).boxed()
    }

    /// Drops the state of a session whose connection has ended. It would expire anyway.
    pub(crate) fn forget(&self, session: &Session) {
        let (store, key) = (self.services.store.clone(), session.key.clone());
        self.spawn(async move { drop(store.take(&key).await) });
    }

    /// Ends at `end`, or within a heartbeat of the removal or expiry of the caller's key.
    pub(crate) fn revoked_or(self: &Arc<Self>, end: &Signal, caller: &Caller) -> BoxFuture<'static, ()> {
        let (engine, voucher) = (self.clone(), caller.voucher());
        let revoked = async move {
            let Some(voucher) = voucher else { return pending().await };
            loop {
                engine.services.clock.sleep(engine.settings.heartbeat()).await;
                if engine.policy.access.recall(&voucher).await.is_none() {
                    return;
                }
            }
        };
        select(end.raised(), revoked.boxed()).map(drop).boxed()
    }

    pub(crate) fn open_stream(&self, caller: &Caller) -> Result<StreamSlot, Fault> {
        let bytes = if self.policy.limits.in_container { CONTAINER_STREAM } else { OWN_STREAM };
        self.take_slot(&self.streams, "streams", caller, self.services.budget.open.take(caller.holder, bytes))
    }

    /// Counted apart from streams, so that idle clients cannot keep a confirmation from being asked.
    pub(crate) fn open_question(&self, caller: &Caller) -> Result<StreamSlot, Fault> {
        let memory = self.services.budget.of(caller.holder).take(OWN_STREAM);
        self.take_slot(&self.questions, "questions", caller, memory)
    }

    fn take_slot(
        &self,
        places: &Arc<Shares>,
        what: &str,
        caller: &Caller,
        memory: Option<Lease>,
    ) -> Result<StreamSlot, Fault> {
        if self.closing.is_raised() {
            return Err(Fault::shutting_down());
        }
        let full = |limit: String| {
            let why = format!(
                "The server has as many {what} open as {limit} allows this caller. Close one, or try again later."
            );
            self.policy.limits.note_refusal(&why);
            Fault::unavailable(why)
        };
        let place = places.take(caller.holder, 1);
        let place = place.ok_or_else(|| full(format!("its limit of {} (maxStreams)", places.capacity())))?;
        Ok(StreamSlot { _leases: [place, memory.ok_or_else(|| full("its memory (maxMemoryBytes)".into()))?] })
    }
}

fn parse<T: DeserializeOwned>(arguments: &RawValue) -> Result<T, Vec<String>> {
    serde_json::from_str(arguments.get())
        .map_err(|cause| vec![format!("The engine cannot read the command: {cause}.")])
}

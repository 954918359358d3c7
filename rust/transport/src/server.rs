//! One server: an engine, its runtime and its transport.

use std::sync::Arc;
use std::time::Duration;

use graft_engine::exchange::RequestHead;
use graft_engine::guard::{Guard, GuardSettings};
use graft_engine::services::Services;
use graft_engine::store::{MemoryStore, Store};
use graft_engine::{Engine, ProtocolSettings};
use serde::Deserialize;
use tokio::runtime::{Builder, Handle};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::lent::LentExchange;
use crate::listener::{self, ListenerSettings};
use crate::phase::{Phase, Phases};
use crate::redis_store::{RedisStore, StoreSettings};
use crate::runtime::Tokio;
use crate::workers::Workers;
use crate::{guard_io, stdio};

/// How long requests that are already on their way get to arrive.
const LEAVING_TIME: Duration = Duration::from_millis(250);
/// How long finished replies get to reach their clients on closing.
const FLUSH_TIME: Duration = Duration::from_secs(2);

/// A server's settings.
#[derive(Deserialize)]
pub struct Settings {
    transport: Transport,
    #[serde(default)]
    protocol: ProtocolSettings,
    #[serde(default)]
    guard: GuardSettings,
    store: Option<StoreSettings>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Transport {
    Stdio,
    Http(ListenerSettings),
    Sse(ListenerSettings),
    Container,
}

impl Transport {
    fn kind(&self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Http(_) => "http",
            Self::Sse(_) => "sse",
            Self::Container => "container",
        }
    }
}

/// A server. It does nothing unless the host lends it workers.
pub struct Server {
    /// The engine, for commands.
    pub engine: Arc<Engine>,
    /// The pool that the host's threads join.
    pub workers: Arc<Workers>,
    transport: Transport,
    runtime: Handle,
    phase: watch::Sender<Phase>,
}

impl Server {
    /// Builds a server that does not serve yet, or lists what is wrong with the settings.
    pub fn open(settings: Settings) -> Result<Self, Vec<String>> {
        let Settings { transport, protocol, guard, store } = settings;
        let runtime = Builder::new_current_thread()
            .enable_all()
            .thread_name("mcp-graft-blocking")
            .max_blocking_threads(4)
            .build()
            .map_err(|error| vec![format!("Cannot start the engine's runtime: {error}.")])?;
        let handle = runtime.handle().clone();
        let workers = Arc::new(Workers::new(runtime));
        let assemble = || {
            let _context = handle.enter();
            let tokio = Arc::new(Tokio::new(handle.clone()));
            let store: Arc<dyn Store> = match store {
                Some(shared) => {
                    Arc::new(RedisStore::open(&shared, tokio.clone()).map_err(|problem| vec![problem])?)
                }
                None => Arc::new(MemoryStore::new(tokio.clone())),
            };
            let services = Services { clock: tokio.clone(), spawner: tokio, store, workers: workers.clone() };
            let io = guard_io::open(&guard)?;
            Engine::new(protocol, Guard::new(guard, transport.kind(), services.clone(), io)?, services)
        };
        let engine = assemble().inspect_err(|_| workers.close())?;
        Ok(Self { engine, workers, transport, runtime: handle, phase: watch::Sender::new(Phase::Serving) })
    }

    /// Starts the transport, and returns the port if it listens on one.
    pub fn start(&self) -> Result<Option<u16>, String> {
        let _context = self.runtime.enter();
        let (workers, phases) = (self.workers.clone(), Phases(self.phase.subscribe()));
        match &self.transport {
            Transport::Http(settings) | Transport::Sse(settings) => {
                listener::start(settings, self.engine.clone(), workers, phases).map(Some)
            }
            Transport::Stdio => stdio::start(&self.engine, workers, phases).map(|()| None),
            Transport::Container => Ok(None),
        }
    }

    /// Takes a request from the host's container. `tag` names it when it needs a pump.
    pub fn lend(&self, head: RequestHead, tag: u64) -> LentExchange {
        LentExchange::new(self.engine.clone(), self.workers.clone(), head, tag)
    }

    /// Takes no more requests, and waits up to `grace` for running calls. Tells whether they all ended.
    pub fn drain(&self, grace: Duration) -> bool {
        let drained = self.workers.block_on(async {
            if matches!(self.transport, Transport::Http(_) | Transport::Sse(_)) {
                self.phase.send_replace(Phase::Leaving);
                drop(timeout(LEAVING_TIME, self.phase.closed()).await);
            }
            self.phase.send_replace(Phase::Closing);
            let drained = timeout(grace, self.engine.drain()).await.is_ok();
            if !drained {
                // This answers the calls that still run, while the transport can still carry it.
                self.engine.close();
            }
            drop(timeout(FLUSH_TIME, self.phase.closed()).await);
            drained
        });
        drained.unwrap_or(true)
    }

    /// Ends the workers' waits, and drops all that is left.
    pub fn close(&self) {
        self.workers.close();
        self.engine.close();
    }
}

//! One server: an engine, its runtime and its transport.

use std::sync::Arc;
use std::time::Duration;

use graft_engine::exchange::RequestHead;
use graft_engine::files::FileSettings;
use graft_engine::policy::{Policy, PolicySettings};
use graft_engine::services::Services;
use graft_engine::shares::Budget;
use graft_engine::store::{MemoryStore, Rationed, Store};
use graft_engine::{Engine, ProtocolSettings};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::file_folder::FileFolder;
use crate::lent::{Lender, LentExchange};
use crate::listener::{self, ListenerSettings};
use crate::phase::{Phase, Phases};
use crate::redis_store::{RedisStore, StoreSettings};
use crate::runtime::Tokio;
use crate::workers::{Worker, Workers};
use crate::{policy_io, stdio};

/// A listener has a pool for each core, so that I/O and checks are not held to one; but no more than this.
const MOST_POOLS: usize = 4;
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
    guard: PolicySettings,
    store: Option<StoreSettings>,
    #[serde(default)]
    files: FileSettings,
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
    fn listens(&self) -> bool {
        matches!(self, Self::Http(_) | Self::Sse(_))
    }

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
    /// The first pool, which takes all work that comes from no connection.
    pub workers: Arc<Workers>,
    pools: Vec<Arc<Workers>>,
    budget: Arc<Budget>,
    lender: Arc<Lender>,
    transport: Transport,
    phase: watch::Sender<Phase>,
}

impl Server {
    /// Builds a server that does not serve yet, or lists what is wrong with the settings.
    pub fn open(settings: Settings) -> Result<Self, Vec<String>> {
        let Settings { transport, protocol, guard, store, mut files } = settings;
        files.is_secure = matches!(&transport, Transport::Http(own) | Transport::Sse(own) if own.is_secure());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let count = if transport.listens() { cores.min(MOST_POOLS) } else { 1 };
        let pools = (0..count).map(|_| Workers::new()).collect::<Result<Vec<_>, _>>();
        let pools = pools.map_err(|problem| vec![problem])?;
        let (workers, handle) = (pools[0].clone(), &pools[0].handle);
        let budget = guard.budget();
        let assemble = || {
            let _context = handle.enter();
            let tokio = Arc::new(Tokio::new(handle.clone()));
            // A part that fails is left out, so that the problems of the others are listed too.
            let mut problems = Vec::new();
            let redis = store.map(|shared| RedisStore::open(&shared, tokio.clone()));
            let store: Arc<dyn Store> =
                match redis.and_then(|opened| opened.map_err(|why| problems.push(why)).ok()) {
                    Some(redis) => Arc::new(Rationed::new(redis, tokio.clone(), budget.capacity())),
                    None => Arc::new(MemoryStore::new(tokio.clone(), &budget)),
                };
            let services = Services {
                clock: tokio.clone(),
                spawner: tokio,
                store,
                budget: budget.clone(),
                workers: workers.clone(),
            };
            let io = policy_io::open(&guard).map_err(|found| problems.extend(found)).unwrap_or_default();
            let policy = Policy::new(guard, transport.kind(), services.clone(), io);
            let policy = policy.map_err(|found| problems.extend(found)).ok();
            problems.extend(protocol.problems());
            problems.extend(files.problem());
            let folder = FileFolder::open(&files).map_err(|why| problems.push(why));
            match (policy, folder) {
                (Some(policy), Ok(folder)) if problems.is_empty() => {
                    let engine = Engine::new(protocol, policy, services);
                    engine.keep_files(files, Arc::new(folder));
                    Ok(engine)
                }
                (unused, _) => {
                    unused.inspect(Policy::close);
                    Err(problems)
                }
            }
        };
        let engine = assemble().inspect_err(|_| workers.close())?;
        let lender = Lender::new(workers.clone());
        Ok(Self {
            engine,
            workers,
            pools,
            budget,
            lender,
            transport,
            phase: watch::Sender::new(Phase::Serving),
        })
    }

    /// Starts the transport, and returns the port if it listens on one.
    pub fn start(&self) -> Result<Option<u16>, String> {
        let _context = self.workers.handle.enter();
        let phases = Phases(self.phase.subscribe());
        match &self.transport {
            Transport::Http(settings) | Transport::Sse(settings) => {
                listener::start(settings, &self.engine, self.budget.clone(), &self.pools, phases).map(Some)
            }
            Transport::Stdio => stdio::start(&self.engine, self.workers.clone(), phases).map(|()| None),
            Transport::Container => Ok(None),
        }
    }

    /// Adds a worker to a pool that has none free, or else to the first. Its thread must go on to call that
    /// pool's [`next`](Workers::next) or [`leave`](Workers::leave).
    pub fn join(&self) -> Option<(Arc<Workers>, Arc<Worker>)> {
        let mut choices = self.pools.iter().map(|pool| (pool, true)).chain([(&self.workers, false)]);
        choices.find_map(|(pool, only_if_short)| Some((pool.clone(), pool.join(only_if_short)?)))
    }

    /// Whether some pool has yet to get its first worker.
    pub fn lacks_workers(&self) -> bool {
        !self.pools.iter().all(|pool| pool.has_workers())
    }

    /// Takes a request from the host's container. `tag` names it when it needs a pump.
    pub fn lend(&self, head: RequestHead, tag: u64) -> LentExchange {
        LentExchange::new(self.engine.clone(), self.lender.clone(), head, tag)
    }

    /// Takes no more requests, and waits up to `grace` for running calls. Tells whether they all ended.
    pub fn drain(&self, grace: Duration) -> bool {
        let drained = self.workers.block_on(async {
            if self.transport.listens() {
                self.phase.send_replace(Phase::Leaving);
                drop(timeout(LEAVING_TIME, self.phase.closed()).await);
            }
            self.phase.send_replace(Phase::Closing);
            let drained = timeout(grace, self.engine.drain()).await.is_ok();
            if !drained {
                // While the transport can still carry their answers, and the host's sinks still take times.
                drop(timeout(FLUSH_TIME, self.engine.abandon_calls()).await);
                self.engine.close();
            }
            drop(timeout(FLUSH_TIME, self.phase.closed()).await);
            drained
        });
        drained.unwrap_or(true)
    }

    /// Ends the workers' waits, and drops all that is left.
    pub fn close(&self) {
        // The first goes last, since the others' timers are its own.
        self.pools.iter().rev().for_each(|pool| pool.close());
        self.engine.close();
    }
}

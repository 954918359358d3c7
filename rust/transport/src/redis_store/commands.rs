//! The connection for commands, kept up by a background task.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use graft_engine::services::Clock;
use graft_engine::store::StoreError;
use parking_lot::Mutex;
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, FromRedisValue, InfoDict, Pipeline, RedisError, RedisResult, cmd};
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};

use super::address::{Address, Failure};
use super::losses::Losses;
use super::upkeep::{CONNECT_TIME, KEEP_ALIVE, Outage, RETRY_PAUSE, in_time};

pub(super) const RUN_ID_SIZE: usize = 40;
/// Refusals are logged at most this often.
const REFUSAL_PAUSE: Duration = Duration::from_secs(60);

pub(super) struct Commands {
    state: watch::Sender<State>,
    losses: Arc<Losses>,
    next_refusal_logged: Mutex<Duration>,
    clock: Arc<dyn Clock>,
}

enum State {
    /// Commands wait a moment for the outcome.
    Connecting,
    Up(Arc<Connected>),
    Down,
}

struct Connected {
    connection: MultiplexedConnection,
    run_id: Bytes,
    broken: mpsc::Sender<Failure>,
}

fn unreachable() -> StoreError {
    StoreError("The server's shared store (Redis) cannot be reached. Try again shortly.".into())
}

impl Commands {
    pub(super) fn start(address: Arc<Address>, losses: Arc<Losses>, clock: Arc<dyn Clock>) -> Arc<Self> {
        let state = watch::Sender::new(State::Connecting);
        let commands = Arc::new(Self { state, losses, next_refusal_logged: Mutex::default(), clock });
        tokio::spawn(commands.clone().keep_up(address));
        commands
    }

    pub(super) fn is_up(&self) -> bool {
        !matches!(*self.state.borrow(), State::Down)
    }

    /// Runs the commands built for the present run id, and returns their one answer with that id.
    pub(super) async fn run<T: FromRedisValue>(
        &self,
        build: impl FnOnce(&[u8]) -> Pipeline,
    ) -> Result<(T, Bytes), StoreError> {
        let connected = self.connected().await?;
        let (commands, mut connection) = (build(&connected.run_id), connected.connection.clone());
        let (answer,) = self.answer(&connected, commands.query_async(&mut connection)).await?;
        Ok((answer, connected.run_id.clone()))
    }

    pub(super) async fn intact_for(&self) -> Result<Duration, StoreError> {
        let connected = self.connected().await?;
        self.answer(&connected, self.losses.intact_for(&mut connected.connection.clone())).await
    }

    async fn answer<T>(
        &self,
        connected: &Connected,
        query: impl Future<Output = RedisResult<T>>,
    ) -> Result<T, StoreError> {
        let cause: Failure = match in_time(&*self.clock, query).await {
            Some(Ok(answer)) => return Ok(answer),
            Some(Err(error)) if refusal_code(&error).is_some() => return Err(self.refused(&error)),
            Some(Err(error)) => error.into(),
            None => "a command got no answer".into(),
        };
        _ = connected.broken.try_send(cause);
        Err(unreachable())
    }

    fn refused(&self, error: &RedisError) -> StoreError {
        let (now, mut next) = (self.clock.elapsed(), self.next_refusal_logged.lock());
        if now >= *next {
            *next = now + REFUSAL_PAUSE;
            tracing::warn!("The shared store refused a command: {error}");
        }
        let why = if refusal_code(error).as_deref() == Some("OOM") { "is full" } else { "refused a command" };
        StoreError(format!("The server's shared store (Redis) {why}. Try again later."))
    }

    async fn connected(&self) -> Result<Arc<Connected>, StoreError> {
        if matches!(*self.state.borrow(), State::Connecting) {
            let mut states = self.state.subscribe();
            let settled = async { drop(states.wait_for(|state| !matches!(state, State::Connecting)).await) };
            in_time(&*self.clock, settled).await;
        }
        match &*self.state.borrow() {
            State::Up(connected) => Ok(connected.clone()),
            State::Connecting | State::Down => Err(unreachable()),
        }
    }

    async fn keep_up(self: Arc<Self>, address: Arc<Address>) {
        let mut outage = Outage::default();
        loop {
            let rested = sleep(RETRY_PAUSE);
            match self.serve(&address, &mut outage).await {
                // Redis or a proxy has hung up, which is no outage if the next connection works.
                Ok(()) => drop(self.state.send_replace(State::Connecting)),
                Err(cause) => {
                    self.state.send_replace(State::Down);
                    outage.note(&address, &cause, "Plain calls go on under local limits.");
                }
            }
            rested.await;
        }
    }

    /// Ends well if a connection that worked is closed.
    async fn serve(&self, address: &Address, outage: &mut Outage) -> Result<(), Failure> {
        let config = AsyncConnectionConfig::new().set_response_timeout(None);
        let opening = async {
            let socket = address.connect().await?;
            Ok::<_, Failure>(MultiplexedConnection::new_with_config(&address.login, socket, config).await?)
        };
        let (mut connection, driver) = timeout(CONNECT_TIME, opening).await??;
        let serving = async {
            let run_id = timeout(CONNECT_TIME, self.greet(&mut connection)).await??;
            let (broken, breaks) = mpsc::channel(1);
            let connected = Arc::new(Connected { connection, run_id, broken });
            self.state.send_replace(State::Up(connected.clone()));
            if outage.end() {
                tracing::info!("The shared store is back.");
            }
            self.keep_alive(&connected, breaks).await
        };
        tokio::select! {
            biased;
            () = driver => if matches!(*self.state.borrow(), State::Up(_)) { Ok(()) } else { Err("the connection was closed".into()) },
            Err(cause) = serving => Err(cause),
        }
    }

    async fn greet(&self, connection: &mut MultiplexedConnection) -> Result<Bytes, Failure> {
        let needs_info = |cause: &dyn std::fmt::Display| {
            format!(
                "INFO, by which restarts and evictions are noticed, {cause}. Allow it to this user (+info), under \
                 its own name"
            )
        };
        let info: InfoDict = match cmd("INFO").arg("server").query_async(connection).await {
            Err(error) if matches!(error.code(), Some("ERR" | "NOPERM")) => {
                return Err(needs_info(&format_args!("was refused ({error})")).into());
            }
            other => other?,
        };
        let run_id = info.get::<String>("run_id").filter(|id| id.len() == RUN_ID_SIZE);
        let run_id = run_id.ok_or_else(|| needs_info(&"gave no run_id"))?;
        match self.losses.renew(connection).await {
            Err(error) if refusal_code(&error).is_none() => Err(error.into()),
            _ => Ok(run_id.into()),
        }
    }

    async fn keep_alive(
        &self,
        connected: &Connected,
        mut breaks: mpsc::Receiver<Failure>,
    ) -> Result<Infallible, Failure> {
        let mut connection = connected.connection.clone();
        let renewing = async {
            loop {
                sleep(KEEP_ALIVE).await;
                drop(self.answer(connected, self.losses.renew(&mut connection)).await);
            }
        };
        tokio::select! {
            Some(cause) = breaks.recv() => Err(cause),
            never = renewing => never,
        }
    }
}

/// The code with which Redis turned down one command, if the connection is as good as before. After the codes named
/// here, the next connection may reach a better Redis.
fn refusal_code(error: &RedisError) -> Option<String> {
    let errors = error.clone().into_server_errors()?;
    let code = errors.first()?.1.code();
    (!matches!(code, "READONLY" | "MASTERDOWN" | "LOADING" | "NOAUTH")).then(|| code.into())
}

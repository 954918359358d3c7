//! Two connections to Redis, one for commands and one for messages, kept up by a background task.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{BoxStream, StreamExt};
use graft_engine::services::Clock;
use graft_engine::store::{Listeners, StoreError};
use redis::aio::{MultiplexedConnection, PubSub, PubSubSink, PubSubStream};
use redis::{AsyncConnectionConfig, FromRedisValue, InfoDict, Pipeline, cmd};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{sleep, timeout};

use super::address::{Address, Failure};

pub(super) const RUN_ID_SIZE: usize = 40;
/// A command that takes longer marks the store as down, so that only the calls in flight wait this long.
const COMMAND_TIME: Duration = Duration::from_secs(1);
const CONNECT_TIME: Duration = Duration::from_secs(3);
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Finds a connection for messages that died without a word.
const PING_INTERVAL: Duration = Duration::from_secs(15);

pub(super) struct Link {
    pub(super) listeners: Arc<Listeners>,
    state: watch::Sender<State>,
    changes: mpsc::UnboundedSender<Change>,
    clock: Arc<dyn Clock>,
}

enum State {
    Starting,
    Up(Arc<Connected>),
    Down,
}

struct Connected {
    commands: MultiplexedConnection,
    run_id: Bytes,
    broken: mpsc::Sender<Failure>,
}

/// These reach Redis in the order they were made, so a new listener is never undone by an old one's leaving.
enum Change {
    Subscribe(String, oneshot::Sender<()>),
    Unsubscribe(String),
}

impl Link {
    pub(super) fn start(address: Address, clock: Arc<dyn Clock>) -> Arc<Self> {
        let (changes, receiver) = mpsc::unbounded_channel();
        let leaving = changes.clone();
        let listeners =
            Listeners::new(move |channel| drop(leaving.send(Change::Unsubscribe(channel.into()))));
        let link = Arc::new(Self { listeners, state: watch::Sender::new(State::Starting), changes, clock });
        tokio::spawn(link.clone().keep_up(address, receiver));
        link
    }

    pub(super) fn is_up(&self) -> bool {
        !matches!(*self.state.borrow(), State::Down)
    }

    /// Runs the commands built for the present run id, and returns their one answer with that id.
    pub(super) async fn run<T: FromRedisValue>(
        &self,
        build: impl FnOnce(&[u8]) -> Pipeline,
    ) -> Result<(T, Bytes), StoreError> {
        let unreachable =
            || StoreError("The server's shared store (Redis) cannot be reached. Try again shortly.".into());
        let connected = self.connected().await.ok_or_else(unreachable)?;
        let (commands, mut connection) = (build(&connected.run_id), connected.commands.clone());
        match self.in_time(commands.query_async::<(T,)>(&mut connection)).await {
            Some(Ok((answer,))) => Ok((answer, connected.run_id.clone())),
            failed => {
                let cause =
                    failed.and_then(Result::err).map_or("a command got no answer".into(), Failure::from);
                // Also for a refusal, such as a read-only Redis: the next connection may reach a better one.
                _ = connected.broken.try_send(cause);
                Err(unreachable())
            }
        }
    }

    /// Listening outlasts outages: each new connection subscribes to all channels that have a listener.
    pub(super) async fn listen(&self, channel: String) -> BoxStream<'static, Bytes> {
        let messages = self.listeners.listen(&channel);
        let (confirm, confirmed) = oneshot::channel();
        if self.changes.send(Change::Subscribe(channel, confirm)).is_ok() && self.is_up() {
            self.in_time(confirmed).await;
        }
        messages
    }

    async fn connected(&self) -> Option<Arc<Connected>> {
        if matches!(*self.state.borrow(), State::Starting) {
            let mut states = self.state.subscribe();
            self.in_time(async { drop(states.wait_for(|state| !matches!(state, State::Starting)).await) })
                .await;
        }
        match &*self.state.borrow() {
            State::Up(connected) => Some(connected.clone()),
            State::Starting | State::Down => None,
        }
    }

    /// Uses our clock, since container threads poll this outside the runtime.
    async fn in_time<F: Future>(&self, work: F) -> Option<F::Output> {
        tokio::select! {
            biased;
            output = work => Some(output),
            () = self.clock.sleep(COMMAND_TIME) => None,
        }
    }

    async fn keep_up(self: Arc<Self>, address: Address, mut changes: mpsc::UnboundedReceiver<Change>) {
        loop {
            let Err(cause) = self.serve(&address, &mut changes).await;
            if !matches!(self.state.send_replace(State::Down), State::Down) {
                let Address { host, port, .. } = &address;
                tracing::warn!(
                    "The shared store at {host}:{port} is down: {cause}. Plain calls go on under local limits."
                );
            }
            sleep(RETRY_PAUSE).await;
            while changes.try_recv().is_ok() {}
        }
    }

    async fn serve(
        &self,
        address: &Address,
        changes: &mut mpsc::UnboundedReceiver<Change>,
    ) -> Result<Infallible, Failure> {
        let config = AsyncConnectionConfig::new().set_response_timeout(None);
        let opening = async {
            let socket = address.connect().await?;
            Ok::<_, Failure>(MultiplexedConnection::new_with_config(&address.login, socket, config).await?)
        };
        let (mut commands, driver) = timeout(CONNECT_TIME, opening).await??;
        let serving = async {
            let (run_id, sink, messages) =
                timeout(CONNECT_TIME, self.greet(address, &mut commands)).await??;
            let (broken, mut breaks) = mpsc::channel(1);
            let connected = Arc::new(Connected { commands, run_id, broken });
            if matches!(self.state.send_replace(State::Up(connected)), State::Down) {
                tracing::info!("The shared store is back.");
            }
            tokio::select! {
                failure = apply(changes, sink) => failure,
                () = self.deliver(messages) => Err("the connection for messages was closed".into()),
                Some(cause) = breaks.recv() => Err(cause),
            }
        };
        tokio::select! {
            failure = serving => failure,
            () = driver => Err("the connection was closed".into()),
        }
    }

    async fn greet(
        &self,
        address: &Address,
        commands: &mut MultiplexedConnection,
    ) -> Result<(Bytes, PubSubSink, PubSubStream), Failure> {
        let info: InfoDict = cmd("INFO").arg("server").query_async(commands).await?;
        let run_id = info.get::<String>("run_id").filter(|id| id.len() == RUN_ID_SIZE);
        let run_id = run_id.ok_or("INFO gave no run_id")?.into();
        let (mut sink, messages) = PubSub::new(&address.login, address.connect().await?).await?.split();
        let channels = self.listeners.channels();
        if !channels.is_empty() {
            sink.subscribe(channels.iter().map(AsRef::as_ref).collect::<Vec<&str>>()).await?;
        }
        Ok((run_id, sink, messages))
    }

    async fn deliver(&self, mut messages: PubSubStream) {
        while let Some(message) = messages.next().await {
            self.listeners
                .deliver(message.get_channel_name(), &Bytes::copy_from_slice(message.get_payload_bytes()));
        }
    }
}

async fn apply(
    changes: &mut mpsc::UnboundedReceiver<Change>,
    mut sink: PubSubSink,
) -> Result<Infallible, Failure> {
    loop {
        match timeout(PING_INTERVAL, changes.recv()).await {
            Ok(Some(Change::Subscribe(channel, confirm))) => {
                timeout(CONNECT_TIME, sink.subscribe(channel)).await??;
                _ = confirm.send(());
            }
            Ok(Some(Change::Unsubscribe(channel))) => {
                timeout(CONNECT_TIME, sink.unsubscribe(channel)).await??
            }
            Ok(None) => return Err("the server is closing".into()),
            Err(_) => timeout(CONNECT_TIME, sink.ping::<()>()).await??,
        }
    }
}

//! The connection that hears messages. It outlasts any trouble with the one for commands.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{BoxStream, StreamExt};
use graft_engine::services::Clock;
use graft_engine::store::Listeners;
use redis::aio::{PubSub, PubSubSink, PubSubStream};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};

use super::address::{Address, Failure};
use super::upkeep::{CONNECT_TIME, KEEP_ALIVE, Outage, RETRY_PAUSE, in_time};

/// Redis keeps messages for a listener through a pause, so this connection is given up much later than a command.
const SILENCE: Duration = Duration::from_secs(15);

pub(super) struct Messages {
    pub(super) listeners: Arc<Listeners>,
    changes: mpsc::UnboundedSender<Change>,
    is_down: AtomicBool,
    clock: Arc<dyn Clock>,
}

/// These reach Redis in the order they were made, so a new listener is never undone by an old one's leaving.
enum Change {
    Subscribe(String, oneshot::Sender<()>),
    Unsubscribe(String),
}

impl Messages {
    pub(super) fn start(address: Arc<Address>, clock: Arc<dyn Clock>) -> Arc<Self> {
        let (changes, receiver) = mpsc::unbounded_channel();
        let leaving = changes.clone();
        let listeners =
            Listeners::new(move |channel| drop(leaving.send(Change::Unsubscribe(channel.into()))));
        let messages = Arc::new(Self { listeners, changes, is_down: false.into(), clock });
        tokio::spawn(messages.clone().keep_up(address, receiver));
        messages
    }

    /// Listening outlasts outages: each new connection subscribes to all channels that have a listener.
    pub(super) async fn listen(&self, channel: String, may_wait: bool) -> BoxStream<'static, Bytes> {
        let messages = self.listeners.listen(&channel);
        let (confirm, confirmed) = oneshot::channel();
        let is_sent = self.changes.send(Change::Subscribe(channel, confirm)).is_ok();
        if is_sent && may_wait && !self.is_down.load(Ordering::Relaxed) {
            in_time(&*self.clock, confirmed).await;
        }
        messages
    }

    async fn keep_up(self: Arc<Self>, address: Arc<Address>, mut changes: mpsc::UnboundedReceiver<Change>) {
        let mut outage = Outage::default();
        loop {
            let rested = sleep(RETRY_PAUSE);
            let opened = timeout(CONNECT_TIME, self.open(&address)).await;
            let opened = opened.unwrap_or_else(|late| Err(late.into()));
            self.is_down.store(opened.is_err(), Ordering::Relaxed);
            match opened {
                Ok((sink, messages)) => {
                    outage.end();
                    tokio::select! {
                        _ = apply(&mut changes, sink) => {}
                        () = self.deliver(messages) => {}
                    }
                }
                Err(cause) => {
                    outage.note(&address, &cause, "Messages from other replicas are not heard.");
                    while changes.try_recv().is_ok() {}
                }
            }
            rested.await;
        }
    }

    async fn open(&self, address: &Address) -> Result<(PubSubSink, PubSubStream), Failure> {
        let (mut sink, messages) = PubSub::new(&address.login, address.connect().await?).await?.split();
        let channels = self.listeners.channels();
        if !channels.is_empty() {
            sink.subscribe(channels.iter().map(AsRef::as_ref).collect::<Vec<&str>>()).await?;
        }
        Ok((sink, messages))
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
        match timeout(KEEP_ALIVE, changes.recv()).await {
            Ok(Some(Change::Subscribe(channel, confirm))) => {
                timeout(SILENCE, sink.subscribe(channel)).await??;
                _ = confirm.send(());
            }
            Ok(Some(Change::Unsubscribe(channel))) => timeout(SILENCE, sink.unsubscribe(channel)).await??,
            Ok(None) => return Err("the server is closing".into()),
            // A refusal, as from a Redis that cannot save, is a sign of life too.
            Err(_) => match timeout(SILENCE, sink.ping::<()>()).await? {
                Err(error) if error.code().is_none() => return Err(error.into()),
                _ => {}
            },
        }
    }
}

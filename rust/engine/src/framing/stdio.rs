//! One client on a pair of pipes, a message to a line.

use std::future::{Future, poll_fn};
use std::sync::Arc;
use std::task::Poll;

use bytes::Bytes;
use futures_channel::mpsc;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;

use crate::caller::{Caller, STDIO};
use crate::client::{Client, Level};
use crate::conversation::Outbox;
use crate::engine::Engine;
use crate::lifecycle::Signal;
use crate::rpc::{Answer, Fault, escape_line_separators};
use crate::serve::{Peer, Transport};
use crate::session::{Session, SessionState, follow};
use crate::shared::{RECONNECT_DELAY, decode, random_token};

/// How many lines may wait to be written before calls wait for the client to read.
const BACKLOG: usize = 64;

/// The way in for a client's lines.
#[derive(Clone)]
pub struct Connection {
    link: Arc<Link>,
    output: mpsc::Sender<Bytes>,
}

struct Link {
    engine: Arc<Engine>,
    caller: Arc<Caller>,
    session: Session,
    /// The session's state as it was last stored, and what it says. Decoding it for each line would cost a tenth of a call.
    last_read: Mutex<(Bytes, Option<Client>, Level)>,
    input_ended: Arc<Signal>,
}

impl Link {
    async fn client_and_level(&self) -> (Option<Client>, Level) {
        let stored =
            self.engine.services.store.get(&self.session.key).await.ok().flatten().unwrap_or_default();
        let mut last_read = self.last_read.lock();
        if last_read.0 != stored {
            let SessionState { client, log_level, .. } = decode(&stored).unwrap_or_default();
            *last_read = (stored, client, log_level);
        }
        (last_read.1, last_read.2)
    }
}

impl Engine {
    /// Connects a client. The stream gives each outgoing message, and ends once the connection's clones and
    /// futures have all been dropped.
    pub fn connect(self: &Arc<Self>) -> (Connection, BoxStream<'static, Bytes>) {
        let session = Session::lasting(format!("stdio:{}", random_token()));
        let mut notices = notices(self.clone(), session.clone());
        let (output, mut replies) = mpsc::channel(BACKLOG);
        let lines = stream::poll_fn(move |task| match replies.poll_next_unpin(task) {
            Poll::Pending => notices.poll_next_unpin(task),
            ready => ready,
        });
        let link = Link {
            engine: self.clone(),
            caller: Arc::new(Caller::new(STDIO, STDIO)),
            session,
            last_read: Mutex::default(),
            input_ended: Arc::default(),
        };
        (Connection { link: Arc::new(link), output }, lines.map(escape_line_separators).boxed())
    }
}

/// Never ends: this client cannot open another stream when the store drops it.
fn notices(engine: Arc<Engine>, session: Session) -> BoxStream<'static, Bytes> {
    let attempt = move |()| {
        let clock = engine.services.clock.clone();
        let pause =
            async move { clock.sleep(RECONNECT_DELAY).await }.into_stream().flat_map(|()| stream::empty());
        let followed = follow(engine.services.clone(), session.clone(), false).into_stream();
        followed.flat_map(|notices| stream::iter(notices).flatten()).chain(pause)
    };
    stream::repeat(()).flat_map(attempt).boxed()
}

impl Connection {
    /// Serves one line, and ends once it is fully answered.
    pub fn receive(&self, line: Bytes) -> impl Future<Output = ()> + Send + 'static + use<> {
        let Self { link, mut output } = self.clone();
        async move {
            if line.trim_ascii().is_empty() {
                return;
            }
            let engine = &link.engine;
            let (client, log_level) = link.client_and_level().await;
            let peer = Peer {
                caller: link.caller.clone(),
                head: None,
                host: engine.services.workers.clone(),
                outbox: Outbox::new(true),
                transport: Transport::Stdio { input_ended: link.input_ended.clone() },
                session: Some(link.session.clone()),
                client,
                log_level,
            };
            let mut conversation = peer.converse(engine.clone(), line);
            while let Some(event) = conversation.next().await {
                let Some(json) = event.into_json() else { continue };
                if poll_fn(|task| output.poll_ready(task))
                    .await
                    .and_then(|()| output.start_send(json))
                    .is_err()
                {
                    return;
                }
            }
        }
    }

    /// Answers a line that was too long to be read.
    pub fn refuse_oversized(&self) {
        let limit = self.link.engine.body_limit();
        let fault = Fault::invalid_request(format!("The message is over the limit of {limit} bytes."));
        // A new sender always has room for one message, so this fails only when nobody reads.
        let _ = self.output.clone().try_send(Answer::fault(None, fault).json);
    }

    /// Ends whatever waits for the client to say more.
    pub fn end_input(&self) {
        self.link.input_ended.raise();
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.engine.forget(&self.session);
    }
}

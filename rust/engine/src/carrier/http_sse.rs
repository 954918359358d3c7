//! HTTP+SSE. A post is served where it arrives, and all that it says goes through the store to the stream.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, stream};
use http::header::{CONNECTION, CONTENT_LENGTH};
use http::{HeaderValue, StatusCode};

use super::empty;
use super::events::{idle_stream, message_event};
use crate::conversation::{Conversation, Outbox};
use crate::engine::{Engine, Place};
use crate::exchange::{RequestHead, Response, ResponseBody};
use crate::guard::Caller;
use crate::host::Host;
use crate::rpc::Fault;
use crate::serve::{Carrier, Peer};
use crate::session::{Opener, Session, follow};
use crate::shared::{is_token, random_token};

pub(super) const ROUTE: &str = "/sse";
pub(super) const POST_ROUTE: &str = "/sse/message";
const ID_PARAMETER: &str = "sessionId=";

/// How long a container's post may wait for its call. Some clients send nothing more until they have the 202.
const PATIENCE: Duration = Duration::from_millis(250);

fn session_of(id: &str) -> Session {
    Session::expiring(format!("sse:{id}"))
}

fn addressed_session(head: &RequestHead) -> Option<Session> {
    let id = head.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(ID_PARAMETER))?;
    is_token(id).then(|| session_of(id))
}

fn identity(caller: &Caller) -> (String, String) {
    (caller.authenticator.into(), caller.name.clone())
}

/// Ends the session with its stream.
struct OpenStream {
    engine: Arc<Engine>,
    session: Session,
    _slot: Place,
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.engine.forget(&self.session);
    }
}

pub(super) async fn open(
    engine: &Arc<Engine>,
    head: &RequestHead,
    caller: &Caller,
) -> Result<Response, Fault> {
    let id = random_token();
    let open = OpenStream {
        engine: engine.clone(),
        session: session_of(&id).held_by(caller),
        _slot: engine.open_stream(caller)?,
    };
    // Only a key is looked up anew for each post. A token or a login could end while the stream stays open.
    let voucher = (caller.authenticator == "key").then(|| engine.guard.vouch(caller));
    let opener = Opener { identity: identity(caller), voucher };
    open.session.change(&*engine.services.store, |state| state.opener = Some(opener.clone())).await?;
    let messages = follow(engine.clone(), open.session.clone(), false).await?;
    let (prefix, path) = (engine.guard.public_prefix(head), head.uri.path().trim_end_matches('/'));
    let endpoint = format!("event: endpoint\ndata: {prefix}{path}/message?{ID_PARAMETER}{id}\n\n");
    let events = messages.map(|json| message_event(None, &json));
    Ok(idle_stream(engine, endpoint.into(), events, engine.drained.raised(), open))
}

/// The caller who opened the stream, for a post with no credentials: some clients send their key only once.
pub(super) async fn vouched_caller(engine: &Engine, head: &RequestHead) -> Option<Arc<Caller>> {
    if engine.guard.has_credentials(head) || engine.guard.screen(head).is_err() {
        return None;
    }
    let state = addressed_session(head)?.read(&*engine.services.store).await.ok()??;
    engine.guard.recall(&state.opener?.voucher?).await
}

pub(super) async fn post(
    engine: &Arc<Engine>,
    head: &Arc<RequestHead>,
    caller: Arc<Caller>,
    body: Bytes,
    host: &Arc<dyn Host>,
) -> Result<Response, Fault> {
    let store = &*engine.services.store;
    let session = addressed_session(head).ok_or_else(|| no_stream(engine))?;
    let state = session.read(store).await?.unwrap_or_default();
    if state.opener.is_none_or(|opener| opener.identity != identity(&caller))
        || !session.has_stream(store).await?
    {
        return Err(no_stream(engine));
    }
    let outbox = Outbox::new(true);
    let peer = Peer {
        caller,
        head: Some(head.clone()),
        host: host.clone(),
        outbox: outbox.clone(),
        carrier: Carrier::HttpSse,
        session: Some(session.clone()),
        client: state.client,
        log_level: state.log_level,
    };
    let work = relay(engine.clone(), session, peer.converse(engine.clone(), body));
    if !host.lends_request_thread() {
        engine.spawn(work);
        return Ok(empty(StatusCode::ACCEPTED));
    }
    let mut work = engine.counted(work);
    Ok(match engine.patience.within(PATIENCE, &mut work).await {
        Some(()) => empty(StatusCode::ACCEPTED),
        None if outbox.is_idle() => {
            engine.services.spawner.spawn(work);
            empty(StatusCode::ACCEPTED)
        }
        None => accepted_while(work),
    })
}

/// A complete 202 whose empty stream goes on using the request thread. Its connection is busy until then, so the
/// client is told to take another.
fn accepted_while(work: BoxFuture<'static, ()>) -> Response {
    let rest = work.into_stream().flat_map(|()| stream::empty());
    let mut response = empty(StatusCode::ACCEPTED);
    *response.body_mut() = ResponseBody::Stream(stream::iter([Bytes::new()]).chain(rest).boxed());
    response
        .headers_mut()
        .extend([(CONTENT_LENGTH, HeaderValue::from(0)), (CONNECTION, HeaderValue::from_static("close"))]);
    response
}

/// Passes on what the conversation says, until it ends or the stream has gone.
async fn relay(engine: Arc<Engine>, session: Session, mut conversation: Conversation) {
    let store = &*engine.services.store;
    loop {
        let is_heard = match engine.patience.within(engine.settings.heartbeat(), conversation.next()).await {
            Some(None) => return,
            Some(Some(event)) => match event.into_json() {
                Some(json) => session.send(store, json).await,
                None => continue,
            },
            None => session.has_stream(store).await,
        };
        if !is_heard.unwrap_or(false) {
            return;
        }
    }
}

fn no_stream(engine: &Engine) -> Fault {
    let mut message =
        "No HTTP+SSE stream of this caller has this sessionId. If it has closed, open a new one.".to_owned();
    if !engine.services.store.is_shared() {
        message += " If another replica holds it, give all replicas one sharedStore(url), route each client to one \
                    replica, or use Streamable HTTP.";
    }
    Fault::invalid_request(message).with_status(StatusCode::NOT_FOUND)
}

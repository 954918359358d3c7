//! HTTP+SSE. A post is served where it arrives, and all that it says goes through the store to the stream.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, select};
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, stream};
use http::header::{CONNECTION, CONTENT_LENGTH};
use http::{HeaderValue, StatusCode};

use super::empty;
use super::events::{comments, idle_stream, message_event};
use crate::caller::Caller;
use crate::conversation::{Conversation, Outbox};
use crate::engine::{Engine, StreamSlot};
use crate::exchange::{RequestHead, Response, ResponseBody};
use crate::host::Host;
use crate::rpc::Fault;
use crate::serve::{Peer, Transport};
use crate::session::{Opener, Session, SessionState, follow};
use crate::shared::{is_token, random_token};

pub(super) const POST_ROUTE: &str = "/sse/message";
const ID_PARAMETER: &str = "sessionId=";

/// How long a container's post may wait for its call. Some clients send nothing more until they have the 202.
const POST_WAIT: Duration = Duration::from_millis(250);

/// Some clients take only numbers for ids, and some mistake a request for the reply to their own with that id.
const FIRST_PING_ID: u64 = 1_000_000_000;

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
    _slot: StreamSlot,
}

impl Drop for OpenStream {
    fn drop(&mut self) {
        let Self { engine, session, .. } = self;
        engine.spawn(engine.running.depart(engine.services.store.clone(), session));
        engine.forget(session);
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
    let opener = Opener { identity: identity(caller), voucher: caller.voucher() };
    open.session.change(&*engine.services.store, |state| state.opener = Some(opener.clone())).await?;
    let messages = follow(engine.services.clone(), open.session.clone(), false).await?;
    let (prefix, path) = (engine.policy.access.public_prefix(head), head.uri.path().trim_end_matches('/'));
    let endpoint = format!("event: endpoint\ndata: {prefix}{path}/message?{ID_PARAMETER}{id}\n\n");
    let has_spoken = Arc::<AtomicBool>::default();
    let heartbeats = pings(engine.clone(), open.session.clone(), has_spoken.clone());
    let events = messages.map(move |json| {
        has_spoken.store(true, Ordering::Relaxed);
        message_event(None, json)
    });
    Ok(idle_stream(endpoint.into(), events, heartbeats, engine.revoked_or(&engine.drained, caller), open))
}

/// A `ping` at each heartbeat, since some of this transport's clients hang up at a comment. Their answers are
/// dropped. A client that has had replies without a handshake is stateless, knows no `ping`, and gets the comment.
fn pings(engine: Arc<Engine>, session: Session, has_spoken: Arc<AtomicBool>) -> BoxStream<'static, Bytes> {
    let beats = comments(&engine);
    let start = (engine, session, has_spoken, beats, FIRST_PING_ID, false);
    let pings =
        stream::unfold(start, |(engine, session, has_spoken, mut beats, id, mut shook_hands)| async move {
            let mut beat = beats.next().await?;
            let is_new = !has_spoken.load(Ordering::Relaxed);
            if !is_new && !shook_hands {
                let state = session.read(&*engine.services.store).await;
                shook_hands = !matches!(state, Ok(Some(SessionState { client: None, .. })));
            }
            if is_new || shook_hands {
                beat =
                    message_event(None, format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"ping"}}"#).into());
            }
            Some((beat, (engine, session, has_spoken, beats, id + 1, shook_hands)))
        });
    pings.boxed()
}

/// The caller who opened the stream, for a post with no credentials: some clients send their key only once.
pub(super) async fn vouched_caller(engine: &Engine, head: &RequestHead) -> Option<Arc<Caller>> {
    if engine.policy.access.has_credentials(head) || engine.policy.access.check_site(head).is_err() {
        return None;
    }
    let state = addressed_session(head)?.read(&*engine.services.store).await.ok()??;
    engine.policy.access.recall(&state.opener?.voucher?).await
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
    let departure = engine.running.departure(&session);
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
        transport: Transport::HttpSse,
        session: Some(session.clone()),
        client: state.client,
        log_level: state.log_level,
    };
    let relayed = relay(engine.clone(), session, peer.converse(engine.clone(), body));
    // The departure is looked at first, so that a call whose turn has come at the same time does not run.
    let work = select(departure.into_future(), relayed.boxed()).map(drop);
    if !host.lends_request_thread() {
        engine.spawn(work);
        return Ok(empty(StatusCode::ACCEPTED));
    }
    let mut work = engine.counted(work);
    Ok(match engine.timeouts.within(POST_WAIT, &mut work).await {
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
        let is_heard = match engine.timeouts.within(engine.settings.heartbeat(), conversation.next()).await {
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

//! Streamable HTTP. A reply is plain JSON unless something must go ahead of it.

use std::future::ready;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderMap, StatusCode};
use serde::Deserialize;

use super::events::{EVENT_STREAM, HEARTBEAT, Idle, comments, event_stream, idle_stream, message_event};
use super::resumable::{Resumable, resume};
use super::{empty, whole, wrong_method};
use crate::caller::Caller;
use crate::client::{Client, Level};
use crate::conversation::{Conversation, Event, Outbox};
use crate::engine::Engine;
use crate::exchange::{RequestHead, Response, SESSION_HEADER, respond};
use crate::host::Host;
use crate::revision::Revision;
use crate::rpc::{Answer, Fault};
use crate::serve::{Peer, Transport, named_revision, version_header};
use crate::session::{Session, follow, read_id};
use crate::shared::decode;

/// Which forms of reply a request accepts. One that names neither gets JSON.
struct Accepts {
    json: bool,
    events: bool,
}

impl Accepts {
    fn of(headers: &HeaderMap) -> Self {
        let mut values = headers.get_all(ACCEPT).into_iter().peekable();
        // What every official client sends needs no parsing.
        let takes_both = values.peek().is_none_or(|first| *first == "application/json, text/event-stream");
        if takes_both {
            return Self { json: true, events: true };
        }
        let mut accepts = Self { json: false, events: false };
        let ranges = values.flat_map(|value| value.as_bytes().split(|byte| *byte == b','));
        for range in ranges {
            let mut parts = range.split(|byte| *byte == b';').map(<[u8]>::trim_ascii);
            let media = parts.next().unwrap_or_default();
            let is_zero = |weight: &[u8]| weight.iter().all(|digit| b"0.".contains(digit));
            if !parts.any(|parameter| parameter.strip_prefix(b"q=").is_some_and(is_zero)) {
                let is_one_of =
                    |names: [&str; 3]| names.iter().any(|name| media.eq_ignore_ascii_case(name.as_bytes()));
                accepts.json |= is_one_of(["application/json", "application/*", "*/*"]);
                accepts.events |= is_one_of(["text/event-stream", "text/*", "*/*"]);
            }
        }
        accepts.json |= !accepts.events;
        accepts
    }
}

struct Joined {
    session: Session,
    client: Client,
    log_level: Level,
}

fn named(head: &RequestHead, caller: &Caller) -> Option<(Session, Client)> {
    read_id(head.header(&SESSION_HEADER)?.to_str().ok()?, caller)
}

/// The session that a request names. If the store fails, the session goes on with its defaults.
async fn join(engine: &Engine, head: &RequestHead, caller: &Caller) -> Result<Option<Joined>, Fault> {
    let version = version_header(head).and_then(Revision::parse);
    if head.header(&SESSION_HEADER).is_none_or(|id| id.is_empty())
        || version.is_some_and(Revision::is_stateless)
    {
        return Ok(None);
    }
    let gone = || {
        let message = "The session has ended, or is not this caller's. Send initialize without a session id.";
        Fault::invalid_request(message).with_status(StatusCode::NOT_FOUND)
    };
    let (session, client) = named(head, caller).ok_or_else(gone)?;
    let state = session.read(&*engine.services.store).await.ok().flatten().unwrap_or_default();
    if state.ended { Err(gone()) } else { Ok(Some(Joined { session, client, log_level: state.log_level })) }
}

pub(super) async fn post(
    engine: &Arc<Engine>,
    head: &Arc<RequestHead>,
    caller: Arc<Caller>,
    body: Bytes,
    host: &Arc<dyn Host>,
) -> Result<Response, Fault> {
    let joined = match join(engine, head, &caller).await {
        // Some clients keep sending the old id while they start afresh.
        Err(_) if is_initialize(&body) => None,
        joined => joined?,
    };
    let accepts = Accepts::of(&head.headers);
    let session_holder = joined.is_some().then(|| caller.clone());
    let (session, client, log_level) = match joined {
        Some(Joined { session, client, log_level }) => (Some(session), Some(client), log_level),
        None => (None, None, Level::default()),
    };
    let (host, outbox) = (host.clone(), Outbox::new(accepts.events));
    let peer = Peer {
        caller,
        head: Some(head.clone()),
        host,
        outbox,
        transport: Transport::Streamable,
        session,
        client,
        log_level,
    };
    let mut conversation = peer.converse(engine.clone(), body);

    // A slow call becomes a stream too: heartbeats keep proxies patient, and show a container that the client left.
    let first = if accepts.events {
        engine.timeouts.within(engine.settings.heartbeat(), conversation.next()).await.flatten()
    } else {
        conversation.next().await
    };
    Ok(match first {
        Some(Event::Done(None)) if conversation.was_cancelled() => no_events(),
        Some(Event::Done(None)) => empty(StatusCode::ACCEPTED),
        Some(Event::Done(Some(answer))) if accepts.json || !answer.status.is_success() => whole(answer),
        Some(Event::Done(Some(answer))) => single_event(answer),
        first => {
            streamed(engine, first, conversation, session_holder.and_then(|caller| named(head, &caller)))
        }
    })
}

fn is_initialize(body: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Named {
        method: String,
    }
    decode(body).is_some_and(|Named { method }| method == "initialize")
}

fn single_event(answer: Answer) -> Response {
    let mut response = whole(Answer { json: message_event(None, answer.json), ..answer });
    response.headers_mut().insert(CONTENT_TYPE, EVENT_STREAM);
    response
}

/// A request must get JSON or a stream, but a cancelled one should get no response.
fn no_events() -> Response {
    respond(StatusCode::OK, &[(CONTENT_TYPE, "text/event-stream")], Bytes::new())
}

fn streamed(
    engine: &Arc<Engine>,
    first: Option<Event>,
    rest: Conversation,
    resumable: Option<(Session, Client)>,
) -> Response {
    let is_idle = rest.is_idle();
    let opening = stream::iter(first.is_none().then_some(HEARTBEAT));
    let events = stream::iter(first).chain(rest);
    let mut response = match resumable {
        Some((session, Client { revision, .. })) => event_stream(
            opening.chain(Resumable::new(engine, &session, revision, events.boxed())),
            comments(engine),
        ),
        None => {
            let framed =
                events.filter_map(|event| ready(event.into_json().map(|json| message_event(None, json))));
            event_stream(opening.chain(framed), comments(engine))
        }
    };
    if is_idle {
        response.extensions_mut().insert(Idle);
    }
    response
}

pub(super) async fn get(
    engine: &Arc<Engine>,
    head: &RequestHead,
    caller: &Caller,
) -> Result<Response, Fault> {
    named_revision(engine, version_header(head))?;
    let Some(Joined { session, .. }) = join(engine, head, caller).await? else {
        let endpoint = engine.policy.access.public_endpoint(head);
        return Err(wrong_method(
            "POST",
            &format!("GET needs an Mcp-Session-Id. HTTP+SSE clients connect to {endpoint}/sse."),
        ));
    };
    if !Accepts::of(&head.headers).events {
        let rule = "GET needs an Accept header that allows text/event-stream.";
        return Err(Fault::invalid_request(rule).with_status(StatusCode::NOT_ACCEPTABLE));
    }
    let slot = engine.open_stream(caller)?;
    let last_event = head.headers.get("last-event-id").and_then(|id| id.to_str().ok());
    let events = match resume(engine, &session, last_event.unwrap_or_default()).await? {
        Some(missed) => missed,
        None => {
            // A message may go on one stream only, and the older one is most likely dead.
            session.end_stream(&*engine.services.store).await?;
            follow(engine.services.clone(), session, true)
                .await?
                .map(|json| message_event(None, json))
                .boxed()
        }
    };
    Ok(idle_stream(HEARTBEAT, events, comments(engine), engine.revoked_or(&engine.closing, caller), slot))
}

pub(super) async fn delete(engine: &Engine, head: &RequestHead, caller: &Caller) -> Result<Response, Fault> {
    named_revision(engine, version_header(head))?;
    let joined = join(engine, head, caller).await?;
    let joined = joined
        .ok_or_else(|| wrong_method("POST", "DELETE needs the Mcp-Session-Id of the session to end."))?;
    joined.session.end(&*engine.services.store).await?;
    Ok(empty(StatusCode::OK))
}

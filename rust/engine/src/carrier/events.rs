//! Server-sent events.

use std::future::Future;
use std::task::Poll;

use bytes::Bytes;
use futures_util::stream::{self, Stream};
use futures_util::{FutureExt, StreamExt};
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderName, HeaderValue};

use crate::engine::Engine;
use crate::exchange::{Response, ResponseBody};

pub(super) const EVENT_STREAM: HeaderValue = HeaderValue::from_static("text/event-stream");
/// A comment, which clients ignore and proxies count as traffic.
pub(super) const HEARTBEAT: Bytes = Bytes::from_static(b":\n\n");

/// In a response's extensions: its stream will submit no job, so it needs no request thread.
#[derive(Debug, Clone, Copy)]
pub struct Idle;

pub(super) fn message_event(id: Option<&str>, json: &[u8]) -> Bytes {
    let id = id.map(|id| format!("id: {id}\n")).unwrap_or_default();
    [id.as_bytes(), b"event: message\ndata: ", json, b"\n\n"].concat().into()
}

/// A response of events, with heartbeats between them.
pub(super) fn event_stream(engine: &Engine, events: impl Stream<Item = Bytes> + Send + 'static) -> Response {
    let (clock, period) = (engine.services.clock.clone(), engine.settings.heartbeat());
    let (mut events, mut beat) = (events.boxed(), clock.sleep(period));
    let body = stream::poll_fn(move |task| match events.poll_next_unpin(task) {
        Poll::Pending => beat.poll_unpin(task).map(|()| {
            beat = clock.sleep(period);
            Some(HEARTBEAT)
        }),
        ready => ready,
    });
    let mut response = Response::new(ResponseBody::Stream(body.fuse().boxed()));
    response.headers_mut().extend([
        (CONTENT_TYPE, EVENT_STREAM),
        (CACHE_CONTROL, HeaderValue::from_static("no-cache, no-transform")),
        (HeaderName::from_static("x-accel-buffering"), HeaderValue::from_static("no")),
    ]);
    response
}

/// A stream that runs none of the host's code. It starts at once, and keeps `held` until `end` or its own.
pub(super) fn idle_stream(
    engine: &Engine,
    first: Bytes,
    events: impl Stream<Item = Bytes> + Send + 'static,
    end: impl Future<Output = ()> + Send + 'static,
    held: impl Send + 'static,
) -> Response {
    let end = end.map(move |()| drop(held));
    let (mut events, mut end) = (stream::iter([first]).chain(events).boxed(), end.boxed());
    // Events come first, so that replies that were already sent get out before the end.
    let body = stream::poll_fn(move |task| match events.poll_next_unpin(task) {
        Poll::Pending => end.poll_unpin(task).map(|()| None),
        ready => ready,
    });
    let mut response = event_stream(engine, body);
    response.extensions_mut().insert(Idle);
    response
}

//! Server-sent events.

use std::future::Future;
use std::task::Poll;

use bytes::Bytes;
use futures_util::stream::{self, BoxStream, Stream};
use futures_util::{FutureExt, StreamExt};
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderName, HeaderValue};

use crate::engine::Engine;
use crate::exchange::{Response, ResponseBody};
use crate::rpc::escape_line_separators;

pub(super) const EVENT_STREAM: HeaderValue = HeaderValue::from_static("text/event-stream");
/// A comment, which Streamable HTTP's clients ignore and proxies count as traffic.
pub(super) const HEARTBEAT: Bytes = Bytes::from_static(b":\n\n");

/// In a response's extensions: its stream will submit no job, so it needs no request thread.
#[derive(Debug, Clone, Copy)]
pub struct Idle;

pub(super) fn message_event(id: Option<&str>, json: Bytes) -> Bytes {
    let id = id.map(|id| format!("id: {id}\n")).unwrap_or_default();
    [id.as_bytes(), b"event: message\ndata: ", &escape_line_separators(json), b"\n\n"].concat().into()
}

/// A comment at each heartbeat.
pub(super) fn comments(engine: &Engine) -> BoxStream<'static, Bytes> {
    let (clock, period) = (engine.services.clock.clone(), engine.settings.heartbeat());
    let mut beat = clock.sleep(period);
    let beats = stream::poll_fn(move |task| {
        beat.poll_unpin(task).map(|()| {
            beat = clock.sleep(period);
            Some(HEARTBEAT)
        })
    });
    beats.boxed()
}

/// A response of events, with heartbeats between them.
pub(super) fn event_stream(
    events: impl Stream<Item = Bytes> + Send + 'static,
    mut heartbeats: BoxStream<'static, Bytes>,
) -> Response {
    let mut events = events.boxed();
    let body = stream::poll_fn(move |task| match events.poll_next_unpin(task) {
        Poll::Pending => heartbeats.poll_next_unpin(task),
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
    first: Bytes,
    events: impl Stream<Item = Bytes> + Send + 'static,
    heartbeats: BoxStream<'static, Bytes>,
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
    let mut response = event_stream(body, heartbeats);
    response.extensions_mut().insert(Idle);
    response
}

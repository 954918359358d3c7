//! Turns a panic in the engine into an answer.

use std::panic::AssertUnwindSafe;

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use graft_engine::exchange::{Response, ResponseBody};
use http::{HeaderValue, StatusCode, header};

/// The answer to a request that made the engine panic.
pub(crate) const INTERNAL_ERROR: &[u8] =
    br#"{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"Internal error. See the server's log."}}"#;

/// The response, or an error in its place or at the end of its stream.
pub(crate) fn contained(response: impl Future<Output = Response>) -> impl Future<Output = Response> {
    AssertUnwindSafe(response)
        .catch_unwind()
        .map(|response| response.unwrap_or_else(|_| failed()).map(contain_stream))
}

fn contain_stream(body: ResponseBody) -> ResponseBody {
    let ResponseBody::Stream(parts) = body else { return body };
    let last_event = |_| [b"event: message\ndata: ", INTERNAL_ERROR, b"\n\n"].concat().into();
    ResponseBody::Stream(
        AssertUnwindSafe(parts).catch_unwind().map(move |part| part.unwrap_or_else(last_event)).boxed(),
    )
}

fn failed() -> Response {
    let mut response = Response::new(ResponseBody::Whole(Bytes::from_static(INTERNAL_ERROR)));
    *response.status_mut() = StatusCode::INTERNAL_SERVER_ERROR;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}

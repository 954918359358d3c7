//! The HTTP answers that the guard gives by itself.

use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderValue, StatusCode};
use serde_json::{Value, json};

use crate::exchange::{Response, ResponseBody};

pub(super) fn answer(status: StatusCode, content_type: &'static str, body: String) -> Response {
    let mut response = Response::new(ResponseBody::Whole(Bytes::from(body)));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

pub(super) fn answer_json(status: StatusCode, body: &Value) -> Response {
    answer(status, "application/json", body.to_string())
}

/// A JSON-RPC error for a request whose id has not been read.
pub(super) fn refuse(status: StatusCode, message: &str) -> Response {
    let code = if status.is_server_error() { -32603 } else { -32600 };
    let error = json!({"jsonrpc": "2.0", "id": null, "error": {"code": code, "message": message}});
    let mut response = answer_json(status, &error);
    if status == StatusCode::SERVICE_UNAVAILABLE {
        response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("1"));
    }
    response
}

//! JSON-RPC errors.

use http::header::{CACHE_CONTROL, RETRY_AFTER};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::Ability;
use crate::revision::Revision;

/// An error object, and how it travels over HTTP.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) code: i32,
    pub(crate) message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    data: Option<Box<Value>>,
    // 200 unless set: older clients read 404 as "session gone", and many hide the body of any other status.
    #[serde(skip)]
    pub(crate) status: StatusCode,
    #[serde(skip)]
    pub(crate) headers: Option<Box<HeaderMap>>,
}

impl Fault {
    fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None, status: StatusCode::OK, headers: None }
    }

    pub(crate) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn with_header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.get_or_insert_default().insert(name, value);
        self
    }

    fn with_data(self, data: Value) -> Self {
        Self { data: Some(Box::new(data)), ..self }
    }

    pub(crate) fn parse(cause: impl std::fmt::Display) -> Self {
        Self::new(-32700, format!("The message is not JSON: {cause}.")).with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn invalid_request(message: impl Into<String>) -> Self {
        Self::new(-32600, message).with_status(StatusCode::BAD_REQUEST)
    }

    /// The policy's refusal of an HTTP request.
    pub(crate) fn refused(status: StatusCode, why: &str) -> Self {
        let fault =
            Self::new(if status.is_server_error() { -32603 } else { -32600 }, why).with_status(status);
        let fault = fault.with_header(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        if status == StatusCode::SERVICE_UNAVAILABLE {
            fault.with_header(RETRY_AFTER, 1.into())
        } else {
            fault
        }
    }

    pub(crate) fn unknown_method(method: &str, revision: Revision) -> Self {
        let message = format!("There is no method \"{}\" in revision {}.", excerpt(method), revision.name());
        let status = if revision.is_stateless() { StatusCode::NOT_FOUND } else { StatusCode::OK };
        Self::new(-32601, message).with_status(status)
    }

    pub(crate) fn invalid_params(message: impl Into<String>) -> Self {
        Self::new(-32602, message)
    }

    pub(crate) fn missing_param(name: &str) -> Self {
        Self::invalid_params(format!("params.{name} is required."))
    }

    /// There is no such tool, prompt or task.
    pub(crate) fn unknown(what: &str, name: &str) -> Self {
        Self::invalid_params(format!("Unknown {what}: {}", excerpt(name)))
    }

    pub(crate) fn resource_not_found(uri: &str, revision: Revision) -> Self {
        let code = if revision.is_stateless() { -32602 } else { -32002 };
        Self::new(code, format!("Resource not found: {}", excerpt(uri))).with_data(json!({"uri": uri}))
    }

    pub(crate) fn internal(message: impl Into<String>) -> Self {
        Self::new(-32603, message)
    }

    /// MCP has no code for this, so it is the Language Server Protocol's.
    pub(crate) fn cancelled() -> Self {
        Self::new(-32800, "The request was cancelled.")
    }

    pub(crate) fn panicked() -> Self {
        Self::internal("Internal error. See the server's log.")
    }

    /// The request is sound, and may work later or on another replica.
    pub(crate) fn unavailable(message: impl Into<String>) -> Self {
        Self::internal(message).with_status(StatusCode::SERVICE_UNAVAILABLE)
    }

    pub(crate) fn shutting_down() -> Self {
        Self::unavailable("The server is shutting down. Try again.")
    }

    pub(crate) fn header_mismatch(header: &str, source: &str) -> Self {
        let message = format!("The {header} header must be sent once, and equal {source}.");
        Self::new(-32020, message).with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn lacks(ability: Ability) -> Self {
        Self::new(-32021, format!("This needs a client that can {}.", ability.in_words()))
            .with_data(json!({"requiredCapabilities": ability.declaration()}))
            .with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn unsupported_revision(requested: &str, supported: &[String]) -> Self {
        Self::new(-32022, format!("Unsupported protocol version: {}", excerpt(requested)))
            .with_data(json!({"supported": supported, "requested": requested}))
            .with_status(StatusCode::BAD_REQUEST)
    }
}

/// As much of a client's text as a message should repeat.
pub(super) fn excerpt(text: &str) -> &str {
    text.char_indices().nth(200).map_or(text, |(end, _)| &text[..end])
}

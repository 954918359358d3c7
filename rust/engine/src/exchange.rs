//! An HTTP request and its response, the same for the own listener and a servlet container.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri};

/// Where HTTP+SSE is served, below the endpoint.
pub(crate) const SSE_ROUTE: &str = "/sse";
/// Where files' URLs lie, below the endpoint.
pub(crate) const FILE_ROUTE: &str = "/files/";
pub(crate) static SESSION_HEADER: HeaderName = HeaderName::from_static("mcp-session-id");

/// Where the engine is mounted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mount {
    /// The endpoint's path as it reaches this process, such as `/shop/mcp`, with no closing slash.
    pub endpoint: String,
    /// Who listens.
    pub kind: MountKind,
}

/// Who listens for a mount.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MountKind {
    /// Our own listener, on a loopback address.
    Loopback,
    /// Our own listener, on an address that other machines reach.
    Network,
    /// The host's servlet container.
    Container,
}

/// All of a request but its body.
#[derive(Debug)]
pub struct RequestHead {
    /// The method.
    pub method: Method,
    /// Path and query.
    pub uri: Uri,
    /// The headers.
    pub headers: HeaderMap,
    /// The peer's address, without its port.
    pub peer: Arc<str>,
    /// Where the request arrived.
    pub mount: Arc<Mount>,
}

impl RequestHead {
    /// A header's first value. For a name that `http` has no constant for, this is quicker than hashing it.
    pub(crate) fn header(&self, name: &HeaderName) -> Option<&HeaderValue> {
        self.headers.iter().find_map(|(present, value)| (present == name).then_some(value))
    }

    /// The path below the endpoint (`""` for the endpoint itself), or the whole path if it lies outside.
    pub fn route(&self) -> &str {
        let path = self.uri.path();
        match path.strip_prefix(&self.mount.endpoint) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => rest.trim_end_matches('/'),
            _ if path == "/" => path,
            _ => path.trim_end_matches('/'),
        }
    }
}

/// The body of a response.
pub enum ResponseBody {
    /// Written at once.
    Whole(Bytes),
    /// Each item is written and flushed. The stream is dropped when the client goes away.
    Stream(BoxStream<'static, Bytes>),
}

/// A response.
pub type Response = http::Response<ResponseBody>;

/// A response that is written at once.
pub(crate) fn respond(
    status: StatusCode,
    headers: &[(HeaderName, &'static str)],
    body: impl Into<Bytes>,
) -> Response {
    let mut response = Response::new(ResponseBody::Whole(body.into()));
    *response.status_mut() = status;
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

//! An HTTP request and its response, the same for the own listener and a servlet container.

use std::future::Future;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};

use crate::guard::Permit;
use crate::shares::{Budget, Holder};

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

/// A request body that has not been read yet, so that a refusal costs no reading.
pub trait BodySource: Send {
    /// Learns whose request this is. The error says why the transport has no room for more of theirs.
    fn admit(&mut self, _admitted: Admitted<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Reads the whole body, and stops as soon as it is known to be over `limit` bytes.
    fn read(self, limit: usize) -> impl Future<Output = Result<Bytes, BodyError>> + Send;
}

/// What a transport needs to put its own holdings down to a request's caller.
pub struct Admitted<'a> {
    /// The caller.
    pub holder: Holder,
    /// What buffers are charged to.
    pub budget: &'a Budget,
    /// In a container: to be kept for as long as the request keeps its thread.
    pub thread: Option<Permit>,
}

/// Why a body could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BodyError {
    /// It is over the limit.
    TooLarge,
    /// The client sent it too slowly.
    TimedOut,
    /// The connection broke.
    Broken,
    /// Its caller has no memory left for it.
    NoRoom,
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

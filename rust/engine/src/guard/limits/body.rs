//! The size of a request's body, the time that it may take, and the native memory that bodies hold.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bytes::Bytes;
use http::header::{CONNECTION, CONTENT_LENGTH};
use http::{HeaderValue, StatusCode};

use crate::exchange::{BodyError, BodySource, MountKind, RequestHead, Response, ResponseBody};
use crate::guard::Guard;
use crate::guard::watch::Rejection;

/// Bodies up to this size are bounded by the cap on connections, so that large ones cannot crowd them out.
const SMALL: usize = 64 << 10;

pub(in crate::guard) struct Memory {
    cap: usize,
    used: AtomicUsize,
}

pub(in crate::guard) struct Lease {
    memory: Arc<Memory>,
    bytes: usize,
}

pub(in crate::guard) struct NoRoom;

impl Drop for Lease {
    fn drop(&mut self) {
        self.memory.used.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

struct Counted {
    body: Bytes,
    _lease: Lease,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.body
    }
}

impl Memory {
    pub(super) fn new(cap: usize) -> Self {
        Self { cap, used: AtomicUsize::new(0) }
    }

    pub(in crate::guard) fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    /// Only replies can overdraw, since they exist before they are counted.
    pub(in crate::guard) fn is_overdrawn(&self) -> bool {
        self.used() > self.cap
    }

    fn reserve(self: &Arc<Self>, bytes: usize) -> Option<Lease> {
        let fits = |used: usize| used.checked_add(bytes).filter(|sum| *sum <= self.cap);
        self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits).ok()?;
        Some(Lease { memory: self.clone(), bytes })
    }

    /// Counts what is large until the lease is dropped, or refuses it.
    pub(in crate::guard) fn hold(self: &Arc<Self>, bytes: usize) -> Result<Option<Lease>, NoRoom> {
        if bytes <= SMALL { Ok(None) } else { self.reserve(bytes).map(Some).ok_or(NoRoom) }
    }

    /// Counts a large body until the last part of it is dropped.
    fn count(self: &Arc<Self>, body: Bytes) -> Bytes {
        if body.len() <= SMALL {
            return body;
        }
        self.used.fetch_add(body.len(), Ordering::Relaxed);
        Bytes::from_owner(Counted { _lease: Lease { memory: self.clone(), bytes: body.len() }, body })
    }

    pub(in crate::guard) fn charge(self: &Arc<Self>, response: &mut Response) {
        if let ResponseBody::Whole(body) = response.body_mut() {
            *body = self.count(std::mem::take(body));
        }
    }
}

impl Guard {
    /// The most bytes that a request's body, or a line on standard input, may have.
    pub fn body_limit(&self) -> usize {
        self.limits.settings.max_body
    }

    /// Reads an admitted request's body within the limits of size, time, memory and container threads.
    pub async fn read_body(&self, head: &RequestHead, body: impl BodySource) -> Result<Bytes, Response> {
        let limits = &self.limits;
        let declared =
            head.headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
        let size = declared.unwrap_or(self.body_limit() as u64);
        if size > self.body_limit() as u64 {
            return Err(self.unread(head, Some(BodyError::TooLarge)));
        }
        let reserved = limits.memory.hold(size as usize).map_err(|NoRoom| self.unread(head, None))?;
        let _thread = match head.mount.kind {
            MountKind::Container => {
                Some(limits.request_threads.try_enter().ok_or_else(|| self.unread(head, None))?)
            }
            MountKind::Loopback | MountKind::Network => None,
        };
        let longest_wait = Duration::from_millis(limits.settings.body_timeout);
        let read = limits.patience.within(longest_wait, pin!(body.read(self.body_limit()))).await;
        drop(reserved);
        match read.unwrap_or(Err(BodyError::TimedOut)) {
            Ok(body) => Ok(limits.memory.count(body)),
            Err(error) => Err(self.unread(head, Some(error))),
        }
    }

    /// With no `error`, the server had no room for the body.
    fn unread(&self, head: &RequestHead, error: Option<BodyError>) -> Response {
        let (kind, status, why) = match error {
            Some(BodyError::TooLarge) => (
                Rejection::Body,
                StatusCode::PAYLOAD_TOO_LARGE,
                format!(
                    "The request is too large: the limit is {} bytes (the server's maxBodyBytes).",
                    self.body_limit()
                ),
            ),
            Some(BodyError::TimedOut) => (
                Rejection::Body,
                StatusCode::REQUEST_TIMEOUT,
                "The request's body did not arrive in time.".into(),
            ),
            Some(BodyError::Broken) => {
                (Rejection::Body, StatusCode::BAD_REQUEST, "The request's body was cut short.".into())
            }
            None => (
                Rejection::Busy,
                StatusCode::SERVICE_UNAVAILABLE,
                "The server is busy with other requests, so this one did not run. Try again in a moment."
                    .into(),
            ),
        };
        let mut response = self.reject(head, kind, status, &why);
        // The rest of the body is still in the way of another request.
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        response
    }
}

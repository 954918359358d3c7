//! A request's claim on a thread or a connection, and the size, time and memory of its body and its response.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use http::header::{CONNECTION, CONTENT_LENGTH};
use http::{HeaderValue, StatusCode};

use super::gate::Permit;
use super::limits::Limits;
use super::recorder::Recorder;
use crate::caller::Caller;
use crate::exchange::{MountKind, RequestHead, Response, ResponseBody};
use crate::metrics::Rejection;
use crate::rpc::Fault;
use crate::shares::{Budget, Holder, SMALL};

const NO_MEMORY: &str = "The server is busy, and has no more memory for this caller (maxMemoryBytes), so this \
                         request did not run. Try again when earlier requests have ended and their replies are read.";

/// A request body that has not been read yet, so that a refusal costs no reading.
pub trait BodySource: Send {
    /// Learns whose request this is. The error says why the transport has no room for more of theirs.
    fn admit(&mut self, _admitted: Admitted<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Reads the whole body, and stops as soon as it is known to be over `limit` bytes.
    fn read(self, limit: usize) -> impl Future<Output = Result<Bytes, BodyError>> + Send;

    /// Reads the next part of an upload, which is too large to be read whole. `None` is its end.
    fn part(&mut self) -> impl Future<Output = Result<Option<Bytes>, BodyError>> + Send {
        async { Err(BodyError::Broken) }
    }
}

/// What a transport needs to charge what it holds to a request's caller.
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

pub(crate) struct RequestLimits {
    limits: Arc<Limits>,
    recorder: Arc<Recorder>,
}

impl RequestLimits {
    pub(super) fn new(limits: Arc<Limits>, recorder: Arc<Recorder>) -> Self {
        Self { limits, recorder }
    }

    /// The most bytes that a request's body, or a line on standard input, may have.
    pub(crate) fn body_limit(&self) -> usize {
        self.limits.settings.max_body
    }

    /// How long a body, or a part of an upload, may take to arrive.
    pub(crate) fn body_timeout(&self) -> Duration {
        Duration::from_millis(self.limits.settings.body_timeout)
    }

    /// Charges the thread or connection that carries a request to its caller.
    pub(crate) fn claim_thread(
        &self,
        head: &RequestHead,
        caller: &Caller,
        body: &mut impl BodySource,
    ) -> Result<(), Fault> {
        let (budget, threads) = (&self.limits.services.budget, &self.limits.request_threads);
        if budget.is_overdrawn(caller.holder) {
            return Err(self.unread(head, caller, BodyError::NoRoom));
        }
        let no_thread = || {
            let why = format!(
                "The server is busy (at most {} requests at once, shared among callers: maxRequestThreads), so this \
                 one did not run. Try again in a moment.",
                threads.limit
            );
            self.too_busy(head, caller, &why)
        };
        let thread = match head.mount.kind {
            MountKind::Container => Some(threads.try_enter(caller.holder).ok_or_else(no_thread)?),
            MountKind::Loopback | MountKind::Network => None,
        };
        body.admit(Admitted { holder: caller.holder, budget, thread })
            .map_err(|why| self.too_busy(head, caller, &why))
    }

    /// Reads an admitted request's body within the limits of size, time and memory.
    pub(crate) async fn read_body(
        &self,
        head: &RequestHead,
        caller: &Caller,
        body: impl BodySource,
    ) -> Result<Bytes, Fault> {
        let (limits, account) = (&self.limits, || self.limits.services.budget.of(caller.holder));
        let declared =
            head.headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
        let size = declared.unwrap_or(0);
        if size > self.body_limit() as u64 {
            return Err(self.unread(head, caller, BodyError::TooLarge));
        }
        // A body that does not declare its length is counted by its source, as it arrives.
        let reserve =
            || account().take(size as usize).ok_or_else(|| self.unread(head, caller, BodyError::NoRoom));
        let _reserved = (size as usize > SMALL).then(reserve).transpose()?;
        let read = limits.timeouts.within(self.body_timeout(), pin!(body.read(self.body_limit()))).await;
        match read.unwrap_or(Err(BodyError::TimedOut)) {
            Ok(body) if body.len() > SMALL => Ok(account().count(body)),
            Ok(body) => Ok(body),
            Err(error) => Err(self.unread(head, caller, error)),
        }
    }

    /// Counts what is large in a response against its caller, until it has been sent.
    pub(crate) fn charge(&self, holder: Holder, response: &mut Response) {
        let account = || self.limits.services.budget.of(holder);
        match response.body_mut() {
            ResponseBody::Whole(body) if body.len() <= SMALL => {}
            ResponseBody::Whole(body) => *body = account().count(std::mem::take(body)),
            ResponseBody::Stream(parts) => {
                let (account, uncounted) =
                    (account(), std::mem::replace(parts, futures_util::stream::empty().boxed()));
                *parts = uncounted.map(move |part| account.count_large(part)).boxed();
            }
        }
    }

    fn unread(&self, head: &RequestHead, caller: &Caller, error: BodyError) -> Fault {
        let (status, why) = match error {
            BodyError::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                format!(
                    "The request is too large: the limit is {} bytes (the server's maxBodyBytes).",
                    self.body_limit()
                ),
            ),
            BodyError::TimedOut => {
                (StatusCode::REQUEST_TIMEOUT, "The request's body did not arrive in time.".into())
            }
            BodyError::Broken => (StatusCode::BAD_REQUEST, "The request's body was cut short.".into()),
            BodyError::NoRoom => return self.too_busy(head, caller, NO_MEMORY),
        };
        self.reject(head, caller, Rejection::Body, status, &why)
    }

    fn too_busy(&self, head: &RequestHead, caller: &Caller, why: &str) -> Fault {
        self.limits.note_refusal(why);
        self.reject(head, caller, Rejection::Busy, StatusCode::SERVICE_UNAVAILABLE, why)
    }

    /// Closes the connection, since the rest of the body is in the way of another request.
    fn reject(
        &self,
        head: &RequestHead,
        caller: &Caller,
        kind: Rejection,
        status: StatusCode,
        why: &str,
    ) -> Fault {
        self.recorder
            .reject(head, Some(caller), kind, status, why)
            .with_header(CONNECTION, HeaderValue::from_static("close"))
    }
}

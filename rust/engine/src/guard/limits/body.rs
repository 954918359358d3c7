//! A request's claim on a thread or a connection, and the size, time and memory of its body and its response.

use std::pin::pin;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use http::header::{CONNECTION, CONTENT_LENGTH};
use http::{HeaderValue, StatusCode};

use crate::exchange::{Admitted, BodyError, BodySource, MountKind, RequestHead, Response, ResponseBody};
use crate::guard::Guard;
use crate::guard::watch::Rejection;
use crate::shares::{Holder, SMALL};

const NO_MEMORY: &str = "The server is busy, and has no more memory for this caller (maxMemoryBytes), so this \
                         request did not run. Try again when earlier requests have ended and their replies are read.";

impl Guard {
    /// The most bytes that a request's body, or a line on standard input, may have.
    pub fn body_limit(&self) -> usize {
        self.limits.settings.max_body
    }

    pub(crate) fn is_in_container(&self) -> bool {
        self.limits.in_container
    }

    pub(crate) fn note_refusal(&self, why: &str) {
        self.limits.note_refusal(why);
    }

    /// Puts the thread or connection that carries a request down to its caller.
    #[allow(clippy::result_large_err, reason = "the refusal is sent at once")]
    pub fn claim_carrier(
        &self,
        head: &RequestHead,
        holder: Holder,
        body: &mut impl BodySource,
    ) -> Result<(), Response> {
        let (budget, threads) = (&self.services.budget, &self.limits.request_threads);
        if budget.is_overdrawn(holder) {
            return Err(self.unread(head, BodyError::NoRoom));
        }
        let no_thread = || {
            let why = format!(
                "The server is busy (at most {} requests at once, shared among callers: maxRequestThreads), so this \
                 one did not run. Try again in a moment.",
                threads.limit
            );
            self.too_busy(head, &why)
        };
        let thread = match head.mount.kind {
            MountKind::Container => Some(threads.try_enter(holder).ok_or_else(no_thread)?),
            MountKind::Loopback | MountKind::Network => None,
        };
        body.admit(Admitted { holder, budget, thread }).map_err(|why| self.too_busy(head, &why))
    }

    /// Reads an admitted request's body within the limits of size, time and memory.
    pub async fn read_body(
        &self,
        head: &RequestHead,
        holder: Holder,
        body: impl BodySource,
    ) -> Result<Bytes, Response> {
        let (limits, account) = (&self.limits, || self.services.budget.of(holder));
        let declared =
            head.headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
        let size = declared.unwrap_or(0);
        if size > self.body_limit() as u64 {
            return Err(self.unread(head, BodyError::TooLarge));
        }
        // A body that does not declare its length is counted by its source, as it arrives.
        let reserve = || account().take(size as usize).ok_or_else(|| self.unread(head, BodyError::NoRoom));
        let _reserved = (size as usize > SMALL).then(reserve).transpose()?;
        let longest_wait = Duration::from_millis(limits.settings.body_timeout);
        let read = limits.patience.within(longest_wait, pin!(body.read(self.body_limit()))).await;
        match read.unwrap_or(Err(BodyError::TimedOut)) {
            Ok(body) if body.len() > SMALL => Ok(account().count(body)),
            Ok(body) => Ok(body),
            Err(error) => Err(self.unread(head, error)),
        }
    }

    /// Counts what is large in a response against its caller, until it has been sent.
    pub fn charge(&self, holder: Holder, response: &mut Response) {
        let account = || self.services.budget.of(holder);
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

    fn unread(&self, head: &RequestHead, error: BodyError) -> Response {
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
            BodyError::NoRoom => return self.too_busy(head, NO_MEMORY),
        };
        closing(self.reject(head, Rejection::Body, status, &why))
    }

    fn too_busy(&self, head: &RequestHead, why: &str) -> Response {
        self.limits.note_refusal(why);
        closing(self.reject(head, Rejection::Busy, StatusCode::SERVICE_UNAVAILABLE, why))
    }
}

/// The rest of the body is still in the way of another request.
fn closing(mut response: Response) -> Response {
    response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    response
}

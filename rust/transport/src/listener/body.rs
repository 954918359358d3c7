//! Bodies, between hyper's form and the engine's.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use graft_engine::exchange::{BodyError, BodySource, ResponseBody};
use hyper::body::{Body, Frame, Incoming, SizeHint};
use tokio::time::timeout;

/// What is set aside on the word of `Content-Length` alone.
const TRUSTED_LENGTH: usize = 256 << 10;

/// How much of a refused request's body is waited for, and how long, to keep its connection.
const DISCARDED_LENGTH: usize = 64 << 10;
const DISCARDING_TIME: Duration = Duration::from_millis(250);

/// Reads what is left of a body, and tells whether that reached its end.
pub(super) async fn discard(mut body: Incoming) -> bool {
    timeout(DISCARDING_TIME, Received(&mut body).read(DISCARDED_LENGTH)).await.is_ok_and(|read| read.is_ok())
}

pub(super) struct Received<'a>(pub(super) &'a mut Incoming);

impl BodySource for Received<'_> {
    async fn read(mut self, limit: usize) -> Result<Bytes, BodyError> {
        let declared = usize::try_from(self.0.size_hint().lower()).unwrap_or(usize::MAX);
        if declared > limit {
            return Err(BodyError::TooLarge);
        }
        let mut whole = Vec::new();
        while let Some(frame) = poll_fn(|context| Pin::new(&mut self.0).poll_frame(context)).await {
            let Ok(part) = frame.map_err(|_| BodyError::Broken)?.into_data() else { continue };
            if whole.len() + part.len() > limit {
                return Err(BodyError::TooLarge);
            }
            if whole.is_empty() {
                if self.0.is_end_stream() {
                    return Ok(part);
                }
                whole.reserve(declared.min(TRUSTED_LENGTH));
            }
            whole.extend_from_slice(&part);
        }
        Ok(whole.into())
    }
}

pub(super) struct Sent(ResponseBody);

impl From<ResponseBody> for Sent {
    fn from(body: ResponseBody) -> Self {
        Self(body)
    }
}

impl Body for Sent {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let part = match &mut self.0 {
            ResponseBody::Whole(bytes) => {
                Poll::Ready(Some(std::mem::take(bytes)).filter(|part| !part.is_empty()))
            }
            ResponseBody::Stream(parts) => parts.poll_next_unpin(context),
        };
        part.map(|part| part.map(|bytes| Ok(Frame::data(bytes))))
    }

    fn is_end_stream(&self) -> bool {
        matches!(&self.0, ResponseBody::Whole(bytes) if bytes.is_empty())
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            ResponseBody::Whole(bytes) => SizeHint::with_exact(bytes.len() as u64),
            ResponseBody::Stream(_) => SizeHint::default(),
        }
    }
}

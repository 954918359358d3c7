//! Bodies, between hyper's form and the engine's.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use graft_engine::exchange::ResponseBody;
use graft_engine::policy::{Admitted, BodyError, BodySource};
use graft_engine::shares::{Lease, SMALL};
use hyper::body::{Body, Frame, Incoming, SizeHint};
use tokio::time::timeout;

use super::connections::ConnectionSlot;

/// What is set aside on the word of `Content-Length` alone.
const TRUSTED_LENGTH: usize = 256 << 10;

/// How much of a refused request's body is waited for, and how long, to keep its connection.
const DISCARDED_LENGTH: usize = 64 << 10;
const DISCARDING_TIME: Duration = Duration::from_millis(250);

/// Reads what is left of a body, and tells whether that reached its end.
pub(super) async fn discard(mut body: Incoming, place: &ConnectionSlot) -> bool {
    timeout(DISCARDING_TIME, Received::new(&mut body, place).read(DISCARDED_LENGTH))
        .await
        .is_ok_and(|read| read.is_ok())
}

pub(super) struct Received<'a> {
    body: &'a mut Incoming,
    place: &'a ConnectionSlot,
    /// For a body of undeclared length.
    memory: Option<Lease>,
}

impl<'a> Received<'a> {
    pub(super) fn new(body: &'a mut Incoming, place: &'a ConnectionSlot) -> Self {
        Self { body, place, memory: None }
    }
}

impl BodySource for Received<'_> {
    fn admit(&mut self, Admitted { holder, budget, .. }: Admitted<'_>) -> Result<(), String> {
        self.memory = self.body.size_hint().exact().is_none().then(|| budget.of(holder).nothing());
        self.place.pass_to(holder)
    }

    async fn read(mut self, limit: usize) -> Result<Bytes, BodyError> {
        let declared = usize::try_from(self.body.size_hint().lower()).unwrap_or(usize::MAX);
        if declared > limit {
            return Err(BodyError::TooLarge);
        }
        let mut whole = Vec::new();
        while let Some(frame) = poll_fn(|context| Pin::new(&mut self.body).poll_frame(context)).await {
            let Ok(part) = frame.map_err(|_| BodyError::Broken)?.into_data() else { continue };
            if whole.len() + part.len() > limit {
                return Err(BodyError::TooLarge);
            }
            let length = whole.len() + part.len();
            if length > SMALL && self.memory.as_mut().is_some_and(|memory| !memory.resize(length)) {
                return Err(BodyError::NoRoom);
            }
            if whole.is_empty() {
                if self.body.is_end_stream() {
                    return Ok(part);
                }
                whole.reserve(declared.min(TRUSTED_LENGTH));
            }
            whole.extend_from_slice(&part);
        }
        Ok(whole.into())
    }

    async fn part(&mut self) -> Result<Option<Bytes>, BodyError> {
        let frame = poll_fn(|context| Pin::new(&mut self.body).poll_frame(context)).await;
        Ok(frame
            .transpose()
            .map_err(|_| BodyError::Broken)?
            .map(|frame| frame.into_data().unwrap_or_default()))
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

//! Notices that a client has gone while its request is being answered.
//!
//! hyper can do this itself, but takes a new read buffer of 8 KB for it with every request. One byte is enough.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

/// A stream whose flush fails once its input has ended. hyper flushes each time that it is polled.
pub(super) struct HangUpWatch<S> {
    stream: S,
    ahead: Option<u8>,
    /// Whether hyper itself has found no more input since the last flush.
    is_watched: bool,
}

impl<S> HangUpWatch<S> {
    pub(super) fn new(stream: S) -> Self {
        Self { stream, ahead: None, is_watched: false }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for HangUpWatch<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if let Some(byte) = self.ahead.take_if(|_| into.remaining() > 0) {
            into.put_slice(&[byte]);
            return Poll::Ready(Ok(()));
        }
        let before = into.filled().len();
        let read = Pin::new(&mut self.stream).poll_read(context, into);
        self.is_watched = into.filled().len() == before;
        read
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncWrite for HangUpWatch<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(Pin::new(&mut self.stream).poll_flush(context))?;
        if std::mem::take(&mut self.is_watched) || self.ahead.is_some() {
            return Poll::Ready(Ok(()));
        }
        let mut byte = [0];
        let mut next = ReadBuf::new(&mut byte);
        if Pin::new(&mut self.stream).poll_read(context, &mut next)?.is_ready() {
            self.ahead = Some(*next.filled().first().ok_or(io::ErrorKind::UnexpectedEof)?);
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;
    use std::time::Duration;

    use graft_engine::exchange::ResponseBody;
    use hyper::server::conn::http1;
    use hyper::service::service_fn;
    use hyper_util::rt::TokioIo;
    use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
    use tokio::task::JoinHandle;
    use tokio::time::{sleep, timeout};

    use super::*;
    use crate::listener::body::Sent;

    const MINUTE: Duration = Duration::from_secs(60);

    /// Answers each request with its method, after a minute.
    fn slow_server() -> (DuplexStream, JoinHandle<hyper::Result<()>>) {
        let (client, server) = duplex(1024);
        let service = service_fn(|request: http::Request<_>| async move {
            sleep(MINUTE).await;
            let body = ResponseBody::Whole(format!("<{}>", request.method()).into());
            Ok::<_, Infallible>(http::Response::new(Sent::from(body)))
        });
        let stream = TokioIo::new(HangUpWatch::new(server));
        (client, tokio::spawn(http1::Builder::new().half_close(true).serve_connection(stream, service)))
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_is_dropped_as_soon_as_its_client_goes() {
        for request in ["GET / HTTP/1.1\r\n\r\n", "POST / HTTP/1.1\r\ncontent-length: 2\r\n\r\n{}"] {
            let (mut client, server) = slow_server();
            client.write_all(request.as_bytes()).await.unwrap();
            sleep(MINUTE / 4).await;
            assert!(!server.is_finished());
            drop(client);
            assert!(timeout(MINUTE / 4, server).await.is_ok(), "{request}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_request_that_comes_early_loses_no_byte() {
        let (mut client, _server) = slow_server();
        client.write_all(b"GET / HTTP/1.1\r\n\r\n").await.unwrap();
        sleep(MINUTE / 4).await;
        client.write_all(b"DELETE / HTTP/1.1\r\nconnection: close\r\n\r\n").await.unwrap();
        let mut replies = String::new();
        client.read_to_string(&mut replies).await.unwrap();
        assert!(replies.contains("<GET>") && replies.ends_with("<DELETE>"), "{replies}");
    }
}

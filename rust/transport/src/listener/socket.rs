//! Keeps clients from holding sockets that the host needs.

use std::io::{self, IoSlice, Read, Write};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use arrayvec::ArrayVec;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Sleep, sleep};

use super::connections::ConnectionSlot;
use super::home::Home;

pub(super) const BACKLOG: u32 = 4096;
const JOINED_SIZE: usize = 1024;

/// How many connections we may hold: half of the process's descriptors are left to the host.
pub(super) fn spare_descriptors() -> usize {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return usize::try_from(limit / 2).unwrap_or(usize::MAX);
    }
    usize::MAX
}

/// Answers a connection past the limit without waiting for it.
pub(super) fn turn_away(socket: TcpStream, limit: usize) {
    let Ok(mut socket) = socket.into_std() else { return };
    let reason = format!(
        "This address has its share of the server's {limit} connections open (maxConnections). Close some, or try \
         again later."
    );
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\n\
         content-type: text/plain\r\ncontent-length: {}\r\n\r\n{reason}",
        reason.len()
    );
    // Unread input would turn the close into a reset.
    drop(socket.read(&mut [0; 8192]));
    drop(socket.write(response.as_bytes()));
}

/// Closes a listener, and returns the connections that were waiting on it. They would otherwise be reset, and a
/// proxy that has sent its POST may not try another replica.
pub(super) fn close_listener(listener: TcpListener) -> Vec<(TcpStream, SocketAddr)> {
    let Ok(listener) = listener.into_std() else { return Vec::new() };
    let waiting: Vec<_> = std::iter::from_fn(|| listener.accept().ok()).take(BACKLOG as usize).collect();
    drop(listener);
    let adopt = |(socket, peer): (std::net::TcpStream, _)| {
        socket.set_nonblocking(true).ok()?;
        Some((TcpStream::from_std(socket).ok()?, peer))
    };
    waiting.into_iter().filter_map(adopt).collect()
}

/// A socket whose writes fail once its peer has taken nothing for too long, and which moves with its connection.
pub(super) struct Watched {
    /// `None` if moving it failed.
    socket: Option<TcpStream>,
    place: Arc<ConnectionSlot>,
    /// `None` once it has moved.
    home: Option<Arc<Home>>,
    patience: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl Watched {
    pub(super) fn new(
        socket: TcpStream,
        place: Arc<ConnectionSlot>,
        home: Arc<Home>,
        patience: Duration,
    ) -> Self {
        Self { socket: Some(socket), place, home: Some(home), patience, stalled: None }
    }

    fn socket(&mut self) -> io::Result<Pin<&mut TcpStream>> {
        if let Some(runtime) = self.home.as_deref().and_then(Home::moved_to) {
            let _context = runtime.enter();
            self.socket =
                self.socket.take().map(|socket| TcpStream::from_std(socket.into_std()?)).transpose()?;
            self.home = None;
        }
        self.socket.as_mut().map(Pin::new).ok_or_else(|| io::ErrorKind::NotConnected.into())
    }

    fn watch(
        &mut self,
        context: &mut Context<'_>,
        write: Poll<io::Result<usize>>,
    ) -> Poll<io::Result<usize>> {
        if write.is_ready() {
            self.stalled = None;
            self.place.note_write();
            return write;
        }
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(self.patience))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = into.filled().len();
        if !self.place.is_evicted(context.waker()) {
            ready!(self.socket()?.poll_read(context, into))?;
            if self.place.note_read(into.filled().len() - before) {
                return Poll::Ready(Ok(()));
            }
        }
        Poll::Ready(Err(io::ErrorKind::ConnectionAborted.into()))
    }
}

impl AsyncWrite for Watched {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let write = self.socket()?.poll_write(context, bytes);
        self.watch(context, write)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        // Joining a small reply costs less than the kernel's longer way for several pieces.
        let mut joined = ArrayVec::<u8, JOINED_SIZE>::new();
        if slices.iter().all(|slice| joined.try_extend_from_slice(slice).is_ok()) {
            return self.poll_write(context, &joined);
        }
        let write = self.socket()?.poll_write_vectored(context, slices);
        self.watch(context, write)
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket()?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket()?.poll_shutdown(context)
    }
}

//! Our own HTTP listener.

mod body;
mod connections;
mod home;
mod socket;
mod tls;

use std::convert::Infallible;
use std::net::{SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use graft_engine::Engine;
use graft_engine::exchange::{Mount, MountKind, RequestHead};
use graft_engine::shares::{Budget, Holder};
use http::header::{CONNECTION, EXPECT};
use http::{HeaderValue, Request};
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use self::body::{Received, Sent};
use self::connections::{BUFFER_SIZE, ConnectionSlot, Connections};
use self::home::{Home, Pool};
use self::socket::Watched;
use self::tls::TlsSettings;
use crate::contain::contained;
use crate::phase::{Phase, Phases};
use crate::workers::Workers;

const MAX_HEAD_SIZE: usize = 64 << 10;
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const LINGER_TIME: Duration = Duration::from_secs(5);

/// The listener's settings.
#[derive(Deserialize, Clone)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListenerSettings {
    host: String,
    port: u16,
    tls: Option<TlsSettings>,
    /// How long a client may take to send a request's head, or to take any of a response.
    idle_millis: u64,
    max_connections: usize,
}

impl ListenerSettings {
    pub(crate) fn is_secure(&self) -> bool {
        self.tls.is_some()
    }
}

/// What every connection shares.
struct Site {
    engine: Arc<Engine>,
    pools: Arc<[Arc<Pool>]>,
    mount: Arc<Mount>,
    tls: Option<TlsAcceptor>,
    idle: Duration,
}

/// Binds and starts accepting, until the server leaves.
pub(crate) fn start(
    settings: &ListenerSettings,
    engine: &Arc<Engine>,
    budget: Arc<Budget>,
    pools: &[Arc<Workers>],
    phases: Phases,
) -> Result<u16, String> {
    let tls = settings.tls.as_ref().map(TlsSettings::acceptor).transpose()?;
    let (listener, address) = bind(settings).map_err(|error| {
        format!(
            "Cannot listen on {}:{}: {error}. Choose another address, or port 0 for any free port.",
            settings.host, settings.port
        )
    })?;
    let kind = if address.ip().is_loopback() { MountKind::Loopback } else { MountKind::Network };
    let site = Site {
        engine: engine.clone(),
        pools: Pool::all(pools),
        mount: Arc::new(Mount { endpoint: "/mcp".to_owned(), kind }),
        tls,
        idle: Duration::from_millis(settings.idle_millis),
    };
    let limit = settings.max_connections.min(socket::spare_descriptors());
    tokio::spawn(accept(listener, Arc::new(site), Connections::new(limit, budget), phases));
    Ok(address.port())
}

fn bind(settings: &ListenerSettings) -> std::io::Result<(TcpListener, SocketAddr)> {
    // IPv4 first, so that "localhost" serves the clients that know only 127.0.0.1.
    let address = (settings.host.as_str(), settings.port).to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
    let address = address.ok_or(std::io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let listener = socket.listen(socket::BACKLOG)?;
    let address = listener.local_addr()?;
    Ok((listener, address))
}

async fn accept(listener: TcpListener, site: Arc<Site>, connections: Arc<Connections>, phases: Phases) {
    let take = |socket, peer: SocketAddr| {
        let peer = peer.ip().to_canonical().to_string().into();
        let Some(place) = connections.open(Holder::at(&peer)) else {
            return socket::turn_away(socket, connections.places.capacity());
        };
        let home = Home::new(site.pools.clone());
        let connection = site.clone().connect(socket, peer, place, home.clone(), phases.clone());
        tokio::spawn(home.run(connection.boxed()));
    };
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = phases.reach(Phase::Leaving) => break,
        };
        match accepted {
            Ok((socket, peer)) => take(socket, peer),
            Err(error) => {
                // Most likely the process is out of descriptors, and trying again at once would spin.
                tracing::warn!("Cannot accept a connection: {error}");
                sleep(Duration::from_millis(500)).await;
            }
        }
    }
    socket::close_listener(listener).into_iter().for_each(|(socket, peer)| take(socket, peer));
}

impl Site {
    async fn connect(
        self: Arc<Self>,
        socket: TcpStream,
        peer: Arc<str>,
        place: Arc<ConnectionSlot>,
        home: Arc<Home>,
        phases: Phases,
    ) {
        if socket.set_nodelay(true).is_err() {
            return;
        }
        let socket = Watched::new(socket, place.clone(), home.clone(), self.idle);
        let Some(tls) = &self.tls else { return self.serve(socket, peer, &place, &home, phases).await };
        // Boxed, so that plain connections do not carry room for TLS.
        Box::pin(async {
            if let Ok(Ok(socket)) = timeout(HANDSHAKE_TIME, tls.accept(socket)).await {
                self.serve(socket, peer, &place, &home, phases).await;
            }
        })
        .await;
    }

    async fn serve<S>(
        &self,
        mut socket: S,
        peer: Arc<str>,
        place: &ConnectionSlot,
        home: &Home,
        phases: Phases,
    ) where
        S: AsyncRead + AsyncWrite + Unpin,
    {
        let service = service_fn(|request| self.answer(request, &peer, place, home, &phases));
        let ended = {
            let mut connection = pin!(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(self.idle)
                    .max_header_size(MAX_HEAD_SIZE)
                    .max_buf_size(BUFFER_SIZE)
                    .serve_connection(TokioIo::new(&mut socket), service)
            );
            tokio::select! {
                biased;
                ended = connection.as_mut() => ended,
                () = phases.reach(Phase::Closing) => {
                    connection.as_mut().graceful_shutdown();
                    return drop(connection.await);
                }
            }
        };
        drop(phases);
        if !ended.is_err_and(|error| error.is_timeout()) {
            // Closing on unread input resets the connection, and the client would never see why it was refused.
            let linger = async {
                socket.shutdown().await?;
                tokio::io::copy(&mut socket, &mut tokio::io::sink()).await
            };
            drop(timeout(LINGER_TIME, linger).await);
        }
    }

    async fn answer(
        &self,
        request: Request<Incoming>,
        peer: &Arc<str>,
        place: &ConnectionSlot,
        home: &Home,
        phases: &Phases,
    ) -> Result<http::Response<Sent>, Infallible> {
        let (http::request::Parts { method, uri, headers, .. }, mut body) = request.into_parts();
        let awaits_leave = headers.contains_key(EXPECT);
        let head = RequestHead { method, uri, headers, peer: peer.clone(), mount: self.mount.clone() };
        place.set_in_request(true);
        let mut response =
            contained(self.engine.http(head, Received::new(&mut body, place), home.host())).await;
        // Unless it is told that we hang up, a pooling client loses its next request on this connection.
        let is_clear = body.is_end_stream()
            || !awaits_leave
                && !response.headers().contains_key(CONNECTION)
                && Box::pin(body::discard(body, place)).await;
        // A connection that is about to close may still have to be read to its end.
        place.set_in_request(!is_clear);
        if !is_clear || place.must_close() || phases.has_reached(Phase::Leaving) {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        Ok(response.map(Sent::from))
    }
}

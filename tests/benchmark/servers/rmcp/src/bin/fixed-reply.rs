//! The most that the machine and the load generator allow: hyper, with one reply to everything.

use std::convert::Infallible;

use http_body_util::Full;
use hyper::Response;
use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;

const REPLY: &[u8] = br#"{"jsonrpc":"2.0","id":100000000000,"result":{"content":[{"type":"text","text":"{\"orderNo\":\"20250115001\",\"status\":\"SHIPPED\",\"amount\":199.90,\"receiverName\":\"Sample\",\"receiverPhone\":\"13800000000\"}"}]}}"#;

// One thread, since the load generator needs the other core.
#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let port = std::env::args().nth(1).expect("the port is the one argument");
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await?;
    loop {
        let (socket, _) = listener.accept().await?;
        socket.set_nodelay(true)?;
        let reply = service_fn(|_| async {
            let response =
                Response::builder().header(CONTENT_TYPE, "application/json").body(Full::new(REPLY));
            Ok::<_, Infallible>(response.expect("the header is valid"))
        });
        tokio::spawn(http1::Builder::new().writev(false).serve_connection(TokioIo::new(socket), reply));
    }
}

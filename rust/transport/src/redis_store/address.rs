//! Where the shared store is, and how to reach it.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use redis::{ConnectionAddr, IntoConnectionInfo, RedisConnectionInfo};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{ClientConfig, RootCertStore};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

pub(super) type Failure = Box<dyn Error + Send + Sync>;

/// The shared store's settings.
#[derive(Deserialize)]
pub(crate) struct StoreSettings {
    url: String,
    pub(super) prefix: String,
    /// A PEM file of authorities to trust in place of the public ones.
    trust: Option<PathBuf>,
}

pub(super) struct Address {
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) login: RedisConnectionInfo,
    tls: Option<TlsConnector>,
}

pub(super) trait Socket: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Socket for S {}

impl StoreSettings {
    /// No message quotes the URL, which may hold a password.
    pub(super) fn address(&self) -> Result<Address, String> {
        let expected = "sharedStore needs a URL such as redis://host:6379 or rediss://user:password@host:6379/0, \
                        with any special characters of the password percent-encoded.";
        let (scheme, rest) = self.url.trim().split_once("://").ok_or(expected)?;
        // The crate's own TLS links against system frameworks, which would end cross-compiling.
        let tls = match scheme.to_ascii_lowercase().as_str() {
            "redis" | "valkey" if self.trust.is_some() => {
                return Err("sharedStoreTrust needs TLS. Begin the URL with rediss://.".to_owned());
            }
            "redis" | "valkey" => None,
            "rediss" | "valkeys" => Some(
                self.connector()
                    .map_err(|error| format!("Cannot use the file of sharedStoreTrust: {error}."))?,
            ),
            _ => return Err(expected.to_owned()),
        };
        // One word before the @ is a password, as it is to redis-cli.
        let is_lone_password =
            rest.rsplit_once('@').is_some_and(|(login, _)| !login.is_empty() && !login.contains(':'));
        let info = format!("redis://{}{rest}", if is_lone_password { ":" } else { "" })
            .into_connection_info()
            .map_err(|_| expected)?;
        let ConnectionAddr::Tcp(host, port) = info.addr().clone() else { return Err(expected.to_owned()) };
        Ok(Address { host, port, login: info.redis_settings().clone(), tls })
    }

    fn connector(&self) -> Result<TlsConnector, Failure> {
        let mut roots = RootCertStore::empty();
        match &self.trust {
            None => roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned()),
            Some(file) => {
                for certificate in CertificateDer::pem_file_iter(file)? {
                    roots.add(certificate?)?;
                }
            }
        }
        let config = ClientConfig::builder_with_provider(crate::crypto::provider())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Arc::new(config).into())
    }
}

impl Address {
    pub(super) async fn connect(&self) -> Result<Box<dyn Socket>, Failure> {
        let socket = TcpStream::connect((self.host.as_str(), self.port)).await?;
        socket.set_nodelay(true)?;
        Ok(match &self.tls {
            None => Box::new(socket),
            Some(tls) => Box::new(tls.connect(ServerName::try_from(self.host.clone())?, socket).await?),
        })
    }
}

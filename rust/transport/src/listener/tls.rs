//! TLS for the listener.

use std::path::PathBuf;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::Deserialize;
use tokio_rustls::TlsAcceptor;

/// PEM files.
#[derive(Deserialize, Clone)]
pub(super) struct TlsSettings {
    certificate: PathBuf,
    key: PathBuf,
}

impl TlsSettings {
    pub(super) fn acceptor(&self) -> Result<TlsAcceptor, String> {
        let (certificate_file, key_file) = (self.certificate.display(), self.key.display());
        let chain = CertificateDer::pem_file_iter(&self.certificate)
            .and_then(Iterator::collect)
            .map_err(|error| format!("Cannot read PEM certificates from {certificate_file}: {error}."))?;
        // The parser's own message may quote a line of the key.
        let key = PrivateKeyDer::from_pem_file(&self.key)
            .map_err(|_| format!("Cannot read an unencrypted PEM private key from {key_file}."))?;
        let config = ServerConfig::builder_with_provider(crate::crypto::provider())
            .with_safe_default_protocol_versions()
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| format!("Cannot serve TLS with {certificate_file} and {key_file}: {error}."))?;
        Ok(Arc::new(config).into())
    }
}

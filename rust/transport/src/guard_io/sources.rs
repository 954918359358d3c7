//! Small documents from disk and from the web.

use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use graft_engine::guard::Source;
use tokio::runtime::Handle;
use ureq::Agent;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

const WEB_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DOCUMENT: u64 = 1 << 20;

type Document = Result<Vec<u8>, String>;

fn in_background(
    runtime: &Handle,
    read: impl FnOnce() -> Document + Send + 'static,
) -> BoxFuture<'static, Document> {
    runtime.spawn_blocking(read).map(|joined| joined.unwrap_or_else(|error| Err(error.to_string()))).boxed()
}

pub(super) fn read_file(path: &Path) -> Document {
    std::fs::read(path).map_err(|error| format!("{error}."))
}

pub(super) struct Files(pub(super) Handle);

impl Source for Files {
    fn read(&self, location: &str) -> BoxFuture<'static, Document> {
        let path = PathBuf::from(location);
        in_background(&self.0, move || read_file(&path))
    }
}

pub(super) struct Web {
    agent: Agent,
    runtime: Handle,
}

impl Web {
    pub(super) fn new(trusted: Option<&Path>, runtime: Handle) -> Result<Self, String> {
        let roots = trusted.map_or(Ok(RootCerts::WebPki), |path| {
            authorities(path).map_err(|cause| format!("oauthTrust({}): {cause}", path.display()))
        })?;
        let config = Agent::config_builder()
            .timeout_global(Some(WEB_TIMEOUT))
            // A redirect could lead from https to http.
            .max_redirects(0)
            .max_idle_connections(0)
            .tls_config(
                TlsConfig::builder()
                    .root_certs(roots)
                    .unversioned_rustls_crypto_provider(crate::crypto::provider())
                    .build(),
            );
        Ok(Self { agent: config.build().into(), runtime })
    }
}

fn authorities(path: &Path) -> Result<RootCerts, String> {
    let certificates: Vec<_> = parse_pem(&read_file(path)?)
        .filter_map(|item| match item {
            Ok(PemItem::Certificate(certificate)) => Some(certificate),
            _ => None,
        })
        .collect();
    if certificates.is_empty() {
        return Err("the file holds no PEM certificate.".into());
    }
    Ok(certificates.into())
}

impl Source for Web {
    fn read(&self, location: &str) -> BoxFuture<'static, Document> {
        let request = self.agent.get(location).header("Accept", "application/json");
        in_background(&self.runtime, move || {
            let mut response = request.call().map_err(|error| error.to_string())?;
            if !response.status().is_success() {
                return Err(format!("it answered {}", response.status()));
            }
            response
                .body_mut()
                .with_config()
                .limit(MAX_DOCUMENT)
                .read_to_vec()
                .map_err(|error| error.to_string())
        })
    }
}

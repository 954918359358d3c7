//! Small documents from disk and from the web.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use graft_engine::policy::Source;
use tokio::runtime::Handle;
use ureq::Agent;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

const WEB_TIMEOUT: Duration = Duration::from_secs(5);
const SAVING_PAUSE: Duration = Duration::from_millis(200);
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

/// Reads one file again and again. A file that is gone reads as an empty one.
pub(super) struct Files {
    runtime: Handle,
    was_empty: Arc<AtomicBool>,
}

impl Files {
    pub(super) fn new(runtime: Handle) -> Self {
        Self { runtime, was_empty: Arc::default() }
    }
}

impl Source for Files {
    fn read(&self, location: &str) -> BoxFuture<'static, Document> {
        let (path, was_empty) = (PathBuf::from(location), self.was_empty.clone());
        let read = move || match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            other => other.map_err(|error| format!("{error}.")),
        };
        in_background(&self.runtime, move || {
            let mut contents = read()?;
            // Editors and shells empty or remove a file for a moment as they save it.
            if contents.is_empty() && !was_empty.load(Ordering::Relaxed) {
                std::thread::sleep(SAVING_PAUSE);
                contents = read()?;
            }
            was_empty.store(contents.is_empty(), Ordering::Relaxed);
            Ok(contents)
        })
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

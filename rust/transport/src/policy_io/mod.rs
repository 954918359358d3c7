//! The files and outside services that the policy needs: keys, audit records and JWKS.

mod audit_file;
mod backwards;
mod sources;

use std::sync::Arc;

use graft_engine::audit::AuditSink;
use graft_engine::policy::{PolicyIo, PolicySettings, Source};
use tokio::runtime::Handle;

use audit_file::AuditLog;
use sources::{Files, Web};

/// Opens what the settings name, listing every problem. Later I/O runs on the current runtime's blocking threads.
pub(crate) fn open(settings: &PolicySettings) -> Result<PolicyIo, Vec<String>> {
    let key_file = settings.key_file.as_ref().map(|path| {
        let contents = sources::read_file(path);
        let contents =
            contents.map_err(|cause| format!("The key file {} cannot be read: {cause}", path.display()))?;
        Ok((contents, Arc::new(Files::new(Handle::current())) as Arc<dyn Source>))
    });
    let web = settings.oauth.as_ref().map(|oauth| {
        Web::new(oauth.trusted_certificates.as_deref(), Handle::current())
            .map(|web| Arc::new(web) as Arc<dyn Source>)
    });
    let audit_file =
        settings.audit.file.clone().map(|file| {
            AuditLog::open(file, Handle::current()).map(|log| Arc::new(log) as Arc<dyn AuditSink>)
        });
    match (key_file.transpose(), web.transpose(), audit_file.transpose()) {
        (Ok(key_file), Ok(web), Ok(audit_file)) => Ok(PolicyIo { key_file, web, audit_file }),
        (key_file, web, audit_file) => {
            Err([key_file.err(), web.err(), audit_file.err()].into_iter().flatten().collect())
        }
    }
}

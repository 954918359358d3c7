use std::collections::HashMap;

use parking_lot::Mutex;

use super::*;

/// Documents by location, and an audit file whose disk can fill up or hang.
#[derive(Default)]
pub(super) struct Outside {
    pub(super) documents: Mutex<HashMap<String, String>>,
    pub(super) reads: Mutex<Vec<String>>,
    pub(super) written: Mutex<Vec<Vec<u8>>>,
    pub(super) disk: Mutex<Disk>,
}

#[derive(Default, Clone, Copy)]
pub(super) enum Disk {
    #[default]
    Fine,
    Full,
    Hung,
}

impl Outside {
    pub(super) fn put(&self, location: &str, document: impl ToString) {
        self.documents.lock().insert(location.into(), document.to_string());
    }
}

impl Source for Outside {
    fn read(&self, location: &str) -> BoxFuture<'static, Result<Vec<u8>, String>> {
        self.reads.lock().push(location.into());
        ready(self.documents.lock().get(location).cloned().map(String::into_bytes).ok_or("absent".into()))
            .boxed()
    }
}

impl AuditSink for Outside {
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>> {
        let disk = *self.disk.lock();
        if matches!(disk, Disk::Hung) { pending().boxed() } else { ready(self.close(&lines)).boxed() }
    }

    fn close(&self, lines: &[u8]) -> Result<(), Unwritten> {
        if matches!(*self.disk.lock(), Disk::Full) {
            return Err(Unwritten { after: 0, cause: "no space left".into() });
        }
        self.written.lock().push(lines.into());
        Ok(())
    }
}

/// A host whose jobs run on the request's thread.
pub(super) struct Container(pub(super) Arc<dyn Host>);

impl Host for Container {
    fn submit(&self, job: Job) {
        self.0.submit(job);
    }

    fn lends_request_thread(&self) -> bool {
        true
    }
}

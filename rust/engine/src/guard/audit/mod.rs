//! One JSON line for each call.

mod host_sink;
mod journal;
mod record;
mod redact;

use std::sync::Arc;

use ring::hmac;

pub(super) use record::{Arguments, Record, reason_in};

use super::AuditSink;
use super::settings::AuditSettings;
use crate::services::{Clock, Services};
use crate::shared::random_token;
use host_sink::HostSink;
use journal::Journal;

pub(super) struct Audit {
    journals: Vec<Arc<Journal>>,
    hash_key: hmac::Key,
    best_effort: bool,
    clock: Arc<dyn Clock>,
}

impl Audit {
    pub(super) fn new(
        settings: &AuditSettings,
        file: Option<Arc<dyn AuditSink>>,
        services: &Services,
    ) -> Self {
        let host_sinks = settings.sinks.iter().map(|operation| {
            Arc::new(HostSink { operation: *operation, workers: services.workers.clone() })
                as Arc<dyn AuditSink>
        });
        let journal = |sink| Arc::new(Journal::new(sink, settings.max_backlog, services.clone()));
        let secret = settings.hash_key.clone().unwrap_or_else(random_token).into_bytes();
        Self {
            journals: file.into_iter().chain(host_sinks).map(journal).collect(),
            hash_key: hmac::Key::new(hmac::HMAC_SHA256, &secret),
            best_effort: settings.best_effort,
            clock: services.clock.clone(),
        }
    }

    pub(super) fn is_on(&self) -> bool {
        !self.journals.is_empty()
    }

    pub(super) fn arguments(&self, json: String, checked: bool) -> Arguments {
        Arguments::new(json, checked, &self.hash_key)
    }

    pub(super) fn write(&self, record: &Record<'_>) {
        if !self.is_on() {
            return;
        }
        let mut line = Vec::with_capacity(1000);
        record.write(self.clock.now(), &mut line);
        // Calls that were let in before the backlog filled are bounded in number, and must not go unrecorded.
        let must_keep = record.ran && !self.best_effort;
        self.journals.iter().for_each(|journal| journal.append(&line, must_keep));
    }

    /// Whether calls must be refused, because they could not be recorded.
    pub(super) fn blocks_calls(&self) -> bool {
        !self.best_effort && self.journals.iter().any(|journal| journal.is_full())
    }

    pub(super) fn backlog(&self) -> usize {
        self.journals.iter().map(|journal| journal.backlog()).sum()
    }

    pub(super) fn lost(&self) -> u64 {
        self.journals.iter().map(|journal| journal.lost()).sum()
    }

    /// Ends once each sink has taken everything, or is failing.
    pub(super) async fn flush(&self) {
        for journal in &self.journals {
            journal.flush().await;
        }
    }

    /// Ends background writing; what comes after waits for [`write_rest`](Self::write_rest).
    pub(super) fn stop(&self) {
        self.journals.iter().for_each(|journal| journal.stop());
    }

    pub(super) fn write_rest(&self) {
        self.journals.iter().for_each(|journal| journal.write_rest());
    }
}

//! One JSON line for each call.

mod caller_key;
mod journal;
mod record;
mod redact;
mod refusals;
mod search;
mod settings;
mod sink;

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::join_all;
use ring::hmac;
use tokio::sync::Semaphore;

use crate::context::CallContext;
use crate::services::Services;
use crate::shared::random_token;
use caller_key::CallerKey;
use journal::Journal;
use refusals::{PERIOD, Refusals, Verdict};
use sink::HostSink;

pub(crate) use record::{Arguments, Record, reason_in};
pub(crate) use search::Filter;
pub use settings::{AuditFile, AuditSettings};
pub use sink::{AuditSink, Unwritten};

pub(crate) struct Audit {
    journals: Vec<Arc<Journal>>,
    hash_key: hmac::Key,
    best_effort: bool,
    refusals: Refusals,
    searches: Semaphore,
    services: Services,
}

impl Audit {
    pub(crate) fn new(
        settings: &AuditSettings,
        file: Option<Arc<dyn AuditSink>>,
        is_searched: bool,
        services: &Services,
    ) -> Arc<Self> {
        // A search reads the first sink.
        let mut tail = (is_searched && file.is_none()).then(Arc::default);
        let host_sinks = settings.sinks.iter().map(|operation| {
            Arc::new(HostSink { operation: *operation, workers: services.workers.clone(), tail: tail.take() })
                as Arc<dyn AuditSink>
        });
        let journal = |sink| Arc::new(Journal::new(sink, settings.max_backlog, services.clone()));
        let secret = settings.hash_key.clone().unwrap_or_else(random_token).into_bytes();
        // How much a sink of the host's keeps is not known here.
        let log_bytes =
            settings.file.as_ref().map_or(u64::MAX, |file| file.max_bytes.saturating_mul(file.keep.into()));
        Arc::new(Self {
            journals: file.into_iter().chain(host_sinks).map(journal).collect(),
            hash_key: hmac::Key::new(hmac::HMAC_SHA256, &secret),
            best_effort: settings.best_effort,
            refusals: Refusals::new(log_bytes),
            searches: Semaphore::new(search::AT_ONCE),
            services: services.clone(),
        })
    }

    pub(crate) fn is_on(&self) -> bool {
        !self.journals.is_empty()
    }

    pub(crate) fn arguments(&self, json: String, checked: bool) -> Arguments {
        Arguments::new(json, checked, &self.hash_key)
    }

    pub(crate) fn write(self: &Arc<Self>, record: &Record<'_>) {
        if !self.is_on() {
            return;
        }
        let Some(context) = record.context.filter(|_| record.ran) else { return self.write_refusal(record) };
        let line = self.line(record);
        self.refusals.earn(line.len());
        // Calls that were let in before the backlog filled are bounded in number, and must not go unrecorded.
        self.journals.iter().for_each(|journal| journal.append_call(&line, context, !self.best_effort));
    }

    fn write_refusal(self: &Arc<Self>, record: &Record<'_>) {
        let Services { clock, spawner, .. } = &self.services;
        let who = record.caller.map(CallerKey::of);
        match self.refusals.judge(who, record.outcome, clock.elapsed(), || self.line(record)) {
            Verdict::Written(line) => {
                self.journals.iter().for_each(|journal| journal.append_refusals(&line, 1))
            }
            Verdict::FirstCounted => {
                let audit = self.clone();
                spawner.spawn(clock.sleep(PERIOD).map(move |()| audit.write_counts()).boxed());
            }
            Verdict::Counted => {}
        }
    }

    fn write_counts(&self) {
        for (who, outcomes) in self.refusals.take_counts() {
            for (outcome, omitted) in outcomes {
                let line =
                    self.line(&Record { counted: who.as_ref(), omitted, ..Record::new("count", outcome) });
                self.refusals.spend(line.len());
                self.journals.iter().for_each(|journal| journal.append_refusals(&line, omitted));
            }
        }
    }

    fn line(&self, record: &Record<'_>) -> Vec<u8> {
        record.line(self.services.clock.now())
    }

    /// Whether this caller's calls must be refused, because they could not be recorded.
    pub(crate) fn blocks(&self, context: &CallContext) -> bool {
        !self.best_effort && self.journals.iter().any(|journal| !journal.has_room_for(context))
    }

    /// Whether calls are being refused, and not only for one caller's outrunning a sink that works.
    pub(crate) fn is_stuck(&self) -> bool {
        !self.best_effort && self.journals.iter().any(|journal| journal.is_stuck())
    }

    pub(crate) fn backlog(&self) -> usize {
        self.journals.iter().map(|journal| journal.backlog()).sum()
    }

    pub(crate) fn lost(&self) -> u64 {
        self.journals.iter().map(|journal| journal.lost()).sum()
    }

    /// Ends once each sink has taken everything, or has failed once more.
    pub(crate) async fn flush(&self) {
        self.write_counts();
        join_all(self.journals.iter().map(|journal| journal.flush())).await;
    }

    /// Ends background writing; what comes after waits for [`write_rest`](Self::write_rest).
    pub(crate) fn stop(&self) {
        self.journals.iter().for_each(|journal| journal.stop());
    }

    pub(crate) fn write_rest(&self) {
        self.write_counts();
        self.journals.iter().for_each(|journal| journal.write_rest());
    }
}

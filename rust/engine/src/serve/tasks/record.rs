//! A task in the store, under a key that only its owner's requests can name.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::asking::{Questions, Responses};
use crate::engine::Engine;
use crate::rpc::{Fault, Writer};
use crate::serve::Request;
use crate::shared::{encode, now_millis, owned_key, revise};
use crate::shares::Holder;

/// How often the replica that runs a task says that it still does.
pub(super) const RENEWAL: Duration = Duration::from_secs(5);
/// After this long without a renewal, that replica counts as dead.
const LEASE_MILLIS: u64 = 20_000;
const POLL_INTERVAL_MILLIS: u64 = 1000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    #[default]
    Working,
    InputRequired,
    Completed,
    Failed,
    Cancelled,
}

/// Times are in milliseconds since 1970.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) status: Status,
    pub(super) questions: Questions,
    pub(super) responses: Responses,
    pub(super) result: Option<Box<RawValue>>,
    error: Option<Fault>,
    /// Filler that holds the result's room in the store until there is a result.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    room: String,
    created: u64,
    updated: u64,
    written: u64,
    renewed: u64,
}

impl Record {
    pub(super) fn has_ended(&self) -> bool {
        !matches!(self.status, Status::Working | Status::InputRequired)
    }

    pub(super) fn end(&mut self, status: Status) {
        self.status = status;
        self.questions.clear();
        self.responses.clear();
        self.room.clear();
    }

    pub(super) fn fail(&mut self, fault: Fault) {
        self.end(Status::Failed);
        self.error = Some(fault);
    }
}

pub(super) struct Task {
    pub(super) engine: Arc<Engine>,
    id: String,
    key: String,
    holder: Holder,
}

impl Task {
    pub(super) fn of(request: &Request<'_>, id: String) -> Self {
        Self {
            engine: request.engine.clone(),
            key: owned_key("task", &id, &request.peer.caller),
            holder: request.peer.caller.holder,
            id,
        }
    }

    fn now(&self) -> u64 {
        now_millis(&*self.engine.services.clock)
    }

    /// Makes the record, with room for a result of this size.
    pub(super) async fn create(&self, result_bytes: usize) -> Result<Record, Fault> {
        let now = self.now();
        // The shared store lets a record grow even when it is full.
        let room = " ".repeat(if self.engine.services.store.is_shared() { 0 } else { result_bytes });
        let record =
            Record { created: now, updated: now, written: now, renewed: now, room, ..Record::default() };
        self.engine
            .services
            .store
            .put_for(self.holder, &self.key, encode(&record), self.engine.settings.task_lifetime())
            .await?;
        Ok(record)
    }

    /// Whether the store can be reached at all.
    pub(super) async fn store_answers(&self) -> bool {
        self.engine.services.store.get(&self.key).await.is_ok()
    }

    /// Applies `change`, which tells whether it changed anything. A task that has ended never changes.
    async fn revise(&self, change: impl Fn(&mut Record, u64) -> bool) -> Result<Record, Fault> {
        let (store, lifetime) = (&*self.engine.services.store, self.engine.settings.task_lifetime());
        revise(Holder::SERVER, store, &self.key, lifetime, |record: Option<Record>| {
            let (mut record, now) = (record.ok_or_else(|| Fault::unknown("task", &self.id))?, self.now());
            let is_changed = !record.has_ended() && change(&mut record, now);
            if is_changed {
                record.written = now;
            }
            Ok((record, is_changed))
        })
        .await
    }

    /// The record as a client may see it. A task whose replica has died fails here, for good.
    pub(super) async fn read(&self) -> Result<Record, Fault> {
        self.revise(|record, now| {
            let is_orphan = self.engine.services.store.is_shared() && now > record.renewed + LEASE_MILLIS;
            if is_orphan {
                record.updated = now;
                record.fail(Fault::internal(
                    "The server that ran this task has stopped. Its work may be partly done, and is not run again.",
                ));
            }
            is_orphan
        })
        .await
    }

    pub(super) async fn renew(&self) -> Result<Record, Fault> {
        self.revise(|record, now| {
            record.renewed = now;
            true
        })
        .await
    }

    /// Changes the record, and wakes its runner and its watchers.
    pub(super) async fn change(&self, change: impl Fn(&mut Record)) -> Result<(), Fault> {
        self.revise(|record, now| {
            record.updated = now;
            change(record);
            true
        })
        .await?;
        // A runner that misses the wakeup sees the change at its next renewal.
        let _ = self.engine.services.store.publish(&self.key, Bytes::new()).await;
        Ok(())
    }

    pub(super) async fn wakeups(&self) -> Result<BoxStream<'static, Bytes>, Fault> {
        Ok(self.engine.services.store.subscribe(&self.key).await?)
    }

    /// Writes the members that stand for the task in results and notifications.
    pub(super) fn describe<'a>(&self, record: &Record, members: &'a mut Writer) -> &'a mut Writer {
        let time =
            |millis: u64| jiff::Timestamp::from_millisecond(millis as i64).unwrap_or_default().to_string();
        let kept_for = record.written.saturating_sub(record.created)
            + self.engine.settings.task_lifetime().as_millis() as u64;
        members.key("taskId").string(&self.id).key("status").value(&record.status);
        members.optional("statusMessage", record.error.as_ref().map(|error| &error.message));
        members
            .key("createdAt")
            .string(&time(record.created))
            .key("lastUpdatedAt")
            .string(&time(record.updated));
        members.key("ttlMs").value(&kept_for).key("pollIntervalMs").value(&POLL_INTERVAL_MILLIS);
        members.optional("inputRequests", Some(&record.questions).filter(|questions| !questions.is_empty()));
        members.optional("result", record.result.as_ref()).optional("error", record.error.as_ref())
    }
}

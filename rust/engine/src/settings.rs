//! What the server says of itself, and the limits of its streams, questions and tasks.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::client::TASKS_EXTENSION;
use crate::revision::Revision;

const SHORTEST_SECRET: usize = 32;

/// The protocol's section of the settings.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ProtocolSettings {
    name: String,
    version: String,
    title: Option<String>,
    icons: Vec<Value>,
    pub(crate) instructions: Option<String>,
    pub(crate) revisions: Vec<String>,
    /// Serve HTTP+SSE and not Streamable HTTP.
    pub sse_only: bool,
    pub(crate) shared_secret: Option<String>,
    pub(crate) page_size: usize,
    pub(crate) max_streams: usize,
    heartbeat_millis: u64,
    answer_millis: u64,
    task_millis: u64,
    pub(crate) list_cache_millis: u64,
    /// List only the pinned tools, and let callers search for the others.
    pub(crate) tool_search: bool,
    pub(crate) query: QuerySettings,
    /// A list of tools that is longer is condensed.
    pub(crate) list_bytes: usize,
}

/// Whether there is a `query` tool, and its caps.
#[derive(Clone, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct QuerySettings {
    pub(crate) on: bool,
    pub(crate) max_rows: u64,
    pub(crate) max_bytes: u64,
    pub(crate) millis: u64,
    pub(crate) max_result_bytes: usize,
    pub(crate) zone: Zone,
}

impl Default for QuerySettings {
    fn default() -> Self {
        // The time is below the minute that many clients wait.
        Self {
            on: false,
            max_rows: 1_000_000,
            max_bytes: 256 << 20,
            millis: 30_000,
            max_result_bytes: 100_000,
            zone: Zone::default(),
        }
    }
}

/// The server's time zone, as the host knows it: each second since 1970 from which an offset holds, in order.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct Zone(Vec<(i64, i32)>);

impl Zone {
    /// In seconds.
    pub(crate) fn offset_at(&self, second: i64) -> i32 {
        self.0
            .get(self.0.partition_point(|(from, _)| *from <= second).saturating_sub(1))
            .map_or(0, |(_, offset)| *offset)
    }
}

impl Default for ProtocolSettings {
    fn default() -> Self {
        Self {
            name: "mcp-graft".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            title: None,
            icons: Vec::new(),
            instructions: None,
            revisions: Revision::ALL.map(|revision| revision.name().into()).into(),
            sse_only: false,
            shared_secret: None,
            page_size: 1000,
            max_streams: 10_000,
            heartbeat_millis: 15_000,
            answer_millis: 600_000,
            task_millis: 3_600_000,
            list_cache_millis: 0,
            tool_search: false,
            list_bytes: 60_000,
            query: QuerySettings::default(),
        }
    }
}

impl ProtocolSettings {
    /// All that is wrong with these settings.
    pub fn problems(&self) -> Vec<String> {
        let rules = [
            (!self.revisions.is_empty(), "revisions(...) must name at least one revision."),
            (
                self.shared_secret.as_ref().is_none_or(|secret| secret.len() >= SHORTEST_SECRET),
                "sharedSecret(...) needs at least 32 characters. Make one with: openssl rand -base64 32",
            ),
            (self.page_size > 0, "pageSize(...) must be at least 1."),
            (self.max_streams > 0, "maxStreams(...) must be at least 1."),
            (self.heartbeat_millis > 0, "heartbeat(...) must be at least a millisecond."),
            (self.answer_millis > 0, "answerTimeout(...) must be at least a millisecond."),
            (self.task_millis >= 10_000, "keepTasks(...) must be at least 10 seconds."),
        ];
        let broken = rules.into_iter().filter(|(holds, _)| !holds).map(|(_, problem)| problem.to_owned());
        self.revisions
            .iter()
            .filter_map(|name| Revision::try_from(name.clone()).err())
            .chain(broken)
            .collect()
    }

    pub(crate) fn heartbeat(&self) -> Duration {
        Duration::from_millis(self.heartbeat_millis)
    }

    /// How long a question waits for its answer.
    pub(crate) fn answer_timeout(&self) -> Duration {
        Duration::from_millis(self.answer_millis)
    }

    /// How long a task is kept after its last change.
    pub(crate) fn task_lifetime(&self) -> Duration {
        Duration::from_millis(self.task_millis)
    }

    pub(crate) fn serves(&self, revision: Revision) -> bool {
        self.revisions.iter().any(|name| name == revision.name())
    }

    pub(crate) fn served(&self) -> impl Iterator<Item = Revision> {
        self.revisions.iter().filter_map(|name| Revision::parse(name))
    }

    /// The revision that a handshake settles on: the client's if we serve it, else our newest.
    pub(crate) fn negotiate(&self, wanted: Option<Revision>) -> Option<Revision> {
        let with_handshake = self.served().filter(|revision| !revision.is_stateless());
        with_handshake.max_by_key(|revision| (Some(*revision) == wanted, *revision))
    }

    pub(crate) fn server_info(&self, revision: Revision) -> Map<String, Value> {
        let mut info =
            Map::from_iter([("name".into(), json!(self.name)), ("version".into(), json!(self.version))]);
        if let Some(title) = self.title.as_ref().filter(|_| revision.has_titles()) {
            info.insert("title".into(), json!(title));
        }
        if revision.has_icons() && !self.icons.is_empty() {
            info.insert("icons".into(), json!(self.icons));
        }
        info
    }
}

/// Every kind is declared, since the first of a kind may be added while a client is connected.
pub(crate) fn capabilities(revision: Revision) -> Value {
    let mut declared = json!({
        "tools": {"listChanged": true},
        "resources": {"subscribe": true, "listChanged": true},
        "prompts": {"listChanged": true},
        "logging": {},
    });
    if revision.declares_completions() {
        declared["completions"] = json!({});
    }
    if revision.is_stateless() {
        declared["extensions"] = json!({TASKS_EXTENSION: {}});
    }
    declared
}

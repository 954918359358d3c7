//! Finds recent records, newest first, within a fixed amount of work.

use std::borrow::Cow;

use futures_util::StreamExt;
use http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Audit;
use crate::aside::aside;
use crate::rpc::Fault;

pub(super) const AT_ONCE: usize = 2;
/// How much of the log's end is read: some 80,000 records.
const DEPTH: usize = 32 << 20;
const PAGE: usize = 100;

/// Which records are wanted.
#[derive(Default)]
pub(crate) struct Filter {
    /// A part of the caller's name, in lower case.
    caller: String,
    /// A part of the tool's, resource's or prompt's name, in lower case.
    name: String,
    outcome: String,
    from: Option<Timestamp>,
    to: Option<Timestamp>,
    /// How many matches earlier pages held.
    skip: usize,
}

/// One page of matches.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Found {
    records: Vec<Box<RawValue>>,
    /// Whether there is a match after these.
    more: bool,
    /// The time of the oldest record that was looked at.
    searched_back_to: Option<String>,
}

/// What a filter reads of a record.
#[derive(Deserialize)]
struct Fields<'a> {
    time: &'a str,
    outcome: &'a str,
    #[serde(default, borrow)]
    caller: Cow<'a, str>,
    #[serde(default, borrow)]
    name: Cow<'a, str>,
}

impl Filter {
    /// Reads a URL's query. A blank value is no condition.
    pub(crate) fn parse(query: &str) -> Result<Self, String> {
        let mut filter = Self::default();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            let value = value.trim();
            let misfit = |expected: &str| format!("{key} must be {expected}, but was \"{value:.60}\".");
            let time = || value.parse().map_err(|_| misfit("a time such as 2027-01-15T08:00:00Z"));
            match &*key {
                _ if value.is_empty() => {}
                "caller" => filter.caller = value.to_lowercase(),
                "name" => filter.name = value.to_lowercase(),
                "outcome" => filter.outcome = value.to_lowercase(),
                "from" => filter.from = Some(time()?),
                "to" => filter.to = Some(time()?),
                "skip" => filter.skip = value.parse().map_err(|_| misfit("a whole number"))?,
                "api_key" | "apiKey" => {}
                _ => {
                    let known = "caller, name, outcome, from, to and skip";
                    return Err(format!("\"{key:.60}\" is no filter. The filters are {known}."));
                }
            }
        }
        if filter.from.zip(filter.to).is_some_and(|(from, to)| from > to) {
            return Err("\"from\" is later than \"to\".".into());
        }
        Ok(filter)
    }

    fn matches(&self, record: &Fields<'_>) -> bool {
        let holds = |text: &str, part: &str| part.is_empty() || text.to_lowercase().contains(part);
        let is_in_time =
            |time| self.from.is_none_or(|from| from <= time) && self.to.is_none_or(|to| time <= to);
        (self.outcome.is_empty() || self.outcome == record.outcome)
            && holds(&record.caller, &self.caller)
            && holds(&record.name, &self.name)
            && record.time.parse::<Timestamp>().is_ok_and(is_in_time)
    }
}

impl Found {
    /// Adds a block's matches. What is no record, such as half a line from a crash, is passed over.
    fn scan(&mut self, block: &[u8], filter: &mut Filter) {
        let mut oldest = None;
        for line in block.rsplit(|byte| *byte == b'\n') {
            let Ok(record) = serde_json::from_slice::<Fields<'_>>(line) else { continue };
            if filter.matches(&record) {
                if filter.skip > 0 {
                    filter.skip -= 1;
                } else if self.records.len() < PAGE {
                    self.records.extend(serde_json::from_slice::<Box<RawValue>>(line));
                } else {
                    self.more = true;
                    break;
                }
            }
            oldest = Some(record.time);
        }
        self.searched_back_to = oldest.map(str::to_owned).or(self.searched_back_to.take());
    }
}

impl Audit {
    pub(crate) async fn search(&self, mut filter: Filter) -> Result<Found, Fault> {
        let Some(journal) = self.journals.first() else {
            let why =
                "This server keeps no audit records. Add auditFile(path), auditToLogger() or auditSink(...).";
            return Err(Fault::refused(StatusCode::NOT_FOUND, why));
        };
        let busy = || Fault::unavailable("Other searches are running. Try again in a moment.");
        let _turn = self.searches.try_acquire().map_err(|_| busy())?;
        let (mut blocks, mut found, mut read) = (journal.sink.read_back(DEPTH), Found::default(), 0);
        let search = async move {
            while !found.more
                && read < DEPTH
                && let Some(block) = blocks.next().await
            {
                let block = block?;
                read += block.len();
                found.scan(&block, &mut filter);
            }
            Ok::<_, String>(found)
        };
        let found = aside(self.services.spawner.clone(), Box::pin(search)).await;
        found.ok_or_else(Fault::shutting_down)?.map_err(|cause| {
            Fault::refused(
                StatusCode::INTERNAL_SERVER_ERROR,
                &format!("The audit file cannot be read: {cause}"),
            )
        })
    }
}

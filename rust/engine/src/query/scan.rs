//! One query, from its first page to its answer, within its caps.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::course::{Course, Next};
use super::json;
use super::page::Page;
use super::question::Question;
use super::tabulation::{Table, Tabulation};
use crate::clock::Clock;
use crate::settings::QuerySettings;
use crate::shares::{Lease, SMALL};

/// How many rows are read between two looks at the clock.
const ROWS_PER_LOOK: u64 = 256;
/// Rows of this size count as a page, if the tool's own pages are not smaller.
const PAGE_BYTES: u64 = 100_000;
/// Room in an answer for all but its rows and the notes.
const FRAME_BYTES: usize = 400;

type SpendPage = Box<dyn Fn() -> Result<(), String> + Send>;

/// The tool that is read.
pub(crate) struct Source<'a> {
    pub(crate) schema: &'a Value,
    /// The paths that its rows are declared to have.
    pub(crate) fields: &'a [String],
    /// Spends a call of the caller's rate on a further page that one call gives, or says why not.
    pub(crate) spend_page: SpendPage,
}

/// Why no more rows are read.
enum Halt {
    Complete,
    /// The answer has all the rows that were asked for.
    Enough,
    /// Some rows were not seen.
    Short(String),
    Failed(String),
}

pub(crate) struct Scan {
    question: Question,
    settings: QuerySettings,
    clock: Arc<dyn Clock>,
    deadline: Duration,
    memory: Lease,
    course: Course,
    tabulation: Tabulation,
    read: u64,
    /// How many of those were in replies that have ended well.
    settled: u64,
    bytes: u64,
    spend_page: SpendPage,
    /// How many rows and bytes had been read when the present page began.
    page_start: (u64, u64),
    withheld: Option<String>,
    halt: Option<Halt>,
}

impl Scan {
    /// The error says what is wrong with the question.
    pub(crate) fn new(
        question: Question,
        source: Source<'_>,
        settings: &QuerySettings,
        clock: Arc<dyn Clock>,
        memory: Lease,
    ) -> Result<Self, String> {
        Ok(Self {
            tabulation: Tabulation::new(
                &question,
                source.fields,
                settings.max_result_bytes,
                settings.zone.clone(),
            )?,
            course: Course::new(source.schema, question.arguments.as_ref().map_or("{}", |given| given.get())),
            deadline: clock.elapsed() + Duration::from_millis(settings.millis),
            settings: settings.clone(),
            question,
            clock,
            memory,
            read: 0,
            settled: 0,
            bytes: 0,
            spend_page: source.spend_page,
            page_start: (0, 0),
            withheld: None,
            halt: None,
        })
    }

    /// The arguments of the first call.
    pub(crate) fn start(&self) -> String {
        self.course.first()
    }

    /// Takes rows that the present call gives ahead of its reply, and tells whether more are wanted.
    pub(crate) fn take_part(&mut self, part: &str) -> bool {
        let Some((page, is_new)) = self.take(part, None) else { return false };
        self.course.total = self.course.total.or(page.total);
        self.pause();
        is_new && self.halt.is_none()
    }

    /// Takes the reply that ends a call, and its note on what is withheld. Gives the arguments of the next call.
    pub(crate) fn take_reply(&mut self, reply: &str, note: Option<&str>) -> Option<String> {
        // The reply is held here, beside what the tabulation keeps.
        self.memory.overdraw(self.memory.amount() + reply.len());
        let page = self.take(reply, note);
        self.memory.overdraw(self.tabulation.bytes());
        (self.settled, self.page_start) = (self.read, (self.read, self.bytes));
        let page = page?.0;
        if self.halt.is_some() {
            self.course.total = self.course.total.or(page.total);
            return None;
        }
        match self.course.after(&page, self.read) {
            Next::End => self.halt = Some(Halt::Complete),
            Next::Doubt(why) => self.stop(why),
            Next::Call(arguments) => {
                self.pause();
                return self.halt.is_none().then_some(arguments);
            }
        }
        None
    }

    /// Takes the failure of a call. Gives the arguments of one to make instead.
    pub(crate) fn take_failure(&mut self, why: &str) -> Option<String> {
        let tool = &self.question.tool;
        // A guard may refuse a result after some of it has been rendered, and none of that may show.
        if self.read > self.settled || self.read == 0 {
            let instead =
                (self.read == 0 && self.halt.is_none()).then(|| self.course.after_failure()).flatten();
            self.halt = instead.is_none().then(|| Halt::Failed(format!("{tool} failed: {why}")));
            return instead;
        }
        self.stop(format!("The next page of {tool} failed: {why}"));
        None
    }

    /// Ends the reading before the last row, unless it has ended.
    pub(crate) fn stop(&mut self, why: String) {
        self.halt.get_or_insert(Halt::Short(why));
    }

    /// Decides, between two pages, whether the next is worth reading.
    fn pause(&mut self) {
        if self.tabulation.has_enough() {
            self.halt.get_or_insert(Halt::Enough);
        } else if let Some(why) = self.cap_reached(true) {
            self.stop(why);
        }
    }

    fn cap_reached(&self, looks_at_clock: bool) -> Option<String> {
        let QuerySettings { max_rows, max_bytes, millis, .. } = self.settings;
        let cap = if self.read >= max_rows {
            format!("read {max_rows} rows (maxQueryRows)")
        } else if self.bytes >= max_bytes {
            format!("read {max_bytes} bytes (maxQueryBytes)")
        } else if looks_at_clock && self.clock.elapsed() >= self.deadline {
            format!("take {:?} (queryTimeout)", Duration::from_millis(millis))
        } else {
            return None;
        };
        Some(format!("A query may {cap}. Narrow the tool's own arguments."))
    }

    /// If the present page is full, decides whether the next is worth reading, and pays for it.
    fn turn_page(&mut self) {
        let (rows, bytes) = (self.read - self.page_start.0, self.bytes - self.page_start.1);
        if Some(rows) != self.course.page_size() && bytes < PAGE_BYTES {
            return;
        }
        self.page_start = (self.read, self.bytes);
        self.pause();
        if let Some(Err(why)) = self.halt.is_none().then(&self.spend_page) {
            self.stop(why);
        }
    }

    /// Gives the page, and whether its rows were new.
    fn take<'j>(&mut self, json: &'j str, note: Option<&'j str>) -> Option<(Page<'j>, bool)> {
        if self.halt.is_some() {
            return None;
        }
        let page = Page::of(json, self.question.from.as_deref());
        let taken = page.map_err(|what| format!("{} {what}", self.question.tool)).and_then(|mut page| {
            page.withheld = page.withheld.or(note.map(Into::into));
            let is_new = self.course.admits(page.rows);
            is_new.then(|| self.tabulate(&page)).transpose()?;
            Ok((page, is_new))
        });
        taken.map_err(|why| self.halt = Some(Halt::Failed(why))).ok()
    }

    fn tabulate(&mut self, page: &Page<'_>) -> Result<(), String> {
        self.withheld = self.withheld.take().or_else(|| page.withheld.as_deref().map(str::to_owned));
        if self.read == 0 {
            self.tabulation.prepare(page.rows, page.date_patterns);
            if self.tabulation.fields.are_as_declared() {
                self.tabulation.fields.check(&self.question.tool, false)?;
            }
        }
        let (mut found, held_for_reply) =
            (Vec::new(), self.memory.amount().saturating_sub(self.tabulation.bytes()));
        for row in json::items(page.rows) {
            self.turn_page();
            if let Some(why) = self.cap_reached(self.read % ROWS_PER_LOOK == ROWS_PER_LOOK - 1) {
                self.stop(why);
            }
            if self.halt.is_some() {
                break;
            }
            self.tabulation.add(row, &mut found)?;
            self.course.count_row();
            self.read += 1;
            self.bytes += row.len() as u64;
            let needed = self.tabulation.bytes() + held_for_reply;
            if needed > self.memory.amount() + SMALL && !self.memory.resize(needed) {
                self.stop(
                    "This caller has no memory left for more groups or sorted rows (maxMemoryBytes).".into(),
                );
                break;
            }
        }
        if page.is_cut {
            self.stop("The tool's result was too large, and was cut.".into());
        }
        Ok(())
    }

    /// The answer as JSON, or why there is none.
    pub(crate) fn answer(&mut self) -> Result<String, String> {
        let (read, matched) = (self.read, self.tabulation.matched);
        let of_total = self
            .course
            .total
            .filter(|total| *total > read)
            .map_or(String::new(), |total| format!(" of {total}"));
        let warning = match self.halt.replace(Halt::Complete) {
            Some(Halt::Failed(why)) => return Err(why),
            Some(Halt::Short(why)) => Some(format!(
                "Only {read}{of_total} rows were read, so nothing here is a total or covers all rows. {why}"
            )),
            Some(Halt::Enough) => Some(format!(
                "Reading stopped after {read}{of_total} rows, which held enough matches. To count them all, use aggregate."
            )),
            Some(Halt::Complete) | None => None,
        };
        if read > 0 {
            let withheld = self.withheld.as_ref().map_or(String::new(), |note| format!(" {note}"));
            self.tabulation.fields.check(&self.question.tool, true).map_err(|why| why + &withheld)?;
        }
        let Table { rows, groups, mut notes } = self.tabulation.finish()?;
        notes.extend(self.course.note.take());
        // Whoever chooses the fields misses no others.
        notes.extend(self.withheld.take().filter(|_| groups.is_none() && self.question.fields.is_empty()));
        let mut members = Vec::from_iter(warning.map(|warning| ("\"incomplete\"", json::quoted(&warning))));
        members.extend([("\"rowsRead\"", read.to_string()), ("\"rowsMatched\"", matched.to_string())]);
        members.extend(
            groups
                .filter(|_| !self.question.group_by.is_empty())
                .map(|count| ("\"groups\"", count.to_string())),
        );
        members.extend((!notes.is_empty()).then(|| ("\"note\"", json::quoted(&notes.join(" ")))));
        let room = self
            .settings
            .max_result_bytes
            .saturating_sub(FRAME_BYTES + members.iter().map(|(_, it)| it.len()).sum::<usize>());
        let (shown, more) = self.fitting(&rows, groups.unwrap_or(matched), room)?;
        members.push(("\"rows\"", format!("[{}]", shown.join(","))));
        members.extend(more.map(|more| ("\"more\"", json::quoted(&more))));
        Ok(json::object(members))
    }

    /// The rows that fit, and the way to the others of `count`.
    fn fitting<'r>(
        &self,
        asked: &'r [String],
        count: usize,
        mut room: usize,
    ) -> Result<(&'r [String], Option<String>), String> {
        let Question { offset, limit, .. } = self.question;
        let fitting = asked
            .iter()
            .take_while(|row| room.checked_sub(row.len() + 1).map(|left| room = left).is_some())
            .count();
        let budget = self.settings.max_result_bytes;
        if fitting == 0 && !asked.is_empty() {
            return Err(format!(
                "One row is larger than a result may be ({budget} bytes). Choose some of its fields."
            ));
        }
        let cause =
            if fitting < asked.len() { format!("A result may have {budget} bytes. ") } else { String::new() };
        let next = offset + fitting;
        let more = (next < count && limit > 0)
            .then(|| format!("{cause}For the rest, ask again with offset {next}."));
        Ok((&asked[..fitting], more))
    }
}

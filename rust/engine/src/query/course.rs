//! The way through a tool's pages: what to call it with next, and whether the rows so far are all.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde_json::Value;

use super::json;
use super::page::{NEXT_CURSOR, Page};
use super::paging::{Paging, Position};

/// A page that starts with the same so many rows as the last is taken for the same page.
const ROWS_COMPARED: u64 = 100;

pub(super) enum Next {
    Call(String),
    End,
    /// The rows have ended, but are not known to be all, for this reason.
    Doubt(String),
}

pub(super) struct Course {
    paging: Paging,
    arguments: String,
    number: u64,
    calls: u64,
    /// How many rows the present call has given, and the one before it.
    given: u64,
    given_before: u64,
    last_start: Option<u64>,
    /// Whether the last page said that there is another, which then cannot be a repeat.
    is_promised: bool,
    is_repeat: bool,
    pub(super) total: Option<u64>,
    /// The input by which the caller has chosen one page. With no size beside it, it may well be a filter.
    chosen: Option<String>,
    /// What the caller should know of its arguments.
    pub(super) note: Option<String>,
}

impl Course {
    pub(super) fn new(schema: &Value, arguments: &str) -> Self {
        let mut paging = Paging::of(schema);
        let given = paging
            .position
            .clone()
            .map(|(_, name)| name)
            .filter(|name| paging.number_in(arguments, name).is_some());
        let (chosen, note) = match given {
            Some(name) if paging.size.is_none() => (paging.position.take().and(Some(name)), None),
            Some(name) => (
                None,
                Some(format!("{name} in arguments was passed over, since a query starts at the first page.")),
            ),
            None => (None, None),
        };
        let number = if let Some((Position::Number(Some(first)), _)) = paging.position { first } else { 0 };
        let (arguments, last_start, total) = (arguments.to_owned(), None, None);
        Self {
            paging,
            arguments,
            number,
            calls: 0,
            given: 0,
            given_before: 0,
            last_start,
            is_promised: false,
            is_repeat: false,
            total,
            chosen,
            note,
        }
    }

    pub(super) fn first(&self) -> String {
        let is_cursor = matches!(self.paging.position, Some((Position::Cursor, _)));
        self.paging.arguments(&self.arguments, (!is_cursor).then(|| self.number.to_string()).as_deref())
    }

    /// Where nothing tells whether pages count from 0 or 1, page 0 is tried. It may fail, be empty or be page 1.
    fn is_unsure_at(&self, number: u64) -> bool {
        matches!(self.paging.position, Some((Position::Number(None), _))) && self.number == number
    }

    /// The call to make instead of one that has failed, if any.
    pub(super) fn after_failure(&mut self) -> Option<String> {
        self.is_unsure_at(0).then(|| {
            self.number = 1;
            self.first()
        })
    }

    /// Whether these rows of the present call are new. Some tools give their last page again past the end.
    pub(super) fn admits(&mut self, rows: &str) -> bool {
        if self.given == 0 && !self.is_repeat {
            let compared = self.paging.largest_size().unwrap_or(ROWS_COMPARED).min(ROWS_COMPARED);
            let start: Vec<_> = json::items(rows).take(compared as usize).collect();
            let start = (!start.is_empty()).then(|| FixedState::default().hash_one(start));
            self.is_repeat =
                start.is_some() && start == self.last_start && (!self.is_promised || self.is_unsure_at(1));
            self.last_start = start;
        }
        !self.is_repeat
    }

    pub(super) fn page_size(&self) -> Option<u64> {
        self.paging.position.as_ref().and(self.paging.largest_size())
    }

    pub(super) fn count_row(&mut self) {
        self.given += 1;
    }

    /// What follows the call that has ended with this page, when `read` rows have been read in all.
    pub(super) fn after(&mut self, page: &Page<'_>, read: u64) -> Next {
        let next = self.decide(page, read);
        self.calls += 1;
        self.given_before = std::mem::take(&mut self.given);
        (self.is_promised, self.is_repeat) = (page.has_more == Some(true), false);
        match (next, self.total) {
            (Next::End, Some(total)) if read < total || (read > total && self.calls > 1) => {
                Next::Doubt(format!("The tool counts {total} rows, but gave {read}."))
            }
            (next, _) => next,
        }
    }

    fn decide(&mut self, page: &Page<'_>, read: u64) -> Next {
        let doubt = |why: &str| Next::Doubt(why.to_owned());
        let is_blank_start = self.is_unsure_at(0) && self.given == 0;
        // Some tools count only for the first page, and some say 0 past the last.
        match (self.total, page.total.filter(|_| self.given > 0 || (self.calls == 0 && !is_blank_start))) {
            (Some(before), Some(now)) if before != now => {
                return Next::Doubt(format!(
                    "The rows changed while they were read, from {before} to {now}. Ask again."
                ));
            }
            (before, now) => self.total = before.or(now),
        }
        if let Some(name) = &self.chosen {
            return Next::Doubt(format!("Only the {name} in arguments was read. Leave it out to read all."));
        }
        let says_more = page.has_more == Some(true) || page.next_cursor.is_some();
        let Some((position, _)) = self.paging.position else {
            return match (&self.paging.size, self.paging.size_in(&self.arguments)) {
                _ if says_more || self.total.is_some_and(|total| read < total) => {
                    doubt("The tool has more rows, but no input to page by.")
                }
                _ if page.has_more.is_some() || self.total.is_some() => Next::End,
                (Some(size), Some(asked)) if read >= asked => Next::Doubt(format!(
                    "The tool gave as many rows as its {} allows. Raise that in arguments.",
                    size.name
                )),
                (Some(size), Some(_)) if read > 0 && (read.is_multiple_of(10) || read.is_multiple_of(25)) => {
                    Next::Doubt(format!(
                        "That is a round number, so the tool may have cut its {} down to it.",
                        size.name
                    ))
                }
                (Some(size), None) if read > 0 => Next::Doubt(format!(
                    "The tool may have a {} of its own. Give a large one in arguments.",
                    size.name
                )),
                _ => Next::End,
            };
        };
        let size = self.paging.largest_size();
        if self.is_repeat && !(self.is_unsure_at(1) && size.is_none_or(|size| self.given_before <= size)) {
            let was_full = self.total.is_none() && size == Some(self.given_before);
            return if was_full { doubt("The tool gave the same page twice.") } else { Next::End };
        }
        let is_last = match page.has_more {
            _ if is_blank_start || self.is_repeat => false,
            Some(false) => true,
            Some(true) if self.given == 0 && self.given_before == 0 && self.calls > 0 => {
                return doubt("The tool says that it has more rows, but gives none.");
            }
            Some(true) => false,
            None => {
                (self.given == 0 && page.next_cursor.is_none())
                    || self.total.is_some_and(|total| read >= total && !self.may_count_its_page(total))
            }
        };
        if is_last {
            return Next::End;
        }
        self.number += 1;
        let at = match (position, page.next_cursor) {
            (Position::Number(_), _) => self.number.to_string(),
            (Position::Offset, _) => read.to_string(),
            (Position::Cursor, Some(cursor)) => cursor.to_owned(),
            (Position::Cursor, None) => {
                let withheld = page.withheld.as_deref().unwrap_or_default().to_lowercase().replace('_', "");
                let is_withheld = NEXT_CURSOR.iter().any(|name| withheld.contains(name));
                let is_unclear = says_more || is_withheld || (self.calls == 0 && size == Some(self.given));
                return if is_unclear {
                    doubt("The tool shows no cursor for its next page.")
                } else {
                    Next::End
                };
            }
        };
        Next::Call(self.paging.arguments(&self.arguments, Some(&at)))
    }

    /// A total that equals one full page may be no more than a count of that page.
    fn may_count_its_page(&self, total: u64) -> bool {
        self.paging.largest_size() == Some(total) && self.given == total
    }
}

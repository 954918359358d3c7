//! Some rows of a longer answer, with those of its figures that the rows bear out.

use std::fmt::Write;

use serde::Deserialize;

use super::envelope::Members;
use super::plan::{Plan, fold};

const ROWS: &str = "rows list records content items data";
const TOTALS: &str = "total totalelements totalcount recordstotal totalrows count";

/// The page that a caller asked for.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asked {
    /// From 1.
    pub(super) number: u64,
    pub(super) size: u64,
    /// The application was told of it. Otherwise it is cut from all the rows.
    pub(super) applied: bool,
}

#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Page {
    total: Option<u64>,
    /// The number and the size.
    place: Option<(u64, u64)>,
    /// It is short, whatever its other figures mean.
    is_last: bool,
}

impl Page {
    pub(super) fn counted(total: Option<u64>) -> Self {
        Self { total, ..Self::default() }
    }

    /// The rows and the page of an object that has one list and a total, as the paging libraries write.
    pub(super) fn recognised<'a>(members: &Members<'a>, plan: &Plan) -> Option<(&'a str, Self)> {
        let (key, rows) = &members.0[members.find(ROWS, |json| json.starts_with('['))?];
        let total = members.0[members.find(TOTALS, |_| true)?].1.trim_matches('"').parse().ok()?;
        // An order has items and a total too. Paths that start at that list show which is meant.
        let is_record = members.find("id", |_| true).is_some() || plan.rule.children.contains_key(&fold(key));
        let count = |names| members.0[members.find(names, |_| true)?].1.parse::<u64>().ok();
        let number = count("pagenum current").or_else(|| count("number")?.checked_add(1));
        (!is_record).then(|| {
            (*rows, Self { place: number.zip(count("pagesize size")), ..Self::counted(Some(total)) })
        })
    }

    /// Settles the figures for so many rows. It gives the rows to show, if only some.
    pub(super) fn settle(
        &mut self,
        count: u64,
        asked: Option<Asked>,
        is_claimed: bool,
    ) -> Option<(u64, u64)> {
        self.total = self.total.filter(|total| *total >= count);
        if let Some(Asked { number, size, applied }) = asked.filter(|_| self.place.is_none()) {
            let is_whole =
                if is_claimed { self.total == Some(count) && (count > size || !applied) } else { !applied };
            if is_whole {
                *self = Self { place: Some((number, size)), ..Self::counted(Some(count)) };
                return Some(((number - 1) * size, size));
            }
            // PageHelper's "reasonable" mode gives the last page again for any later one.
            if self.total.is_some_and(|total| total > count && (number - 1) * size >= total) {
                self.place = Some((number, size));
                return Some((0, 0));
            }
            self.is_last = is_claimed && count < size && self.total == Some(count);
            // Only a total can show that the handler took the page, and it may be a count of these rows.
            if self.total == Some(count) && (number > 1 || count == size) {
                self.total = None;
            }
            self.place = self.total.map(|_| (number, size));
        }
        let total = self.total;
        self.place = self.place.filter(|&(number, size)| {
            let before = number.saturating_sub(1).saturating_mul(size);
            number > 0
                && size > 0
                && total.is_some_and(|total| count == total.saturating_sub(before).min(size))
        });
        None
    }

    /// Makes it the one page of all the rows.
    pub(super) fn widen(&mut self) {
        self.place = self.total.map(|total| (1, total));
    }

    /// Writes the start of the object, up to its rows.
    pub(super) fn open(&self, out: &mut String) {
        out.push('{');
        if let Some(total) = self.total {
            let _ = write!(out, "\"total\":{total},");
            if let Some((number, size)) = self.place {
                let has_more = number.saturating_mul(size) < total;
                let _ = write!(out, "\"page\":{number},\"pageSize\":{size},\"hasMore\":{has_more},");
            }
        } else if self.is_last {
            out.push_str("\"hasMore\":false,");
        }
        out.push_str("\"items\":");
    }
}

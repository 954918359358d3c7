//! Dates in rows and questions, as points on one line.

use std::ops::Range;

use graft_schema::DateReader;
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

use crate::settings::Zone;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// The time since 1970 began in UTC.
pub(super) type Instant = SignedDuration;

/// A date as it was written.
pub(super) struct Moment {
    clock: DateTime,
    offset_seconds: Option<i32>,
    is_whole_day: bool,
}

/// How one field writes its dates.
#[derive(Default)]
pub(super) struct DateForm {
    /// From the pattern that the host declares.
    pub(super) declared: Option<DateReader>,
    /// Whether the day stands first in `03/04/2026`, once some row has shown that.
    day_first: Option<bool>,
}

impl DateForm {
    /// Notes what a text shows of the order of day and month, and tells whether that is news.
    pub(super) fn learn(&mut self, text: &str) -> bool {
        if self.day_first.is_some() {
            return false;
        }
        self.day_first = year_last(text)
            .and_then(|(first, second, _)| ((first > 12) != (second > 12)).then_some(first > 12));
        self.day_first.is_some()
    }

    /// The error says why, if the text is meant as a date.
    pub(super) fn read(&self, text: &str) -> Result<Moment, Option<String>> {
        let reordered = self.day_first.zip(year_last(text)).filter(|_| self.declared.is_none());
        let reordered = reordered.map(|(day_first, (first, second, rest))| {
            let (month, day) = if day_first { (second, first) } else { (first, second) };
            format!("{}-{month}-{day}{}", &rest[..4], &rest[4..])
        });
        let reader = self.declared.as_ref().unwrap_or(&DateReader::USUAL);
        let (clock, offset_seconds) = match reordered.and_then(|text| reader.read(&text).ok()) {
            Some(read) => read,
            None => reader.read(text)?,
        };
        let is_whole_day =
            clock.time() == Time::midnight() && offset_seconds.is_none() && !text.contains(':');
        Ok(Moment { clock, offset_seconds, is_whole_day })
    }
}

/// All of the year `2026`, or of the month `2026-03`.
pub(super) fn period(text: &str, zone: &Zone) -> Option<Range<Instant>> {
    let text = text.trim().trim_end_matches(['年', '月']);
    let (year, month) =
        text.split_once(['-', '/', '年']).map_or((text, None), |(year, month)| (year, Some(month)));
    let first = Date::new(
        year.parse().ok().filter(|_| year.len() == 4)?,
        month.map_or(Some(1), |it| it.parse().ok())?,
        1,
    )
    .ok()?;
    let last = if month.is_some() { first.last_of_month() } else { first.last_of_year() };
    let day = |date: Date| Moment { clock: date.into(), offset_seconds: None, is_whole_day: true }.span(zone);
    Some(day(first).start..day(last).end)
}

/// The two numbers of `25/03/2026 09:30`, and the rest from the year on.
fn year_last(text: &str) -> Option<(u8, u8, &str)> {
    let separator = text.bytes().take(3).find(|byte| b"/.-".contains(byte))?;
    let mut parts = text.splitn(3, char::from(separator));
    let (first, second, rest) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
    let has_year = rest.bytes().take_while(u8::is_ascii_digit).count() == 4;
    (has_year && first <= 31 && second <= 31).then_some((first, second, rest))
}

impl Moment {
    pub(super) fn instant(&self, zone: &Zone) -> Instant {
        self.at(self.clock.duration_since(EPOCH), zone)
    }

    /// What it covers: a date with no time stands for its whole day.
    pub(super) fn span(&self, zone: &Zone) -> Range<Instant> {
        let length = if self.is_whole_day { DAY } else { SignedDuration::from_nanos(1) };
        self.instant(zone)..self.at(self.clock.duration_since(EPOCH) + length, zone)
    }

    fn at(&self, on_clock: SignedDuration, zone: &Zone) -> Instant {
        let seconds = on_clock.as_secs();
        let of_zone = || zone.offset_at(seconds - i64::from(zone.offset_at(seconds)));
        on_clock - SignedDuration::from_secs(self.offset_seconds.unwrap_or_else(of_zone).into())
    }

    /// Its day in the server's zone, as `2026-03-25`.
    pub(super) fn day(&self, zone: &Zone) -> String {
        let shift = self.offset_seconds.map_or(0, |own| zone.offset_at(self.instant(zone).as_secs()) - own);
        self.clock.saturating_add(SignedDuration::from_secs(shift.into())).date().to_string()
    }
}

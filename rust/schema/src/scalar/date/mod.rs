//! Dates and times. They reach Java as fields; Java knows the server's zone and applies it.

mod cursor;
mod numerals;
mod pattern;
mod reader;
mod spelling;

use std::fmt::Write;

use jiff::civil::{Date, Time};

pub(crate) use self::pattern::DatePattern;
pub use self::reader::DateReader;
use super::{Misfit, narrowed};
use crate::format::{Reader, put_string};

/// No spelling is longer, even with a region.
const MAX_BYTES: usize = 128;

const NO_ZONE: u8 = 0;
const OFFSET: u8 = 1;
const OFFSET_AND_REGION: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TemporalKind {
    Date,
    Time,
    LocalDateTime,
    Instant,
}

#[derive(Debug)]
pub(crate) struct Temporal {
    pub(crate) kind: TemporalKind,
    pub(crate) pattern: Option<Box<DatePattern>>,
}

/// What a spelling said.
struct Moment<'t> {
    date: Date,
    time: Time,
    offset_seconds: Option<i32>,
    region: Option<&'t str>,
}

/// The day that Java's own parsers give a bare time.
const EPOCH_DAY: Date = Date::constant(1970, 1, 1);

fn day(year: u32, month: u32, day: u32) -> Option<Date> {
    Date::new(year.try_into().ok().filter(|&year| year > 0)?, month.try_into().ok()?, day.try_into().ok()?)
        .ok()
}

fn time_of_day(hour: u32, minute: u32, second: u32, nanos: u32) -> Option<Time> {
    let narrow = |field: u32| field.try_into().ok();
    Time::new(narrow(hour)?, narrow(minute)?, narrow(second)?, nanos.try_into().ok()?).ok()
}

impl Temporal {
    pub(super) fn write(&self, text: &str, out: &mut Vec<u8>) -> Result<(), Misfit> {
        if text.len() > MAX_BYTES {
            return Err(Misfit(None));
        }
        let narrow = narrowed(text);
        let plain = numerals::to_digits(&narrow);
        let moment = match self.pattern.as_ref().and_then(|pattern| pattern.parse(text.trim())) {
            Some(moment) => moment,
            None => spelling::parse(&plain, self.kind)?,
        };
        let Moment { date, time, offset_seconds, region } = moment;
        if self.kind == TemporalKind::Date && time != Time::midnight() {
            return Err(Misfit::because("It takes no time of day."));
        }
        if self.kind == TemporalKind::Time && offset_seconds.is_some() {
            return Err(Misfit::because("It takes no offset."));
        }
        if self.kind != TemporalKind::Time {
            out.extend_from_slice(&date.year().to_le_bytes());
            out.extend_from_slice(&[date.month() as u8, date.day() as u8]);
        }
        if self.kind != TemporalKind::Date {
            out.extend_from_slice(&[time.hour() as u8, time.minute() as u8, time.second() as u8]);
            out.extend_from_slice(&time.subsec_nanosecond().to_le_bytes());
        }
        if self.has_zone() {
            write_zone(offset_seconds, region, out);
        }
        Ok(())
    }

    fn has_zone(&self) -> bool {
        matches!(self.kind, TemporalKind::LocalDateTime | TemporalKind::Instant)
    }

    /// Reads the checked form back, as ISO 8601.
    pub(super) fn read(&self, reader: &mut Reader<'_>) -> Option<String> {
        let mut iso = String::new();
        if self.kind != TemporalKind::Time {
            write!(iso, "{:04}-{:02}-{:02}", reader.u16()?, reader.u8()?, reader.u8()?).ok()?;
        }
        if self.has_zone() {
            iso.push('T');
        }
        if self.kind != TemporalKind::Date {
            write!(iso, "{:02}:{:02}:{:02}", reader.u8()?, reader.u8()?, reader.u8()?).ok()?;
            iso += format!(".{:09}", reader.i32()?).trim_end_matches('0').trim_end_matches('.');
        }
        if self.has_zone() {
            read_zone(reader, &mut iso)?;
        }
        Some(iso)
    }

    /// The host's pattern, if input in it is understood.
    pub(crate) fn usable_pattern(&self) -> Option<&str> {
        self.pattern.as_ref().filter(|pattern| pattern.is_usable()).map(|pattern| pattern.source())
    }

    pub(crate) fn expected(&self) -> String {
        let (noun, sample) = match self.kind {
            TemporalKind::Date => ("a date", "2026-03-25"),
            TemporalKind::Time => ("a time of day", "09:30:00"),
            TemporalKind::LocalDateTime => ("a date and time", "2026-03-25T09:30:00"),
            TemporalKind::Instant => ("a date and time", "2026-03-25T09:30:00+08:00"),
        };
        match self.usable_pattern() {
            Some(pattern) => format!("{noun} in the form {pattern}"),
            None => format!("{noun} such as {sample}"),
        }
    }
}

fn write_zone(offset_seconds: Option<i32>, region: Option<&str>, out: &mut Vec<u8>) {
    let Some(offset) = offset_seconds else { return out.push(NO_ZONE) };
    out.push(if region.is_some() { OFFSET_AND_REGION } else { OFFSET });
    out.extend_from_slice(&offset.to_le_bytes());
    if let Some(region) = region {
        put_string(out, region);
    }
}

fn read_zone(reader: &mut Reader<'_>, iso: &mut String) -> Option<()> {
    let zone = reader.u8()?;
    if zone != NO_ZONE {
        let offset = reader.i32()?;
        let (sign, size) = (if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        match (size, size % 60) {
            (0, _) => write!(iso, "Z"),
            (_, 0) => write!(iso, "{sign}{:02}:{:02}", size / 3600, size / 60 % 60),
            (_, seconds) => write!(iso, "{sign}{:02}:{:02}:{seconds:02}", size / 3600, size / 60 % 60),
        }
        .ok()?;
    }
    if zone == OFFSET_AND_REGION {
        write!(iso, "[{}]", reader.string()?).ok()?;
    }
    Some(())
}

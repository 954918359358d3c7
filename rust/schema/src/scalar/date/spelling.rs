//! The common ways to write a date and a time, wherever they have one meaning.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use super::cursor::{Cursor, hour_of_day};
use super::{EPOCH_DAY, Misfit, Moment, TemporalKind, day, time_of_day};

/// From 2001 to 2286. Fewer digits could be seconds, or a date with no separators.
const EPOCH_MILLIS_DIGITS: usize = 13;

pub(super) fn parse(text: &str, kind: TemporalKind) -> Result<Moment<'_>, Misfit> {
    let mut text = Cursor(text);
    if kind == TemporalKind::Instant
        && let Some(moment) = epoch_millis(text)
    {
        return Ok(moment);
    }
    let date = if kind == TemporalKind::Time { EPOCH_DAY } else { date(&mut text)? };
    let mut moment = Moment { date, time: Time::midnight(), offset_seconds: None, region: None };
    if kind == TemporalKind::Time || !text.0.is_empty() {
        text.eat_any(&["T", " at ", ","]);
        text.skip_spaces();
        moment.time = time(&mut text).ok_or(Misfit(None))?;
        text.skip_spaces();
        moment.offset_seconds = text.offset();
        moment.region = moment.offset_seconds.and_then(|_| text.region());
    }
    if text.0.is_empty() { Ok(moment) } else { Err(Misfit(None)) }
}

fn epoch_millis(text: Cursor<'_>) -> Option<Moment<'_>> {
    if text.0.len() != EPOCH_MILLIS_DIGITS || text.digits_ahead() != EPOCH_MILLIS_DIGITS {
        return None;
    }
    let utc = Offset::UTC.to_datetime(Timestamp::from_millisecond(text.0.parse().ok()?).ok()?);
    Some(Moment { date: utc.date(), time: utc.time(), offset_seconds: Some(0), region: None })
}

fn date(text: &mut Cursor<'_>) -> Result<Date, Misfit> {
    let mut weekday = None;
    let mut fields = text.attempt(year_first);
    if fields.is_none() {
        weekday = text.weekday_name();
        text.eat(",");
        text.skip_spaces();
        fields = text.attempt(with_month_name);
    }
    let (year, month, day_of_month) = match fields {
        Some(fields) => fields,
        None => year_last(text)?,
    };
    let date = day(year, month, day_of_month).ok_or_else(|| Misfit::because("There is no such day."))?;
    if weekday.is_some_and(|weekday| weekday != date.weekday().to_monday_zero_offset() as u32) {
        return Err(Misfit::because(format!("That day is a {:?}.", date.weekday())));
    }
    Ok(date)
}

/// 2026-03-25, 2026/3/25, 2026.3.25, 20260325 or 2026年3月25日.
fn year_first(text: &mut Cursor<'_>) -> Option<(u32, u32, u32)> {
    // Ten digits are more likely seconds since 1970 than a date with an hour.
    let is_compact = matches!(text.digits_ahead(), 8 | 12 | 14);
    let year = text.number(4..=4)?;
    if is_compact {
        return Some((year, text.number(2..=2)?, text.number(2..=2)?));
    }
    if let Some(separator) = ["-", "/", "."].into_iter().find(|separator| text.eat(separator)) {
        let month = text.number(1..=2).filter(|_| text.eat(separator))?;
        return Some((year, month, text.number(1..=2).filter(|_| text.digits_ahead() == 0)?));
    }
    unit(text, &["年"])?;
    Some((year, counted_in(text, &["月"])?, counted_in(text, &["日", "号", "號"])?))
}

/// March 25, 2026; 25th March 2026; 25-Mar-2026.
fn with_month_name(text: &mut Cursor<'_>) -> Option<(u32, u32, u32)> {
    let gap = |text: &mut Cursor<'_>| text.0 = text.0.trim_start_matches([' ', ',', '.', '-', '/']);
    let leading_month = text.month_name();
    gap(text);
    let day = text.number(1..=2).filter(|_| text.digits_ahead() == 0)?;
    text.eat_any(&["st", "nd", "rd", "th"]);
    gap(text);
    let month = leading_month.or_else(|| text.month_name())?;
    gap(text);
    Some((text.number(4..=4).filter(|_| text.digits_ahead() == 0)?, month, day))
}

/// 25/03/2026 or 03/25/2026, if only one of the numbers can be the month.
fn year_last(text: &mut Cursor<'_>) -> Result<(u32, u32, u32), Misfit> {
    let mut part = || text.number(1..=2).filter(|_| text.eat_any(&["/", "-", "."])).ok_or(Misfit(None));
    let (first, second) = (part()?, part()?);
    let year = text.number(4..=4).filter(|_| text.digits_ahead() == 0).ok_or(Misfit(None))?;
    if first != second && day(year, first, second).and(day(year, second, first)).is_some() {
        return Err(Misfit::because(format!(
            "It could mean {year:04}-{first:02}-{second:02} or {year:04}-{second:02}-{first:02}."
        )));
    }
    Ok((year, first.min(second), first.max(second)))
}

/// 09:30, 9:30:05.250, 093005, 9:30 PM, 9pm or 下午3点半.
fn time(text: &mut Cursor<'_>) -> Option<Time> {
    let period = text.attempt(chinese_period);
    let (hour, minute, second) = match text.attempt(clock).or_else(|| text.attempt(chinese_clock)) {
        Some(fields) => fields,
        None => (text.number(1..=2).filter(|_| meridiem(&mut text.clone()).is_some())?, 0, None),
    };
    let has_fraction = second.is_some() && text.eat_any(&[".", ","]);
    let nanos = if has_fraction { text.fraction()? } else { 0 };
    let hour = match (period, text.attempt(meridiem)) {
        (None, None) => hour,
        (None, Some(after_noon)) => hour_of_day(hour, after_noon)?,
        (Some(hours), None) => [hour, hour + 12].into_iter().find(|hour| hours.contains(hour))?,
        (Some(_), Some(_)) => return None,
    };
    time_of_day(hour, minute, second.unwrap_or(0), nanos)
}

fn clock(text: &mut Cursor<'_>) -> Option<(u32, u32, Option<u32>)> {
    if matches!(text.digits_ahead(), 4 | 6) {
        return Some((text.number(2..=2)?, text.number(2..=2)?, text.number(2..=2)));
    }
    let hour = text.number(1..=2).filter(|_| text.eat(":"))?;
    let minute = text.number(2..=2)?;
    Some((hour, minute, if text.eat(":") { Some(text.number(2..=2)?) } else { None }))
}

fn chinese_clock(text: &mut Cursor<'_>) -> Option<(u32, u32, Option<u32>)> {
    let hour = counted_in(text, &["时", "時", "点", "點"])?;
    if text.eat("半") {
        return Some((hour, 30, None));
    }
    let minute = text.number(1..=2);
    let has_minute_unit = unit(text, &[if minute.is_some() { "分" } else { "整" }]).is_some();
    let second = text.attempt(|text| counted_in(text, &["秒"]).filter(|_| has_minute_unit));
    Some((hour, minute.unwrap_or(0), second))
}

/// The hours that a part of the day covers. Twelve at night is left out, since its day is in doubt.
fn chinese_period(text: &mut Cursor<'_>) -> Option<std::ops::Range<u32>> {
    let periods = [
        ("凌晨", 0..7),
        ("早上", 1..12),
        ("上午", 1..12),
        ("中午", 11..15),
        ("下午", 12..24),
        ("晚上", 17..24),
    ];
    let (_, hours) = periods.into_iter().find(|(name, _)| text.eat(name))?;
    text.skip_spaces();
    Some(hours)
}

/// Whether the time is after noon.
fn meridiem(text: &mut Cursor<'_>) -> Option<bool> {
    text.skip_spaces();
    let after_noon = text.eat_any(&["pm", "p.m."]);
    (after_noon || text.eat_any(&["am", "a.m."])).then_some(after_noon)
}

fn counted_in(text: &mut Cursor<'_>, units: &[&str]) -> Option<u32> {
    text.number(1..=2).filter(|_| unit(text, units).is_some())
}

fn unit(text: &mut Cursor<'_>, units: &[&str]) -> Option<()> {
    text.skip_spaces();
    text.eat_any(units).then(|| text.skip_spaces())
}

//! The words of a date. A method that finds nothing consumes nothing.

use std::ops::RangeInclusive;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// As far as Java's `ZoneOffset` goes.
const MAX_OFFSET_SECONDS: u32 = 18 * 3600;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t>(pub(super) &'t str);

impl<'t> Cursor<'t> {
    /// Runs `read`, and steps back if it finds nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Consumes the word, in any letter case.
    #[inline(always)]
    pub(super) fn eat(&mut self, word: &str) -> bool {
        match self.0.split_at_checked(word.len()) {
            Some((head, rest)) if head.eq_ignore_ascii_case(word) => {
                self.0 = rest;
                true
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn eat_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.eat(word))
    }

    pub(super) fn skip_spaces(&mut self) {
        self.0 = self.0.trim_ascii_start();
    }

    pub(super) fn digits_ahead(&self) -> usize {
        self.0.bytes().take_while(u8::is_ascii_digit).count()
    }

    /// As many digits as there are, within `width`, which ends at nine or less.
    #[inline(always)]
    pub(super) fn number(&mut self, width: RangeInclusive<usize>) -> Option<u32> {
        let (mut count, mut value) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.0.as_bytes().get(count).filter(|_| count < *width.end()) {
            (count, value) = (count + 1, value * 10 + u32::from(digit - b'0'));
        }
        width.contains(&count).then(|| {
            self.0 = &self.0[count..];
            value
        })
    }

    /// The digits after a second's point, as nanoseconds.
    pub(super) fn fraction(&mut self) -> Option<u32> {
        let count = self.digits_ahead().min(9);
        Some(self.number(1..=9)? * 10u32.pow(9 - count as u32))
    }

    /// An English month, from 1.
    pub(super) fn month_name(&mut self) -> Option<u32> {
        self.name(&MONTHS).map(|index| index + 1)
    }

    /// An English weekday, from 0 for Monday.
    pub(super) fn weekday_name(&mut self) -> Option<u32> {
        self.name(&WEEKDAYS)
    }

    /// One of the names, whole or cut to no fewer than three letters.
    fn name(&mut self, names: &[&str]) -> Option<u32> {
        let (word, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_alphabetic).count());
        let index = names.iter().position(|name| word.len() >= 3 && Cursor(name).eat(word))?;
        self.0 = rest;
        Some(index as u32)
    }

    /// `Z`, `UTC`, `+08:00`, `+0800` or `GMT+8`, in seconds. Names such as CST stand for several zones.
    pub(super) fn offset(&mut self) -> Option<i32> {
        if self.eat("Z") {
            return Some(0);
        }
        let is_named = self.eat_any(&["UTC", "GMT"]);
        let signed = self.attempt(|text| {
            let sign = if text.eat("+") { 1 } else { text.eat("-").then_some(-1)? };
            let hours = text.number(if is_named && text.digits_ahead() == 1 { 1..=1 } else { 2..=2 })?;
            let mut sixtieths = || {
                let part = text.attempt(|text| {
                    text.eat(":");
                    text.number(2..=2).filter(|&part| part < 60)
                });
                part.unwrap_or(0)
            };
            let seconds = hours * 3600 + sixtieths() * 60 + sixtieths();
            (seconds <= MAX_OFFSET_SECONDS).then_some(sign * seconds as i32)
        });
        signed.or(is_named.then_some(0))
    }

    /// `[Asia/Shanghai]`, as `ZonedDateTime` prints it.
    pub(super) fn region(&mut self) -> Option<&'t str> {
        let (region, rest) = self.0.strip_prefix('[')?.split_once(']')?;
        let is_id =
            !region.is_empty() && region.chars().all(|c| c.is_ascii_alphanumeric() || "/_+-:".contains(c));
        is_id.then(|| {
            self.0 = rest;
            region
        })
    }
}

/// The hour of the day for an hour on a twelve-hour clock.
pub(super) fn hour_of_day(hour: u32, after_noon: bool) -> Option<u32> {
    match (hour, after_noon) {
        (0..=12, false) => Some(hour % 12),
        (1..=12, true) => Some(hour % 12 + 12),
        (13.., true) => Some(hour),
        _ => None,
    }
}

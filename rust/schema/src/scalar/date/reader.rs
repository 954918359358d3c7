//! Reads dates that come in results, in the ways that those of arguments are read.

use jiff::civil::DateTime;

use super::{DatePattern, MAX_BYTES, Moment, TemporalKind, spelling};
use crate::scalar::narrowed;

/// Reads a date, with or without a time.
#[derive(Debug)]
pub struct DateReader(Option<DatePattern>);

impl DateReader {
    /// Knows the common spellings.
    pub const USUAL: Self = Self(None);

    /// Tries a Java pattern such as `dd/MM/yyyy` first.
    pub fn new(pattern: &str) -> Self {
        Self(Some(DatePattern::new(pattern)))
    }

    /// Gives the time on the clock, and its offset in seconds if it has one. The error says why, if the text is
    /// meant as a date.
    pub fn read(&self, text: &str) -> Result<(DateTime, Option<i32>), Option<String>> {
        if text.len() > MAX_BYTES || !text.contains(char::is_numeric) {
            return Err(None);
        }
        let narrow = narrowed(text);
        let Moment { date, time, offset_seconds, .. } =
            match self.0.as_ref().and_then(|it| it.parse(text.trim())) {
                Some(moment) => moment,
                None => {
                    spelling::parse(&narrow, TemporalKind::Instant).map_err(|why| why.0.map(String::from))?
                }
            };
        Ok((date.to_datetime(time), offset_seconds))
    }
}

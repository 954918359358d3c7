//! The pattern of a host's format annotation, such as `yyyy-MM-dd HH:mm:ss`.

use super::cursor::{Cursor, hour_of_day};
use super::{EPOCH_DAY, Moment, day, time_of_day};

#[derive(Debug)]
pub(crate) struct DatePattern {
    source: String,
    /// `None` if the pattern holds a field that would need a guess, such as a two-digit year.
    pieces: Option<Vec<Piece>>,
}

#[derive(Debug)]
enum Piece {
    Literal(char),
    Number { field: Field, least_digits: usize },
    MonthName,
    Fraction,
    Meridiem,
    Offset,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Field {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
}

impl DatePattern {
    pub(crate) fn new(source: &str) -> Self {
        Self { source: source.to_owned(), pieces: pieces(source) }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(super) fn is_usable(&self) -> bool {
        self.pieces.is_some()
    }

    /// Fields that the pattern lacks are those of 1970-01-01T00:00, as in `SimpleDateFormat`.
    pub(super) fn parse(&self, text: &str) -> Option<Moment<'static>> {
        let mut text = Cursor(text);
        let mut fields = [EPOCH_DAY.year() as u32, 1, 1, 0, 0, 0];
        let (mut nanos, mut after_noon, mut offset_seconds) = (0, None, None);
        for piece in self.pieces.as_ref()? {
            match *piece {
                Piece::Literal(c) => text.0 = text.0.strip_prefix(c)?,
                Piece::Number { field, least_digits } => {
                    fields[field as usize] = text.number(least_digits..=least_digits.max(2))?;
                }
                Piece::MonthName => fields[Field::Month as usize] = text.month_name()?,
                Piece::Fraction => nanos = text.fraction()?,
                Piece::Meridiem if text.eat_any(&["PM", "下午"]) => after_noon = Some(true),
                Piece::Meridiem => after_noon = Some(!text.eat_any(&["AM", "上午"]).then_some(true)?),
                Piece::Offset => offset_seconds = Some(text.offset()?),
            }
        }
        let [year, month, day_of_month, hour, minute, second] = fields;
        let hour = after_noon.map_or(Some(hour), |after_noon| hour_of_day(hour, after_noon))?;
        let (date, time) = (day(year, month, day_of_month)?, time_of_day(hour, minute, second, nanos)?);
        text.0.is_empty().then_some(Moment { date, time, offset_seconds, region: None })
    }
}

fn pieces(source: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut rest = source.chars().peekable();
    let mut in_quotes = false;
    while let Some(c) = rest.next() {
        if c == '\'' && rest.next_if_eq(&'\'').is_none() {
            in_quotes = !in_quotes;
        } else if in_quotes || !(c.is_ascii_alphabetic() || c == '[') {
            pieces.push(Piece::Literal(c));
        } else {
            let mut width = 1;
            while rest.next_if_eq(&c).is_some() {
                width += 1;
            }
            pieces.push(field(c, width)?);
        }
    }
    demand_full_width_where_numbers_touch(&mut pieces);
    (!pieces.is_empty()).then_some(pieces)
}

/// `Y` and a lone `h` are common slips for `y` and `H`, and are read as meant.
fn field(letter: char, width: usize) -> Option<Piece> {
    let field = match (letter, width) {
        ('y' | 'Y' | 'u', 1 | 4) => return Some(Piece::Number { field: Field::Year, least_digits: 4 }),
        ('M', 3..=4) => return Some(Piece::MonthName),
        ('S', _) => return Some(Piece::Fraction),
        ('a', _) => return Some(Piece::Meridiem),
        ('X' | 'x' | 'Z', _) => return Some(Piece::Offset),
        ('M', 1..=2) => Field::Month,
        ('d', 1..=2) => Field::Day,
        ('H' | 'h', 1..=2) => Field::Hour,
        ('m', 1..=2) => Field::Minute,
        ('s', 1..=2) => Field::Second,
        _ => return None,
    };
    Some(Piece::Number { field, least_digits: 1 })
}

/// Under `yyyyMMdd`, 2026111 could be either of two days.
fn demand_full_width_where_numbers_touch(pieces: &mut [Piece]) {
    for index in 1..pieces.len() {
        if let [Piece::Number { least_digits: left, .. }, Piece::Number { least_digits: right, .. }] =
            &mut pieces[index - 1..=index]
        {
            (*left, *right) = ((*left).max(2), (*right).max(2));
        }
    }
}

//! Numbers of every width, and their constraints. Only a `float` or a `double` is ever rounded.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Decimal, Misfit, Token, narrowed, one_of};
use crate::canonical::quoted;
use crate::format::Reader;
use crate::wording::counted;

/// A double holds every whole number of this many digits.
const DIGITS_SAFE_IN_A_DOUBLE: u32 = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberKind {
    Integer { bits: u8 },
    BigInteger,
    Decimal,
    Float,
    Double,
}

impl NumberKind {
    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Integer { .. } | Self::BigInteger)
    }

    /// What an integer of this many bits holds.
    pub(crate) fn span(bits: u8) -> RangeInclusive<i64> {
        i64::MIN >> (64 - bits)..=i64::MAX >> (64 - bits)
    }
}

#[derive(Debug)]
pub(crate) struct Bound {
    pub(crate) value: Decimal,
    pub(crate) exclusive: bool,
}

impl Bound {
    /// Whether the number passes this as a minimum.
    pub(crate) fn is_below(&self, number: &Decimal) -> bool {
        let order = self.value.compare(number);
        order.is_lt() || (order.is_eq() && !self.exclusive)
    }

    /// Whether the number passes this as a maximum.
    pub(crate) fn is_above(&self, number: &Decimal) -> bool {
        let order = self.value.compare(number);
        order.is_gt() || (order.is_eq() && !self.exclusive)
    }
}

#[derive(Debug)]
pub(crate) struct NumberRules {
    pub(crate) kind: NumberKind,
    pub(crate) min: Option<Bound>,
    pub(crate) max: Option<Bound>,
    pub(crate) as_string: bool,
    pub(crate) integer_digits: Option<u32>,
    pub(crate) fraction_digits: Option<u32>,
    pub(crate) allowed: Vec<Decimal>,
}

impl NumberRules {
    pub(super) fn write(&self, token: Token<'_>, out: &mut Vec<u8>) -> Result<(), Misfit> {
        let cleaned;
        let text = match token {
            Token::Number(digits) => digits,
            Token::Text(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => text.as_bytes(),
            Token::Text(text) => {
                cleaned = without_grouping(narrowed(text), self.kind.is_whole())?;
                cleaned.as_bytes()
            }
            Token::Boolean(_) => return Err(Misfit(None)),
        };
        let mut number = Decimal::parse(text)?;
        if self.kind.is_whole() {
            if self.as_string && number.scale() != 0 && number.digit_counts().0 > DIGITS_SAFE_IN_A_DOUBLE {
                return Err(Misfit::because("It looks rounded. Send all of its digits, in a string."));
            }
            number = number.into_whole()?;
        }
        if !self.admits(&number) {
            return Err(Misfit(None));
        }
        match self.kind {
            NumberKind::Integer { bits } => {
                let span = NumberKind::span(bits);
                let fitted = number.as_i64().filter(|value| span.contains(value)).ok_or_else(|| {
                    Misfit::because(format!("Only {} to {} can be held.", span.start(), span.end()))
                })?;
                out.extend_from_slice(&fitted.to_le_bytes());
            }
            NumberKind::BigInteger | NumberKind::Decimal => number.write(out),
            NumberKind::Float => out.extend_from_slice(&rounded::<f32>(text, &number)?.to_le_bytes()),
            NumberKind::Double => out.extend_from_slice(&rounded::<f64>(text, &number)?.to_le_bytes()),
        }
        Ok(())
    }

    fn admits(&self, number: &Decimal) -> bool {
        self.min.as_ref().is_none_or(|min| min.is_below(number))
            && self.max.as_ref().is_none_or(|max| max.is_above(number))
            && self.integer_digits.is_none_or(|most| number.digit_counts().0 <= most)
            && self.fraction_digits.is_none_or(|most| number.digit_counts().1 <= most)
            && (self.allowed.is_empty() || self.allowed.iter().any(|value| value.compare(number).is_eq()))
    }

    pub(super) fn read(&self, reader: &mut Reader<'_>) -> Option<String> {
        let digits = match self.kind {
            NumberKind::Integer { .. } => reader.i64()?.to_string(),
            NumberKind::BigInteger | NumberKind::Decimal => Decimal::read(reader)?.to_string(),
            NumberKind::Float => serde_json::to_string(&f32::from_le_bytes(reader.array()?)).ok()?,
            NumberKind::Double => serde_json::to_string(&f64::from_le_bytes(reader.array()?)).ok()?,
        };
        Some(if self.as_string { quoted(&digits) } else { digits })
    }

    pub(crate) fn expected(&self) -> String {
        if !self.allowed.is_empty() {
            return one_of(self.allowed.iter().map(Decimal::to_string));
        }
        let noun = if self.kind.is_whole() { "a whole number" } else { "a number" };
        format!("{noun}{}{}", self.range_phrase(), self.digits_phrase())
    }

    fn range_phrase(&self) -> String {
        let end = |bound: &Option<Bound>, exclusive: &str, inclusive: &str| {
            let bound = bound.as_ref()?;
            Some(format!(" {} {}", if bound.exclusive { exclusive } else { inclusive }, bound.value))
        };
        match (&self.min, &self.max) {
            (Some(min), Some(max)) if !min.exclusive && !max.exclusive => {
                format!(" from {} to {}", min.value, max.value)
            }
            (min, max) => joined([end(min, "above", "no less than"), end(max, "below", "no more than")]),
        }
    }

    fn digits_phrase(&self) -> String {
        let side = |most: Option<u32>, side: &str| {
            Some(format!(" at most {} {side} the point", counted(most? as usize, "digit")))
        };
        let limits = joined([side(self.integer_digits, "before"), side(self.fraction_digits, "after")]);
        if limits.is_empty() { limits } else { format!(" with{limits}") }
    }
}

fn joined(parts: [Option<String>; 2]) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" and")
}

/// The nearest float, unless that is infinite or a zero that the number is not.
fn rounded<F: FromStr + Copy + Into<f64>>(text: &[u8], number: &Decimal) -> Result<F, Misfit> {
    let nearest = str::from_utf8(text).ok().and_then(|text| text.parse::<F>().ok());
    nearest
        .filter(|&float| float.into().is_finite() && (float.into() != 0.0 || number.sign().is_eq()))
        .ok_or_else(|| Misfit::because("That is beyond what a floating-point number can hold."))
}

/// Drops thousands separators, where a comma cannot be a decimal mark.
fn without_grouping(text: Cow<'_, str>, whole: bool) -> Result<Cow<'_, str>, Misfit> {
    let Some((head, tail)) = text.split_once(',') else { return Ok(text) };
    let head = head.trim_start_matches(['-', '+']);
    let (groups, fraction) = tail.split_once('.').unwrap_or((tail, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&head.len())
        && !head.starts_with('0')
        && is_digits(head)
        && is_digits(fraction)
        && groups.split(',').all(|group| group.len() == 3 && is_digits(group));
    if is_grouped && (whole || tail.len() > 3) {
        return Ok(text.replace(',', "").into());
    }
    Err(Misfit::because("A comma can be read in more than one way. Write it like 1234.5."))
}

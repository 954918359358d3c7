//! One value of a row, as it is ordered.

use bigdecimal::BigDecimal;
use graft_schema::echo_quoted;

use super::dates::Instant;
use super::fields::Field;
use super::json;
use crate::settings::Zone;

/// As in arguments. Arithmetic far beyond these would keep a core busy.
const MOST_DIGITS: usize = 1000;

/// Values of different kinds are in the order of the kinds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Flag(bool),
    Number(BigDecimal),
    Date(Instant),
    Text(Box<str>),
}

impl Value {
    /// The error is for a date that could mean two days.
    pub(super) fn of(json: &str, field: &Field, zone: &Zone) -> Result<Self, String> {
        if let Ok(flag) = json.parse() {
            return Ok(Self::Flag(flag));
        }
        let text = json::plain(json);
        let date = || field.dates.read(&text).map(|moment| Self::Date(moment.instant(zone)));
        if let Some(date) = field.dates.declared.as_ref().and_then(|_| date().ok()) {
            return Ok(date);
        }
        match number(json).map(Self::Number).map_or_else(date, Ok) {
            Err(Some(why)) if is_ambiguity(&why) => Err(unclear_date(field, &text, &why)),
            value => Ok(value.unwrap_or_else(|_| Self::Text(text.into()))),
        }
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::Number(number) => number.digits() as usize / 2,
                Self::Flag(_) | Self::Date(_) => 0,
            }
    }
}

pub(super) fn is_ambiguity(why: &str) -> bool {
    why.starts_with("It could mean")
}

pub(super) fn unclear_date(field: &Field, text: &str, why: &str) -> String {
    format!("{} holds {}, and no row shows which number is the day. {why}", field.name, echo_quoted(text))
}

/// A number, or a string that spells one as a program would, as ids and exact amounts travel. `007` is text.
pub(super) fn number(json: &str) -> Option<BigDecimal> {
    let Some(text) = json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return parse(json);
    };
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0')))
        .then(|| parse(text))?
}

pub(super) fn parse(digits: &str) -> Option<BigDecimal> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_plain = digits.len() <= 18 && fraction.bytes().all(|byte| byte.is_ascii_digit());
    if is_plain && let Ok(whole) = whole.parse::<i64>() {
        let part = fraction.parse::<i64>().unwrap_or(0) * if digits.starts_with('-') { -1 } else { 1 };
        return Some(BigDecimal::new(
            (whole * 10i64.pow(fraction.len() as u32) + part).into(),
            fraction.len() as i64,
        ));
    }
    let is_number =
        digits.len() <= MOST_DIGITS && digits.bytes().all(|byte| b"0123456789+-.eE".contains(&byte));
    let number: BigDecimal = is_number.then(|| digits.parse().ok())??;
    (number.fractional_digit_count().unsigned_abs() <= MOST_DIGITS as u64).then_some(number)
}

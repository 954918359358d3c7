//! Exact numbers, kept as Java's `BigDecimal` keeps them.

use std::cmp::Ordering;
use std::fmt;

use super::Misfit;
use crate::format::{Reader, put_string};

/// Arithmetic on a number far beyond these would keep one of the host's cores busy.
const MAX_DIGITS: usize = 1000;
const MAX_SCALE: i64 = 1000;
/// In the checked format, says that the digits follow as a string.
const LARGE_MARK: i64 = i64::MIN;

/// `unscaled` times ten to the power of minus `scale`.
#[derive(Debug, Clone)]
pub(crate) struct Decimal {
    unscaled: Unscaled,
    scale: i32,
}

#[derive(Debug, Clone)]
enum Unscaled {
    Small(i64),
    /// Sign and digits, with no leading zero, of what does not fit an `i64`.
    Large(Box<str>),
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self { unscaled: Unscaled::Small(whole), scale: 0 }
    }
}

impl Decimal {
    /// Reads JSON's number syntax, and also `+5`, `007`, `.5` and `5.`.
    #[inline(always)]
    pub(crate) fn parse(text: &[u8]) -> Result<Self, Misfit> {
        let negative = text.first() == Some(&b'-');
        let unsigned = if negative || text.first() == Some(&b'+') { &text[1..] } else { text };
        let (mut wrapped, mut point, mut end) = (0u64, None, unsigned.len());
        for (at, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => wrapped = wrapped.wrapping_mul(10).wrapping_add(u64::from(byte - b'0')),
                b'.' if point.is_none() => point = Some(at),
                b'e' | b'E' => {
                    end = at;
                    break;
                }
                _ => return Err(Misfit(None)),
            }
        }
        let digit_count = end - usize::from(point.is_some());
        if digit_count == 0 {
            return Err(Misfit(None));
        }
        let exponent = if end < unsigned.len() { exponent(&unsigned[end + 1..])? } else { 0 };
        let scale = point.map_or(0, |point| (end - point - 1) as i64) - exponent;
        if digit_count > MAX_DIGITS || scale.abs() > MAX_SCALE {
            return Err(Self::too_long());
        }
        let unscaled = match i64::try_from(wrapped) {
            // Nineteen digits cannot have wrapped.
            Ok(value) if digit_count <= 19 => Unscaled::Small(if negative { -value } else { value }),
            _ => Unscaled::of(negative, &unsigned[..end]),
        };
        Ok(Self { unscaled, scale: scale as i32 })
    }

    #[cold]
    pub(crate) fn too_long() -> Misfit {
        Misfit::because(format!("A number may have {MAX_DIGITS} digits and an exponent up to {MAX_SCALE}."))
    }

    /// The number as an `i64`, if it fits one and was written with no fraction.
    #[inline]
    pub(crate) fn as_i64(&self) -> Option<i64> {
        match self.unscaled {
            Unscaled::Small(value) if self.scale == 0 => Some(value),
            _ => None,
        }
    }

    pub(crate) fn scale(&self) -> i32 {
        self.scale
    }

    /// The same number with scale 0, if it is whole.
    #[inline]
    pub(super) fn into_whole(self) -> Result<Self, Misfit> {
        if self.scale == 0 { Ok(self) } else { self.rescaled_to_whole() }
    }

    fn rescaled_to_whole(&self) -> Result<Self, Misfit> {
        let (integer_digits, fraction_digits) = self.digit_counts();
        if fraction_digits > 0 {
            return Err(Misfit(None));
        }
        if integer_digits as usize > MAX_DIGITS {
            return Err(Self::too_long());
        }
        let digits = format!("{:0<1$}", self.magnitude().1, integer_digits as usize);
        Ok(Self { unscaled: Unscaled::of(self.sign().is_lt(), digits.as_bytes()), scale: 0 })
    }

    /// The one spelling that all equal numbers share. A whole number keeps the zeros before its point.
    pub(crate) fn without_spare_zeros(&self) -> Self {
        self.rescaled_to_whole().unwrap_or_else(|_| {
            let (point, digits) = self.magnitude();
            let unscaled = Unscaled::of(self.sign().is_lt(), digits.as_bytes());
            Self { unscaled, scale: digits.len() as i32 - point }
        })
    }

    /// How many digits the value needs before and after the point.
    pub(super) fn digit_counts(&self) -> (u32, u32) {
        let (point, digits) = self.magnitude();
        (point.max(0) as u32, (digits.len() as i32 - point).max(0) as u32)
    }

    /// Where the point stands, counted from the first significant digit, and the significant digits.
    fn magnitude(&self) -> (i32, String) {
        let text = self.unscaled.to_string();
        let digits = text.trim_start_matches(['-', '0']);
        let point = if digits.is_empty() { 0 } else { digits.len() as i32 - self.scale };
        (point, digits.trim_end_matches('0').to_owned())
    }

    pub(super) fn sign(&self) -> Ordering {
        match &self.unscaled {
            Unscaled::Small(value) => value.cmp(&0),
            Unscaled::Large(digits) if digits.starts_with('-') => Ordering::Less,
            Unscaled::Large(_) => Ordering::Greater,
        }
    }

    /// Compares by value, so `2.0` equals `2`.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        if let (Some(left), Some(right)) = (self.as_i64(), other.as_i64()) {
            return left.cmp(&right);
        }
        let scale = self.scale.max(other.scale);
        if let (Some(left), Some(right)) = (self.widened(scale), other.widened(scale)) {
            return left.cmp(&right);
        }
        self.sign().cmp(&other.sign()).then_with(|| {
            let by_size = self.magnitude().cmp(&other.magnitude());
            if self.sign().is_lt() { by_size.reverse() } else { by_size }
        })
    }

    fn widened(&self, scale: i32) -> Option<i128> {
        let Unscaled::Small(value) = self.unscaled else { return None };
        Some(i128::from(value) * i128::from(10i64.checked_pow(scale.abs_diff(self.scale))?))
    }

    #[inline]
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.scale.to_le_bytes());
        match self.unscaled {
            Unscaled::Small(value) if value != LARGE_MARK => out.extend_from_slice(&value.to_le_bytes()),
            _ => {
                out.extend_from_slice(&LARGE_MARK.to_le_bytes());
                put_string(out, &self.unscaled.to_string());
            }
        }
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let scale = reader.i32().filter(|&scale| i64::from(scale).abs() <= MAX_SCALE)?;
        let unscaled = match reader.i64()? {
            LARGE_MARK => Self::parse(reader.string()?.as_bytes()).ok()?.unscaled,
            value => Unscaled::Small(value),
        };
        Some(Self { unscaled, scale })
    }
}

/// JSON that reads back with the same digits and scale.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.unscaled.to_string();
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        match usize::try_from(self.scale) {
            Ok(0) => formatter.write_str(&text),
            Ok(scale) if scale < MAX_DIGITS && scale < digits.len() + 20 => {
                let padded = format!("{digits:0>0$}", scale + 1);
                let (whole, fraction) = padded.split_at(padded.len() - scale);
                write!(formatter, "{sign}{whole}.{fraction}")
            }
            _ => write!(formatter, "{text}e{}", -self.scale),
        }
    }
}

impl Unscaled {
    /// From digits, among which a point may stand.
    fn of(negative: bool, mantissa: &[u8]) -> Self {
        let digits = mantissa.iter().filter(|byte| byte.is_ascii_digit()).skip_while(|&&byte| byte == b'0');
        let text: String =
            negative.then_some('-').into_iter().chain(digits.map(|&byte| byte.into())).collect();
        match text.parse() {
            Ok(value) => Self::Small(value),
            Err(_) if text.len() <= 1 => Self::Small(0),
            Err(_) => Self::Large(text.into()),
        }
    }
}

impl fmt::Display for Unscaled {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(value) => value.fmt(formatter),
            Self::Large(digits) => digits.fmt(formatter),
        }
    }
}

fn exponent(text: &[u8]) -> Result<i64, Misfit> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    match str::from_utf8(text).unwrap_or_default().parse::<i32>() {
        Ok(exponent) => Ok(exponent.into()),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => Err(Decimal::too_long()),
        Err(_) => Err(Misfit(None)),
    }
}

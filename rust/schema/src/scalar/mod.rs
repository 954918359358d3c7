//! Single values: what each accepts, how it is written and read back, and how to say what fits.

mod date;
mod decimal;
mod number;
mod pattern;
mod text;

use std::borrow::Cow;

use data_encoding::{BASE64, BASE64_NOPAD, HEXLOWER_PERMISSIVE};
use serde::Deserialize;

pub use self::date::DateReader;
pub(crate) use self::date::{DatePattern, Temporal, TemporalKind};
pub(crate) use self::decimal::Decimal;
pub(crate) use self::number::{Bound, NumberKind, NumberRules};
pub(crate) use self::pattern::{BACKTRACK_LIMIT, Pattern};
pub(crate) use self::text::TextRules;
use crate::canonical::quoted;
use crate::format::{Reader, put_count, put_string};
use crate::model::Size;
use crate::names::{fold, nearest, only};
use crate::wording::{counted, did_you_mean, echo, echo_quoted, listed};

/// A JSON string, number or boolean as it was sent.
#[derive(Clone, Copy)]
pub(crate) enum Token<'t> {
    Text(&'t str),
    Number(&'t [u8]),
    Boolean(bool),
}

impl<'t> Token<'t> {
    /// The token as text; a number keeps its digits as written.
    #[inline]
    pub(crate) fn text(self) -> &'t str {
        match self {
            Self::Text(text) => text,
            Self::Number(digits) => str::from_utf8(digits).unwrap_or_default(),
            Self::Boolean(true) => "true",
            Self::Boolean(false) => "false",
        }
    }

    pub(crate) fn shown(self) -> String {
        if let Self::Text(text) = self { echo_quoted(text) } else { echo(self.text()) }
    }
}

/// A token does not fit, with a sentence on why if [`Scalar::expected`] does not make it plain.
#[derive(Debug, Default)]
pub(crate) struct Misfit(pub(crate) Option<Box<str>>);

impl Misfit {
    #[cold]
    pub(crate) fn because(sentence: impl Into<Box<str>>) -> Self {
        Self(Some(sentence.into()))
    }

    fn near<'n>(given: &str, names: impl Iterator<Item = &'n str>) -> Self {
        Self(nearest(given, names).map(|name| did_you_mean(name).into()))
    }
}

#[derive(Debug)]
pub(crate) enum Scalar {
    Boolean,
    Char,
    Text(Option<Box<TextRules>>),
    Number(Box<NumberRules>),
    Uuid,
    Bytes(Size),
    Choice(Vec<Choice>),
    Temporal(Temporal),
}

/// An enum's constant, or a code with its label.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Choice {
    pub(crate) label: String,
    code: Option<String>,
    pub(crate) description: Option<String>,
}

impl Scalar {
    /// Appends the checked form of the token, or nothing if it does not fit.
    #[inline(always)]
    pub(crate) fn write(&self, token: Token<'_>, out: &mut Vec<u8>) -> Result<(), Misfit> {
        match self {
            Self::Text(None) => put_string(out, token.text()),
            Self::Text(Some(rules)) => put_string(out, rules.accept(token.text())?),
            Self::Number(rules) => rules.write(token, out)?,
            Self::Temporal(temporal) => temporal.write(token.text(), out)?,
            Self::Choice(choices) => put_count(out, choose(choices, token.text())?),
            Self::Boolean => out.push(boolean(token.text())?.into()),
            Self::Char => write_char(token.text(), out).ok_or(Misfit(None))?,
            Self::Uuid => write_uuid(token.text(), out).ok_or(Misfit(None))?,
            Self::Bytes(size) => write_bytes(token, *size, out)?,
        }
        Ok(())
    }

    /// Reads the checked form back, as canonical JSON.
    pub(crate) fn read(&self, reader: &mut Reader<'_>) -> Option<String> {
        Some(match self {
            Self::Boolean => (reader.u8()? != 0).to_string(),
            Self::Char => quoted(&String::from_utf16(&[reader.u16()?]).ok()?),
            Self::Text(_) => quoted(reader.string()?),
            Self::Number(rules) => rules.read(reader)?,
            Self::Uuid => {
                let hex = format!("{:032x}", u128::from_le_bytes(reader.array()?).rotate_left(64));
                quoted(&[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
            }
            Self::Bytes(_) => {
                let length = reader.count()?;
                quoted(&BASE64.encode(reader.bytes(length)?))
            }
            Self::Choice(choices) => quoted(&choices.get(reader.count()?)?.label),
            Self::Temporal(temporal) => quoted(&temporal.read(reader)?),
        })
    }

    /// What fits, to follow "must be".
    pub(crate) fn expected(&self) -> String {
        match self {
            Self::Boolean => "true or false".to_owned(),
            Self::Char => "a single character".to_owned(),
            Self::Text(None) => "text".to_owned(),
            Self::Text(Some(rules)) => rules.expected(),
            Self::Number(rules) => rules.expected(),
            Self::Uuid => "a UUID such as 123e4567-e89b-12d3-a456-426614174000".to_owned(),
            Self::Bytes(size) => format!("Base64 data{}", size.phrase("byte")),
            Self::Choice(choices) => one_of(choices.iter().map(|choice| echo_quoted(&choice.label))),
            Self::Temporal(temporal) => temporal.expected(),
        }
    }
}

fn one_of(values: impl ExactSizeIterator<Item = String>) -> String {
    format!("one of {}", listed(values))
}

fn boolean(text: &str) -> Result<bool, Misfit> {
    let is_among = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim_ascii()));
    let yes = is_among(["true", "1", "yes"]);
    if yes || is_among(["false", "0", "no"]) { Ok(yes) } else { Err(Misfit(None)) }
}

/// A label wins over a code that is spelt the same, since labels are what the model is shown.
fn choose(choices: &[Choice], text: &str) -> Result<usize, Misfit> {
    let labels = || choices.iter().map(|choice| choice.label.as_str());
    labels()
        .position(|label| label == text)
        .or_else(|| choices.iter().position(|choice| choice.code.as_deref() == Some(text.trim())))
        .or_else(|| position_by_spelling(labels(), text))
        .ok_or_else(|| Misfit::near(text, labels()))
}

fn position_by_spelling<'n>(names: impl Iterator<Item = &'n str>, text: &str) -> Option<usize> {
    let text = fold(text);
    only(names.enumerate().filter(|(_, name)| fold(name) == text)).map(|(index, _)| index)
}

fn write_char(text: &str, out: &mut Vec<u8>) -> Option<()> {
    only(text.encode_utf16()).map(|unit| out.extend(unit.to_le_bytes()))
}

fn write_uuid(text: &str, out: &mut Vec<u8>) -> Option<()> {
    let text = text.trim().as_bytes();
    let is_grouped = text.len() == 36 && [8, 13, 18, 23].iter().all(|&dash| text[dash] == b'-');
    if !is_grouped && text.len() != 32 {
        return None;
    }
    let hex: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'-').collect();
    let id = u128::from_be_bytes(HEXLOWER_PERMISSIVE.decode(&hex).ok()?.try_into().ok()?);
    out.extend(id.rotate_left(64).to_le_bytes());
    Some(())
}

/// Takes Base64 in either alphabet, padded or not, in lines or in a `data:` URL.
fn write_bytes(token: Token<'_>, size: Size, out: &mut Vec<u8>) -> Result<(), Misfit> {
    let Token::Text(text) = token else { return Err(Misfit(None)) };
    let in_url = text.strip_prefix("data:").and_then(|url| url.split_once(";base64,"));
    let mut symbols =
        in_url.map_or(text, |(_, data)| data).trim_end().trim_end_matches('=').as_bytes().to_vec();
    symbols.retain_mut(|symbol| {
        match symbol {
            b'-' => *symbol = b'+',
            b'_' => *symbol = b'/',
            _ => {}
        }
        !matches!(symbol, b'\r' | b'\n')
    });
    // Both decode, but clients send them for "no value".
    if symbols.is_empty() || symbols == b"null" {
        return Err(Misfit(None));
    }
    let bytes = BASE64_NOPAD.decode(&symbols).map_err(|_| Misfit(None))?;
    if !size.admits(bytes.len()) {
        return Err(Misfit::because(format!("That is {}.", counted(bytes.len(), "byte"))));
    }
    put_count(out, bytes.len());
    out.extend(bytes);
    Ok(())
}

/// Trims the text, and turns the full-width forms of an East Asian keyboard into ASCII.
fn narrowed(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.is_ascii() {
        return text.into();
    }
    let narrow = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        '\u{2212}' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().map(narrow).collect()
}

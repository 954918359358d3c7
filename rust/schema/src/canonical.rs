//! Checked bytes back to JSON: properties in declared order, map keys sorted, no white space.

use crate::MAX_DEPTH;
use crate::format::{END, NULL_FLAG, Reader, tag};
use crate::model::{ANY_LIST, ANY_MAP, Bean, ListType, MapType, Model, Type};
use crate::scalar::{Decimal, Scalar};

/// How numbers are spelt.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Numbers {
    /// With the scale that the method will see: `10.50`.
    AsGiven,
    /// One text for each value: `10.5`.
    ByValue,
}

pub(crate) fn arguments(model: &Model, checked: &[u8], numbers: Numbers) -> Option<String> {
    Decoder { beans: &model.beans, reader: Reader(checked), numbers }.bean(model.root(), 1)
}

pub(crate) fn value(model: &Model, of: &Type, checked: &[u8]) -> Option<String> {
    Decoder { beans: &model.beans, reader: Reader(checked), numbers: Numbers::AsGiven }.value(of, 0)
}

pub(crate) fn any(tagged: &[u8], numbers: Numbers) -> Option<String> {
    Decoder { beans: &[], reader: Reader(tagged), numbers }.any(0)
}

/// A map's key as plain text.
pub(crate) fn key_text(keys: &Scalar, checked: &[u8]) -> Option<String> {
    let json = keys.read(&mut Reader(checked))?;
    Some(serde_json::from_str(&json).unwrap_or(json))
}

/// The text as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

struct Decoder<'d> {
    beans: &'d [Bean],
    reader: Reader<'d>,
    numbers: Numbers,
}

impl Decoder<'_> {
    /// `depth` counts the lists and objects around the value.
    fn value(&mut self, of: &Type, depth: usize) -> Option<String> {
        match of {
            _ if depth > MAX_DEPTH => None,
            Type::Scalar(scalar) => self.scalar(scalar),
            Type::List(list) => self.list(list, depth + 1),
            Type::Map(map) => self.map(map, depth + 1),
            Type::Bean(index) => self.bean(&self.beans[*index], depth + 1),
            Type::Any { .. } => self.any(depth),
        }
    }

    fn scalar(&mut self, scalar: &Scalar) -> Option<String> {
        let json = scalar.read(&mut self.reader)?;
        if self.numbers == Numbers::AsGiven || !matches!(scalar, Scalar::Number(_)) {
            return Some(json);
        }
        let digits = json.trim_matches('"');
        let Ok(number) = Decimal::parse(digits.as_bytes()) else { return Some(json) };
        Some(json.replace(digits, &number.without_spare_zeros().to_string()))
    }

    fn bean(&mut self, bean: &Bean, depth: usize) -> Option<String> {
        let mut members = Vec::new();
        loop {
            let number = self.reader.u16()?;
            if number == END {
                return Some(object(members));
            }
            let index = usize::from(number & !NULL_FLAG).checked_sub(1)?;
            let property = bean.properties.get(index)?;
            let value =
                if number & NULL_FLAG == 0 { self.value(&property.of, depth)? } else { "null".to_owned() };
            members.push((index, quoted(property.declared_name()), value));
        }
    }

    fn list(&mut self, list: &ListType, depth: usize) -> Option<String> {
        let items: Option<Vec<_>> =
            (0..self.reader.count()?).map(|_| self.value(&list.items, depth)).collect();
        Some(["[", &items?.join(","), "]"].concat())
    }

    fn map(&mut self, map: &MapType, depth: usize) -> Option<String> {
        let entries = (0..self.reader.count()?).map(|_| {
            let key = self.scalar(&map.keys)?;
            Some((0, if key.starts_with('"') { key } else { quoted(&key) }, self.value(&map.items, depth)?))
        });
        entries.collect::<Option<_>>().map(object)
    }

    fn any(&mut self, depth: usize) -> Option<String> {
        match self.reader.u8()? {
            tag::NULL => Some("null".to_owned()),
            tag::FALSE => Some("false".to_owned()),
            tag::TRUE => Some("true".to_owned()),
            tag::LONG => self.reader.i64().map(|long| long.to_string()),
            tag::BIG_INTEGER | tag::DECIMAL => {
                let number = Decimal::read(&mut self.reader)?;
                Some(match self.numbers {
                    Numbers::AsGiven => number.to_string(),
                    Numbers::ByValue => number.without_spare_zeros().to_string(),
                })
            }
            tag::STRING => self.reader.string().map(quoted),
            tag::LIST => self.list(&ANY_LIST, depth + 1),
            tag::OBJECT => self.map(&ANY_MAP, depth + 1),
            _ => None,
        }
    }
}

/// Joins (rank, key, value) triples in the order of rank, then key.
fn object(mut members: Vec<(usize, String, String)>) -> String {
    members.sort_unstable();
    let mut json =
        String::with_capacity(members.iter().map(|(_, key, value)| key.len() + value.len() + 2).sum());
    json.push('{');
    for (position, (_, key, value)) in members.iter().enumerate() {
        json.extend([if position == 0 { "" } else { "," }, key, ":", value]);
    }
    json + "}"
}

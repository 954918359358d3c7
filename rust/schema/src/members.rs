//! Edits to JSON text that leave its numbers as they were written.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::canonical::quoted;

/// An object's keys in their order, each with the text of its value.
pub(crate) struct Members<'j>(pub(crate) Vec<(String, Cow<'j, str>)>);

impl<'j> Members<'j> {
    pub(crate) fn split(object: &'j str) -> Result<Self, String> {
        serde_json::Deserializer::from_str(object)
            .deserialize_map(Members(Vec::new()))
            .map_err(|error| error.to_string())
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_ref())
    }

    pub(crate) fn set(&mut self, key: &str, json: String) {
        match self.0.iter_mut().find(|(name, _)| name == key) {
            Some((_, value)) => *value = json.into(),
            None => self.0.push((key.to_owned(), json.into())),
        }
    }

    pub(crate) fn join(&self) -> String {
        let members: Vec<_> = self.0.iter().map(|(key, value)| format!("{}:{value}", quoted(key))).collect();
        format!("{{{}}}", members.join(","))
    }
}

impl<'j> Visitor<'j> for Members<'j> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'j>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            self.0.push((key, value.get().into()));
        }
        Ok(self)
    }
}

/// Drops the white space between tokens: a line break would end a message on stdio.
pub(crate) fn compact(json: &str) -> String {
    let (mut in_string, mut escaped) = (false, false);
    json.chars()
        .filter(|&c| {
            in_string ^= c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            in_string || !c.is_ascii_whitespace()
        })
        .collect()
}

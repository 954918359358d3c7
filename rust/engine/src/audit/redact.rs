//! Keeps secrets out of audit records.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::json;
use serde_json::value::RawValue;

use crate::secrets::{Form, Held, MARKER_START, Place, is_secret, may_be_secret, scrub};

pub(super) const MASK: &str = "[redacted]";
const MAX_DEPTH: usize = 64;
const LONGEST_NAME: usize = 128;
/// How far past an excerpt's end a secret that starts inside it may show what it is.
const LOOK_AHEAD: usize = 512;

/// At most `limit` bytes.
pub(super) fn shorten(text: &str, limit: usize) -> &str {
    (0..=limit.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The start of any text, up to the first value with a secret name. Where that value ends cannot be known.
pub(super) fn excerpt(text: &str, limit: usize) -> Cow<'_, str> {
    let scrubbed = scrub(shorten(text, limit.saturating_add(LOOK_AHEAD)), Form::Text, &[]);
    let shown = shorten(&scrubbed, limit);
    match first_secret(&scrubbed).filter(|value| *value <= shown.len()) {
        Some(value) => format!("{}{MASK}", &shown[..value]).into(),
        None if matches!(scrubbed, Cow::Borrowed(_)) => shorten(text, limit).into(),
        None => shown.to_owned().into(),
    }
}

/// Where the first secret value starts: in JSON, in JSON inside a string, in a query, or in `toString()` output.
fn first_secret(text: &str) -> Option<usize> {
    let names_secret = |separator: &usize| {
        let name = name_before(&text[..*separator]);
        // An escape could spell or split any word, and a name that is too long to look at may hold one.
        name.is_none_or(|name| {
            may_be_secret(name, Place::Property)
                && is_secret(name, Place::Property, held_at_start(&text[separator + 1..]))
                || name.as_bytes().contains(&b'\\')
        })
    };
    memchr::memchr2_iter(b':', b'=', text.as_bytes()).find(names_secret).map(|separator| separator + 1)
}

/// What value a text starts with. Any but a flag or number that plainly ends is taken for text.
fn held_at_start(text: &str) -> Held {
    let end = text.bytes().take(32).position(|byte| matches!(byte, b',' | b'}' | b')' | b']' | b'&'));
    let value = end
        .map(|end| text[..end].trim())
        .filter(|value| value.starts_with(|first: char| first.is_ascii_alphanumeric()));
    value.map_or(Held::Text, Held::of_json)
}

/// A name in quotes runs back to the quote before; a bare one to the nearest punctuation.
fn name_before(text: &str) -> Option<&str> {
    let text = text.trim_ascii_end();
    let Some(quoted) = text.strip_suffix('"') else {
        let is_name = |byte: &&u8| !b"\"{(,;&?:=\n".contains(byte);
        let start = text.len() - text.as_bytes().iter().rev().take(LONGEST_NAME).take_while(is_name).count();
        return (start..=text.len()).find_map(|start| text.get(start..));
    };
    // In JSON inside a string both quotes are escaped alike. Any other escaped quote is part of the name.
    let name = quoted.trim_end_matches('\\');
    let escapes = &quoted[name.len()..];
    let length = name.bytes().rev().take(LONGEST_NAME).position(|byte| byte == b'"')?;
    let (before, name) = name.split_at(name.len() - length);
    let lead = before[..before.len() - 1].strip_suffix(escapes)?;
    (!lead.ends_with('\\')).then_some(name)
}

/// Valid JSON with its secrets masked, and whether there were any.
pub(super) fn redact(json: String) -> (String, bool) {
    if first_secret(&json).is_none()
        && !json.contains(r#""field""#)
        && matches!(scrub(&json, Form::Text, &[]), Cow::Borrowed(_))
    {
        return (json, false);
    }
    let masked = mask(json.trim_start(), MAX_DEPTH);
    let held_secret = masked.contains(MASK) || masked.contains(MARKER_START);
    (masked, held_secret)
}

/// Values stay as text, so that numbers keep every digit.
fn mask(json: &str, depth: usize) -> String {
    let hidden = || json!(MASK).to_string();
    let inner = |value: &RawValue| mask(value.get(), depth - 1);
    let masked = match json.as_bytes().first() {
        _ if depth == 0 => None,
        Some(b'{') => serde_json::from_str::<BTreeMap<String, &RawValue>>(json).ok().map(|members| {
            // A condition names its field beside its value.
            let field = members.get("field").and_then(|name| serde_json::from_str::<String>(name.get()).ok());
            let member = |(name, value): (String, &RawValue)| {
                let is_under = |name: &str| is_secret(name, Place::Key, Held::of_json(value.get()));
                let is_hidden =
                    is_under(&name) || (name.starts_with("value") && field.as_deref().is_some_and(is_under));
                format!(
                    "{}:{}",
                    json!(scrub(&name, Form::Text, &[])),
                    if is_hidden { hidden() } else { inner(value) }
                )
            };
            format!("{{{}}}", members.into_iter().map(member).collect::<Vec<_>>().join(","))
        }),
        Some(b'[') => serde_json::from_str::<Vec<&RawValue>>(json)
            .ok()
            .map(|items| format!("[{}]", items.into_iter().map(inner).collect::<Vec<_>>().join(","))),
        Some(b'"') => serde_json::from_str::<String>(json)
            .ok()
            .map(|text| json!(excerpt(&text, usize::MAX)).to_string()),
        _ => Some(json.to_owned()),
    };
    masked.unwrap_or_else(hidden)
}

//! JSON as slices of its text, so that no number is rounded and nothing is built that is not needed.

use std::borrow::Cow;

use jiter::Jiter;

/// Gives each member's key and text, in order. Anything but an object has none. `None` if it is malformed.
pub(super) fn each_member<'j>(json: &'j str, mut visit: impl FnMut(&str, &'j str)) -> Option<()> {
    if !json.starts_with('{') {
        return Some(());
    }
    let (mut reader, mut key) = (Jiter::new(json.as_bytes()), String::new());
    let mut next = reader.next_object().ok()?;
    while let Some(found) = next {
        found.clone_into(&mut key);
        visit(&key, next_value(json, &mut reader)?);
        next = reader.next_key().ok()?;
    }
    Some(())
}

/// The text of each item of a list. Anything else has none.
pub(super) fn items(json: &str) -> impl Iterator<Item = &str> {
    let mut reader = Jiter::new(json.as_bytes());
    let mut has_more = json.starts_with('[') && matches!(reader.next_array(), Ok(Some(_)));
    std::iter::from_fn(move || {
        let item = has_more.then(|| next_value(json, &mut reader))??;
        has_more = matches!(reader.array_step(), Ok(Some(_)));
        Some(item)
    })
}

/// Whether `items` and `each_member` can read it to its end.
pub(super) fn is_sound(json: &str) -> bool {
    let mut reader = Jiter::new(json.as_bytes());
    reader.next_skip().and(reader.finish()).is_ok()
}

fn next_value<'j>(json: &'j str, reader: &mut Jiter<'j>) -> Option<&'j str> {
    let peek = reader.peek().ok()?;
    let start = reader.current_index();
    reader.known_skip(peek).ok()?;
    json.get(start..reader.current_index())
}

/// What a string says; `None` for any other value.
pub(super) fn text(json: &str) -> Option<Cow<'_, str>> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    if inner.contains('\\') { serde_json::from_str(json).ok().map(Cow::Owned) } else { Some(inner.into()) }
}

/// What a string says, or the JSON of any other value.
pub(super) fn plain(json: &str) -> Cow<'_, str> {
    text(json).unwrap_or(json.into())
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// An object of keys that are quoted already, and values that are JSON.
pub(super) fn object<K: AsRef<str>, V: AsRef<str>>(members: impl IntoIterator<Item = (K, V)>) -> String {
    let mut json = String::from("{");
    for (key, value) in members {
        json.extend([if json.len() > 1 { "," } else { "" }, key.as_ref(), ":", value.as_ref()]);
    }
    json + "}"
}

//! Puts a marker in place of each secret that can be recognised in a text, in linear time.

use std::borrow::Cow;
use std::ops::Range;

use super::anchors::{Anchors, WIDE_COLON_END};
use super::members::{Members, Value};
use super::shapes;

/// How each marker starts. What was withheld follows, and then `]`.
pub const MARKER_START: &str = "[withheld: ";

/// What kind of text is scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Any text. JSON in it stays valid.
    Text,
    /// JSON without spaces, whose members have been judged already, so that only each string's inside is scanned.
    /// A tab after a string exempts it, and is taken out.
    Json,
    /// A failure's message, which ends where a secret without quotes begins.
    Message,
}

/// A part of a text that a marker replaces.
pub(super) struct Cut {
    pub(super) range: Range<usize>,
    pub(super) what: &'static str,
    /// Goes around the marker, where that replaces a JSON value that was no string.
    pub(super) quote: String,
}

impl Cut {
    pub(super) fn new(range: Range<usize>, what: &'static str) -> Self {
        Self { range, what, quote: String::new() }
    }
}

/// The text without its secrets. What stands under a `revealed` name stays.
pub fn scrub<'a>(text: &'a str, form: Form, revealed: &[&str]) -> Cow<'a, str> {
    if form == Form::Json {
        scrub_json(text, revealed)
    } else {
        scrub_text(&Members::new(text, form, revealed), text)
    }
}

fn scrub_text<'a>(members: &Members<'_>, text: &'a str) -> Cow<'a, str> {
    let (mut anchors, mut edited, mut from) = (Anchors::new(text, false), Edited::new(text), 0);
    while let Some(at) = anchors.first_from(from) {
        from = at + 1;
        let shape = |cut: Option<Cut>| cut.map(Value::Secret);
        let found = match text.as_bytes()[at] {
            b'=' => members.at_separator(at, at + 1),
            b':' => shape(shapes::at_colon(text, at)).or_else(|| members.at_separator(at, at + 1)),
            WIDE_COLON_END if text.as_bytes()[..=at].ends_with("：".as_bytes()) => {
                members.at_separator(at - 2, at + 1)
            }
            WIDE_COLON_END => None,
            // Gson writes an equals sign as an escape.
            b'\\' if text[at..].starts_with("\\u003d") => {
                members.at_separator(text[..at].trim_end_matches('\\').len(), at + 6)
            }
            b'\\' => None,
            b'<' => members.at_tag(at),
            b'$' => shape(shapes::at_dollar(text, at)),
            b'{' => shape(shapes::at_brace(text, at)),
            b'-' => shape(shapes::at_dash(text, at)),
            _ => shape(shapes::at_word(text, at)),
        };
        match found {
            Some(Value::Secret(Cut { range, what, quote })) => {
                from = from.max(range.end);
                edited.replace(range, &format!("{quote}{MARKER_START}{what}]{quote}"));
            }
            Some(Value::Revealed(end)) => from = from.max(end),
            None => {}
        }
    }
    edited.finish()
}

fn scrub_json<'a>(json: &'a str, revealed: &[&str]) -> Cow<'a, str> {
    let (bytes, members) = (json.as_bytes(), Members::new(json, Form::Json, revealed));
    let is_bare =
        |quote: &usize| bytes[..*quote].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0;
    let (mut anchors, mut edited, mut from) = (Anchors::new(json, true), Edited::new(json), 0);
    while let Some(at) = anchors.first_from(from) {
        // A long number lies between two strings. What is between those holds no name, and so no secret.
        let Some(close) = memchr::memchr_iter(b'"', &bytes[at..]).map(|found| at + found).find(is_bare)
        else {
            break;
        };
        from = close + 1;
        let Some(open) = memchr::memrchr_iter(b'"', &bytes[..at]).find(is_bare) else { continue };
        if bytes.get(from) == Some(&b'\t') {
            continue;
        }
        let text = match &json[open + 1..close] {
            plain if !plain.contains('\\') => Cow::Borrowed(plain),
            _ => Cow::Owned(serde_json::from_str(&json[open..from]).unwrap_or_default()),
        };
        if members.holds_random_key(open, &text) {
            edited.replace(open + 1..close, &format!("{MARKER_START}secret]"));
        } else if let Cow::Owned(scrubbed) = scrub(&text, Form::Text, revealed) {
            edited.replace(open..from, &serde_json::Value::String(scrubbed).to_string());
        }
    }
    let scrubbed = edited.finish();
    if memchr::memchr(b'\t', bytes).is_some() { scrubbed.replace('\t', "").into() } else { scrubbed }
}

/// A text that is copied only once something in it is replaced.
pub(super) struct Edited<'a> {
    text: &'a str,
    copy: String,
    done: usize,
}

impl<'a> Edited<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, copy: String::new(), done: 0 }
    }

    pub(super) fn replace(&mut self, range: Range<usize>, with: &str) {
        self.copy.push_str(&self.text[self.done..range.start.max(self.done)]);
        self.copy.push_str(with);
        self.done = range.end;
    }

    pub(super) fn finish(self) -> Cow<'a, str> {
        if self.copy.is_empty() { self.text.into() } else { (self.copy + &self.text[self.done..]).into() }
    }
}

/// Where the run of bytes that pass a test ends.
pub(super) fn run_end(text: &[u8], from: usize, test: impl Fn(u8) -> bool) -> usize {
    (from..text.len()).find(|at| !test(text[*at])).unwrap_or(text.len())
}

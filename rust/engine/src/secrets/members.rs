//! Values that stand in a text under a secret's name: in JSON at any depth of escaping, XML, a query, a
//! configuration file, a header or a `toString()`.

use std::borrow::Cow;

use super::names::{Held, Place, is_secret};
use super::plain_names::may_be_secret;
use super::scrub::{Cut, Form, MARKER_START, run_end};
use super::shapes::{escape_length, is_word};

const LONGEST_NAME: usize = 128;
/// The backslashes before a quote of JSON that lies four strings deep.
const MOST_ESCAPES: usize = 15;

/// What a scan knows besides its text.
pub(super) struct Members<'a> {
    text: &'a str,
    form: Form,
    revealed: &'a [&'a str],
}

/// What a name's value turns out to be.
pub(super) enum Value {
    Secret(Cut),
    /// It is to be passed over, up to here.
    Revealed(usize),
}

/// A quotation mark, and how many backslashes escape it: none in plain JSON, one in JSON inside a string, then three.
#[derive(Clone, Copy)]
struct Quote {
    mark: u8,
    escapes: usize,
}

/// How many of the backslashes before a quote escape it. The others are content, at two or more each.
fn own_escapes(backslashes: usize) -> usize {
    (1 << backslashes.trailing_ones()) - 1
}

impl Quote {
    fn at(text: &[u8], at: usize) -> Option<Self> {
        let end = run_end(&text[..text.len().min(at + MOST_ESCAPES)], at, |byte| byte == b'\\');
        text.get(end)
            .filter(|mark| matches!(mark, b'"' | b'\'') && own_escapes(end - at) == end - at)
            .map(|mark| Self { mark: *mark, escapes: end - at })
    }

    fn len(self) -> usize {
        self.escapes + 1
    }

    /// Where the string whose content starts here ends, and whether it has its closing quote.
    fn close(self, text: &[u8], from: usize) -> (usize, bool) {
        for at in memchr::memchr2_iter(self.mark, b'"', &text[from..]).map(|at| from + at) {
            let escapes = own_escapes(text[from..at].iter().rev().take_while(|byte| **byte == b'\\').count());
            if text[at] == self.mark && escapes == self.escapes {
                return (at - escapes, true);
            }
            if text[at] == b'"' && (escapes < self.escapes || self.mark != b'"' && ends_value(text, at + 1)) {
                return (at - escapes, false);
            }
        }
        (text.len(), false)
    }
}

impl<'a> Members<'a> {
    pub(super) fn new(text: &'a str, form: Form, revealed: &'a [&'a str]) -> Self {
        Self { text, form, revealed }
    }

    /// The value after a `:` or `=` that lies in this range.
    pub(super) fn at_separator(&self, start: usize, end: usize) -> Option<Value> {
        let bytes = self.text.as_bytes();
        let before = self.text[..start].trim_end_matches([' ', '\t']);
        let (name, name_quote) = quoted_name(before).or_else(|| Some((bare_name(before)?.into(), None)))?;
        let place = if name_quote.is_some() { Place::Key } else { Place::Property };
        let is_revealed = self.is_revealed(&name);
        // Most names are no secret's whatever they hold, and their values need not be measured.
        if !is_revealed && !may_be_secret(&name, place) {
            return None;
        }
        let is_space =
            |byte: u8| byte == b' ' || byte == b'\t' || name_quote.is_some() && byte.is_ascii_whitespace();
        let from = run_end(bytes, end, is_space);
        if self.text[from..].starts_with(MARKER_START) {
            return None;
        }
        let opening = Quote::at(bytes, from);
        // In `"url":"a?token=","b"` the quote closes the string that holds the name.
        let closes = |quote: Quote| match name_quote {
            Some(outer) if outer.mark == quote.mark => quote.escapes != outer.escapes,
            _ => ends_value(bytes, from + quote.len()),
        };
        let (range, held, quote) = match (opening, bytes.get(from)?) {
            (Some(quote), _) if closes(quote) => return None,
            (Some(quote), _) => {
                let content = from + quote.len()..quote.close(bytes, from + quote.len()).0;
                (content.clone(), Held::of_text(&self.text[content]), None)
            }
            (_, b'{' | b'[') if name_quote.is_some() => {
                let is_secret = is_revealed || is_secret(&name, place, Held::Structure);
                (
                    from..is_secret.then(|| structure_end(bytes, from, name_quote))?,
                    Held::Structure,
                    name_quote,
                )
            }
            _ if name_quote.is_some() => {
                let end = run_end(bytes, from, |byte| is_word(byte) || matches!(byte, b'.' | b'+'));
                (from..end, Held::of_bare(&self.text[from..end]), name_quote)
            }
            _ => {
                let starts_line = matches!(
                    before[..before.len() - name.len()].trim_end_matches([' ', '\t']).as_bytes(),
                    [] | [.., b'\n'] | [.., b'\\', b'n']
                );
                let (end, held) =
                    self.bare_value(&name, from, starts_line, !matches!(bytes[start], b'=' | b'\\'));
                (from..end, held, None)
            }
        };
        if is_revealed {
            return Some(Value::Revealed(range.end));
        }
        is_secret(&name, place, held).then(|| {
            let quote =
                quote.map(|quote| format!("{}{}", "\\".repeat(quote.escapes), char::from(quote.mark)));
            Value::Secret(Cut { range, what: "secret", quote: quote.unwrap_or_default() })
        })
    }

    /// The text of an XML element that opens here.
    pub(super) fn at_tag(&self, at: usize) -> Option<Value> {
        let bytes = self.text.as_bytes();
        let name_end = run_end(bytes, at + 1, |byte| is_word(byte) || matches!(byte, b':' | b'.'));
        let name = self.text[at + 1..name_end].rsplit(':').next()?;
        let tag_end = run_end(bytes, name_end, |byte| byte != b'>' && byte != b'<');
        (bytes.get(tag_end) == Some(&b'>') && bytes[tag_end - 1] != b'/').then_some(())?;
        let is_data = self.text[tag_end + 1..].starts_with("<![CDATA[");
        let from = tag_end + if is_data { 10 } else { 1 };
        let end = run_end(bytes, from, |byte| byte != b'<');
        // Without its closing tag, `<password>` is a place-holder in some instruction.
        let closing = self.text[end..].trim_start_matches(['<', '\\']).strip_prefix('/')?;
        closing.starts_with(&self.text[at + 1..name_end]).then_some(())?;
        let value = self.text[from..end].trim_end_matches("]]>");
        // The two tags may lie in different strings of some JSON, which must stay whole.
        let outer = value.match_indices('"').find(|(at, _)| ends_value(bytes, from + at + 1));
        let value = outer.map_or(value, |(at, _)| value[..at].trim_end_matches('\\'));
        if self.is_revealed(name) {
            return Some(Value::Revealed(end));
        }
        is_secret(name, Place::Property, Held::of_bare(value.trim()))
            .then(|| Value::Secret(Cut::new(from..from + value.len(), "secret")))
    }

    /// Whether a member of JSON holds a secret that its name and type alone do not show. Its string opens here.
    pub(super) fn holds_random_key(&self, open: usize, value: &str) -> bool {
        Held::of_text(value) == Held::Random
            && self.text[..open].strip_suffix(':').and_then(quoted_name).is_some_and(|(name, _)| {
                is_secret(&name, Place::Key, Held::Random) && !self.is_revealed(&name)
            })
    }

    fn is_revealed(&self, name: &str) -> bool {
        fn folded(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase())
        }
        self.revealed.iter().any(|revealed| folded(revealed).eq(folded(name)))
    }

    /// Where a value without quotes ends, and what it is. A sentence or a piece of code is harmless.
    fn bare_value(&self, name: &str, from: usize, starts_line: bool, after_colon: bool) -> (usize, Held) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let is_cookie = name.ends_with("ookie") && after_colon;
        let has_scheme =
            ["Basic ", "Bearer ", "Digest ", "Token "].iter().any(|scheme| text[from..].starts_with(scheme));
        // A value that is left to stand is scanned again, so only one that will be passed over may be long.
        let is_passed_over = is_secret(name, Place::Property, Held::Text) || self.is_revealed(name);
        let most = if is_passed_over { bytes.len() } else { bytes.len().min(from + 4 * LONGEST_NAME) };
        let ends = |at: &usize| match bytes[*at] {
            b'\r' | b'\n' | b'"' => true,
            b'\\' if bytes[at - 1] != b'\\' => {
                let escaped = &bytes[run_end(bytes, *at, |byte| byte == b'\\')..];
                matches!(escaped, [b'"' | b'n' | b'r', ..]) || escaped.starts_with(b"u0026")
            }
            b'<' => bytes.get(at + 1) == Some(&b'/'),
            _ if is_cookie => false,
            b'&' | b';' | b',' | b' ' if starts_member(&bytes[at + 1..]) => true,
            b',' => bytes.get(at + 1) == Some(&b' ') && !starts_line,
            b' ' => !(starts_line || has_scheme && *at < from + 7),
            _ => false,
        };
        let end = (from..bytes.len())
            .find(|at| ends(at) || *at >= most && text.is_char_boundary(*at))
            .unwrap_or(bytes.len());
        let value = text[from..end].trim_end_matches([' ', ',', ';', ')', ']', '}', '\'']);
        let held = Held::of_bare(value);
        if self.form == Form::Message {
            // Nothing tells where such a value ends, and a message can spare its rest.
            return (
                if is_secret(name, Place::Property, held) { text.len() } else { from + value.len() },
                held,
            );
        }
        let first_end = run_end(bytes, from, |byte| byte.is_ascii_alphabetic());
        let is_sentence = after_colon
            && !has_scheme
            && first_end > from
            && matches!(bytes[first_end..], [b' ', next, ..] if next.is_ascii_alphabetic())
            && !starts_member(&bytes[first_end + 1..]);
        let is_reference = matches!(value, "?" | "=")
            || ["${", "#{", "{{"].iter().any(|start| value.starts_with(start))
            || text[..from].ends_with(" = ") && value.contains('(');
        // What follows a harmless value is measured again, so a long one must count as a secret.
        let held = if (is_sentence || is_reference) && value.len() <= 4 * LONGEST_NAME {
            Held::Harmless
        } else {
            held
        };
        (from + value.len(), held)
    }
}

/// Whether what stands here may follow a string in JSON.
fn ends_value(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(|next| next.is_ascii_whitespace() || b",:]}".contains(next))
}

/// Whether a text starts like `name=`.
fn starts_member(text: &[u8]) -> bool {
    let text = &text[..text.len().min(LONGEST_NAME)];
    let end = run_end(text, 0, |byte| is_word(byte) || byte == b'.');
    end > 0 && text.get(end) == Some(&b'=')
}

fn bare_name(before: &str) -> Option<&str> {
    let in_name = |letter: &char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.');
    let length: usize = before.chars().rev().take(LONGEST_NAME).take_while(in_name).map(char::len_utf8).sum();
    let (lead, name) = before.split_at(before.len() - length);
    Some(&name[escape_length(lead, name)..]).filter(|name| !name.is_empty())
}

/// The name in quotes that ends a text, with its escapes read.
fn quoted_name(before: &str) -> Option<(Cow<'_, str>, Option<Quote>)> {
    let before = before.trim_ascii_end();
    let mark = *before.as_bytes().last().filter(|mark| matches!(mark, b'"' | b'\''))?;
    let inner = before[..before.len() - 1].trim_end_matches('\\');
    let quote = Quote { mark, escapes: before.len() - 1 - inner.len() };
    let length = inner.bytes().rev().take(6 * LONGEST_NAME).position(|byte| byte == mark)?;
    let name = &inner[inner.len() - length..];
    if name.contains('"') {
        return None;
    }
    if !name.contains('\\') {
        return Some((name.into(), Some(quote)));
    }
    let json = format!("\"{}\"", name.replace(&"\\".repeat(quote.len()), "\\"));
    Some((serde_json::from_str(&json).unwrap_or_else(|_| name.to_owned()).into(), Some(quote)))
}

/// Where the object or list that opens here ends, or else the string that holds it.
fn structure_end(text: &[u8], from: usize, name_quote: Option<Quote>) -> usize {
    let ends_holder = |name: Quote, quote: Quote, at: usize| {
        quote.escapes < name.escapes
            || (name.mark, quote.mark) == (b'\'', b'"')
                && matches!(text.get(at + quote.len()), Some(b',' | b']' | b'}'))
    };
    let (mut at, mut depth) = (from, 0_usize);
    while at < text.len() {
        match text[at] {
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            b'\\' | b'"' | b'\'' => match Quote::at(text, at) {
                Some(quote) if name_quote.is_some_and(|name| ends_holder(name, quote, at)) => return at,
                Some(quote) => match quote.close(text, at + quote.len()) {
                    (end, true) => at = end + quote.escapes,
                    (end, false) => return end,
                },
                None => {
                    let run = run_end(text, at, |byte| byte == b'\\') - at;
                    at += (run - own_escapes(run)).checked_sub(1).unwrap_or(run - 1);
                }
            },
            _ => {}
        }
        at += 1;
    }
    text.len()
}

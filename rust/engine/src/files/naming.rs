//! A file's name and type. Both are users' text, so they are cleaned once, here.

use std::borrow::Cow;

use data_encoding::BASE64;
use encoding_rs::{Encoding, UTF_8};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::secrets::{Form, scrub};

const LONGEST_NAME: usize = 200;
const UNKNOWN_TYPE: &str = "application/octet-stream";

/// Types that programs send for any file at all.
const VAGUE_TYPES: [&str; 9] = [
    UNKNOWN_TYPE,
    "application/download",
    "application/force-download",
    "application/x-download",
    "application/x-msdownload",
    "application/x-www-form-urlencoded",
    "binary/octet-stream",
    "content/unknown",
    "multipart/form-data",
];

/// An extension, its type, and what such a file starts with and soon holds, where that tells it from others.
const TYPES: [(&str, &str, &[u8], &[u8]); 29] = [
    (
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        b"PK\x03\x04",
        b"xl/workbook",
    ),
    (
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        b"PK\x03\x04",
        b"xl/worksheets",
    ),
    (
        "docx",
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        b"PK\x03\x04",
        b"word/doc",
    ),
    (
        "pptx",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        b"PK\x03\x04",
        b"ppt/pres",
    ),
    ("zip", "application/zip", b"PK\x03\x04", b""),
    ("gz", "application/gzip", b"\x1f\x8b\x08", b""),
    ("pdf", "application/pdf", b"%PDF-", b""),
    ("png", "image/png", b"\x89PNG", b""),
    ("jpg", "image/jpeg", b"\xff\xd8\xff", b""),
    ("gif", "image/gif", b"GIF8", b""),
    ("jpeg", "image/jpeg", b"", b""),
    ("webp", "image/webp", b"", b""),
    ("svg", "image/svg+xml", b"", b""),
    ("xls", "application/vnd.ms-excel", b"", b""),
    ("doc", "application/msword", b"", b""),
    ("mp3", "audio/mpeg", b"", b""),
    ("mp4", "video/mp4", b"", b""),
    ("txt", "text/plain", b"", b""),
    ("log", "text/plain", b"", b""),
    ("properties", "text/plain", b"", b""),
    ("sql", "application/sql", b"", b""),
    ("yaml", "application/yaml", b"", b""),
    ("yml", "application/yaml", b"", b""),
    ("csv", "text/csv", b"", b""),
    ("tsv", "text/tab-separated-values", b"", b""),
    ("md", "text/markdown", b"", b""),
    ("html", "text/html", b"", b""),
    ("json", "application/json", b"", b""),
    ("xml", "application/xml", b"", b""),
];

/// A name with no folder or hidden character, and a type that is safe in a header.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Label {
    /// Empty for an upload that is awaited under no name.
    pub(crate) name: String,
    pub(crate) mime_type: String,
    pub(crate) charset: Option<String>,
}

impl Label {
    /// What was not said is told from the rest, or from the first bytes. `stem` names a file that has no name.
    pub(crate) fn new(name: Option<&str>, content_type: Option<&str>, stem: &str, start: &[u8]) -> Self {
        let name = name.map(clean).filter(|name| !name.is_empty());
        let content_type = content_type.unwrap_or_default();
        let said = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let extension = name.as_deref().and_then(|name| name.rsplit_once('.')).map(|(_, end)| end);
        let by_name =
            || TYPES.iter().find(|known| extension.is_some_and(|end| end.eq_ignore_ascii_case(known.0)));
        let by_bytes = || {
            TYPES.iter().find(|(_, _, first, inside)| {
                !first.is_empty() && start.starts_with(first) && memchr::memmem::find(start, inside).is_some()
            })
        };
        // Old code calls a CSV file Excel's, so that Excel opens it.
        let is_vague = VAGUE_TYPES.contains(&&*said)
            || said.contains("excel") && by_name().is_some_and(|known| known.1 == "text/csv");
        let otherwise = if said.is_empty() && is_plain_text(start) { "text/plain" } else { UNKNOWN_TYPE };
        let mime_type = match said.split_once('/') {
            Some((kind, subtype)) if is_word(kind) && is_word(subtype) && !is_vague => said,
            _ => by_name().or_else(by_bytes).map_or(otherwise, |known| known.1).to_owned(),
        };
        let name = name.unwrap_or_else(|| {
            let extension = TYPES.iter().find(|known| known.1 == mime_type).map_or("bin", |known| known.0);
            clean(&format!("{stem}.{extension}"))
        });
        let charset = parameter(content_type, "charset").filter(|charset| is_word(charset));
        Self { name, mime_type, charset: charset.map(Cow::into_owned) }
    }

    /// An upload that has yet to come.
    pub(super) fn awaited(name: Option<&str>) -> Self {
        Self { name: name.map(clean).unwrap_or_default(), ..Self::default() }
    }

    pub(crate) fn is_text(&self) -> bool {
        is_text_type(&self.mime_type)
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.mime_type == UNKNOWN_TYPE
    }

    /// The type with its charset, where it has one.
    pub(crate) fn content_type(&self) -> String {
        match self.charset.as_ref().filter(|_| self.is_text()) {
            Some(charset) => format!("{};charset={charset}", self.mime_type),
            None => self.mime_type.clone(),
        }
    }

    /// The name in characters that every file system, locale and header takes.
    pub(crate) fn portable_name(&self) -> String {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
        let name: String =
            self.name.chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect();
        let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        // On Windows these names are devices, whatever follows the dot.
        let is_device = ["", "con", "prn", "aux", "nul", "com", "lpt"]
            .contains(&stem.trim_end_matches(|letter: char| letter.is_ascii_digit()))
            && !stem.starts_with(|letter: char| letter.is_ascii_digit());
        if is_device { format!("_{name}") } else { name }
    }

    /// A `Content-Disposition` that has a browser save the file, and never show it.
    pub(crate) fn attachment(&self) -> String {
        let kept = const { &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_') };
        let encoded = utf8_percent_encode(&self.name, kept);
        format!("attachment; filename=\"{}\"; filename*=UTF-8''{encoded}", self.portable_name())
    }
}

/// Whether a type, in lower case and without parameters, is a kind of text.
pub(crate) fn is_text_type(mime_type: &str) -> bool {
    let subtype = mime_type.rsplit(['/', '+', '-']).next().unwrap_or_default();
    mime_type.starts_with("text/")
        || ["json", "ndjson", "xml", "csv", "yaml", "sql", "javascript"].contains(&subtype)
}

/// The start may end inside a character.
fn is_plain_text(start: &[u8]) -> bool {
    !start.is_empty()
        && start.iter().all(|byte| *byte >= b' ' || byte.is_ascii_whitespace())
        && str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none() && start.len() > 1024)
}

fn is_word(text: &str) -> bool {
    (1..128).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".+-_".contains(&byte))
}

/// The last step of a path, without what hides or reorders text. A long name loses its start, and keeps its extension.
fn clean(name: &str) -> String {
    let hides = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().replace(hides, "");
    let name = scrub(&name, Form::Text, &[]);
    let start = (name.len().saturating_sub(LONGEST_NAME)..).find(|start| name.is_char_boundary(*start));
    name[start.unwrap_or_default()..].trim_start().trim_end_matches([' ', '.']).to_owned()
}

/// A parameter of a header's value, without its quotes.
pub(super) fn parameter<'a>(header: &'a str, name: &str) -> Option<Cow<'a, str>> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_part = |letter: char| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
        letter == ';' && !is_quoted
    };
    let mut pairs = header.split(ends_part).filter_map(|part| part.split_once('='));
    let value = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?.1.trim();
    Some(match value.strip_prefix('"').and_then(|value| value.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\\\"", "\"").into(),
        None => value.into(),
    })
}

pub(crate) fn charset_in(content_type: &str) -> Option<&'static Encoding> {
    Encoding::for_label(parameter(content_type, "charset")?.as_bytes())
}

/// The file's name in a `Content-Disposition`, as RFC 6266 has it or as old Java code writes it: as a mail's encoded
/// word, percent-encoded, or with each byte of UTF-8, or of `charset`, made a character.
pub(crate) fn name_in_disposition(header: &str, charset: Option<&'static Encoding>) -> Option<String> {
    let decoded = |bytes: &[u8], charset: Option<&'static Encoding>| {
        charset?.decode_without_bom_handling_and_without_replacement(bytes).map(Cow::into_owned)
    };
    let extended = parameter(header, "filename*").and_then(|value| {
        let (label, rest) = value.split_once('\'')?;
        decoded(
            &Cow::from(percent_decode_str(rest.split_once('\'')?.1)),
            Encoding::for_label(label.as_bytes()),
        )
    });
    extended.or_else(|| {
        let written = parameter(header, "filename")?;
        let as_word = || {
            let (label, rest) = written.strip_prefix("=?")?.strip_suffix("?=")?.split_once('?')?;
            let bytes = BASE64.decode(rest.strip_prefix(['B', 'b'])?.strip_prefix('?')?.as_bytes()).ok()?;
            decoded(&bytes, Encoding::for_label(label.as_bytes()))
        };
        let as_bytes = || {
            let bytes = written.chars().map(u8::try_from).collect::<Result<Vec<_>, _>>().ok()?;
            let bytes = Cow::from(percent_encoding::percent_decode(&bytes));
            decoded(&bytes, Some(UTF_8)).or_else(|| decoded(&bytes, charset))
        };
        Some(as_word().or_else(as_bytes).unwrap_or_else(|| written.to_string()))
    })
}

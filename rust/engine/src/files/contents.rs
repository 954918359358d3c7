//! A file as a model is shown it: decoded if it is text, and without the secrets that can be recognised.

use std::borrow::Cow;

use data_encoding::BASE64;
use encoding_rs::{Encoding, UTF_8, mem};

use super::{FileRecord, Files};
use crate::secrets::{Form, scrub, scrub_table};

pub(crate) enum Contents {
    Text(String),
    Base64 { data: String, lacks_secrets: bool },
}

impl Contents {
    pub(crate) fn of(files: &Files, record: &FileRecord, bytes: &[u8]) -> Self {
        let revealed: Option<Vec<_>> =
            record.revealed.as_ref().map(|names| names.iter().map(|name| &**name).collect());
        let scrubbed = |text: &str| {
            let revealed = revealed.as_ref()?;
            let table = scrub_table(text, revealed);
            Some(scrub(&table, Form::Text, revealed)).filter(|clean| clean != text).map(Cow::into_owned)
        };
        if let Some(text) = decode(record, files.settings.usual_charset(), bytes) {
            return Self::Text(scrubbed(&text).unwrap_or_else(|| text.into_owned()));
        }
        // Text under a wrong type or charset has no zero byte, and Base64 would hide nothing of it from a model.
        let cleaned = match simdutf8::basic::from_utf8(bytes) {
            _ if memchr::memchr(0, bytes).is_some() => None,
            Ok(text) => scrubbed(text).map(String::into_bytes),
            Err(_) => {
                scrubbed(&mem::decode_latin1(bytes)).map(|text| mem::encode_latin1_lossy(&text).into_owned())
            }
        };
        Self::Base64 {
            data: BASE64.encode(cleaned.as_deref().unwrap_or(bytes)),
            lacks_secrets: cleaned.is_some(),
        }
    }
}

/// `None` unless the file is text, and sound in the charset that its mark or its type names, or else the usual one.
fn decode<'a>(
    record: &FileRecord,
    usual: Option<&'static Encoding>,
    bytes: &'a [u8],
) -> Option<Cow<'a, str>> {
    if !record.label.is_text() {
        return None;
    }
    let named = record.label.charset.as_ref().and_then(|charset| Encoding::for_label(charset.as_bytes()));
    let mut decoded = [named.unwrap_or(UTF_8)].into_iter().chain(usual).map(|charset| charset.decode(bytes));
    decoded.find(|(_, _, is_malformed)| !is_malformed).map(|(text, ..)| text)
}

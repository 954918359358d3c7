//! A small file inside a call's arguments, as RFC 2397 has it, with an optional `name` parameter.

use std::borrow::Cow;

use data_encoding::BASE64_NOPAD;
use percent_encoding::percent_decode_str;

use super::naming::parameter;
use super::{CHUNK, Label};

pub(super) const EXAMPLE: &str = "data:text/csv;name=users.csv;base64,aWQsbmFtZQo=";

/// `None` if the text is no `data:` URL at all.
pub(super) fn read(text: &str) -> Option<Result<(Label, Vec<u8>), String>> {
    let (scheme, rest) = text.trim_start().split_at_checked(5)?;
    scheme.eq_ignore_ascii_case("data:").then(|| decode(rest))
}

fn decode(url: &str) -> Result<(Label, Vec<u8>), String> {
    let mut is_quoted = false;
    let ends_head = |letter| {
        is_quoted ^= letter == '"';
        letter == ',' && !is_quoted
    };
    let (head, data) = url
        .split_once(ends_head)
        .ok_or_else(|| format!("The data: URL has no comma. Write it as in {EXAMPLE}"))?;
    if head.contains("name=") && !head.contains(";base64") && data.contains(";base64,") {
        return Err("The name in the data: URL has a comma. Write that as %2C.".into());
    }
    let mut bytes = Cow::from(percent_decode_str(data)).into_owned();
    if head.split(';').any(|part| part.trim().eq_ignore_ascii_case("base64")) {
        bytes.retain_mut(|symbol| {
            match symbol {
                b'-' => *symbol = b'+',
                b'_' => *symbol = b'/',
                _ => {}
            }
            !symbol.is_ascii_whitespace() && *symbol != b'='
        });
        let decoded = BASE64_NOPAD.decode(&bytes);
        bytes = decoded.map_err(|_| "What follows \";base64,\" in the data: URL is not Base64.")?;
    }
    let name = parameter(head, "name").or_else(|| parameter(head, "filename"));
    let name = name.map(|name| percent_decode_str(&name).decode_utf8_lossy().into_owned());
    let content_type = if head.is_empty() { "text/plain" } else { head };
    let mut label =
        Label::new(name.as_deref(), Some(content_type), "upload", &bytes[..bytes.len().min(CHUNK)]);
    if !data.is_ascii() {
        // Characters that stand for themselves have come as UTF-8, whatever the URL says.
        label.charset = Some("UTF-8".into());
    }
    Ok((label, bytes))
}

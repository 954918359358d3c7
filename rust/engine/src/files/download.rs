//! A file that a call gives, and the reply that links to it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::naming::charset_in;
use super::{CallerFiles, Contents, Draft, FileError, Label, name_in_disposition};

/// The key in a link's `_meta` for the URL at which a person gets the file.
const URL_KEY: &str = "io.github.mcpgraft/url";
/// Up to this size, a text is shown beside its link.
const SHOWN_TEXT: usize = 8 << 10;
/// So few bytes of no known kind are as likely a digest or a key as a file, so they are shown too.
const SHOWN_BYTES: usize = 1 << 10;

/// What the application says of a file that it gives.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Description {
    /// Names a file that has no name.
    pub(crate) stem: String,
    pub(crate) name: Option<String>,
    pub(crate) content_type: Option<String>,
    pub(crate) content_encoding: Option<String>,
    pub(crate) disposition: Option<String>,
    pub(crate) size: Option<u64>,
}

/// Dropping it takes back what has been written.
pub(crate) struct Download {
    draft: Draft,
    token: String,
    /// Its first bytes, if they may be shown.
    start: Vec<u8>,
}

impl Download {
    /// Begins with as many of its bytes as are at hand, which may tell its type.
    pub(crate) fn begin(
        owner: &CallerFiles,
        description: Description,
        bytes: &[u8],
    ) -> Result<Self, FileError> {
        let Description { stem, name, content_type, content_encoding, disposition, size } = description;
        let charset = content_type.as_deref().and_then(charset_in).or(owner.files.settings.usual_charset());
        let name = disposition.and_then(|header| name_in_disposition(&header, charset)).or(name);
        let mut label = Label::new(name.as_deref(), content_type.as_deref(), &stem, bytes);
        if content_encoding.is_some_and(|coding| coding.contains("gzip")) && !label.name.ends_with("gz") {
            label = Label::new(Some(&format!("{}.gz", label.name)), None, &stem, bytes);
        }
        let (draft, token) = Draft::new(&owner.files, &owner.caller, label, size.unwrap_or_default())?;
        let start = if bytes.len() <= SHOWN_TEXT { bytes.to_vec() } else { Vec::new() };
        Self { draft, token, start }.write(bytes)
    }

    /// It is used up by a failure, since a file that lacks a part must never be finished.
    pub(crate) fn write(mut self, bytes: &[u8]) -> Result<Self, FileError> {
        self.draft.write(bytes).map(|()| self)
    }

    /// Gives the tool's reply. Without `revealed`, the file's text is never scanned.
    pub(crate) fn finish(
        self,
        owner: &CallerFiles,
        revealed: Option<Vec<String>>,
    ) -> Result<Value, FileError> {
        let Self { mut draft, token, start } = self;
        let size = draft.written();
        draft.record.revealed = revealed;
        let record = draft.keep()?;
        let Label { name, mime_type, .. } = &record.label;
        let shown =
            (size > 0 && size == start.len() as u64).then(|| Contents::of(&owner.files, &record, &start));
        let mut content = match shown {
            Some(Contents::Text(text)) => vec![json!({"type": "text", "text": text})],
            Some(Contents::Base64 { data, .. })
                if record.label.is_unknown() && start.len() <= SHOWN_BYTES =>
            {
                vec![json!({"type": "text", "text": json!(data).to_string()})]
            }
            _ => Vec::new(),
        };
        // The URL comes late, beyond the excerpt that an audit record keeps of a reply.
        let mut link = json!({
            "type": "resource_link",
            "uri": record.uri(),
            "name": name,
            "mimeType": mime_type,
            "size": size,
            "description": "A file that this caller can read with resources/read, or pass to a tool that takes one.",
        });
        let lifetime = owner.files.lifetime();
        let place = match owner.url(&token) {
            Some(url) => {
                link["_meta"] = json!({URL_KEY: url});
                format!("For {lifetime} it can be downloaded, with no login, from {url}")
            }
            None => format!("For {lifetime} it lies at {}", owner.files.path(&record)),
        };
        let sentence = format!("The call gave the file {} ({mime_type}, {size} bytes). {place}", json!(name));
        content.extend([link, json!({"type": "text", "text": sentence})]);
        Ok(json!({"content": content}))
    }
}

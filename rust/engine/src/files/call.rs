//! The files that one job reads and writes. All that it has not handed to its caller ends with it.

use std::io::{Cursor, Read, SeekFrom};
use std::sync::Arc;

use bytes::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};

use super::naming::charset_in;
use super::{CHUNK, Contents, Draft, FileError, FileRecord, Files, Label, Readable, SCHEME};
use super::{data_url, id_in, name_in_disposition};
use crate::caller::Caller;
use crate::exchange::FILE_ROUTE;

/// The key in a link's `_meta` for the URL at which a person gets the file.
const URL_KEY: &str = "io.github.mcpgraft/url";
/// Up to this size, a text is shown beside its link.
const SHOWN_TEXT: usize = 8 << 10;
/// So few bytes of no known kind are as likely a digest or a key as a file, so they are shown too.
const SHOWN_BYTES: usize = 1 << 10;
const MOST_INPUTS: usize = 64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    /// Begins the job's download with the bytes that come along.
    Begin(Description),
    /// Adds the bytes to it.
    Write,
    /// Ends it, and gives the tool's reply. Without `revealed`, its text is never scanned.
    Finish { revealed: Option<Vec<String>> },
    /// Opens the file that the bytes name, as a caller wrote them, and gives `{file, name, contentType, size}`.
    Open,
    /// Gives some of an opened file's bytes, and none at its end.
    Read { file: usize, offset: u64 },
    /// Gives the path of a copy, which the job may change or move.
    Copy { file: usize },
    /// Makes ready for an upload, and gives what the caller must know of it.
    Await { name: Option<String> },
}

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

struct Download {
    draft: Draft,
    token: String,
    /// Its first bytes, if they may be shown.
    start: Vec<u8>,
}

struct Input {
    label: Label,
    size: u64,
    /// `None` for a `data:` URL.
    record: Option<FileRecord>,
    bytes: Option<Box<dyn Readable>>,
}

/// One job's way to its caller's files. It blocks, so it belongs on the job's own thread.
pub struct CallFiles {
    files: Arc<Files>,
    caller: Arc<Caller>,
    /// The endpoint's URL as the caller sees it; stdio has none.
    endpoint: Option<String>,
    download: Option<Download>,
    inputs: Vec<Input>,
    copies: Vec<Draft>,
}

impl CallFiles {
    pub(crate) fn new(files: Arc<Files>, caller: Arc<Caller>, endpoint: Option<String>) -> Self {
        Self { files, caller, endpoint, download: None, inputs: Vec::new(), copies: Vec::new() }
    }

    /// Serves a request in JSON, with the bytes that belong to it. The error is in words fit for the caller.
    pub fn serve(&mut self, request: &[u8], bytes: &[u8]) -> Result<Bytes, String> {
        let answer = match serde_json::from_slice(request).map_err(|cause| cause.to_string())? {
            Request::Begin(description) => self.begin(description, bytes),
            Request::Write => self.write(bytes),
            Request::Finish { revealed } => self.finish(revealed),
            Request::Open => Ok(self.open(&String::from_utf8_lossy(bytes))?),
            Request::Read { file, offset } => {
                return self.read(file, offset).map(Bytes::from).map_err(|error| self.files.explain(error));
            }
            Request::Copy { file } => self.copy(file),
            Request::Await { name } => self.await_upload(name.as_deref()),
        };
        answer.map(|json| json.to_string().into()).map_err(|error| self.files.explain(error))
    }

    fn begin(&mut self, description: Description, bytes: &[u8]) -> Result<Value, FileError> {
        let Description { stem, name, content_type, content_encoding, disposition, size } = description;
        let charset = content_type.as_deref().and_then(charset_in).or(self.files.settings.usual_charset());
        let name = disposition.and_then(|header| name_in_disposition(&header, charset)).or(name);
        let mut label = Label::new(name.as_deref(), content_type.as_deref(), &stem, bytes);
        if content_encoding.is_some_and(|coding| coding.contains("gzip")) && !label.name.ends_with("gz") {
            label = Label::new(Some(&format!("{}.gz", label.name)), None, &stem, bytes);
        }
        self.download = None;
        let (draft, token) = Draft::new(&self.files, &self.caller, label, size.unwrap_or_default())?;
        let start = if bytes.len() <= SHOWN_TEXT { bytes.to_vec() } else { Vec::new() };
        self.download = Some(Download { draft, token, start });
        self.write(bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<Value, FileError> {
        // A file that lacks a part must never be finished.
        let mut download = self.download.take().ok_or(FileError::Unknown)?;
        download.draft.write(bytes)?;
        self.download = Some(download);
        Ok(Value::Null)
    }

    fn finish(&mut self, revealed: Option<Vec<String>>) -> Result<Value, FileError> {
        let Download { mut draft, token, start } = self.download.take().ok_or(FileError::Unknown)?;
        let size = draft.written();
        draft.record.revealed = revealed;
        let record = draft.keep()?;
        let Label { name, mime_type, .. } = &record.label;
        let shown =
            (size > 0 && size == start.len() as u64).then(|| Contents::of(&self.files, &record, &start));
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
        let lifetime = self.files.lifetime();
        let place = match self.url(&token) {
            Some(url) => {
                link["_meta"] = json!({URL_KEY: url});
                format!("For {lifetime} it can be downloaded, with no login, from {url}")
            }
            None => format!("For {lifetime} it lies at {}", self.files.path(&record)),
        };
        let sentence = format!("The call gave the file {} ({mime_type}, {size} bytes). {place}", json!(name));
        content.extend([link, json!({"type": "text", "text": sentence})]);
        Ok(json!({"content": content}))
    }

    fn url(&self, token: &str) -> Option<String> {
        self.endpoint.as_ref().map(|endpoint| format!("{endpoint}{FILE_ROUTE}{token}"))
    }

    fn await_upload(&mut self, name: Option<&str>) -> Result<Value, FileError> {
        let (files, lifetime) = (&self.files, self.files.lifetime());
        let then =
            "Then pass the id as the file argument of the tool that is to get it. Each of the two steps must";
        let (record, next, (key, place)) = if self.endpoint.is_some() {
            let room = files.reserve(self.caller.holder, 0)?;
            let (mut record, token) = files.create(&self.caller, Label::awaited(name))?;
            record.is_upload = true;
            files.remove_when_due(&record, room);
            files.save(&record)?;
            let next = "Send the file's bytes to the url with PUT, as in curl -T FILE URL, or have a person open the \
                        url and choose the file.";
            // After a closing slash, curl adds the file's name.
            (record, next, ("url", self.url(&format!("{token}/"))))
        } else {
            let (mut draft, _) = Draft::new(files, &self.caller, Label::new(name, None, "upload", &[]), 0)?;
            draft.record.is_upload = true;
            let record = draft.keep_unfinished()?;
            let path = files.path(&record);
            (record, "Copy the file to the path.", ("path", Some(path)))
        };
        let next = format!("{next} {then} begin within {lifetime}.");
        Ok(json!({"id": record.uri(), "maxBytes": files.size_limit(), "next": next, key: place}))
    }

    fn open(&mut self, text: &str) -> Result<Value, String> {
        if self.inputs.len() == MOST_INPUTS {
            return Err(format!("One call can take at most {MOST_INPUTS} files."));
        }
        let input = match data_url::read(text).transpose()? {
            Some((_, bytes)) if bytes.len() as u64 > self.files.size_limit() => {
                return Err(self.files.explain(FileError::TooLarge));
            }
            Some((label, bytes)) => Input {
                label,
                size: bytes.len() as u64,
                record: None,
                bytes: Some(Box::new(Cursor::new(bytes))),
            },
            None => self.find(text)?,
        };
        let Input { label, size, .. } = &input;
        let opened = json!({"file": self.inputs.len(), "name": label.name, "contentType": label.content_type(), "size": size});
        self.inputs.push(input);
        Ok(opened)
    }

    fn find(&self, text: &str) -> Result<Input, String> {
        if !text.starts_with(SCHEME) && id_in(text).is_none() {
            return Err(format!(
                "A file must be the id that create_upload gives, which starts with {SCHEME}, or a data: URL such as \
                 {}. The server reads no path and fetches no URL.",
                data_url::EXAMPLE
            ));
        }
        let record = self.files.find_own(&self.caller, text).map_err(|error| self.files.explain(error))?;
        let size =
            record.size.ok_or("That file has not been uploaded yet. Upload it, and then call again.")?;
        Ok(Input { label: record.label.clone(), size, record: Some(record), bytes: None })
    }

    /// A stored file is open only while it is being read, so that a long list of them takes few descriptors.
    fn read(&mut self, file: usize, offset: u64) -> Result<Vec<u8>, FileError> {
        let Input { size, record, bytes, .. } = self.inputs.get_mut(file).ok_or(FileError::Unknown)?;
        let reader = match (&mut *bytes, &*record) {
            (Some(reader), _) => reader,
            (closed, Some(record)) => closed.insert(self.files.open(record)?.0),
            (None, None) => return Err(FileError::Unknown),
        };
        let mut part = vec![0; size.saturating_sub(offset).min(CHUNK as u64 / 2) as usize];
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(&mut part)?;
        bytes.take_if(|_| record.is_some() && offset + part.len() as u64 >= *size);
        Ok(part)
    }

    fn copy(&mut self, file: usize) -> Result<Value, FileError> {
        let Input { label, size, .. } = self.inputs.get(file).ok_or(FileError::Unknown)?;
        let size = *size;
        let (mut copy, _) = Draft::new(&self.files, &self.caller, label.clone(), size)?;
        while copy.written() < size {
            copy.write(&self.read(file, copy.written())?)?;
        }
        copy.close();
        let path = self.files.path(&copy.record);
        self.copies.push(copy);
        Ok(path.into())
    }
}

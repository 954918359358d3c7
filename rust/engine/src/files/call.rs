//! The host's requests about the files of one job. All that the job has not handed to its caller ends with it.

use bytes::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{CHUNK, CallerFiles, Description, Download, Draft, FileError, Input};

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

/// The files that one job reads and writes.
pub struct CallFiles {
    owner: CallerFiles,
    download: Option<Download>,
    inputs: Vec<Input>,
    copies: Vec<Draft>,
}

impl CallFiles {
    /// A job that has touched no file yet.
    pub fn new(owner: CallerFiles) -> Self {
        Self { owner, download: None, inputs: Vec::new(), copies: Vec::new() }
    }

    /// Serves a request in JSON, with the bytes that belong to it. The error is in words fit for the caller.
    pub fn serve(&mut self, request: &[u8], bytes: &[u8]) -> Result<Bytes, String> {
        let mut download = || self.download.take().ok_or(FileError::Unknown);
        let answer = match serde_json::from_slice(request).map_err(|cause| cause.to_string())? {
            Request::Begin(description) => {
                self.download = None;
                Download::begin(&self.owner, description, bytes).map(|begun| self.go_on_with(begun))
            }
            Request::Write => download().and_then(|file| file.write(bytes)).map(|file| self.go_on_with(file)),
            Request::Finish { revealed } => download().and_then(|file| file.finish(&self.owner, revealed)),
            Request::Open => Ok(self.open(&String::from_utf8_lossy(bytes))?),
            Request::Read { file, offset } => {
                return self
                    .read(file, offset)
                    .map(Bytes::from)
                    .map_err(|error| self.owner.files.explain(error));
            }
            Request::Copy { file } => self.copy(file),
            Request::Await { name } => self.owner.await_upload(name.as_deref()),
        };
        answer.map(|json| json.to_string().into()).map_err(|error| self.owner.files.explain(error))
    }

    fn go_on_with(&mut self, download: Download) -> Value {
        self.download = Some(download);
        Value::Null
    }

    fn open(&mut self, text: &str) -> Result<Value, String> {
        let input = Input::open(&self.owner, text, self.inputs.len())?;
        let Input { label, size, .. } = &input;
        let opened = json!({"file": self.inputs.len(), "name": label.name, "contentType": label.content_type(), "size": size});
        self.inputs.push(input);
        Ok(opened)
    }

    fn read(&mut self, file: usize, offset: u64) -> Result<Vec<u8>, FileError> {
        let mut part = vec![0; CHUNK / 2];
        let count = self.inputs.get_mut(file).ok_or(FileError::Unknown)?.read_at(offset, &mut part)?;
        part.truncate(count);
        Ok(part)
    }

    fn copy(&mut self, file: usize) -> Result<Value, FileError> {
        let Input { label, size, .. } = self.inputs.get(file).ok_or(FileError::Unknown)?;
        let size = *size;
        let (mut copy, _) = Draft::new(&self.owner.files, &self.owner.caller, label.clone(), size)?;
        while copy.written() < size {
            copy.write(&self.read(file, copy.written())?)?;
        }
        copy.close();
        let path = self.owner.files.path(&copy.record);
        self.copies.push(copy);
        Ok(path.into())
    }
}

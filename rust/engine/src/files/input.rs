//! A file that a caller has passed to a call.

use std::io::{self, Cursor, Read, SeekFrom};
use std::sync::Arc;

use super::record::id_in;
use super::{CallerFiles, FileError, FileRecord, Files, Label, Readable, SCHEME, data_url};

const MOST_INPUTS: usize = 64;

pub(crate) struct Input {
    pub(crate) label: Label,
    pub(crate) size: u64,
    /// How far it has been read as a stream.
    position: u64,
    /// `None` for a `data:` URL.
    stored: Option<(Arc<Files>, FileRecord)>,
    /// A stored file is open only while it is being read, so that a long list of them takes few descriptors.
    bytes: Option<Box<dyn Readable>>,
}

impl Input {
    /// The file that a caller's text names, after so many others. The error is in words fit for the caller.
    pub(crate) fn open(owner: &CallerFiles, text: &str, earlier: usize) -> Result<Self, String> {
        let files = &owner.files;
        if earlier >= MOST_INPUTS {
            return Err(format!("One call can take at most {MOST_INPUTS} files."));
        }
        if let Some((label, bytes)) = data_url::read(text).transpose()? {
            let size = Some(bytes.len() as u64).filter(|size| *size <= files.size_limit());
            let size = size.ok_or_else(|| files.explain(FileError::TooLarge))?;
            return Ok(Self {
                label,
                size,
                position: 0,
                stored: None,
                bytes: Some(Box::new(Cursor::new(bytes))),
            });
        }
        if !text.starts_with(SCHEME) && id_in(text).is_none() {
            return Err(format!(
                "A file must be the id that create_upload gives, which starts with {SCHEME}, or a data: URL such as \
                 {}. The server reads no path and fetches no URL.",
                data_url::EXAMPLE
            ));
        }
        let record = files.find_own(&owner.caller, text).map_err(|error| files.explain(error))?;
        let size =
            record.size.ok_or("That file has not been uploaded yet. Upload it, and then call again.")?;
        Ok(Self {
            label: record.label.clone(),
            size,
            position: 0,
            stored: Some((files.clone(), record)),
            bytes: None,
        })
    }

    /// Fills as much of `into` as the file has from `offset` on, and tells how much that is.
    pub(super) fn read_at(&mut self, offset: u64, into: &mut [u8]) -> Result<usize, FileError> {
        let count = self.size.saturating_sub(offset).min(into.len() as u64);
        let reader = match (&mut self.bytes, &self.stored) {
            _ if count == 0 => return Ok(0),
            (Some(reader), _) => reader,
            (closed, Some((files, record))) => closed.insert(files.open(record)?.0),
            (None, None) => return Err(FileError::Unknown),
        };
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(&mut into[..count as usize])?;
        self.bytes.take_if(|_| self.stored.is_some() && offset + count == self.size);
        Ok(count as usize)
    }
}

impl Read for Input {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self
            .read_at(self.position, into)
            .map_err(|_| io::Error::other("the file can no longer be read"))?;
        self.position += count as u64;
        Ok(count)
    }
}

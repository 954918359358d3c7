//! A file while its bytes arrive.

use std::io::{ErrorKind, Write};
use std::sync::Arc;

use super::{FileError, FileRecord, Files, Label, Room, TRANSFER_TIME};
use crate::caller::Caller;

/// Unless it is kept, dropping it takes back all that it wrote.
pub(crate) struct Draft {
    pub(super) record: FileRecord,
    files: Arc<Files>,
    out: Option<Box<dyn Write + Send>>,
    written: u64,
    /// `None` once it has been kept.
    room: Option<Room>,
    /// For an upload, the record to go back to, so that its URL can be tried again.
    awaited: Option<FileRecord>,
}

impl Draft {
    /// A new file, and its URL's token.
    pub(super) fn new(
        files: &Arc<Files>,
        caller: &Caller,
        label: Label,
        size: u64,
    ) -> Result<(Self, String), FileError> {
        let room = Some(files.reserve(caller.holder, size)?);
        let (record, token) = files.create(caller, label)?;
        let mut draft = Self { record, files: files.clone(), out: None, written: 0, room, awaited: None };
        draft.out = Some(files.disk.write(&draft.record.id, &draft.record.label.portable_name())?);
        Ok((draft, token))
    }

    /// The bytes of an upload that is awaited.
    pub(crate) fn for_upload(
        files: &Arc<Files>,
        awaited: FileRecord,
        label: Label,
        room: Room,
    ) -> Result<Self, FileError> {
        let out = match files.disk.write(&awaited.id, &label.portable_name()) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return Err(FileError::Taken),
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Err(FileError::Unknown),
            out => Some(out?),
        };
        // An upload that has begun in time may end later.
        let expires = files.after(TRANSFER_TIME.as_millis() as u64);
        let record = FileRecord { label, expires, ..awaited.clone() };
        let draft =
            Self { record, files: files.clone(), out, written: 0, room: Some(room), awaited: Some(awaited) };
        files.save(&draft.record).map(|()| draft)
    }

    pub(crate) fn written(&self) -> u64 {
        self.written
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let (Some(room), Some(out)) = (&mut self.room, &mut self.out) else { return Err(FileError::Taken) };
        self.written += bytes.len() as u64;
        self.files.grow(room, self.written)?;
        Ok(out.write_all(bytes)?)
    }

    /// Closes the file, so that others can open it or move it.
    pub(super) fn close(&mut self) {
        self.out = None;
    }

    /// Makes it a file that its caller can use until it expires.
    pub(crate) fn keep(mut self) -> Result<FileRecord, FileError> {
        self.record.size = Some(self.written);
        self.keep_unfinished()
    }

    /// The same for a file whose bytes its caller has yet to write.
    pub(super) fn keep_unfinished(mut self) -> Result<FileRecord, FileError> {
        self.close();
        self.record.expires = self.files.after(self.files.settings.keep_millis);
        self.files.save(&self.record)?;
        self.room.take().into_iter().for_each(|room| self.files.remove_when_due(&self.record, room));
        Ok(self.record.clone())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.close();
        match (&self.room, &self.awaited) {
            (None, _) => {}
            (Some(_), None) => self.files.disk.remove(&self.record.id),
            (Some(_), Some(awaited)) => {
                // A failure has been logged, and the record expires all the same.
                _ = self.files.save(awaited);
                self.files.disk.erase(&awaited.id);
            }
        }
    }
}

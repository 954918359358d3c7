//! Downloads and uploads. A file's whole state lies on the disk, so replicas that share a folder share their files.

mod call;
mod caller_files;
mod contents;
mod data_url;
mod disk;
mod download;
mod draft;
mod error;
mod input;
mod naming;
mod record;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use futures_util::FutureExt;

use crate::aside::aside;
use crate::caller::{Caller, STDIO};
use crate::services::Services;
use crate::shared::{decode, encode, now_millis, random_token};
use crate::shares::{Holder, Lease, Reserve, Shares};
use record::{id_in, id_of};

pub use call::CallFiles;
pub use caller_files::CallerFiles;
pub(crate) use contents::Contents;
pub use disk::{Disk, Readable};
pub(crate) use download::{Description, Download};
pub(crate) use draft::Draft;
pub(crate) use error::FileError;
pub(crate) use input::Input;
pub(crate) use naming::{Label, is_text_type, name_in_disposition};
pub use record::is_id;
pub(crate) use record::{FileRecord, SCHEME};
pub use settings::FileSettings;

/// How much of a file is in memory at once.
pub(crate) const CHUNK: usize = 128 << 10;
/// How long one upload or download may take.
pub(crate) const TRANSFER_TIME: Duration = Duration::from_secs(3_600);

/// What the smallest file takes of the disk, with its folders and its record.
const LEAST_SPACE: u64 = 16 << 10;
/// What the timer of a file takes of memory.
const TIMER_BYTES: usize = 512;
const MOST_TRANSFERS: usize = 64;
const SWEEP_INTERVAL: Duration = Duration::from_secs(600);

/// A file's part of its caller's disk space and memory.
pub(crate) struct Room {
    space: Lease,
    _timer: Lease,
}

/// One server's files. Whatever touches the disk blocks.
pub(crate) struct Files {
    pub(crate) settings: FileSettings,
    disk: Arc<dyn Disk>,
    space: Arc<Shares>,
    transfers: Arc<Shares>,
    next_sweep: AtomicU64,
    services: Arc<Services>,
}

impl Files {
    pub(crate) fn new(settings: FileSettings, disk: Arc<dyn Disk>, services: Arc<Services>) -> Arc<Self> {
        Arc::new(Self {
            space: Shares::new(as_amount(settings.disk_space()), Reserve::Quarter),
            transfers: Shares::new(MOST_TRANSFERS, Reserve::Quarter),
            next_sweep: 0.into(),
            settings,
            disk,
            services,
        })
    }

    /// The most bytes that a file may have. A quarter of the space is kept for other callers.
    pub(crate) fn size_limit(&self) -> u64 {
        self.settings.max_file.min(self.space.capacity() as u64 / 4 * 3)
    }

    /// A place among the uploads and downloads that are under way, and their buffers.
    pub(crate) fn begin_transfer(&self, holder: Holder) -> Option<[Lease; 2]> {
        Some([self.transfers.take(holder, 1)?, self.services.budget.open.take(holder, 2 * CHUNK)?])
    }

    pub(crate) fn reserve(&self, holder: Holder, size: u64) -> Result<Room, FileError> {
        let timer = self.services.budget.state.take(holder, TIMER_BYTES).ok_or(FileError::NoRoom)?;
        let mut room = Room { space: self.space.nothing(holder), _timer: timer };
        self.grow(&mut room, size).map(|()| room)
    }

    fn grow(&self, room: &mut Room, size: u64) -> Result<(), FileError> {
        if size > self.size_limit() {
            return Err(FileError::TooLarge);
        }
        let amount = as_amount(size.max(LEAST_SPACE)).max(room.space.amount());
        room.space.resize(amount).then_some(()).ok_or(FileError::NoRoom)
    }

    /// Makes the place of a new file, and gives its record and its URL's token.
    fn create(self: &Arc<Self>, caller: &Caller, label: Label) -> Result<(FileRecord, String), FileError> {
        let token = random_token();
        let record = FileRecord {
            id: id_of(&token),
            authenticator: caller.authenticator.to_owned(),
            caller: caller.name.clone(),
            address: caller.address.as_deref().map(str::to_owned),
            voucher: caller.voucher(),
            expires: self.after(self.settings.keep_millis),
            is_upload: false,
            label,
            size: None,
            revealed: Some(Vec::new()),
        };
        self.disk.create(&record.id)?;
        self.sweep_if_due();
        Ok((record, token))
    }

    fn save(&self, record: &FileRecord) -> Result<(), FileError> {
        Ok(self.disk.put_record(&record.id, &encode(record))?)
    }

    fn after(&self, millis: u64) -> u64 {
        now_millis(&*self.services.clock).saturating_add(millis)
    }

    fn find(&self, id: &str) -> Result<FileRecord, FileError> {
        let record = self.disk.record(id)?.as_deref().and_then(decode::<FileRecord>);
        record.filter(|record| record.expires > self.after(0)).ok_or(FileError::Unknown)
    }

    pub(crate) fn find_by_token(&self, token: &str) -> Result<FileRecord, FileError> {
        self.find(&id_of(token))
    }

    /// The caller's own file, by anything that [`id_in`] takes.
    pub(crate) fn find_own(&self, caller: &Caller, written: &str) -> Result<FileRecord, FileError> {
        let mut record = self.find(&id_in(written).ok_or(FileError::Unknown)?)?;
        if !record.belongs_to(caller) {
            return Err(FileError::Unknown);
        }
        if record.size.is_none() && caller.authenticator == STDIO {
            // That client has no URL, and writes to the file's place itself.
            record.size = Some(self.open(&record)?.1).filter(|size| *size > 0);
        }
        if record.size > Some(self.size_limit()) { Err(FileError::TooLarge) } else { Ok(record) }
    }

    /// A file's bytes, and how many there are.
    pub(crate) fn open(&self, record: &FileRecord) -> Result<(Box<dyn Readable>, u64), FileError> {
        match self.disk.read(&record.id, &record.label.portable_name()) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Err(FileError::Unknown),
            opened => Ok(opened?),
        }
    }

    fn path(&self, record: &FileRecord) -> String {
        self.disk.path(&record.id, &record.label.portable_name()).to_string_lossy().into_owned()
    }

    /// Runs work on the disk: in place on a thread that a container has lent, and else where it holds up no I/O.
    pub(crate) async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        in_place: bool,
        work: impl FnOnce(&Arc<Self>) -> Result<T, FileError> + Send + 'static,
    ) -> Result<T, FileError> {
        if in_place {
            return work(self);
        }
        let files = self.clone();
        aside(self.services.spawner.clone(), async move { work(&files) }.boxed())
            .await
            .unwrap_or(Err(FileError::Disk))
    }

    /// Holds a file's room until its record has expired, which an upload on any replica may put off.
    fn remove_when_due(self: &Arc<Self>, record: &FileRecord, room: Room) {
        let (files, id, mut expires) = (self.clone(), record.id.clone(), record.expires);
        let expiry = async move {
            loop {
                files
                    .services
                    .clock
                    .sleep(Duration::from_millis(expires.saturating_sub(files.after(0))))
                    .await;
                let id = id.clone();
                let look = move |files: &Arc<Self>| files.find(&id).inspect_err(|_| files.disk.remove(&id));
                match Box::pin(files.blocking(false, look)).await {
                    Ok(record) => expires = record.expires,
                    Err(_) => return drop(room),
                }
            }
        };
        self.services.spawner.spawn(expiry.boxed());
    }

    /// Removes what servers that have stopped left behind.
    fn sweep_if_due(self: &Arc<Self>) {
        let (now, later) = (self.after(0), self.after(SWEEP_INTERVAL.as_millis() as u64));
        if self.next_sweep.fetch_update(Relaxed, Relaxed, |due| (due <= now).then_some(later)).is_ok() {
            let disk = self.disk.clone();
            let has_expired =
                move |json: &[u8]| decode::<FileRecord>(json).is_some_and(|file| file.expires <= now);
            self.services.spawner.run_aside(Box::new(move || disk.sweep(&has_expired)));
        }
    }

    pub(crate) fn close(&self) {
        self.disk.close();
    }
}

fn as_amount(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

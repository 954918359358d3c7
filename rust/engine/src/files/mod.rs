//! Downloads and uploads. A file's whole state lies on the disk, so replicas that share a folder share their files.
//!
//! A URL holds a random token, and the file's id is that token's digest. So an id, which is of use to its caller
//! alone, may go into logs and records without giving the URL away.

mod call;
mod contents;
mod data_url;
mod disk;
mod draft;
mod naming;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use data_encoding::HEXLOWER;
use encoding_rs::Encoding;
use futures_util::FutureExt;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::aside::aside;
use crate::caller::{ANONYMOUS, Caller, HOST, KEY, OAUTH, STDIO};
use crate::exchange::FILE_ROUTE;
use crate::services::Services;
use crate::shared::{decode, encode, is_token, now_millis, random_token};
use crate::shares::{Holder, Lease, Reserve, Shares};

pub use call::CallFiles;
pub(crate) use contents::Contents;
pub use disk::{Disk, Readable};
pub(crate) use draft::Draft;
pub(crate) use naming::{Label, name_in_disposition};

/// How a file's id starts where callers see it.
pub(crate) const SCHEME: &str = "mcp-file:";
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

/// The limits of files, and where they lie.
#[derive(Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct FileSettings {
    /// A folder that replicas share, and that outlasts them.
    pub folder: Option<PathBuf>,
    /// Where the server otherwise makes a folder of its own.
    pub temporary_folder: Option<PathBuf>,
    /// Whether our own listener speaks TLS.
    #[serde(skip)]
    pub is_secure: bool,
    /// The charset of texts and names that name none, and are not UTF-8.
    charset: Option<String>,
    max_file: u64,
    max_disk: Option<u64>,
    /// How much of the disk was free at the start, if that is known.
    free_disk: Option<u64>,
    keep_millis: u64,
}

impl Default for FileSettings {
    fn default() -> Self {
        Self {
            folder: None,
            temporary_folder: None,
            is_secure: false,
            charset: None,
            max_file: 256 << 20,
            max_disk: None,
            free_disk: None,
            keep_millis: 900_000,
        }
    }
}

impl FileSettings {
    /// What is wrong with these settings, if anything.
    pub fn problem(&self) -> Option<String> {
        let unknown = self.charset.as_ref().filter(|_| self.usual_charset().is_none())?;
        Some(format!("fileCharset must be a charset such as GBK or windows-1252, but is {unknown:?}."))
    }

    pub(crate) fn usual_charset(&self) -> Option<&'static Encoding> {
        Encoding::for_label(self.charset.as_ref()?.as_bytes())
    }

    /// Unless set, room for eight of the largest files and at least 2 GiB, but half of what is free stays the host's.
    fn disk_space(&self) -> u64 {
        let usual = self.max_file.saturating_mul(8).max(2 << 30);
        self.max_disk.unwrap_or_else(|| self.free_disk.map_or(usual, |free| usual.min(free / 2)))
    }
}

/// Why a file cannot be stored or had.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileError {
    /// There is none, it has expired, or it is another caller's.
    Unknown,
    TooLarge,
    NoRoom,
    /// Its upload has been made, or is being made.
    Taken,
    /// The log has the cause.
    Disk,
}

impl From<std::io::Error> for FileError {
    fn from(cause: std::io::Error) -> Self {
        tracing::error!("The folder for files cannot be used (see fileFolder): {cause}");
        Self::Disk
    }
}

/// What is known of a file besides its bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileRecord {
    pub(crate) id: String,
    authenticator: String,
    caller: String,
    address: Option<String>,
    /// Lets the URL end with the caller's key.
    pub(crate) voucher: Option<String>,
    /// In milliseconds since 1970.
    expires: u64,
    pub(crate) is_upload: bool,
    pub(crate) label: Label,
    /// `None` until all of it is there.
    pub(crate) size: Option<u64>,
    /// The names whose values its text may show; `None` if it is not scanned at all.
    revealed: Option<Vec<String>>,
}

impl FileRecord {
    /// Its caller, as far as limits and the audit record need one.
    pub(crate) fn owner(&self) -> Caller {
        if let Some(address) = &self.address {
            return Caller::anonymous(&address.as_str().into());
        }
        let authenticator = [KEY, OAUTH, HOST, STDIO].into_iter().find(|known| *known == self.authenticator);
        Caller::new(authenticator.unwrap_or(ANONYMOUS), &self.caller)
    }

    fn belongs_to(&self, caller: &Caller) -> bool {
        self.authenticator == caller.authenticator && self.caller == caller.name
    }

    pub(crate) fn uri(&self) -> String {
        format!("{SCHEME}{}", self.id)
    }
}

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

    /// How long a file is kept, in words.
    pub(crate) fn lifetime(&self) -> String {
        match self.settings.keep_millis.div_ceil(1000) {
            1 => "1 second".to_owned(),
            seconds @ ..120 => format!("{seconds} seconds"),
            seconds => format!("{} minutes", seconds / 60),
        }
    }

    /// What to tell the caller.
    pub(crate) fn explain(&self, error: FileError) -> String {
        let (limit, lifetime) = (self.size_limit(), self.lifetime());
        match error {
            FileError::Unknown if self.settings.folder.is_some() => {
                format!("This caller has no such file. A file is kept for {lifetime}.")
            }
            FileError::Unknown => format!(
                "This caller has no such file. A file is kept for {lifetime}, and only by the replica that made \
                 it, unless all replicas are given the same fileFolder."
            ),
            FileError::TooLarge if limit < self.settings.max_file => format!(
                "The file is too large: the limit is {limit} bytes (three quarters of the server's maxDiskBytes)."
            ),
            FileError::TooLarge => {
                format!("The file is too large: the limit is {limit} bytes (the server's maxFileBytes).")
            }
            FileError::NoRoom => format!(
                "This caller's room for files is full (maxDiskBytes). Try again later: a file is kept for {lifetime}."
            ),
            FileError::Taken => "This URL takes one file, and has been used. Ask for a new one.".to_owned(),
            FileError::Disk => {
                "The server cannot use its folder for files. Its log has the cause.".to_owned()
            }
        }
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

fn id_of(token: &str) -> String {
    HEXLOWER.encode(&digest(&SHA256, token.as_bytes()).as_ref()[..16])
}

/// The id that a caller means: with its scheme or without, or by the file's URL.
fn id_in(written: &str) -> Option<String> {
    let in_url = written.rsplit_once(FILE_ROUTE).and_then(|(_, rest)| rest.trim().split('/').next());
    let lower = || written.trim().to_ascii_lowercase().trim_start_matches(SCHEME).to_owned();
    Some(in_url.filter(|token| is_token(token)).map_or_else(lower, id_of)).filter(|id| is_id(id))
}

/// Whether a text has the form of a file's id, without its scheme.
pub fn is_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

fn as_amount(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

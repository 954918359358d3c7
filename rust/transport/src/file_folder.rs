//! The folder in which downloads and uploads lie: `ID/record.json` and `ID/bytes/NAME`.

use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use graft_engine::files::{Disk, FileSettings, Readable, is_id};
use parking_lot::Mutex;

const PRIVATE_PREFIX: &str = "mcp-graft-files-";
const RECORD: &str = "record.json";
const BYTES: &str = "bytes";
/// A file gets its record when its job ends, so one that has none after so long has lost its server.
const LONGEST_JOB: Duration = Duration::from_secs(24 * 3_600);

pub(crate) enum FileFolder {
    /// Replicas share it, and it outlasts them.
    Shared(PathBuf),
    /// A folder of this server's alone, made for its first file.
    Private { parent: PathBuf, made: Mutex<Option<PathBuf>> },
}

impl FileFolder {
    pub(crate) fn open(settings: &FileSettings) -> Result<Self, String> {
        let Some(shared) = &settings.folder else {
            let parent = settings.temporary_folder.clone().unwrap_or_else(std::env::temp_dir);
            return Ok(Self::Private { parent, made: Mutex::default() });
        };
        let probe = shared.join(format!(".{}", random_name()));
        let usable = || {
            closed_to_others().recursive(true).create(&probe)?;
            fs::remove_dir(&probe)?;
            std::path::absolute(shared)
        };
        usable()
            .map(Self::Shared)
            .map_err(|cause| format!("fileFolder: cannot write to {}: {cause}.", shared.display()))
    }

    fn place(&self, id: &str) -> io::Result<PathBuf> {
        match self {
            Self::Shared(root) => Ok(root.join(id)),
            Self::Private { made, .. } => Ok(made.lock().as_ref().ok_or(ErrorKind::NotFound)?.join(id)),
        }
    }
}

impl Disk for FileFolder {
    fn create(&self, id: &str) -> io::Result<()> {
        let (parent, made) = match self {
            Self::Shared(root) => return closed_to_others().recursive(true).create(root.join(id)),
            Self::Private { parent, made } => (parent, &mut *made.lock()),
        };
        match made.as_ref().map(|root| closed_to_others().create(root.join(id))) {
            // Cleaners remove idle folders. Another user might make one of the old name, so it gets a new one.
            Some(Err(cause)) if cause.kind() == ErrorKind::NotFound => {}
            Some(created) => return created,
            None => {}
        }
        let root = std::path::absolute(parent.join(format!("{PRIVATE_PREFIX}{}", random_name())))?;
        let in_parent = |cause: io::Error| io::Error::other(format!("{}: {cause}", parent.display()));
        closed_to_others().create(&root).map_err(in_parent)?;
        closed_to_others().create(made.insert(root).join(id))
    }

    fn put_record(&self, id: &str, record: &[u8]) -> io::Result<()> {
        let place = self.place(id)?;
        let next = place.join(random_name());
        fs::write(&next, record)?;
        fs::rename(next, place.join(RECORD))
    }

    fn record(&self, id: &str) -> io::Result<Option<Vec<u8>>> {
        match self.place(id).and_then(|place| fs::read(place.join(RECORD))) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    fn write(&self, id: &str, name: &str) -> io::Result<Box<dyn Write + Send>> {
        // Making a folder is atomic on network file systems too, and is the same step whatever the name.
        let folder = self.place(id)?.join(BYTES);
        fs::create_dir(&folder)?;
        Ok(Box::new(File::create_new(folder.join(name)).inspect_err(|_| self.erase(id))?))
    }

    fn erase(&self, id: &str) {
        drop(self.place(id).and_then(|place| fs::remove_dir_all(place.join(BYTES))));
    }

    fn read(&self, id: &str, name: &str) -> io::Result<(Box<dyn Readable>, u64)> {
        let file = File::open(self.place(id)?.join(BYTES).join(name))?;
        let size = file.metadata()?.len();
        Ok((Box::new(file), size))
    }

    fn path(&self, id: &str, name: &str) -> PathBuf {
        self.place(id).unwrap_or_default().join(BYTES).join(name)
    }

    fn remove(&self, id: &str) {
        // What cannot be removed now, such as a file that is open on Windows, is left to a sweep.
        drop(self.place(id).and_then(fs::remove_dir_all));
    }

    fn sweep(&self, has_expired: &dyn Fn(&[u8]) -> bool) {
        let roots = match self {
            Self::Shared(root) => vec![root.clone()],
            Self::Private { parent, .. } => {
                folders(parent, |name| name.starts_with(PRIVATE_PREFIX)).collect()
            }
        };
        for root in roots {
            let was_idle = is_old(&root);
            for place in folders(&root, is_id) {
                if fs::read(place.join(RECORD)).map_or_else(|_| is_old(&place), |record| has_expired(&record))
                {
                    drop(fs::remove_dir_all(place));
                }
            }
            if was_idle && matches!(self, Self::Private { .. }) {
                // This fails unless it is empty.
                drop(fs::remove_dir(root));
            }
        }
    }

    fn close(&self) {
        if let Self::Private { made, .. } = self {
            drop(made.lock().take().map(fs::remove_dir_all));
        }
    }
}

/// The folders in a folder that have such a name. A link is none.
fn folders(parent: &Path, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    entries
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_wanted))
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|entry| entry.path())
}

fn is_old(path: &Path) -> bool {
    let changed = fs::metadata(path).and_then(|metadata| metadata.modified());
    changed.is_ok_and(|changed| changed.elapsed().is_ok_and(|age| age > LONGEST_JOB))
}

fn closed_to_others() -> DirBuilder {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
}

fn random_name() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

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
const LOCK: &str = "lock";
const BYTES: &str = "bytes";
/// A file gets its record when its job ends, so one that has none after so long has lost its server.
const LONGEST_JOB: Duration = Duration::from_secs(24 * 3_600);

pub(crate) enum FileFolder {
    /// Replicas share it, and it outlasts them.
    Shared(PathBuf),
    /// A folder of this server's alone, made for its first file.
    Private { parent: PathBuf, made: Mutex<Option<PrivateRoot>> },
}

/// The system lets go of the lock when this process ends, however it ends. So others can tell that it has.
pub(crate) struct PrivateRoot {
    path: PathBuf,
    _lock: Option<File>,
}

impl PrivateRoot {
    fn make(parent: &Path) -> io::Result<Self> {
        let path = std::path::absolute(parent.join(format!("{PRIVATE_PREFIX}{}", random_name())))?;
        closed_to_others().create(&path)?;
        // It gets its name once it is held. Where locks do not work, the files' expiry has to do.
        let next = path.join(random_name());
        let lock = File::create_new(&next)
            .ok()
            .filter(|file| file.try_lock().is_ok() && fs::rename(&next, path.join(LOCK)).is_ok());
        Ok(Self { path, _lock: lock })
    }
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
            Self::Private { made, .. } => Ok(made.lock().as_ref().ok_or(ErrorKind::NotFound)?.path.join(id)),
        }
    }
}

impl Disk for FileFolder {
    fn create(&self, id: &str) -> io::Result<()> {
        let (parent, made) = match self {
            Self::Shared(root) => return closed_to_others().recursive(true).create(root.join(id)),
            Self::Private { parent, made } => (parent, &mut *made.lock()),
        };
        match made.as_ref().map(|root| closed_to_others().create(root.path.join(id))) {
            // Cleaners remove idle folders. Another user might make one of the old name, so it gets a new one.
            Some(Err(cause)) if cause.kind() == ErrorKind::NotFound => {}
            Some(created) => return created,
            None => {}
        }
        let in_parent = |cause: io::Error| io::Error::other(format!("{}: {cause}", parent.display()));
        closed_to_others().create(made.insert(PrivateRoot::make(parent).map_err(in_parent)?).path.join(id))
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
            if matches!(self, Self::Private { .. }) && is_abandoned(&root) {
                drop(fs::remove_dir_all(root));
                continue;
            }
            for place in folders(&root, is_id) {
                if fs::read(place.join(RECORD)).map_or_else(|_| is_old(&place), |record| has_expired(&record))
                {
                    drop(fs::remove_dir_all(place));
                }
            }
        }
    }

    fn close(&self) {
        if let Self::Private { made, .. } = self {
            drop(made.lock().take().map(|root| root.path).map(fs::remove_dir_all));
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

fn is_abandoned(root: &Path) -> bool {
    // Opening anything but a plain file might block.
    let lock = root.join(LOCK);
    fs::symlink_metadata(&lock).is_ok_and(|found| found.is_file())
        && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_removes_the_folder_of_a_server_that_has_died_and_no_other() {
        let (parent, id) = (tempfile::tempdir().unwrap(), "0123456789abcdef0123456789abcdef");
        let [dead, alive] =
            [(); 2].map(|()| FileFolder::Private { parent: parent.path().into(), made: Mutex::default() });
        let [left, kept] =
            [&dead, &alive].map(|folder| folder.create(id).and_then(|()| folder.place(id)).unwrap());
        drop(dead);
        alive.sweep(&|_| false);
        assert!(!left.parent().unwrap().exists() && kept.exists());
    }
}

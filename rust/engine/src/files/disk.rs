//! The disk that the engine is lent for files.

use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

/// A file's bytes.
pub trait Readable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Readable for T {}

/// Keeps a record and some bytes under each id. Every method blocks. A name is safe on any file system.
pub trait Disk: Send + Sync {
    /// Makes the place of a new file.
    fn create(&self, id: &str) -> io::Result<()>;
    /// Replaces a file's record in one step.
    fn put_record(&self, id: &str, record: &[u8]) -> io::Result<()>;
    /// A file's record, if it has one.
    fn record(&self, id: &str) -> io::Result<Option<Vec<u8>>>;
    /// Begins a file's bytes. Of all who try, on any replica, all but the first get `AlreadyExists`.
    fn write(&self, id: &str, name: &str) -> io::Result<Box<dyn Write + Send>>;
    /// Drops a file's bytes, so that they can be begun again.
    fn erase(&self, id: &str);
    /// A file's bytes, and how many there are.
    fn read(&self, id: &str, name: &str) -> io::Result<(Box<dyn Readable>, u64)>;
    /// Where other programs on this machine find a file's bytes.
    fn path(&self, id: &str, name: &str) -> PathBuf;
    /// Removes a file's place, with all that is in it.
    fn remove(&self, id: &str);
    /// Removes each file whose record has expired, whichever server made it.
    fn sweep(&self, has_expired: &dyn Fn(&[u8]) -> bool);
    /// Removes all files, unless other replicas may serve them.
    fn close(&self);
}

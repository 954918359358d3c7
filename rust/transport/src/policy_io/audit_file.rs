//! The audit file: whole lines only, rotated by size.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use graft_engine::audit::{AuditFile, AuditSink, Unwritten};
use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::backwards::Backwards;

/// How many of the older files a search may hold open.
const MOST_READ_BACK: u32 = 32;

pub(super) struct AuditLog {
    shared: Arc<Shared>,
    runtime: Handle,
}

struct Shared {
    settings: AuditFile,
    /// The batch that has been handed over but not yet begun.
    batch: Mutex<Bytes>,
    /// How much of the last batch is in the file.
    written: AtomicUsize,
    writing: Mutex<()>,
}

impl AuditLog {
    pub(super) fn open(settings: AuditFile, runtime: Handle) -> Result<Self, String> {
        let shared =
            Shared { settings, batch: Mutex::default(), written: 0.into(), writing: Mutex::default() };
        shared
            .end_last_line()
            .map_err(|error| format!("The audit file cannot be written: {}", shared.explain(&error)))?;
        Ok(Self { shared: Arc::new(shared), runtime })
    }
}

impl AuditSink for AuditLog {
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>> {
        self.shared.written.store(0, Ordering::SeqCst);
        *self.shared.batch.lock() = lines;
        let shared = self.shared.clone();
        let written = self.runtime.spawn_blocking(move || shared.write_batch());
        written
            .map(|joined| {
                joined.unwrap_or_else(|error| Err(Unwritten { after: 0, cause: error.to_string() }))
            })
            .boxed()
    }

    fn halt(&self) -> usize {
        let _writing = self.shared.writing.lock();
        self.shared.batch.lock().clear();
        self.shared.written.load(Ordering::SeqCst)
    }

    fn close(&self, lines: &[u8]) -> Result<(), Unwritten> {
        let _writing = self.shared.writing.lock();
        self.shared.write(lines)
    }

    fn read_back(&self, most: usize) -> BoxStream<'static, Result<Bytes, String>> {
        let (shared, runtime) = (self.shared.clone(), self.runtime.clone());
        let next_block = move |reader: Option<Backwards>| {
            let shared = shared.clone();
            let read = runtime.spawn_blocking(move || {
                let step = reader
                    .map_or_else(|| shared.open_newest(most as u64), Ok)
                    .and_then(|mut reader| Ok(reader.next_block()?.map(|block| (block, Some(reader)))));
                step.map_err(|error| shared.explain(&error))
            });
            read.map(|joined| joined.unwrap_or_else(|error| Err(error.to_string())))
        };
        stream::try_unfold(None, next_block).boxed()
    }
}

impl Shared {
    fn write_batch(&self) -> Result<(), Unwritten> {
        let _writing = self.writing.lock();
        let batch = std::mem::take(&mut *self.batch.lock());
        let outcome = self.write(&batch);
        self.written
            .fetch_add(outcome.as_ref().map_or_else(|short| short.after, |()| batch.len()), Ordering::SeqCst);
        outcome
    }

    fn write(&self, lines: &[u8]) -> Result<(), Unwritten> {
        let mut after = 0;
        while after < lines.len() {
            after += self
                .fill(&lines[after..])
                .map_err(|error| Unwritten { after, cause: self.explain(&error) })?;
        }
        Ok(())
    }

    /// Writes the lines that fit and tells their size, or else begins a new file.
    fn fill(&self, lines: &[u8]) -> io::Result<usize> {
        // Opened for each batch, so that the file or its folder may be moved or deleted at any time.
        let mut file = self.open_file()?;
        let size = file.metadata()?.len();
        let room = self.settings.max_bytes.saturating_sub(size).min(lines.len() as u64) as usize;
        let end = match memchr::memrchr(b'\n', &lines[..room]) {
            Some(last) => last + 1,
            None if size == 0 => memchr::memchr(b'\n', lines).map_or(lines.len(), |first| first + 1),
            None => {
                drop(file);
                return self.rotate().map(|()| 0);
            }
        };
        // A full disk stops a write in the middle of a line.
        file.write_all(&lines[..end]).map(|()| end).inspect_err(|_| self.cut_back(size))
    }

    /// Windows does not let a handle that appends truncate.
    fn cut_back(&self, size: u64) {
        drop(OpenOptions::new().write(true).open(&self.settings.path).and_then(|file| file.set_len(size)));
    }

    fn open_file(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o640);
        let path = &self.settings.path;
        options.create(true).append(true).open(path).or_else(|_| {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            options.open(path)
        })
    }

    /// A crash may have left half a line, which would spoil the next record too.
    fn end_last_line(&self) -> io::Result<()> {
        let mut file = self.open_file()?;
        if file.metadata()?.len() == 0 {
            return Ok(());
        }
        let (mut reader, mut last) = (File::open(&self.settings.path)?, [0]);
        reader.seek(SeekFrom::End(-1))?;
        reader.read_exact(&mut last)?;
        if last == *b"\n" { Ok(()) } else { file.write_all(b"\n") }
    }

    /// Moves files up only as far as the first free number, so that a rotation which failed halfway loses nothing more.
    fn rotate(&self) -> io::Result<()> {
        let AuditFile { path, keep, .. } = &self.settings;
        let numbered = |number| self.numbered(number);
        let last = (1..*keep).find(|number| !numbered(*number).exists()).unwrap_or(*keep);
        (1..last).rev().try_for_each(|number| fs::rename(numbered(number), numbered(number + 1)))?;
        fs::rename(path, numbered(1))
    }

    fn numbered(&self, number: u32) -> PathBuf {
        let mut name = self.settings.path.clone().into_os_string();
        name.push(format!(".{number}"));
        name.into()
    }

    /// Opens the files that hold the last `most` bytes, all between two writes, so that a rotation moves none.
    fn open_newest(&self, most: u64) -> io::Result<Backwards> {
        let _writing = self.writing.lock();
        let older = (1..=self.settings.keep.min(MOST_READ_BACK)).map(|number| self.numbered(number));
        Backwards::open([self.settings.path.clone()].into_iter().chain(older), most)
    }

    fn explain(&self, error: &io::Error) -> String {
        format!("{}: {error}", self.settings.path.display())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use tokio::runtime::{Builder, Runtime};

    use super::*;

    fn open(path: &Path, max_bytes: u64) -> (Runtime, Result<AuditLog, String>) {
        let runtime = Builder::new_current_thread().build().unwrap();
        let log =
            AuditLog::open(AuditFile { path: path.into(), max_bytes, keep: 2 }, runtime.handle().clone());
        (runtime, log)
    }

    #[test]
    fn files_rotate_between_lines_and_the_oldest_goes() {
        let folder = tempfile::tempdir().unwrap();
        let (runtime, log) = open(&folder.path().join("logs/audit"), 6);
        let lines = "gone\n1\n2\n3\nlonger than a file\n4\n";
        runtime.block_on(log.unwrap().write(lines.into())).unwrap();
        let read = |name: &str| fs::read_to_string(folder.path().join("logs").join(name)).unwrap_or_default();
        assert_eq!(
            ["audit.3", "audit.2", "audit.1", "audit"].map(read),
            ["", "1\n2\n3\n", "longer than a file\n", "4\n"]
        );
    }

    #[test]
    fn a_reader_sees_each_line_once_while_the_files_rotate() {
        let folder = tempfile::tempdir().unwrap();
        let (runtime, log) = open(&folder.path().join("audit"), 4);
        let log = log.unwrap();
        runtime.block_on(log.write("1\n2\n3\n4\n5\n".into())).unwrap();
        let mut blocks = log.read_back(100).map(Result::unwrap);
        assert_eq!(runtime.block_on(blocks.next()).unwrap(), "5\n");
        runtime.block_on(log.write("6\n7\n".into())).unwrap();
        assert_eq!(runtime.block_on(blocks.collect::<Vec<_>>()), ["3\n4\n", "1\n2\n"]);
    }

    #[test]
    fn half_a_line_from_a_crash_does_not_spoil_the_next_and_a_halted_batch_is_written_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "{\"ha").unwrap();
        let (_runtime, log) = open(file.path(), 100);
        let log = log.unwrap();
        drop(log.write("1\n".into()));
        log.close(&b"1\n2\n"[log.halt()..]).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "{\"ha\n1\n2\n");
    }

    #[test]
    fn a_folder_that_was_moved_away_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("logs/mcp/audit");
        let (runtime, log) = open(&path, 100);
        fs::rename(folder.path().join("logs"), folder.path().join("archive")).unwrap();
        runtime.block_on(log.unwrap().write("1\n".into())).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "1\n");
    }

    #[test]
    fn a_file_that_cannot_be_opened_stops_the_start() {
        let folder = tempfile::tempdir().unwrap();
        assert!(open(folder.path(), 100).1.err().unwrap().starts_with("The audit file cannot be written"));
    }
}

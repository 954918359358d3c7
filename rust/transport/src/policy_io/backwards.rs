//! Reads files of lines from their ends.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

use bytes::Bytes;

/// Far longer than any audit record. A longer line comes in pieces.
const BLOCK: u64 = 256 << 10;

/// Files in the order of reading, each with the length that is still unread.
pub(super) struct Backwards(VecDeque<(File, u64)>);

impl Backwards {
    /// Opens those of the files that exist, until they hold more than `most` bytes.
    pub(super) fn open(paths: impl Iterator<Item = PathBuf>, most: u64) -> io::Result<Self> {
        let (mut files, mut total) = (VecDeque::new(), 0);
        for path in paths.filter(|path| path.exists()) {
            // Opening a pipe would wait for its writer.
            if !path.is_file() {
                return Err(io::Error::other("only a regular file can be read back"));
            }
            let file = File::open(path)?;
            let length = file.metadata()?.len();
            files.push_back((file, length));
            total += length;
            if total > most {
                break;
            }
        }
        Ok(Self(files))
    }

    /// The last whole lines that have not been read yet.
    pub(super) fn next_block(&mut self) -> io::Result<Option<Bytes>> {
        self.0.retain(|(_, unread)| *unread > 0);
        let Some((file, unread)) = self.0.front_mut() else { return Ok(None) };
        let start = unread.saturating_sub(BLOCK);
        let mut block = vec![0; (*unread - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut block)?;
        let first_break = memchr::memchr(b'\n', &block[..block.len() - 1]).filter(|_| start > 0);
        let cut = first_break.map_or(0, |position| position + 1);
        *unread = start + cut as u64;
        Ok(Some(Bytes::from(block).slice(cut..)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_hold_whole_lines_and_together_the_whole_file() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let lines: String = (0..2000).map(|number| "é".repeat(number * 7919 % 601) + "\n").collect();
        std::fs::write(&file, &lines).unwrap();
        let paths = [file.path().with_extension("absent"), file.path().into()];
        let mut reader = Backwards::open(paths.into_iter(), u64::MAX).unwrap();
        let mut blocks = Vec::from_iter(std::iter::from_fn(|| reader.next_block().unwrap()));
        assert!(blocks.len() > 3 && blocks.iter().all(|block| block.ends_with(b"\n")));
        blocks.reverse();
        assert_eq!(blocks.concat(), lines.as_bytes());
    }
}

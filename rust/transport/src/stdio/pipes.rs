//! The process's standard streams, each on a thread of its own, since they may be files or terminals.

use std::fs::File;
use std::io::{self, Read, Write};
#[cfg(unix)]
use std::os::fd::AsFd;
#[cfg(windows)]
use std::os::windows::io::AsHandle;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::sync::mpsc;

const CHUNK_SIZE: usize = 64 << 10;

/// The real standard output, once it is claimed.
static OUTPUT: Mutex<Option<Arc<File>>> = Mutex::new(None);

/// Takes standard output for the protocol, for the life of the process. On Unix, whatever else is written
/// to descriptor 1 from now on goes to standard error.
pub fn claim_standard_output() -> io::Result<Arc<File>> {
    let mut claimed = OUTPUT.lock();
    if let Some(output) = &*claimed {
        return Ok(output.clone());
    }
    #[cfg(unix)]
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    #[cfg(unix)]
    rustix::stdio::dup2_stdout(io::stderr())?;
    #[cfg(windows)]
    let output = io::stdout().as_handle().try_clone_to_owned()?;
    Ok(claimed.insert(Arc::new(output.into())).clone())
}

/// Chunks of standard input. Dropping this ends the reading thread.
pub(super) struct Input {
    pub(super) chunks: mpsc::Receiver<Bytes>,
    _hang_up: io::PipeWriter,
}

pub(super) fn read_input() -> io::Result<Input> {
    let (sender, chunks) = mpsc::channel(2);
    let (hung_up, _hang_up) = io::pipe()?;
    #[cfg(unix)]
    let mut input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    #[cfg(windows)]
    let mut input = File::from(io::stdin().as_handle().try_clone_to_owned()?);
    std::thread::Builder::new().name("mcp-graft-stdin".into()).spawn(move || {
        let mut buffer = vec![0; CHUNK_SIZE];
        while await_input(&input, &hung_up) {
            match input.read(&mut buffer) {
                Ok(length @ 1..)
                    if sender.blocking_send(Bytes::copy_from_slice(&buffer[..length])).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    })?;
    Ok(Input { chunks, _hang_up })
}

#[cfg(unix)]
fn await_input(input: &File, hung_up: &io::PipeReader) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let mut watched = [PollFd::new(input, PollFlags::IN), PollFd::new(hung_up, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok() && watched[1].revents().is_empty()
}

/// Windows cannot wait on two pipes, so there the thread ends at its next read.
#[cfg(windows)]
fn await_input(_: &File, _: &io::PipeReader) -> bool {
    true
}

/// Writes each batch to standard output. The channel closes when a write fails; `on_end` is dropped when
/// the thread ends.
pub(super) fn write_output(on_end: impl Send + 'static) -> io::Result<mpsc::Sender<Vec<u8>>> {
    let output = claim_standard_output()?;
    let (sender, mut batches) = mpsc::channel::<Vec<u8>>(256);
    std::thread::Builder::new().name("mcp-graft-stdout".into()).spawn(move || {
        while batches.blocking_recv().is_some_and(|batch| (&*output).write_all(&batch).is_ok()) {}
        drop(on_end);
    })?;
    Ok(sender)
}

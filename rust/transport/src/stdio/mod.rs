//! MCP over standard input and output: one message a line.

mod lines;
mod pipes;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::stream::{BoxStream, StreamExt};
use graft_engine::{Connection, Engine};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;

use self::lines::{Line, Lines};
pub use self::pipes::claim_standard_output;
use self::pipes::{Input, read_input, write_output};
use crate::contain::INTERNAL_ERROR;
use crate::phase::{Phase, Phases};
use crate::workers::{Work, Workers};

/// A pipelining client is slowed to this many open requests, rather than refused by the engine's queue.
const OPEN_REQUESTS: usize = 64;
/// Reading goes on after this even so: the next line may be the answer that the open requests wait for.
const PACING_TIME: Duration = Duration::from_millis(250);
/// The client reads the first replies of a burst while the rest are made.
const LINES_PER_TURN: u32 = 8;
const MESSAGES_PER_WRITE: usize = 64;

/// Serves until input ends, output breaks or the server closes, and then asks the host to close the server.
pub(crate) fn start(engine: &Arc<Engine>, workers: Arc<Workers>, phases: Phases) -> Result<(), String> {
    let (output, input) = write_output(phases.clone())
        .and_then(|output| Ok((output, read_input()?)))
        .map_err(|error| format!("Cannot use standard input and output: {error}."))?;
    let (connection, messages) = engine.connect();
    let reading = read(input, Lines::new(engine.body_limit()), connection, output.clone(), phases);
    tokio::spawn(reading);
    tokio::spawn(write(messages, output).map(move |()| workers.push(Work::Close)));
    Ok(())
}

async fn read(
    mut input: Input,
    mut lines: Lines,
    connection: Connection,
    output: mpsc::Sender<Vec<u8>>,
    phases: Phases,
) {
    let open = Arc::new(Semaphore::new(OPEN_REQUESTS));
    let mut ended = false;
    while !ended {
        let chunk = tokio::select! {
            chunk = input.chunks.recv() => chunk,
            () = output.closed() => break,
            () = phases.reach(Phase::Closing) => break,
        };
        ended = chunk.is_none();
        // The last line needs no line feed.
        lines.feed(chunk.unwrap_or(Bytes::from_static(b"\n")));
        for (number, line) in (1..).zip(&mut lines) {
            if number % LINES_PER_TURN == 0 {
                tokio::task::yield_now().await;
            }
            // Replies that the client does not take must not pile up.
            if output.capacity() == 0 {
                drop(output.reserve().await);
            }
            let Line::Whole(line) = line else {
                connection.refuse_oversized();
                continue;
            };
            let slot = match open.clone().try_acquire_owned() {
                Ok(slot) => Some(slot),
                Err(_) => timeout(PACING_TIME, open.clone().acquire_owned()).await.ok().and_then(Result::ok),
            };
            let (answering, output) = (connection.receive(line), output.clone());
            tokio::spawn(async move {
                if AssertUnwindSafe(answering).catch_unwind().await.is_err() {
                    drop(output.send([INTERNAL_ERROR, b"\n"].concat()).await);
                }
                drop(slot);
            });
        }
    }
    // The last lines are taken up before the engine hears that no more will come.
    tokio::task::yield_now().await;
    connection.end_input();
}

async fn write(messages: BoxStream<'static, Bytes>, output: mpsc::Sender<Vec<u8>>) {
    let mut batches = messages.ready_chunks(MESSAGES_PER_WRITE);
    while let Some(messages) = batches.next().await {
        let mut batch = Vec::with_capacity(messages.iter().map(|message| message.len() + 1).sum());
        for message in messages {
            batch.extend_from_slice(&message);
            batch.push(b'\n');
        }
        if output.send(batch).await.is_err() {
            return;
        }
    }
}

//! Where audit records go.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use futures_channel::oneshot;
use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use serde::Deserialize;

use crate::context::OperationId;
use crate::host::{Host, Job, Reply};

/// How much of what a host's sink has taken stays in memory, where the console can search it.
const TAIL_BYTES: usize = 4 << 20;

/// Takes audit records, as whole JSON lines.
pub trait AuditSink: Send + Sync {
    /// Begins to write lines, without blocking. It is not called again until it has answered.
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>>;

    /// Stops the last write if it can, and tells how many of its bytes are known to be written. It may block.
    fn halt(&self) -> usize {
        0
    }

    /// Blocks while it writes the last `lines`.
    fn close(&self, lines: &[u8]) -> Result<(), Unwritten>;

    /// What it has written, in blocks of whole lines, the newest block first. It may end after `most` bytes.
    fn read_back(&self, _most: usize) -> BoxStream<'static, Result<Bytes, String>> {
        stream::empty().boxed()
    }
}

/// A write that stopped short.
#[derive(Debug)]
pub struct Unwritten {
    /// How many bytes were written before it stopped; always whole lines.
    pub after: usize,
    /// Why it stopped.
    pub cause: String,
}

/// A sink in the host's own code.
pub(super) struct HostSink {
    pub(super) operation: OperationId,
    pub(super) workers: Arc<dyn Host>,
    pub(super) tail: Option<Arc<Mutex<Tail>>>,
}

/// The last lines that a sink has taken, the newest block first.
#[derive(Default)]
pub(super) struct Tail {
    blocks: VecDeque<Bytes>,
    bytes: usize,
}

impl Tail {
    fn keep(&mut self, lines: &[u8]) {
        let block = Bytes::copy_from_slice(&lines[lines.len().saturating_sub(TAIL_BYTES)..]);
        self.bytes += block.len();
        if !block.is_empty() {
            self.blocks.push_front(block);
        }
        while self.bytes > TAIL_BYTES {
            self.bytes -= self.blocks.pop_back().map_or(0, |oldest| oldest.len());
        }
    }
}

#[derive(Deserialize)]
struct Receipt {
    taken: usize,
    failure: Option<String>,
}

impl AuditSink for HostSink {
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>> {
        let (workers, operation, tail) = (self.workers.clone(), self.operation, self.tail.clone());
        async move {
            let (sender, reply) = oneshot::channel();
            let done = Box::new(move |reply| drop(sender.send(reply)));
            workers.submit(Job { operation, input: lines.to_vec(), context: None, done });
            let receipt = match reply.await {
                Ok(Reply::Json(receipt)) => serde_json::from_str(&receipt).ok(),
                _ => None,
            };
            let Receipt { taken, failure } =
                receipt.unwrap_or(Receipt { taken: 0, failure: Some("the sink did not answer".into()) });
            let unwritten = failure.map(|cause| {
                let after = lines.split_inclusive(|byte| *byte == b'\n').take(taken).map(<[u8]>::len).sum();
                Unwritten { after, cause }
            });
            if let Some(tail) = tail {
                tail.lock().keep(&lines[..unwritten.as_ref().map_or(lines.len(), |short| short.after)]);
            }
            unwritten.map_or(Ok(()), Err)
        }
        .boxed()
    }

    fn close(&self, _lines: &[u8]) -> Result<(), Unwritten> {
        Err(Unwritten { after: 0, cause: "the server has closed".into() })
    }

    fn read_back(&self, _most: usize) -> BoxStream<'static, Result<Bytes, String>> {
        let blocks = self.tail.as_ref().map(|tail| tail.lock().blocks.clone());
        stream::iter(blocks.unwrap_or_default()).map(Ok).boxed()
    }
}

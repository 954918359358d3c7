//! Where audit records go.

use std::sync::Arc;

use bytes::Bytes;
use futures_channel::oneshot;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Deserialize;

use crate::context::OperationId;
use crate::host::{Host, Job, Reply};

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
}

#[derive(Deserialize)]
struct Receipt {
    taken: usize,
    failure: Option<String>,
}

impl AuditSink for HostSink {
    fn write(&self, lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>> {
        let (workers, operation) = (self.workers.clone(), self.operation);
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
            let Some(cause) = failure else { return Ok(()) };
            let after = lines.split_inclusive(|byte| *byte == b'\n').take(taken).map(<[u8]>::len).sum();
            Err(Unwritten { after, cause })
        }
        .boxed()
    }

    fn close(&self, _lines: &[u8]) -> Result<(), Unwritten> {
        Err(Unwritten { after: 0, cause: "the server has closed".into() })
    }
}

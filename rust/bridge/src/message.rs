//! What crosses the boundary. Integers are little-endian; a field of bytes follows its length, a `u32`.

use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use graft_engine::Idle;
use graft_engine::context::CallContext;
use graft_engine::exchange::{Mount, MountKind, RequestHead};
use graft_engine::host::Reply;
use graft_engine::policy::BodyError;
use http::response::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};
use strum::FromRepr;

/// What the host asks for. The first two keep their numbers in every version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr)]
#[repr(u8)]
pub enum Request {
    /// The library's version.
    Version,
    /// The log events that are waiting, as JSON.
    Logs,
    /// Whether the payload is the name of a secret. The detail is 1 for a map's key. The number says what it holds:
    /// text (0), a flag or date (1), a small (2) or large (3) whole number, or a list or object (4).
    IsSecret,
    /// Takes standard output for the protocol.
    ClaimOutput,
    /// Opens a server with the settings in the payload, and gives its handle.
    Open,
    /// Server: runs a command. The payload is a field with its name, then JSON.
    Command,
    /// Server: starts the transport, and gives its port.
    Start,
    /// Server: asks, in JSON, about the call that the numbered job serves.
    Query,
    /// Server: has one worker answered with `HostTask`.
    HostTask,
    /// Server: takes no more calls, waits so many milliseconds for running ones, and gives 1 if they ended.
    Drain,
    /// Server: ends it and all its lanes.
    Close,
    /// Server: hands in the numbered job's reply. The detail is a `ReplyKind`.
    Finish,
    /// Server: gives a lane for a worker thread. The flag asks for another, to use more cores.
    NewWorker,
    /// Server: gives a lane for requests from the host's own HTTP server.
    NewLane,
    /// Lane: ends it.
    Release,
    /// Lane: as `Finish` unless the number is 0, then takes the next step. A worker's lane blocks for it.
    Next,
    /// Lane: begins a request with the head in the payload.
    Begin,
    /// Lane: hands in the request's body. The detail is a `BodyOutcome`.
    Body,
    /// Lane: takes the response's next part on a worker.
    Pump,
    /// Lane: blocks until a step may be ready.
    Wait,
    /// Lane: the request's thread leaves, and workers pump the rest.
    Detach,
    /// Lane: drops the request, as when its client has gone.
    End,
    /// Gives a text without its secrets, and the flag if there were any. The payload is the text, whose length is
    /// the number, then revealed names, one a line.
    /// The detail is 0 for any text, 1 for JSON's strings, and 2 for a failure's message.
    Scrub,
    /// Works on a file that operators write. The payload is a field with the job's name, a field with its arguments
    /// as JSON, then the file. The answer is JSON.
    Document,
    /// Server: works on the numbered job's files, and blocks for the disk. The payload is a field with the request as
    /// JSON, then the bytes that belong to it.
    File,
    /// Server: makes a request to one of the host's endpoints for the numbered job, and blocks for it. The payload is
    /// a field with the plan for its answer, then the request, both as JSON. Gives a `ReplyKind` and the reply.
    Endpoint,
    /// Server: hands a query some of the numbered job's rows, as JSON, and gives 1 if it wants more.
    Rows,
}

/// What an answer is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Kind {
    /// The request succeeded.
    Done,
    /// The request was wrong. The payload has one problem a line.
    Refused,
    /// The handle names nothing that is open.
    Closed,
    /// The library panicked, and has failed the job concerned. The log has the cause.
    Fault,
    /// Run the numbered job: a `u32` operation, fields with the caller's name and trace parent, then the input.
    /// For a request's lane, the flag says that more jobs may follow, so its thread must not detach.
    Job,
    /// Pump the numbered lane until it answers `Pending` or ends.
    Pump,
    /// Run one task from the host's own queue.
    HostTask,
    /// Collect the log's events.
    Log,
    /// Drain and close the server, on another thread: its client has gone.
    Close,
    /// Read the request's body, up to so many bytes. With the flag, hand in about so many more, or none at its end.
    ReadBody,
    /// Write a response with this status: a `u32` count of headers, two fields for each, then the body.
    Respond,
    /// The same, with a body that follows in parts.
    Begin,
    /// Write and flush this part.
    Write,
    /// Nothing yet.
    Pending,
    /// The response, or the worker, has ended.
    End,
}

/// How a job ended.
#[derive(FromRepr)]
#[repr(u8)]
pub enum ReplyKind {
    /// With the text of one text block.
    Text,
    /// With a JSON object, for structured content.
    Structured,
    /// With JSON in a shape that the operation and the engine agree on.
    Json,
    /// With a failure, in words fit for the caller.
    Failed,
    /// With questions for the client, as JSON.
    Asked,
    /// With a JSON-RPC error object.
    Error,
}

/// How reading a request's body went.
#[derive(FromRepr)]
#[repr(u8)]
pub enum BodyOutcome {
    /// The payload is the whole body.
    Read,
    /// It is over the limit.
    TooLarge,
    /// The client sent it too slowly.
    TimedOut,
    /// The connection broke.
    Broken,
}

/// The length of the whole answer (`u32`), its kind (`u8`), a flag (`u8`) and a number (`u64`).
const HEADER_SIZE: usize = 14;

/// An answer: the header, fields that depend on the kind, and a payload that runs to the end.
pub(crate) struct Answer {
    pub(crate) kind: Kind,
    pub(crate) flag: bool,
    pub(crate) number: u64,
    pub(crate) fields: Vec<u8>,
    pub(crate) payload: Bytes,
}

impl Answer {
    pub(crate) fn new(kind: Kind, number: u64) -> Self {
        Self { kind, flag: false, number, fields: Vec::new(), payload: Bytes::new() }
    }

    pub(crate) fn carrying(kind: Kind, payload: impl Into<Bytes>) -> Self {
        Self { payload: payload.into(), ..Self::new(kind, 0) }
    }

    pub(crate) fn done(number: u64) -> Self {
        Self::new(Kind::Done, number)
    }

    pub(crate) fn refused(problem: impl Into<String>) -> Self {
        Self::carrying(Kind::Refused, problem.into())
    }

    pub(crate) fn closed() -> Self {
        Self::carrying(Kind::Closed, "The MCP server is closed.")
    }

    pub(crate) fn job(id: u64, operation: u32, context: Option<&CallContext>, input: Vec<u8>) -> Self {
        let caller = context.map_or("", |context| &context.caller.name);
        let trace_parent = context.and_then(CallContext::trace_parent).unwrap_or_default();
        let mut fields = Vec::with_capacity(12 + caller.len() + trace_parent.len());
        fields.put_u32_le(operation);
        put_field(&mut fields, caller.as_bytes());
        put_field(&mut fields, trace_parent.as_bytes());
        Self { fields, payload: input.into(), ..Self::new(Kind::Job, id) }
    }

    pub(crate) fn response(kind: Kind, head: &Parts, body: Bytes) -> Self {
        let mut fields = Vec::with_capacity(128);
        fields.put_u32_le(head.headers.len() as u32);
        for (name, value) in &head.headers {
            put_field(&mut fields, name.as_ref());
            put_field(&mut fields, value.as_bytes());
        }
        let flag = head.extensions.get::<Idle>().is_some();
        Self { fields, flag, payload: body, ..Self::new(kind, head.status.as_u16().into()) }
    }

    pub(crate) fn reply(reply: Reply) -> Self {
        let (kind, text) = match reply {
            Reply::Text(text) => (ReplyKind::Text, text),
            Reply::Structured(text) => (ReplyKind::Structured, text),
            Reply::Json(text) => (ReplyKind::Json, text),
            Reply::Failed(text) => (ReplyKind::Failed, text),
            Reply::Asked(text) => (ReplyKind::Asked, text),
            Reply::Error(text) => (ReplyKind::Error, text),
        };
        Self { payload: text.into(), ..Self::done(kind as u64) }
    }

    pub(crate) fn len(&self) -> usize {
        HEADER_SIZE + self.fields.len() + self.payload.len()
    }

    pub(crate) fn header(&self) -> [u8; HEADER_SIZE] {
        let mut header = [0; HEADER_SIZE];
        let mut rest = &mut header[..];
        rest.put_u32_le(self.len() as u32);
        rest.put_u8(self.kind as u8);
        rest.put_u8(self.flag.into());
        rest.put_u64_le(self.number);
        header
    }
}

fn put_field(fields: &mut Vec<u8>, bytes: &[u8]) {
    fields.put_u32_le(bytes.len() as u32);
    fields.put_slice(bytes);
}

pub(crate) fn take_field<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = input.try_get_u32_le().ok()? as usize;
    input.split_off(..length)
}

/// Reads an operation's reply. Whatever is malformed becomes a failure, so that the caller still hears.
pub(crate) fn read_reply(kind: u8, bytes: Vec<u8>) -> Reply {
    if simdutf8::basic::from_utf8(&bytes).is_err() {
        return Reply::Failed("The method ran, but its result is not UTF-8 and cannot be sent.".to_owned());
    }
    // SAFETY: the bytes were just found to be UTF-8.
    let text = unsafe { String::from_utf8_unchecked(bytes) };
    match ReplyKind::from_repr(kind) {
        Some(ReplyKind::Text) => Reply::Text(text),
        Some(ReplyKind::Structured) => Reply::Structured(text),
        Some(ReplyKind::Json) => Reply::Json(text),
        Some(ReplyKind::Asked) => Reply::Asked(text),
        Some(ReplyKind::Error) => Reply::Error(text),
        Some(ReplyKind::Failed) | None => Reply::Failed(text),
    }
}

pub(crate) fn read_body(outcome: u8, bytes: Vec<u8>) -> Result<Bytes, BodyError> {
    match BodyOutcome::from_repr(outcome) {
        Some(BodyOutcome::Read) => Ok(bytes.into()),
        Some(BodyOutcome::TooLarge) => Err(BodyError::TooLarge),
        Some(BodyOutcome::TimedOut) => Err(BodyError::TimedOut),
        Some(BodyOutcome::Broken) | None => Err(BodyError::Broken),
    }
}

/// Reads the fields method, URI, endpoint and peer, then a name and a value for each header.
pub(crate) fn read_head(input: &Bytes) -> Option<RequestHead> {
    let mut rest = &input[..];
    let method = Method::from_bytes(take_field(&mut rest)?).ok()?;
    let uri = Uri::from_maybe_shared(input.slice_ref(take_field(&mut rest)?)).ok()?;
    let endpoint = str::from_utf8(take_field(&mut rest)?).ok()?.to_owned();
    let peer = str::from_utf8(take_field(&mut rest)?).ok()?.into();
    let mut headers = HeaderMap::with_capacity(12);
    while !rest.is_empty() {
        let name = HeaderName::from_bytes(take_field(&mut rest)?).ok()?;
        let value = HeaderValue::from_maybe_shared(input.slice_ref(take_field(&mut rest)?));
        headers.try_append(name, value.ok()?).ok()?;
    }
    let mount = Arc::new(Mount { endpoint, kind: MountKind::Container });
    Some(RequestHead { method, uri, headers, peer, mount })
}

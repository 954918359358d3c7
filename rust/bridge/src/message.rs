//! What crosses the boundary. Integers are little-endian; a field of bytes follows its length, a `u32`.

use std::sync::Arc;

use bytes::{Buf, BufMut, Bytes};
use graft_engine::Idle;
use graft_engine::context::CallContext;
use graft_engine::exchange::{Mount, MountKind, RequestHead};
use graft_engine::host::Reply;
use http::response::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};

/// What the host asks for. The first two keep their numbers in every version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Version,
    Logs,
    IsSecret,
    ClaimOutput,
    Open,
    Command,
    Start,
    Query,
    HostTask,
    Drain,
    Close,
    Finish,
    NewWorker,
    NewLane,
    Release,
    Next,
    Begin,
    Body,
    Pump,
    Wait,
    Detach,
    End,
}

impl Request {
    pub(crate) fn numbered(number: u8) -> Option<Self> {
        use Request::*;
        const ALL: [Request; 22] = [
            Version,
            Logs,
            IsSecret,
            ClaimOutput,
            Open,
            Command,
            Start,
            Query,
            HostTask,
            Drain,
            Close,
            Finish,
            NewWorker,
            NewLane,
            Release,
            Next,
            Begin,
            Body,
            Pump,
            Wait,
            Detach,
            End,
        ];
        ALL.get(usize::from(number)).copied()
    }
}

/// What an answer is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Done,
    Refused,
    Closed,
    Fault,
    Job,
    Pump,
    HostTask,
    Log,
    Close,
    ReadBody,
    Respond,
    Begin,
    Write,
    Pending,
    End,
}

/// The length of the whole answer (`u32`), its kind (`u8`), a flag (`u8`) and a number (`u64`).
pub(crate) const HEADER_SIZE: usize = 14;

/// An answer: the header, fields that depend on the kind, and a payload that runs to the end.
pub(crate) struct Answer {
    kind: Kind,
    pub(crate) flag: bool,
    number: u64,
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

pub(crate) fn take_field(input: &mut Bytes) -> Option<Bytes> {
    let length = input.try_get_u32_le().ok()? as usize;
    (length <= input.len()).then(|| input.split_to(length))
}

/// Reads an operation's reply. Whatever is malformed becomes a failure, so that the caller still hears.
pub(crate) fn read_reply(kind: u8, bytes: Vec<u8>) -> Reply {
    if simdutf8::basic::from_utf8(&bytes).is_err() {
        return Reply::Failed("The method ran, but its result is not UTF-8 and cannot be sent.".to_owned());
    }
    // SAFETY: the bytes were just found to be UTF-8.
    let text = unsafe { String::from_utf8_unchecked(bytes) };
    match kind {
        0 => Reply::Text(text),
        1 => Reply::Structured(text),
        2 => Reply::Json(text),
        4 => Reply::Asked(text),
        5 => Reply::Error(text),
        _ => Reply::Failed(text),
    }
}

/// Reads the fields method, URI, endpoint and peer, then a name and a value for each header.
pub(crate) fn read_head(mut input: Bytes, secure: bool) -> Option<RequestHead> {
    let method = Method::from_bytes(&take_field(&mut input)?).ok()?;
    let uri = Uri::from_maybe_shared(take_field(&mut input)?).ok()?;
    let endpoint = str::from_utf8(&take_field(&mut input)?).ok()?.to_owned();
    let peer = str::from_utf8(&take_field(&mut input)?).ok()?.into();
    let mut headers = HeaderMap::with_capacity(12);
    while !input.is_empty() {
        let name = HeaderName::from_bytes(&take_field(&mut input)?).ok()?;
        headers.try_append(name, HeaderValue::from_maybe_shared(take_field(&mut input)?).ok()?).ok()?;
    }
    let mount = Arc::new(Mount { endpoint, secure, kind: MountKind::Container });
    Some(RequestHead { method, uri, headers, peer, mount })
}

//! Outgoing messages. None holds a line break, so each fits one stdio line or one event.

use std::ops::{Deref, DerefMut};

use bytes::Bytes;
use http::{HeaderMap, StatusCode};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::Fault;
use super::escape::write_string;
use crate::revision::Revision;

/// Writes JSON, and places the commas. Unlike derived `Serialize` it can use [`write_string`], which gives the gain.
#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub(crate) fn opening(bracket: &str) -> Self {
        Self(bracket.into())
    }

    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    fn separate(&mut self) {
        if !matches!(self.0.last(), None | Some(b'{' | b'[' | b':')) {
            self.0.push(b',');
        }
    }

    /// Starts a member. The key must need no escapes.
    pub(crate) fn key(&mut self, key: &'static str) -> &mut Self {
        self.separate();
        self.0.push(b'"');
        self.0.extend_from_slice(key.as_bytes());
        self.0.extend_from_slice(b"\":");
        self
    }

    /// Appends text that opens, closes or is a value, and is known to be on one line.
    pub(crate) fn syntax(&mut self, json: impl AsRef<[u8]>) -> &mut Self {
        let json = json.as_ref();
        if !matches!(json.first(), Some(b'}' | b']')) {
            self.separate();
        }
        self.0.extend_from_slice(json);
        self
    }

    /// Appends JSON that somebody else wrote. Its line breaks can only lie between tokens.
    pub(crate) fn raw(&mut self, json: &str) -> &mut Self {
        let start = self.0.len();
        self.syntax(json).join_lines(start)
    }

    fn join_lines(&mut self, mut from: usize) -> &mut Self {
        while let Some(offset) = memchr::memchr2(b'\n', b'\r', &self.0[from..]) {
            from += offset;
            self.0[from] = b' ';
        }
        self
    }

    pub(crate) fn string(&mut self, text: &str) -> &mut Self {
        self.separate();
        write_string(&mut self.0, text);
        self
    }

    pub(crate) fn value(&mut self, value: &impl Serialize) -> &mut Self {
        self.separate();
        let start = self.0.len();
        serde_json::to_writer(&mut self.0, value).expect("our messages have only strings as keys");
        self.join_lines(start)
    }

    /// Writes a member, unless there is no value.
    pub(crate) fn optional(&mut self, key: &'static str, value: Option<impl Serialize>) -> &mut Self {
        match value {
            Some(value) => self.key(key).value(&value),
            None => self,
        }
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    fn addressed(id: &str, capacity: usize) -> Self {
        let mut writer = Self::with_capacity(capacity + id.len());
        writer.syntax(r#"{"jsonrpc":"2.0","id":"#).syntax(id);
        writer
    }
}

/// What the stateless revision adds to every result.
pub(crate) struct Envelope {
    meta: Map<String, Value>,
    written: String,
}

impl Envelope {
    pub(crate) fn new(server_info: Map<String, Value>) -> Self {
        let meta = Map::from_iter([("io.modelcontextprotocol/serverInfo".into(), server_info.into())]);
        Self { written: json!(meta).to_string(), meta }
    }
}

/// Writes the members of a result, in the buffer that will be sent.
pub(crate) struct ResultWriter {
    writer: Writer,
    /// The `resultType` of the stateless revision.
    pub(crate) kind: &'static str,
    pub(crate) meta: Option<Box<Map<String, Value>>>,
}

impl ResultWriter {
    /// Room for the envelope and the members' names.
    const MARGIN: usize = 256;

    /// The result of the request with this id or, with none, of a task.
    pub(crate) fn new(id: Option<&RawValue>, capacity: usize) -> Self {
        let mut writer = Writer::default();
        if let Some(id) = id {
            writer = Writer::addressed(id.get(), capacity + Self::MARGIN);
            writer.key("result");
        }
        writer.syntax("{");
        Self { writer, kind: "complete", meta: None }
    }

    /// Closes the result object.
    pub(crate) fn close(self, revision: Revision, envelope: &Envelope) -> Writer {
        let Self { mut writer, kind, mut meta } = self;
        if revision.is_stateless() {
            writer.key("resultType").string(kind);
            match &mut meta {
                Some(meta) => meta.extend(envelope.meta.clone()),
                None => drop(writer.key("_meta").syntax(&envelope.written)),
            }
        }
        writer.optional("_meta", meta).syntax("}");
        writer
    }
}

impl Deref for ResultWriter {
    type Target = Writer;

    fn deref(&self) -> &Writer {
        &self.writer
    }
}

impl DerefMut for ResultWriter {
    fn deref_mut(&mut self) -> &mut Writer {
        &mut self.writer
    }
}

/// The response to a request or a batch. Status and headers count only while HTTP has sent nothing.
pub(crate) struct Answer {
    pub(crate) json: Bytes,
    pub(crate) status: StatusCode,
    pub(crate) headers: Option<Box<HeaderMap>>,
}

impl Answer {
    /// Ends a message with its last bracket.
    pub(crate) fn ending(mut writer: Writer, bracket: &str) -> Self {
        writer.syntax(bracket);
        Self { json: writer.0.into(), status: StatusCode::OK, headers: None }
    }

    pub(crate) fn fault(id: Option<&RawValue>, fault: Fault) -> Self {
        let mut writer = Writer::addressed(id.map_or("null", RawValue::get), 128);
        writer.key("error").value(&fault);
        Self { status: fault.status, headers: fault.headers, ..Self::ending(writer, "}") }
    }
}

pub(crate) fn notification(method: &str, params: &impl Serialize) -> Bytes {
    let mut writer = Writer::opening(r#"{"jsonrpc":"2.0""#);
    writer.key("method").string(method).key("params").value(params);
    Answer::ending(writer, "}").json
}

pub(crate) fn request(id: &str, method: &str, params: &Value) -> Bytes {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string().into()
}

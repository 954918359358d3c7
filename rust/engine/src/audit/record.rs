//! The audit record's format, which docs/reference/observability.md describes.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use data_encoding::HEXLOWER;
use jiff::Timestamp;
use ring::hmac;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serializer};
use serde_json::Map;
use serde_json::value::RawValue;

use super::caller_key::CallerKey;
use super::redact::{excerpt, redact, shorten, without_file_tokens};
use crate::caller::Caller;
use crate::context::CallContext;
use crate::exchange::RequestHead;

const MAX_ARGUMENTS: usize = 4_096;
/// A cheap bound on nesting.
const MAX_BRACKETS: usize = 64;
const MAX_EXCERPT: usize = 200;
const MAX_REASON: usize = 1_000;
const MAX_NAME: usize = 256;

/// A call's arguments as they are recorded.
pub(crate) struct Arguments {
    /// Redacted JSON, which is cut short unless `whole`.
    text: String,
    whole: bool,
    held_secret: bool,
    hash: hmac::Tag,
}

impl Arguments {
    /// Text that has not been `checked` goes in as JSON only if it would not trip the log's readers.
    pub(super) fn new(json: String, checked: bool, key: &hmac::Key) -> Self {
        let hash = hmac::sign(key, json.as_bytes());
        let json = match without_file_tokens(&json) {
            Cow::Owned(masked) => masked,
            Cow::Borrowed(_) => json,
        };
        if json.len() > MAX_ARGUMENTS || !checked && !is_plain_object(&json) {
            // What was not looked at may be secret.
            return Self {
                text: excerpt(&json, MAX_ARGUMENTS).into_owned(),
                whole: false,
                held_secret: true,
                hash,
            };
        }
        let (mut text, held_secret) = redact(json);
        // In valid JSON a raw line break can only be space between tokens.
        if memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some() {
            text = text.replace(['\n', '\r'], " ");
        }
        Self { text, whole: true, held_secret, hash }
    }
}

fn is_plain_object(json: &str) -> bool {
    json.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count() <= MAX_BRACKETS
        && serde_json::from_str::<Map<_, _>>(json).is_ok()
}

/// Why the model says that it called.
pub(crate) fn reason_in(arguments: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Reasoned {
        reason: String,
    }
    let Reasoned { reason } = serde_json::from_str(arguments).ok()?;
    Some(excerpt(&without_file_tokens(&reason), MAX_REASON).into_owned())
}

#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) kind: &'static str,
    pub(crate) outcome: &'static str,
    pub(crate) caller: Option<&'a Caller>,
    pub(crate) context: Option<&'a CallContext>,
    pub(crate) head: Option<&'a RequestHead>,
    pub(crate) name: Option<&'a str>,
    pub(crate) arguments: Option<&'a Arguments>,
    pub(crate) reason: Option<&'a str>,
    pub(crate) result: &'a str,
    pub(crate) duration: Duration,
    pub(crate) ran: bool,
    pub(crate) client_gone: bool,
    /// How many records were only counted, and whose.
    pub(crate) omitted: u64,
    pub(crate) counted: Option<&'a CallerKey>,
}

impl<'a> Record<'a> {
    pub(crate) fn new(kind: &'static str, outcome: &'static str) -> Self {
        Self { kind, outcome, ..Self::default() }
    }

    pub(crate) fn of_call(context: &'a CallContext, kind: &'static str, outcome: &'static str) -> Self {
        let (caller, head) = (Some(&*context.caller), context.head.as_deref());
        Self { caller, head, context: Some(context), ..Self::new(kind, outcome) }
    }

    /// Appends one line.
    pub(super) fn write(&self, now: SystemTime, out: &mut Vec<u8>) {
        // Writing to memory cannot fail.
        let _ = self.write_members(now, &mut serde_json::Serializer::new(&mut *out));
        out.push(b'\n');
    }

    fn write_members<S: Serializer>(&self, now: SystemTime, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_map(None)?;
        line.serialize_entry("version", &1)?;
        line.serialize_entry("time", &format_args!("{:.3}", Timestamp::try_from(now).unwrap_or_default()))?;
        line.serialize_entry("kind", self.kind)?;
        optional(&mut line, "name", self.name.map(|name| shorten(name, MAX_NAME)))?;
        line.serialize_entry("outcome", self.outcome)?;
        self.write_origin(&mut line)?;
        if let Some(arguments) = self.arguments {
            match arguments.whole.then(|| serde_json::from_str::<&RawValue>(&arguments.text)) {
                Some(Ok(json)) => line.serialize_entry("arguments", json)?,
                _ => line.serialize_entry("argumentsExcerpt", &arguments.text)?,
            }
            line.serialize_entry(
                "argumentsHash",
                HEXLOWER.encode_mut_str(&arguments.hash.as_ref()[..16], &mut [0; 32]),
            )?;
        }
        optional(&mut line, "reason", self.reason)?;
        if self.context.is_some() {
            line.serialize_entry("resultBytes", &self.result.len())?;
            line.serialize_entry("durationMicros", &(self.duration.as_micros() as u64))?;
        }
        // A result or an error may repeat a secret argument without its name.
        if !self.result.is_empty() && self.arguments.is_none_or(|arguments| !arguments.held_secret) {
            line.serialize_entry("excerpt", &excerpt(self.result, MAX_EXCERPT))?;
        }
        if self.client_gone {
            line.serialize_entry("clientGone", &true)?;
        }
        if self.omitted > 0 {
            line.serialize_entry("omitted", &self.omitted)?;
        }
        line.end()
    }

    fn write_origin<M: SerializeMap>(&self, line: &mut M) -> Result<(), M::Error> {
        let known = self.caller.map(|caller| (&*caller.name, caller.authenticator));
        if let Some((name, authenticator)) = known.or(self.counted.map(|who| (&*who.name, who.authenticator)))
        {
            line.serialize_entry("caller", name)?;
            line.serialize_entry("authenticator", authenticator)?;
        }
        if let Some(context) = self.context {
            optional(line, "client", context.client_name().map(|name| shorten(name, MAX_NAME)))?;
            optional(line, "traceId", context.trace_parent().and_then(|parent| parent.get(3..35)))?;
        }
        optional(line, "address", self.counted.and_then(|who| who.address.as_deref()))?;
        if let Some(head) = self.head {
            line.serialize_entry("address", &*head.peer)?;
            const FORWARDED_FOR: http::HeaderName = http::HeaderName::from_static("x-forwarded-for");
            // Proxies add to the end, so that is the part to keep.
            let claimed =
                head.headers.get_all(FORWARDED_FOR).iter().next_back().and_then(|value| value.to_str().ok());
            optional(
                line,
                "forwardedFor",
                claimed.map(|claimed| &claimed[claimed.len().saturating_sub(MAX_NAME)..]),
            )?;
        }
        Ok(())
    }
}

fn optional<M: SerializeMap>(line: &mut M, key: &str, text: Option<&str>) -> Result<(), M::Error> {
    text.map_or(Ok(()), |text| line.serialize_entry(key, text))
}

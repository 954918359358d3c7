//! Incoming messages, read in one pass. Whatever is large or of free form stays a slice of the body.

use std::borrow::Cow;
use std::ops::Deref;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::extent::likely_arguments;
use super::fault::excerpt;
use super::{Answer, Fault};

const LARGEST_BATCH: usize = 100;
/// From this size, passing over the arguments pays for a copy of the rest.
const LARGE_MESSAGE: usize = 1024;

/// A string that is copied only if it holds escapes.
#[derive(Deserialize)]
pub(crate) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// What a POST or a line holds.
pub(crate) enum Body<'a> {
    Single(&'a str),
    Batch(Vec<&'a RawValue>),
}

/// A request, a notification or a response.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(crate) struct Message<'a> {
    jsonrpc: Option<Text<'a>>,
    #[serde(deserialize_with = "even_if_null")]
    pub(crate) id: Option<&'a RawValue>,
    pub(crate) method: Option<Text<'a>>,
    #[serde(deserialize_with = "default_if_null")]
    pub(crate) params: Params<'a>,
    #[serde(deserialize_with = "even_if_null")]
    result: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

/// The parameters of all methods together, since `params` may come before `method`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "an object", bound(deserialize = "'de: 'a"))]
pub(crate) struct Params<'a> {
    pub(crate) name: Option<Text<'a>>,
    /// Large ones are only known to be balanced, until the argument checker has passed them.
    #[serde(deserialize_with = "as_written")]
    pub(crate) arguments: Option<&'a str>,
    #[serde(rename = "_meta", deserialize_with = "default_if_null")]
    pub(crate) meta: Meta<'a>,
    pub(crate) uri: Option<Text<'a>>,
    pub(crate) cursor: Option<Text<'a>>,
    pub(crate) task_id: Option<Text<'a>>,
    pub(crate) protocol_version: Option<Text<'a>>,
    pub(crate) capabilities: Option<&'a RawValue>,
    pub(crate) client_info: Option<&'a RawValue>,
    pub(crate) level: Option<&'a RawValue>,
    pub(crate) request_id: Option<&'a RawValue>,
    pub(crate) request_state: Option<Text<'a>>,
    pub(crate) input_responses: Option<&'a RawValue>,
    pub(crate) notifications: Option<&'a RawValue>,
    #[serde(rename = "ref")]
    pub(crate) reference: Option<&'a RawValue>,
    pub(crate) argument: Option<&'a RawValue>,
    pub(crate) context: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object", bound(deserialize = "'de: 'a"))]
pub(crate) struct Meta<'a> {
    #[serde(rename = "progressToken")]
    pub(crate) progress_token: Option<&'a RawValue>,
    #[serde(rename = "io.modelcontextprotocol/protocolVersion")]
    pub(crate) revision: Option<Text<'a>>,
    #[serde(rename = "io.modelcontextprotocol/clientCapabilities")]
    pub(crate) capabilities: Option<&'a RawValue>,
    #[serde(rename = "io.modelcontextprotocol/clientInfo")]
    pub(crate) client_info: Option<&'a RawValue>,
    #[serde(rename = "io.modelcontextprotocol/logLevel")]
    pub(crate) log_level: Option<&'a RawValue>,
    pub(crate) traceparent: Option<Text<'a>>,
    pub(crate) tracestate: Option<Text<'a>>,
    pub(crate) baggage: Option<Text<'a>>,
}

/// Enough of a message that could not be read to address the error.
#[derive(Deserialize)]
struct Address<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<Text<'a>>,
}

fn even_if_null<'de, D: Deserializer<'de>>(json: D) -> Result<Option<&'de RawValue>, D::Error> {
    <&RawValue>::deserialize(json).map(Some)
}

fn as_written<'de, D: Deserializer<'de>>(json: D) -> Result<Option<&'de str>, D::Error> {
    Ok(Option::<&RawValue>::deserialize(json)?.map(RawValue::get))
}

fn default_if_null<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(json: D) -> Result<T, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}

fn is_id(id: &RawValue) -> bool {
    id.get().starts_with(|first: char| first == '"' || first == '-' || first.is_ascii_digit())
}

/// Checks the encoding, and splits a batch.
pub(crate) fn parse_body(bytes: &[u8]) -> Result<Body<'_>, Fault> {
    let text = simdutf8::basic::from_utf8(bytes).map_err(|_| Fault::parse("it is not valid UTF-8"))?;
    // Windows shells put a byte order mark in front of what they pipe.
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).trim_ascii_start();
    if !text.starts_with('[') {
        return Ok(Body::Single(text));
    }
    if text[1..].trim_ascii_start().starts_with('[') && check_syntax(text).is_ok() {
        return Err(Fault::invalid_request(
            "The body is nested arrays. Send one JSON-RPC object, or a batch of them.",
        ));
    }
    // Counted first, so that a body of a million tiny members takes no memory.
    let members = serde_json::from_str::<Vec<IgnoredAny>>(text).map_err(Fault::parse)?.len();
    if !(1..=LARGEST_BATCH).contains(&members) {
        return Err(Fault::invalid_request(format!("A batch must hold 1 to {LARGEST_BATCH} messages.")));
    }
    serde_json::from_str(text).map(Body::Batch).map_err(Fault::parse)
}

pub(crate) fn check_syntax(json: &str) -> Result<(), Fault> {
    serde_json::from_str::<IgnoredAny>(json).map(drop).map_err(Fault::parse)
}

/// Reads one of the parameters that were left as JSON.
pub(crate) fn parse_field<'a, T: Deserialize<'a>>(
    name: &str,
    json: Option<&'a RawValue>,
) -> Result<T, Fault> {
    serde_json::from_str(json.ok_or_else(|| Fault::missing_param(name))?.get()).map_err(|cause| {
        Fault::invalid_params(format!("params.{name} is invalid: {}.", excerpt(&cause.to_string())))
    })
}

impl<'a> Message<'a> {
    /// Reads a message, with `spare` to hold a copy of a part of it. The error is the answer to the message, which
    /// a notification does not get.
    pub(crate) fn parse(text: &'a str, spare: &'a mut String) -> Result<Self, Option<Answer>> {
        let message = match Self::large_call(text, spare).map_or_else(|| serde_json::from_str(text), Ok) {
            Ok(message) if text.starts_with('{') => message,
            unread => return Err(Self::diagnose(text, unread.err())),
        };
        let problem = if message.jsonrpc.as_deref() != Some("2.0") {
            "The message must have \"jsonrpc\": \"2.0\"."
        } else if message.method.is_none() && message.result.is_none() && message.error.is_none() {
            "The message must have a method, a result or an error."
        } else if message.method.is_some() && message.id.is_some_and(|id| !is_id(id)) {
            "A request's id must be a string or a number."
        } else {
            return Ok(message);
        };
        Err(Some(Answer::fault(message.id.filter(|id| is_id(id)), Fault::invalid_request(problem))))
    }

    /// Reads a large tool call with `{}` in place of its arguments, and then puts them back.
    fn large_call(text: &'a str, rest: &'a mut String) -> Option<Self> {
        let place = Some(text).filter(|text| text.len() >= LARGE_MESSAGE).and_then(likely_arguments)?;
        *rest = [&text[..place.start], "{}", &text[place.end..]].concat();
        let mut message: Self = serde_json::from_str(rest).ok()?;
        let stand_in = message.params.arguments.replace(&text[place.clone()])?;
        let is_confirmed = std::ptr::eq(stand_in.as_ptr(), rest[place.start..].as_ptr());
        (is_confirmed && message.method.as_deref() == Some("tools/call")).then_some(message)
    }

    #[cold]
    fn diagnose(text: &str, misfit: Option<serde_json::Error>) -> Option<Answer> {
        if let Err(fault) = check_syntax(text) {
            return Some(Answer::fault(None, fault));
        }
        let address = serde_json::from_str::<Address>(text).ok().filter(|_| text.starts_with('{'));
        Some(match (address, misfit) {
            (Some(Address { id: None, method: Some(_) }), _) => return None,
            (Some(Address { id: Some(id), method: Some(_) }), Some(cause)) if is_id(id) => {
                let message = format!("The request is invalid: {}.", excerpt(&cause.to_string()));
                Answer::fault(Some(id), Fault::invalid_params(message))
            }
            _ => Answer::fault(
                None,
                Fault::invalid_request("A message must be a JSON-RPC object whose method is a string."),
            ),
        })
    }
}

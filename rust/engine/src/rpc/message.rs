//! Incoming messages, read in one pass. Whatever is large or of free form stays a slice of the body.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::fault::excerpt;
use super::members::{self, Field, Members, Misfit, Present, Text};
use super::{Answer, Fault};

const LARGEST_BATCH: usize = 100;

/// What a POST or a line holds.
pub(crate) enum Body<'a> {
    Single(&'a str),
    Batch(Vec<&'a RawValue>),
}

/// A request, a notification or a response.
#[derive(Default)]
pub(crate) struct Message<'a> {
    jsonrpc: Option<Text<'a>>,
    id: Present<'a>,
    pub(crate) method: Option<Text<'a>>,
    pub(crate) params: Params<'a>,
    result: Present<'a>,
    error: Option<&'a RawValue>,
}

impl<'a> Members<'a> for Message<'a> {
    fn field(&mut self, key: &str) -> Option<&mut dyn Field<'a>> {
        Some(match key {
            "jsonrpc" => &mut self.jsonrpc,
            "id" => &mut self.id,
            "method" => &mut self.method,
            "params" => &mut self.params,
            "result" => &mut self.result,
            "error" => &mut self.error,
            _ => return None,
        })
    }
}

/// The parameters of all methods together, since `params` may come before `method`.
#[derive(Default)]
pub(crate) struct Params<'a> {
    pub(crate) name: Option<Text<'a>>,
    /// A tool's are only known to be balanced, until the argument checker has passed them.
    pub(crate) arguments: Option<&'a str>,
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
    pub(crate) reference: Option<&'a RawValue>,
    pub(crate) argument: Option<&'a RawValue>,
    pub(crate) context: Option<&'a RawValue>,
}

impl<'a> Members<'a> for Params<'a> {
    fn field(&mut self, key: &str) -> Option<&mut dyn Field<'a>> {
        Some(match key {
            "name" => &mut self.name,
            "arguments" => &mut self.arguments,
            "_meta" => &mut self.meta,
            "uri" => &mut self.uri,
            "cursor" => &mut self.cursor,
            "taskId" => &mut self.task_id,
            "protocolVersion" => &mut self.protocol_version,
            "capabilities" => &mut self.capabilities,
            "clientInfo" => &mut self.client_info,
            "level" => &mut self.level,
            "requestId" => &mut self.request_id,
            "requestState" => &mut self.request_state,
            "inputResponses" => &mut self.input_responses,
            "notifications" => &mut self.notifications,
            "ref" => &mut self.reference,
            "argument" => &mut self.argument,
            "context" => &mut self.context,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(crate) struct Meta<'a> {
    pub(crate) progress_token: Option<&'a RawValue>,
    pub(crate) revision: Option<Text<'a>>,
    pub(crate) capabilities: Option<&'a RawValue>,
    pub(crate) client_info: Option<&'a RawValue>,
    pub(crate) log_level: Option<&'a RawValue>,
    pub(crate) traceparent: Option<Text<'a>>,
    pub(crate) tracestate: Option<Text<'a>>,
    pub(crate) baggage: Option<Text<'a>>,
}

impl<'a> Members<'a> for Meta<'a> {
    fn field(&mut self, key: &str) -> Option<&mut dyn Field<'a>> {
        Some(match key {
            "progressToken" => &mut self.progress_token,
            "io.modelcontextprotocol/protocolVersion" => &mut self.revision,
            "io.modelcontextprotocol/clientCapabilities" => &mut self.capabilities,
            "io.modelcontextprotocol/clientInfo" => &mut self.client_info,
            "io.modelcontextprotocol/logLevel" => &mut self.log_level,
            "traceparent" => &mut self.traceparent,
            "tracestate" => &mut self.tracestate,
            "baggage" => &mut self.baggage,
            _ => return None,
        })
    }
}

/// Enough of a message that could not be read to address the error.
#[derive(Deserialize)]
struct Address<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<Text<'a>>,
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
    let json = json.ok_or_else(|| Fault::missing_param(name))?.get();
    super::check_sprawl(name, json)?;
    serde_json::from_str(json).map_err(|cause| {
        Fault::invalid_params(format!("params.{name} is invalid: {}.", excerpt(&cause.to_string())))
    })
}

impl<'a> Message<'a> {
    pub(crate) fn id(&self) -> Option<&'a RawValue> {
        self.id.0
    }

    /// Fills an empty message. The error is the answer to the message, which a notification does not get.
    pub(crate) fn read(&mut self, text: &'a str) -> Result<(), Option<Answer>> {
        members::read(text, self).map_err(|misfit| Self::diagnose(text, *misfit))?;
        let is_call = self.method.as_deref() == Some("tools/call") && self.id().is_some();
        if self.params.arguments.is_some() && !is_call {
            check_syntax(text).map_err(|fault| Answer::fault(None, fault))?;
        }
        let problem = if self.jsonrpc.as_deref() != Some("2.0") {
            "The message must have \"jsonrpc\": \"2.0\"."
        } else if self.method.is_none() && self.result.0.is_none() && self.error.is_none() {
            "The message must have a method, a result or an error."
        } else if self.method.is_some() && self.id().is_some_and(|id| !is_id(id)) {
            "A request's id must be a string or a number."
        } else {
            return Ok(());
        };
        Err(Some(Answer::fault(self.id().filter(|id| is_id(id)), Fault::invalid_request(problem))))
    }

    #[cold]
    fn diagnose(text: &str, misfit: Misfit) -> Option<Answer> {
        if let Err(fault) = check_syntax(text) {
            return Some(Answer::fault(None, fault));
        }
        let address = serde_json::from_str::<Address>(text).ok().filter(|_| text.starts_with('{'));
        Some(match address {
            Some(Address { id: None, method: Some(_) }) => return None,
            Some(Address { id: Some(id), method: Some(_) }) if is_id(id) => {
                let message = format!("The request is invalid: {}.", excerpt(&misfit.in_words()));
                Answer::fault(Some(id), Fault::invalid_params(message))
            }
            _ => Answer::fault(
                None,
                Fault::invalid_request("A message must be a JSON-RPC object whose method is a string."),
            ),
        })
    }
}

//! The audit record's format, which docs/reference/observability.md describes.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use data_encoding::HEXLOWER;
use jiff::Timestamp;
use ring::hmac;
use serde::Deserialize;
use serde_json::Map;
use serde_json::value::RawValue;

use super::caller_key::CallerKey;
use super::redact::{MASK, excerpt, redact, shorten};
use crate::caller::Caller;
use crate::context::CallContext;
use crate::exchange::{FILE_ROUTE, RequestHead};
use crate::rpc::Writer;
use crate::shared::is_token;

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
        let (text, held_secret) = redact(json);
        Self { text, whole: true, held_secret, hash }
    }
}

/// The text without the token of any file's URL, which is that file's credential.
fn without_file_tokens(text: &str) -> Cow<'_, str> {
    if memchr::memmem::find(text.as_bytes(), FILE_ROUTE.as_bytes()).is_none() {
        return text.into();
    }
    let mut pieces = text.split(FILE_ROUTE);
    let mut masked = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece.find(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter));
        let (word, rest) = piece.split_at(end.unwrap_or(piece.len()));
        masked.extend([FILE_ROUTE, if is_token(word) { MASK } else { word }, rest]);
    }
    masked.into()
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

    /// One line.
    pub(super) fn line(&self, now: SystemTime) -> Vec<u8> {
        let mut line = Writer::with_capacity(1000);
        line.syntax(r#"{"version":1"#);
        line.key("time").value(&format_args!("{:.3}", Timestamp::try_from(now).unwrap_or_default()));
        line.key("kind").value(&self.kind).optional("name", self.name.map(|name| shorten(name, MAX_NAME)));
        line.key("outcome").value(&self.outcome);
        self.write_origin(&mut line);
        if let Some(arguments) = self.arguments {
            match arguments.whole.then(|| serde_json::from_str::<&RawValue>(&arguments.text)) {
                Some(Ok(json)) => line.key("arguments").raw(json.get()),
                _ => line.key("argumentsExcerpt").string(&arguments.text),
            };
            let hash = &arguments.hash.as_ref()[..16];
            line.key("argumentsHash").string(HEXLOWER.encode_mut_str(hash, &mut [0; 32]));
        }
        line.optional("reason", self.reason);
        if self.context.is_some() {
            line.key("resultBytes").value(&self.result.len());
            line.key("durationMicros").value(&(self.duration.as_micros() as u64));
        }
        // A result or an error may repeat a secret argument without its name.
        if !self.result.is_empty() && self.arguments.is_none_or(|arguments| !arguments.held_secret) {
            line.key("excerpt").string(&excerpt(self.result, MAX_EXCERPT));
        }
        line.optional("clientGone", self.client_gone.then_some(true));
        line.optional("omitted", Some(self.omitted).filter(|omitted| *omitted > 0)).syntax("}\n");
        line.into_bytes()
    }

    fn write_origin(&self, line: &mut Writer) {
        let known = self.caller.map(|caller| (&*caller.name, caller.authenticator));
        if let Some((name, authenticator)) = known.or(self.counted.map(|who| (&*who.name, who.authenticator)))
        {
            line.key("caller").value(&name).key("authenticator").value(&authenticator);
        }
        if let Some(context) = self.context {
            line.optional("client", context.client_name().map(|name| shorten(name, MAX_NAME)));
            line.optional("traceId", context.trace_parent().and_then(|parent| parent.get(3..35)));
        }
        line.optional("address", self.counted.and_then(|who| who.address.as_deref()));
        if let Some(head) = self.head {
            line.key("address").value(&&*head.peer);
            const FORWARDED_FOR: http::HeaderName = http::HeaderName::from_static("x-forwarded-for");
            // Proxies add to the end, so that is the part to keep.
            let claimed =
                head.headers.get_all(FORWARDED_FOR).iter().next_back().and_then(|value| value.to_str().ok());
            line.optional(
                "forwardedFor",
                claimed.map(|claimed| &claimed[claimed.len().saturating_sub(MAX_NAME)..]),
            );
        }
    }
}

//! W3C trace context, from a request's `_meta` or else its headers.

use http::HeaderName;
use serde_json::{Map, Value};

use crate::exchange::RequestHead;
use crate::rpc::Meta;

static PARENT: HeaderName = HeaderName::from_static("traceparent");
static STATE: HeaderName = HeaderName::from_static("tracestate");
static BAGGAGE: HeaderName = HeaderName::from_static("baggage");

/// What `_meta` says.
#[derive(Clone, Default)]
pub(super) struct Trace {
    parent: Option<Box<str>>,
    state: Option<Box<str>>,
    baggage: Option<Box<str>>,
}

impl Trace {
    pub(super) fn of(meta: &Meta<'_>) -> Self {
        let [parent, state, baggage] =
            [&meta.traceparent, &meta.tracestate, &meta.baggage].map(|field| field.as_deref().map(Box::from));
        Self { parent, state, baggage }
    }

    pub(super) fn parent<'a>(&'a self, head: Option<&'a RequestHead>) -> Option<&'a str> {
        field(&self.parent, head, &PARENT).filter(|parent| is_parent(parent))
    }

    pub(super) fn fields(&self, head: Option<&RequestHead>) -> Value {
        let parent = self.parent(head);
        let state = parent.and(field(&self.state, head, &STATE));
        let all = [(&PARENT, parent), (&STATE, state), (&BAGGAGE, field(&self.baggage, head, &BAGGAGE))];
        all.into_iter()
            .filter_map(|(name, value)| Some((name.to_string(), value?.into())))
            .collect::<Map<_, _>>()
            .into()
    }
}

/// Only printable ASCII passes, since the host puts these in logs and headers.
fn field<'a>(own: &'a Option<Box<str>>, head: Option<&'a RequestHead>, name: &HeaderName) -> Option<&'a str> {
    let value = own.as_deref().or_else(|| head?.header(name)?.to_str().ok())?;
    value.bytes().all(|byte| matches!(byte, b' '..=b'~')).then_some(value)
}

fn is_parent(text: &str) -> bool {
    let mut parts = text.split('-');
    let mut hex = |length| {
        parts.next().filter(|part| {
            part.len() == length && part.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
        })
    };
    let [Some(version), Some(trace), Some(span), Some(_flags)] = [2, 32, 16, 2].map(&mut hex) else {
        return false;
    };
    let is_set = |id: &str| id.bytes().any(|digit| digit != b'0');
    version != "ff" && is_set(trace) && is_set(span) && (version != "00" || parts.next().is_none())
}

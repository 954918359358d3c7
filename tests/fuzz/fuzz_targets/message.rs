//! The message reader accepts just the messages that serde_json reads as well formed, and finds the same values.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../../rust/engine/src/client.rs"]
mod client;
#[path = "../../../rust/engine/src/revision.rs"]
mod revision;
#[path = "../../../rust/engine/src/rpc/mod.rs"]
mod rpc;

use rpc::{Body, Message, Text};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = str::from_utf8(bytes).ok().map(|text| text.strip_prefix('\u{feff}').unwrap_or(text));
    let text = text.map(str::trim_ascii_start);
    let batch = text.and_then(|text| serde_json::from_str::<Vec<&RawValue>>(text).ok());
    let batch = batch.map(|members| members.into_iter().map(RawValue::get).collect::<Vec<_>>());
    let batch = batch.filter(|members| (1..=100).contains(&members.len()) && !members[0].starts_with('['));
    match rpc::parse_body(bytes) {
        Ok(Body::Single(single)) => {
            assert!(Some(single) == text && batch.is_none());
            check(single);
        }
        Ok(Body::Batch(members)) => {
            assert_eq!(Some(members.iter().map(|member| member.get()).collect()), batch);
            members.iter().for_each(|member| check(member.get()));
        }
        Err(_) => assert!(batch.is_none() && text.is_none_or(|text| text.starts_with('['))),
    }
});

fn check(text: &str) {
    let mut message = Message::default();
    match message.read(text) {
        Ok(()) if is_json(text) => assert_eq!(Some(values(&message)), expected(text)),
        // A call's arguments are left for the argument checker, but the rest must be sound.
        Ok(()) => {
            assert!(message.method.as_deref() == Some("tools/call") && message.id().is_some());
            let arguments = message.params.arguments.take().expect("only arguments may be malformed");
            let start = arguments.as_ptr().addr() - text.as_ptr().addr();
            let rest = format!("{}null{}", &text[..start], &text[start + arguments.len()..]);
            assert_eq!(Some(values(&message)), expected(&rest));
        }
        Err(answer) => {
            assert_eq!(expected(text), None);
            let Some(answer) = answer else {
                return assert!(is_json(text), "a syntax error got no answer");
            };
            let answer = str::from_utf8(&answer.json).unwrap();
            assert!(!answer.contains(['\n', '\r']));
            let error: Value = serde_json::from_str(member(answer, "error").flatten().unwrap()).unwrap();
            assert!(error["code"] != -32700 || !is_json(text));
        }
    }
}

/// A value as the reader keeps it.
#[derive(Debug, PartialEq)]
enum Kept {
    Text(Option<String>),
    Json(Option<String>),
}

type Values = Vec<(&'static [&'static str], Kept)>;

fn values(message: &Message) -> Values {
    let text = |value: &Option<Text>| Kept::Text(value.as_deref().map(Into::into));
    let json =
        |value: Option<&RawValue>| Kept::Json(value.map(RawValue::get).filter(is_given).map(Into::into));
    let (params, meta) = (&message.params, &message.params.meta);
    vec![
        (&["id"], json(message.id())),
        (&["method"], text(&message.method)),
        (&["params", "name"], text(&params.name)),
        (&["params", "arguments"], Kept::Json(params.arguments.map(Into::into))),
        (&["params", "uri"], text(&params.uri)),
        (&["params", "cursor"], text(&params.cursor)),
        (&["params", "taskId"], text(&params.task_id)),
        (&["params", "protocolVersion"], text(&params.protocol_version)),
        (&["params", "capabilities"], json(params.capabilities)),
        (&["params", "clientInfo"], json(params.client_info)),
        (&["params", "level"], json(params.level)),
        (&["params", "requestId"], json(params.request_id)),
        (&["params", "requestState"], text(&params.request_state)),
        (&["params", "inputResponses"], json(params.input_responses)),
        (&["params", "notifications"], json(params.notifications)),
        (&["params", "ref"], json(params.reference)),
        (&["params", "argument"], json(params.argument)),
        (&["params", "context"], json(params.context)),
        (&["params", "_meta", "progressToken"], json(meta.progress_token)),
        (&["params", "_meta", "io.modelcontextprotocol/protocolVersion"], text(&meta.revision)),
        (&["params", "_meta", "io.modelcontextprotocol/clientCapabilities"], json(meta.capabilities)),
        (&["params", "_meta", "io.modelcontextprotocol/clientInfo"], json(meta.client_info)),
        (&["params", "_meta", "io.modelcontextprotocol/logLevel"], json(meta.log_level)),
        (&["params", "_meta", "traceparent"], text(&meta.traceparent)),
        (&["params", "_meta", "tracestate"], text(&meta.tracestate)),
        (&["params", "_meta", "baggage"], text(&meta.baggage)),
    ]
}

/// What serde_json finds in the same places; `None` if the text is no sound message.
fn expected(text: &str) -> Option<Values> {
    let [version, id, method, result, error] =
        ["jsonrpc", "id", "method", "result", "error"].map(|key| member(text, key));
    let (id, result, error) = (id?, result?, error?.filter(is_given));
    let is_sound = match method?.filter(is_given) {
        Some(_) => id.is_none_or(|id| matches!(id.as_bytes()[0], b'"' | b'-' | b'0'..=b'9')),
        None => result.is_some() || error.is_some(),
    };
    if !is_sound || serde_json::from_str::<String>(version??).ok()? != "2.0" {
        return None;
    }
    let find = |(path, kept): (&'static [&'static str], Kept)| {
        let mut found = Some(text);
        for key in path {
            // An empty array stands for an empty object.
            let object = found.filter(|json| serde_json::from_str::<[(); 0]>(json).is_err());
            found = object.map_or(Some(None), |object| member(object, key))?.filter(is_given);
        }
        let kept = match kept {
            Kept::Text(_) => Kept::Text(found.map(serde_json::from_str).transpose().ok()?),
            Kept::Json(_) => Kept::Json(found.map(Into::into)),
        };
        Some((path, kept))
    };
    values(&Message::default()).into_iter().map(find).collect()
}

/// An object's member, if it has one; `None` if it is no object, or has the key twice.
fn member<'a>(object: &'a str, key: &str) -> Option<Option<&'a str>> {
    struct Named<'k>(&'k str);

    impl<'a> Visitor<'a> for Named<'_> {
        type Value = Vec<&'a str>;

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
            let mut found = Vec::new();
            while let Some((key, value)) = members.next_entry::<String, &RawValue>()? {
                found.extend((key == self.0).then_some(value.get()));
            }
            Ok(found)
        }
    }

    let mut json = serde_json::Deserializer::from_str(object);
    let found = json.deserialize_map(Named(key)).ok()?;
    (json.end().is_ok() && found.len() < 2).then(|| found.first().copied())
}

fn is_given(json: &&str) -> bool {
    *json != "null"
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

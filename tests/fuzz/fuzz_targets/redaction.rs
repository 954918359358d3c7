//! Redacted JSON is still JSON, and holds no value under a secret name.

#![no_main]

#[path = "../../../rust/engine/src/audit/redact.rs"]
mod redact;

use graft_engine::secrets;
use graft_engine::secrets::{Form, Held, Place, is_secret, scrub};
use serde_json::Value;

const SECRET: &str = "tr0ub4dor";

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop((scrub(text, Form::Text, &[]), scrub(text, Form::Message, &[])));
    let json = serde_json::json!([text]).to_string();
    serde_json::from_str::<Value>(&scrub(&json, Form::Json, &[])).expect("scrubbed JSON is JSON");
    if serde_json::from_str::<Value>(text).is_ok() {
        let (redacted, _) = redact::redact(text.to_owned());
        assert_masked(&serde_json::from_str(&redacted).expect("redacted JSON is JSON"));
    }
    if !text.contains(SECRET) {
        // Whatever comes before it, and wherever it is cut, a password stays out of an excerpt.
        let leaky = format!("{text}&password={SECRET}");
        for limit in [text.len() / 2, usize::MAX] {
            assert!(!redact::excerpt(&leaky, limit).contains(SECRET));
        }
    }
    // A name may be any text.
    if is_secret(text, Place::Key, Held::Text) {
        let member = serde_json::json!({ text: SECRET }).to_string();
        assert_masked(&serde_json::from_str(&redact::redact(member).0).expect("redacted JSON is JSON"));
    }
});

fn assert_masked(value: &Value) {
    match value {
        Value::Array(items) => items.iter().for_each(assert_masked),
        Value::Object(members) => {
            for (name, value) in members {
                let is_shown = value != "[redacted]" && !name.contains("[withheld: ");
                assert!(
                    !(is_shown && is_secret(name, Place::Key, Held::of_json(&value.to_string()))),
                    "{name:?} holds {value}"
                );
                assert_masked(value);
            }
        }
        _ => {}
    }
}

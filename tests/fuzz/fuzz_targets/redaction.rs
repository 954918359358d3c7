//! Redacted JSON is still JSON, and holds no value under a secret name.

#![no_main]

#[path = "../../../rust/engine/src/guard/audit/redact.rs"]
mod redact;

use graft_engine::guard;
use serde_json::Value;

const SECRET: &str = "tr0ub4dor";

libfuzzer_sys::fuzz_target!(|text: &str| {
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
    if guard::is_secret_name(text) {
        let member = serde_json::json!({ text: SECRET }).to_string();
        assert_masked(&serde_json::from_str(&redact::redact(member).0).expect("redacted JSON is JSON"));
    }
});

fn assert_masked(value: &Value) {
    match value {
        Value::Array(items) => items.iter().for_each(assert_masked),
        Value::Object(members) => {
            for (name, value) in members {
                assert!(!guard::is_secret_name(name) || value == "[redacted]", "{name:?} holds {value}");
                assert_masked(value);
            }
        }
        _ => {}
    }
}

//! However a message is spelled, it is read as serde_json reads it.

use http::Method;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::rig::Rig;
use crate::rpc::Message;

const CALL: &str = r#"{"jsonrpc":"2.0","id":12,"x":[1,{"a":null}],"method":"tools/call","params":{"name":"NAME","arguments":{"a":["]",1.5]},"_meta":{"progressToken":"p"}}}"#;

/// Each choice picks an order for members, white space, or an escape for a character.
fn spell(value: &Value, choices: &mut impl Iterator<Item = usize>) -> String {
    let choice = choices.next().unwrap();
    let spelled = match value {
        Value::String(text) => {
            let escaped = |unit| format!("\\u{unit:04x}");
            match choice % 3 {
                0 => format!("\"{}\"", text.encode_utf16().map(escaped).collect::<String>()),
                _ => value.to_string(),
            }
        }
        Value::Object(members) => {
            let member = |(key, value)| format!("{}:{}", spell(&json!(key), choices), spell(value, choices));
            let mut members: Vec<_> = members.iter().map(member).collect();
            let turns = choice % members.len().max(1);
            members.rotate_left(turns);
            format!("{{{}}}", members.join(","))
        }
        _ => value.to_string(),
    };
    let space = ["", " ", "\r\n\t"][choice / 3 % 3];
    format!("{space}{spelled}{space}")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn order_space_and_escapes_change_nothing(
        name in r#"[a"\\\n订🚀{]{0,6}"#,
        choices in prop::collection::vec(0..90_usize, 1..40),
    ) {
        let arguments = json!({&name: [name, {}]});
        let params = json!({"name": name, "arguments": arguments, "uri": null, "_meta": {"baggage": name, "name": 1}});
        let sent = json!({"jsonrpc": "2.0", "id": name, "method": "tools/call", "params": params, "name": [params]});
        let text = spell(&sent, &mut choices.into_iter().cycle());
        let mut message = Message::default();
        prop_assert!(message.read(&text).is_ok(), "{}", text);
        let (params, parsed) = (&message.params, |json| serde_json::from_str::<Value>(json).unwrap());
        prop_assert_eq!([params.name.as_deref(), params.meta.baggage.as_deref()], [Some(name.as_str()); 2]);
        prop_assert_eq!(parsed(message.id().unwrap().get()), json!(name));
        prop_assert_eq!(parsed(params.arguments.unwrap()), arguments);
        prop_assert!(params.uri.is_none());
    }

    #[test]
    fn what_is_not_json_never_runs(
        tool in prop::sample::select(&["plain", "unchecked"][..]),
        at in 0..CALL.len() - 2,
        cut in 0..3_usize,
        patch in r#"[\[\]{}",:\\0a.e\- \t]{0,2}"#,
    ) {
        let rig = Rig::new();
        let unchecked = json!({"name": "unchecked", "operation": 1, "policy": {"effect": "readOnly"}});
        rig.command("add", json!({"tools": [unchecked]})).unwrap();
        let mut text = CALL.replace("NAME", tool);
        let is_intact = cut == 0 && patch.is_empty();
        text.replace_range(at..at + cut, &patch);
        let _reply = rig.send(Method::POST, "/mcp", text.clone());
        let has_run = !rig.world.jobs.0.lock().is_empty();
        prop_assert!(has_run || !is_intact, "{}", text);
        prop_assert!(!has_run || serde_json::from_str::<Value>(&text).is_ok(), "{}", text);
    }
}

#[test]
fn a_member_that_does_not_fit_is_named() {
    for (params, problem) in [
        (r#"{"name":5}"#, "params.name must be a string"),
        (r#"{"name":null,"n\u0061me":"erase"}"#, r"params.n\u0061me is given twice"),
        (r#"{"_meta":{"traceparent":[]}}"#, "params._meta.traceparent must be a string"),
        (r#"["plain",{}]"#, "params must be an object"),
    ] {
        let body = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
        let error = Rig::new().send(Method::POST, "/mcp", body).json()["error"].take();
        assert_eq!(error, json!({"code": -32602, "message": format!("The request is invalid: {problem}.")}));
    }
}

#[test]
fn an_empty_list_stands_for_an_empty_object() {
    for params in [json!([]), json!({"_meta": []})] {
        assert_eq!(Rig::new().request("ping", params).result(), json!({}));
    }
}

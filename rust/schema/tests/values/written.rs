//! Hand-written schemas.

use graft_schema::Input;
use serde_json::json;

use crate::{outcome, raw};

const PAYMENT: &str = r##"{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "type": "object",
  "$defs": {"address": {"type": "object", "properties": {"city": {"type": "string", "maxLength": 5}}}},
  "properties": {
    "id": {"type": "string", "description": "Two  spaces, a \" and a \\"},
    "sum": {"type": "number", "minimum": 0.10},
    "count": {"type": "integer"},
    "tags": {"type": "array", "items": {"type": "string"}},
    "to": {"$ref": "#/$defs/address"}
  },
  "required": ["id"],
  "additionalProperties": false
}"##;

fn written(schema: &str) -> Input {
    Input::from_schema(raw(schema)).unwrap()
}

fn passed(input: &Input, arguments: &str) -> String {
    String::from_utf8(input.check(Some(arguments)).unwrap()).unwrap()
}

#[test]
fn the_schema_is_listed_as_written_on_one_line() {
    for input in [written(PAYMENT), written(PAYMENT).with_reason().unwrap()] {
        let listed = input.schema().get();
        assert!(listed.starts_with(r#"{"$schema":"#) && !listed.contains('\n'), "{listed}");
        assert!(listed.contains(r#""Two  spaces, a \" and a \\"},"sum":{"type":"number","minimum":0.10}"#));
    }
}

#[test]
fn numbers_reach_java_untouched() {
    let sent = r#"{"sum":12345678901234567.10,"id":"a","count":9007199254740995}"#;
    assert_eq!(passed(&written(PAYMENT), sent), sent);
    let canonical = r#"{"count":9007199254740995,"id":"a","sum":12345678901234567.10}"#;
    assert_eq!(outcome(&written(PAYMENT), sent).unwrap(), canonical);
}

#[test]
fn what_clients_do_to_top_level_values_is_undone() {
    let input = written(PAYMENT).with_reason().unwrap();
    let sent = r#"{"id":12,"sum":"1.50","count":"","tags":"[\"a\"]","toolCallId":"c","reason":"asked to"}"#;
    let clean = r#"{"id":"12","sum":1.50,"tags":["a"]}"#;
    assert_eq!(passed(&input, sent), clean);
    assert_eq!(passed(&input, &serde_json::to_string(sent).unwrap()), clean);
    assert_eq!(passed(&input, r#"{"id":"null","sum":null}"#), r#"{"id":"null"}"#);
}

#[test]
fn a_refusal_says_where() {
    for (sent, message) in [
        ("{}", r#"The input does not fit the schema: "id" is a required property."#),
        (
            r#"{"id":"a","to":{"city":"Shanghai"}}"#,
            r#"to.city does not fit the schema: "Shanghai" is longer than 5 characters."#,
        ),
        (r#"{"id":"a","tags":[1]}"#, r#"tags[0] does not fit the schema: 1 is not of type "string"."#),
        (r#"{"id":"a","id":"b"}"#, "id was given twice, with different values. Give it once."),
        ("[1]", "The input must be an object, but was [1]."),
    ] {
        assert_eq!(written(PAYMENT).check(Some(sent)).unwrap_err(), message);
    }
}

#[test]
fn the_limits_of_a_model_hold_here_too() {
    let deep = format!(r#"{{"id":"a","to":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let many = format!(r#"{{"id":"a","tags":[{}0]}}"#, "0,".repeat(100_000));
    let long_key = format!(r#"{{"id":"a","\n{}":1}}"#, "k".repeat(100_000));
    let exponent = r#"{"id":"a","sum":1e99999999}"#.to_owned();
    for (sent, part) in [(deep, "nested"), (many, "tags[0]"), (long_key, r"\nkkk"), (exponent, "exponent")] {
        let message = written(PAYMENT).check(Some(&sent)).unwrap_err();
        assert!(message.contains(part) && message.len() < 400, "{message}");
    }
}

#[test]
fn a_schema_that_cannot_be_used_is_refused() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("referenced-schema.json");
    std::fs::write(&file, "{}").unwrap();
    let on_disk = json!({"type": "object", "$ref": format!("file://{}", file.display())}).to_string();
    for (schema, part) in [
        (on_disk.as_str(), "referenced-schema.json"),
        (r#"{"type":"string"}"#, "at its root"),
        ("true", "at its root"),
        (r#"{"type":"object","properties":{"a":{"type":"text"}}}"#, "#/properties/a/type"),
        (r##"{"type":"object","$ref":"#/$defs/missing"}"##, "missing"),
    ] {
        let problem = Input::from_schema(raw(schema)).unwrap_err();
        assert!(problem.contains(part), "{problem}");
    }
}

#[test]
fn a_schema_that_refers_to_itself_ends() {
    let input = written(r##"{"type":"object","allOf":[{"$ref":"#"}],"required":["a"]}"##);
    assert!(input.check(Some(r#"{"a":1}"#)).is_ok());
    assert!(input.check(None).is_err());
}

#[test]
fn alternatives_within_alternatives_do_not_multiply() {
    let branch =
        |op| json!({"type": "object", "properties": {"of": {"$ref": "#/$defs/term"}, "op": {"const": op}}});
    let term = json!({"oneOf": [branch("not"), branch("all"), branch("any")]});
    let schema = json!({"type": "object", "$ref": "#/$defs/term", "$defs": {"term": term}});
    let input = written(&schema.to_string());
    let nested =
        |levels, leaf| (0..levels).fold(leaf, |inner, _| json!({"of": inner, "op": "any"})).to_string();
    assert!(input.check(Some(&nested(60, json!({"op": "not"})))).is_ok());
    assert!(input.check(Some(&nested(60, json!(1)))).unwrap_err().contains("too deep to say where"));
    assert!(input.check(Some(&nested(2, json!(1)))).unwrap_err().contains("oneOf"));
}

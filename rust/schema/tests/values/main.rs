//! The crate as the engine uses it. One binary, since linking is the slow part.

mod arguments;
mod dates;
mod documented;
mod generated;
mod identity;
mod limits;
mod patterns;
mod properties;
mod registration;
mod scalars;
mod schemas;
mod written;

use graft_schema::Input;
use serde_json::Value;
use serde_json::value::RawValue;

fn raw(json: &str) -> &RawValue {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json}"))
}

fn input(model: &str) -> Input {
    Input::from_model(raw(model)).unwrap_or_else(|error| panic!("{error} in {model}"))
}

/// A model whose only argument is an optional `v` of this type.
fn model_of(of: &str) -> String {
    format!(r#"{{"properties":[{{"name":"v","type":{of}}}]}}"#)
}

fn schema_of(input: &Input) -> Value {
    serde_json::from_str(input.schema().get()).unwrap()
}

/// The canonical JSON of the arguments, or the refusal.
fn outcome(input: &Input, arguments: &str) -> Result<String, String> {
    input.check(Some(arguments)).map(|checked| input.to_json(&checked))
}

/// Each row is what is sent as `v`, and its canonical JSON; empty if it means "absent".
#[track_caller]
fn assert_reads(of: &str, rows: &[(&str, &str)]) {
    let input = input(&model_of(of));
    for (sent, read) in rows {
        let expected = if read.is_empty() { "{}".to_owned() } else { format!(r#"{{"v":{read}}}"#) };
        assert_eq!(outcome(&input, &format!(r#"{{"v":{sent}}}"#)), Ok(expected), "{sent} as {of}");
    }
}

/// Each row is what is sent as `v`, and a part of the refusal.
#[track_caller]
fn assert_refuses(of: &str, rows: &[(&str, &str)]) {
    let input = input(&model_of(of));
    for (sent, part) in rows {
        let outcome = outcome(&input, &format!(r#"{{"v":{sent}}}"#));
        let is_refused =
            outcome.as_ref().is_err_and(|message| message.starts_with('v') && message.contains(part));
        assert!(is_refused, "{sent} as {of} gave {outcome:?}, not {part:?}");
    }
}

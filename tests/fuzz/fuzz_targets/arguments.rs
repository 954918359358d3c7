//! Arguments are refused with a short message, or have a canonical form that is accepted as itself.

#![no_main]

use std::sync::LazyLock;

use graft_schema::Input;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    let plain =
        "boolean char string integer bigInteger decimal float uuid bytes date time localDateTime instant any";
    let mut types: Vec<Value> = plain.split(' ').map(|kind| json!({"kind": kind})).collect();
    types.extend([
        json!({"kind": "string", "minSize": 2, "maxSize": 9, "notBlank": true, "pattern": "(?i)[a-z]\\d*.*", "mask": "*"}),
        json!({"kind": "integer", "bits": 8, "min": -5, "max": 100, "maxExclusive": true}),
        json!({"kind": "decimal", "min": "0.01", "integerDigits": 6, "fractionDigits": 2}),
        json!({"kind": "float", "bits": 32}),
        json!({"kind": "localDateTime", "datePattern": "dd/MM/yyyy HH:mm"}),
        json!({"kind": "choice", "values": [{"label": "IN_STOCK", "code": "0"}, {"label": "sold", "code": "1"}]}),
        json!({"kind": "list", "items": {"kind": "integer"}, "unique": true, "maxSize": 5}),
        json!({"kind": "map", "keys": {"kind": "decimal"}, "items": {"kind": "any"}}),
        json!({"kind": "bean", "bean": 0}),
    ]);
    let node = json!({"name": "Node", "properties": [
        {"name": "itemId", "aliases": ["id"], "required": true, "type": {"kind": "integer"}},
        {"name": "note", "nullable": true, "type": {"kind": "string"}},
        {"name": "qty", "default": "7", "type": {"kind": "decimal"}},
        {"name": "parts", "type": {"kind": "list", "items": {"kind": "bean", "bean": 0}}},
    ]});
    let models =
        types.iter().map(|kind| json!({"properties": [{"name": "v", "type": kind}], "beans": [node]}));
    let written = json!({"type": "object", "properties": {"v": {"anyOf": [
        {"type": "number", "multipleOf": 0.5},
        {"type": "string", "pattern": "^a+$"},
        {"type": "array", "uniqueItems": true, "items": {"$ref": "#/properties/v"}},
    ]}}});
    models
        .map(|model| Input::from_model(&to_raw_value(&model).unwrap()))
        .chain([Input::from_schema(&to_raw_value(&written).unwrap())])
        .map(|input| input.and_then(Input::with_reason).unwrap())
        .collect()
});

// The first byte picks the type, and the rest is tried as the arguments, as a value and as a string.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((pick, Ok(text))) = bytes.split_first().map(|(pick, rest)| (pick, str::from_utf8(rest))) else {
        return;
    };
    let input = &INPUTS[usize::from(*pick) % INPUTS.len()];
    for arguments in [text.to_owned(), format!(r#"{{"v":{text}}}"#), json!({"v": text}).to_string()] {
        // The engine has checked the syntax by now.
        if serde_json::from_str::<&RawValue>(&arguments).is_ok() {
            check(input, &arguments);
        }
    }
});

fn check(input: &Input, arguments: &str) {
    match input.check(Some(arguments)) {
        Err(message) => assert!((1..16_000).contains(&message.len()), "{message}"),
        Ok(checked) => {
            let canonical = input.to_json(&checked);
            assert!(canonical.starts_with('{'), "{arguments} gave {canonical}");
            let again = input.check(Some(&canonical)).map(|checked| input.to_json(&checked));
            assert_eq!(again.as_ref(), Ok(&canonical), "from {arguments}");
        }
    }
}

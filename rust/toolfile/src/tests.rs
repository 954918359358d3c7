use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn grammar() -> Vec<u8> {
    let of = |parameters: Value| json!({"parameters": parameters});
    let text = |name: &str| json!({"name": name, "form": "text"});
    let texts = |name: &str| json!({"name": name, "form": "text", "many": true});
    let number = |name: &str| json!({"name": name, "form": "number"});
    json!({
        "server": {
            "api-key": [
                {"parameters": [text("name"), text("key")], "repeats": true},
                of(json!([text("name"), text("key"), texts("scopes")])),
            ],
            "tools": [of(json!([text("name"), {"name": "settings", "form": {"section": "tool"}}]))],
        },
        "tool": {
            "read-only": [of(json!([]))],
            "expect-rows": [of(json!([])), of(json!([number("count")]))],
            "inputs": [of(json!([texts("paths")]))],
            "description": [of(json!([text("description")]))],
            "mask": [of(json!([text("path"), number("keep-first"), number("keep-last")]))],
            "fixed": [of(json!([text("path"), {"name": "value", "form": "literal"}]))],
            "labels": [of(json!([text("path"), {"name": "labels", "form": "pairs", "many": true}]))],
        },
    })
    .to_string()
    .into_bytes()
}

fn read(file: impl AsRef<[u8]>) -> Value {
    super::read(&grammar(), file.as_ref()).unwrap()
}

/// Each call as `[overload, arguments...]`.
fn brief(calls: &Value) -> Value {
    let brief =
        |call: &Value| [&[call["overload"].clone()], &call["arguments"].as_array().unwrap()[..]].concat();
    calls.as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn each_way_of_writing_arguments_gives_its_calls() {
    for (setting, expected) in [
        ("Read_Only: YES", json!([[0, "YES"]])),
        ("expect-rows: true", json!([[0, "true"]])),
        ("expect-rows: 1", json!([[1, "1"]])),
        ("inputs: [a, 007, NO]", json!([[0, ["a", "007", "NO"]]])),
        ("mask: {phone: [3, 4], path: [1, 2]}", json!([[0, "phone", "3", "4"], [0, "path", "1", "2"]])),
        ("mask: {phone: {keepLast: 4, keep-first: 3}}", json!([[0, "phone", "3", "4"]])),
        ("mask: [{path: a, keep-first: 3, keep-last: 4}]", json!([[0, "a", "3", "4"]])),
        (
            "fixed: {a: [007, 7, '7', 1.10, NO, true, 1e3, 0x1F]}",
            json!([[0, "a", ["007", 7, "7", "1.10", "NO", true, "1e3", "0x1F"]]]),
        ),
        ("labels: {status: {0: on, 01: off}}", json!([[0, "status", ["0", "on", "01", "off"]]])),
        ("<<: {description: merged, read-only: no}\n    description: own", json!([[0, "own"], [0, "no"]])),
    ] {
        let answer = read(format!("version: 1\ntools:\n  t:\n    {setting}\n"));
        assert_eq!(answer["problems"], json!([]), "{setting}");
        assert_eq!(brief(&answer["calls"][0]["arguments"][1]), expected, "{setting}");
    }
}

#[test]
fn a_list_of_keys_is_never_taken_for_scopes() {
    let calls = |keys: &str| brief(&read(format!("version: 1\napi-key: {keys}"))["calls"]);
    assert_eq!(calls("{a: [k1, k2]}"), json!([[0, "a", "k1"], [0, "a", "k2"]]));
    assert_eq!(calls("{a: k, b: {key: l, scopes: [s]}}"), json!([[1, "a", "k", []], [1, "b", "l", ["s"]]]));
}

#[test]
fn a_fault_is_told_with_its_line_and_fix() {
    for (file, line, fix) in [
        ("", 1, "version: 1"),
        ("tools: {}", 1, "version: 1"),
        ("\nversion: 2\nnew: 1", 2, "reads version 1"),
        ("version: 1\ntools:\n  t:\n    readonyl: true", 4, "Did you mean \"read-only\""),
        ("version: 1\nread-only: true", 2, "belongs under tool"),
        ("version: 1\ntools:\n  t: {description: One, two}", 3, "in quotes"),
        (
            "version: 1\ntools:\n  t:\n    mask: {a: 3}",
            4,
            "{PATH: {keep-first: KEEP-FIRST, keep-last: KEEP-LAST}}",
        ),
        ("version: 1\ntools:\n  t:\n    description:\n\n  u: {}", 4, "must be written as DESCRIPTION"),
        ("version: 1\ntools:\n  t: {}\n  t: {}", 4, "on line 3 too"),
        ("version: 1\ntools:\n  t: {read-only: true,\n    readOnly: false}", 4, "on line 3 too"),
        ("version:\u{a0}1\ntools: {}", 2, "special space"),
        ("version: 1\ntools:\n\tt: {}", 3, "not tabs"),
        ("version: 1\napi-key: {a: ${KEY}}", 2, "put quotes"),
        ("version: 1\napi-key:\n  a: !secret x", 3, "in quotes"),
        ("version: 1\n---\ntools: {}", 3, "second document"),
        ("version: 1\n\0tools: {}", 2, "UTF-8"),
        ("version: 1\ntools: &a {t: *a}", 2, "its own anchor"),
    ] {
        let problems = read(file)["problems"].clone();
        assert_eq!(problems.as_array().unwrap().len(), 1, "{file}: {problems}");
        assert_eq!(problems[0]["line"], line, "{file}");
        assert!(problems[0]["text"].as_str().unwrap().contains(fix), "{file}: {problems}");
    }
}

#[test]
fn depth_and_aliases_are_bounded() {
    let doubling: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    assert!(read(format!("a0: &a0 x\n{doubling}"))["problems"].to_string().contains("16 MiB"));
    assert!(
        read(format!("a: {}{}", "[".repeat(99), "]".repeat(99)))["problems"].to_string().contains("too deep")
    );
}

#[test]
fn what_precedes_a_fault_in_the_yaml_is_still_read() {
    let answer = read("version: 1\napi-key: {a: k}\ntools: {t: [}");
    assert_eq!((&answer["whole"], &answer["calls"][0]["key"]), (&json!(false), &json!("api-key")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_text_is_the_same_however_the_file_is_saved(text in "[0-9A-Za-z订单é][0-9A-Za-z订单é.+_]{0,12}") {
        let file = format!("version: 1\ntools:\n  t:\n    description: {text}\n");
        let marked = format!("\u{feff}{}", file.replace('\n', "\r\n"));
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        prop_assert_eq!(&read(&file)["calls"][0]["arguments"][1][0]["arguments"], &json!([text]));
        for saved in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            prop_assert_eq!(read(saved), read(&file));
        }
    }

    #[test]
    fn any_jumble_is_read_or_refused(pieces in prop::collection::vec(prop::sample::select(vec![
        "tools", "api-key", "mask", ": ", "\n", "  ", "- ", "[", "]", "{", "}", ",", "&a ", "*a", "<<", "x", "? ", "'",
    ]), 0..30)) {
        let answer = read(format!("version: 1\n{}", pieces.concat()));
        prop_assert!(answer["whole"] == true || answer["problems"][0]["line"].as_u64() > Some(0));
    }
}

//! Schema, checker and canonical form agree. The `jsonschema` crate and `num-bigint` are the judges.

use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::generated::{calls, replace_one, strays};
use crate::{input, model_of, outcome, raw, schema_of};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Formats count too.
fn is_strictly_valid(schema: &Value, value: &Value) -> bool {
    jsonschema::options().should_validate_formats(true).build(schema).unwrap().is_valid(value)
}

/// The rules that some client or other enforces.
fn assert_portable(schema: &Value) {
    assert!(["$ref", "anyOf", "oneOf", "allOf"].iter().all(|keyword| schema.get(keyword).is_none()));
    match schema["type"].as_str().unwrap() {
        "array" => assert_portable(&schema["items"]),
        "object" => {
            let properties = schema["properties"].as_object().unwrap().values();
            properties.chain(schema.get("additionalProperties")).for_each(assert_portable);
        }
        other => assert!(other == "string" || schema.get("enum").is_none()),
    }
}

/// A decimal, in units of 10^-80.
fn units(text: &str) -> BigInt {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let scale = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let power = 80 + exponent.parse::<i32>().unwrap() - scale;
    mantissa.replace('.', "").parse::<BigInt>().unwrap() * BigInt::from(10).pow(power as u32)
}

const NUMBER: &str = r"-?(0|[1-9][0-9]{0,3}|[1-9][0-9]{16,22})(\.(0{1,3}|[0-9]{1,22}))?(e-?[0-2]?[0-9])?";

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_the_schema_asks_for_passes_unchanged(call in calls()) {
        let (input, clean) = (input(&call.model()), call.clean());
        assert_portable(&schema_of(&input));
        prop_assert!(is_strictly_valid(&schema_of(&input), &clean));
        prop_assert_eq!(outcome(&input, &clean.to_string()), Ok(clean.to_string()));
        prop_assert_eq!(outcome(&input, &call.careless(0).to_string()), Ok(clean.to_string()));
    }

    #[test]
    fn what_passes_fits_the_schema_and_passes_again(
        call in calls(),
        changes in prop::collection::vec((any::<usize>(), strays()), 6),
    ) {
        let input = input(&call.model());
        // Without formats: an instant that came with no offset keeps none, for Java to fill in.
        let schema = jsonschema::validator_for(&schema_of(&input)).unwrap();
        for (place, stray) in changes {
            let mut sent = call.clean();
            replace_one(&mut sent, place, stray);
            if let Ok(canonical) = outcome(&input, &sent.to_string()) {
                prop_assert!(schema.is_valid(&serde_json::from_str(&canonical).unwrap()), "{}", canonical);
                prop_assert_eq!(outcome(&input, &canonical), Ok(canonical));
            }
        }
    }

    #[test]
    fn damaged_text_and_bytes_never_panic(call in calls(), at in any::<usize>(), junk in r#"[\[\]{}",:\\u0-9e订-]{0,4}"#) {
        let input = input(&call.model());
        let mut text = call.careless(0).to_string();
        let mut checked = input.check(Some(&text)).unwrap();
        text.insert_str((0..=at % text.len()).rfind(|&at| text.is_char_boundary(at)).unwrap(), &junk);
        prop_assert!(input.check(Some(&text)).err().is_none_or(|message| !message.is_empty()));
        let at = at % checked.len();
        checked.splice(at..=at, junk.bytes());
        raw(&input.to_json(&checked));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn ranges_and_whole_numbers_are_exact(min in NUMBER, sent in NUMBER) {
        let arguments = format!(r#"{{"v":{sent}}}"#);
        let read = |of: &str| outcome(&input(&model_of(of)), &arguments).ok().map(|json| units(&json[5..json.len() - 1]));
        let value = units(&sent);
        let in_range = read(&format!(r#"{{"kind":"decimal","min":{min}}}"#));
        prop_assert_eq!(in_range, (value >= units(&min)).then(|| value.clone()));
        let is_whole = &value % units("1") == BigInt::ZERO;
        prop_assert_eq!(read(r#"{"kind":"bigInteger"}"#), is_whole.then_some(value));
    }

    #[test]
    fn any_text_is_a_date_that_reads_back_or_is_refused(
        text in "(20[0-9]{2}|[0-3]?[0-9]|[-/.: TZ+]|[年月日点分半十三]|下午|Mar|pm|GMT|\\PC){1,12}",
        kind in "date|time|localDateTime|instant",
        pattern in "(yyyy|MM?M?|dd?|HH|h|mm|ss|SSS|a|X|[-' 年]){0,6}",
    ) {
        let plain = input(&model_of(&json!({"kind": kind}).to_string()));
        let patterned = input(&model_of(&json!({"kind": kind, "datePattern": pattern}).to_string()));
        if let Ok(canonical) = outcome(&patterned, &json!({"v": text}).to_string()) {
            prop_assert_eq!(outcome(&plain, &canonical), Ok(canonical));
        }
    }

    #[test]
    fn any_pattern_registers_or_is_named(pattern in r"[\[\]()?*+{}|^$.\\:<>=!&,a1iuxpQEk订-]{1,8}") {
        let model = model_of(&json!({"kind": "string", "pattern": pattern}).to_string());
        let problem = graft_schema::Input::from_model(raw(&model)).err();
        prop_assert!(problem.is_none_or(|problem| problem.contains(&pattern)));
    }
}

//! Patterns mean what they mean in Java.

use graft_schema::Input;
use serde_json::json;

use crate::{input, model_of, raw, schema_of};

fn model(pattern: &str) -> String {
    json!({"properties": [{"name": "v", "required": true, "type": {"kind": "string", "pattern": pattern}}]})
        .to_string()
}

/// A pattern, texts that `Pattern.matches` accepts, and texts that it refuses.
const ROWS: &[(&str, &[&str], &[&str])] = &[
    (r"1[3-9]\d{9}", &["13800000000"], &["x13800000000", "13800000000\n", "138０0000000"]),
    (r"a|b", &["a", "b"], &["ab"]),
    (r"^a$|^b$", &["b"], &["a\n"]),
    (r"\w+\s\W", &["a_1 é"], &["é !", "a\u{3000}!"]),
    (r"[\w-.]+@[^\s@]+", &["a-b.c@d"], &["a,b@d"]),
    (r"a.c", &["a订c", "a🚀c"], &["a\rc", "a\u{2028}c"]),
    (r"(?s)a.c", &["a\nc"], &["ac"]),
    (r"(?m)(?s)^a$.+^b$", &["a\nb", "a\r\nb"], &["a b", "a\nb\n"]),
    (r"\p{InCJK_Unified_Ideographs}+", &["订单"], &["の"]),
    (r"(?i)[a-z]+", &["aBK"], &["\u{212a}"]),
    (r"(?iu)é", &["É"], &["e"]),
    (r"(?u)(?i)é", &["É"], &["e"]),
    (r"(?i)(?u)é", &["É"], &["e"]),
    (r"a(?i:b)c", &["aBc"], &["aBC"]),
    (r"[\u4e00-\u9fa5]{2,4}", &["订单"], &["订", "ab"]),
    (r"\uD83D\uDE80\x41\x{42}", &["🚀AB"], &["AB"]),
    (r"\p{Alpha}\p{IsHan}\pL\P{Digit}", &["a订éx"], &["é订éx", "a订é1"]),
    (r"\Q1+1.\E\_\<", &["1+1._<"], &["11x_<"]),
    (r"[a-z&&[^aeiou]]+", &["xyz"], &["abc"]),
    (r"[]~~+-]+[[:alpha:]]", &["]~+-:"], &[",:", "~b"]),
    (r"[a\-z][+--][--/][ -~]", &["-,.a", "z--~"], &["b,.a", "a.-a"]),
    (r"[a-c-e]+", &["b-e"], &["d"]),
    (r"^(?=.*\d)(?!\d+$).{4,}$", &["abc1"], &["abcd", "1234"]),
    (r"(?<q>['x])a*+\k<q>", &["'aa'"], &["'aax"]),
    (r"(a|b)\1}", &["aa}"], &["ab}"]),
    (r"a*+a", &[], &["aa"]),
];

#[test]
fn a_pattern_accepts_what_java_accepts() {
    for (pattern, accepted, refused) in ROWS {
        let input = input(&model(pattern));
        for text in accepted.iter().chain(*refused) {
            let outcome = input.check(Some(&json!({ "v": text }).to_string()));
            assert_eq!(outcome.is_ok(), accepted.contains(text), "{pattern} on {text:?}: {outcome:?}");
        }
    }
}

#[test]
fn a_pattern_that_cannot_be_checked_fails_registration() {
    for pattern in [
        r"a(?m)$",
        "[^a[b]]",
        r"(?x) a",
        r"a(?s).",
        r"\p{InGreek}",
        r"\R",
        r"(?i)é",
        "a)|(b",
        "[a",
        "[a&&]",
        "{2}a",
        r"\uD83D",
    ] {
        let problem = Input::from_model(raw(&model(pattern))).unwrap_err();
        assert!(problem.starts_with(&format!("v: the pattern {pattern} cannot be checked: ")), "{problem}");
    }
}

#[test]
fn only_a_pattern_that_javascript_reads_alike_becomes_the_keyword() {
    let listed = |pattern| schema_of(&input(&model(pattern)))["properties"]["v"].clone();
    assert_eq!(listed(r"\d+|x"), json!({"type": "string", "pattern": r"^(?:\d+|x)$"}));
    assert_eq!(listed(r"^\d+$"), json!({"type": "string", "pattern": r"^\d+$"}));
    for java_only in [r"(?i)a", r"\p{Alpha}", r"[\w-.]", r"a\_", r"(?=a)a", r"a++"] {
        let description = format!("Matches the Java pattern {java_only} in full.");
        assert_eq!(listed(java_only), json!({"type": "string", "description": description}));
    }
}

#[test]
fn a_pattern_that_backtracks_without_end_gives_up() {
    let input = input(&model_of(r#"{"kind":"string","pattern":"((?=a)a+)+\\1b"}"#));
    for length in [200, 1_000_000] {
        let message = input.check(Some(&json!({"v": "a".repeat(length)}).to_string())).unwrap_err();
        assert!(message.ends_with("It is too long to check against that pattern."), "{message}");
    }
}

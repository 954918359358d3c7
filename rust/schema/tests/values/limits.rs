//! Input that is too deep, too long or too odd gets a short refusal.

use crate::{assert_refuses, input, model_of, outcome};

const CHAIN: &str = r#"{"properties":[{"name":"next","type":{"kind":"bean","bean":0}}],
  "beans":[{"name":"Link","properties":[{"name":"next","type":{"kind":"bean","bean":0}}]}]}"#;

fn chain(levels: usize) -> String {
    format!("{}{{}}{}", r#"{"next":"#.repeat(levels - 1), "}".repeat(levels - 1))
}

#[test]
fn nesting_stops_at_64_levels_on_a_small_stack() {
    let check = || {
        assert_eq!(outcome(&input(CHAIN), &chain(64)), Ok(chain(64)));
        for levels in [65, 100_000] {
            assert_eq!(
                outcome(&input(CHAIN), &chain(levels)).unwrap_err(),
                "next.next.next.next.next.next...next.next.next.next.next.next is nested more than 64 levels deep."
            );
        }
        let brackets = "[".repeat(100_000) + &"]".repeat(100_000);
        for of in [r#"{"kind":"any"}"#, r#"{"kind":"string"}"#] {
            assert_refuses(of, &[(&brackets, "nested more than 64")]);
        }
    };
    std::thread::Builder::new().stack_size(512 * 1024).spawn(check).unwrap().join().unwrap();
}

#[test]
fn json_in_strings_is_unwrapped_three_times_at_most() {
    let wrap = |inner: String, _| format!(r#"{{"next":{}}}"#, serde_json::to_string(&inner).unwrap());
    assert_eq!(outcome(&input(CHAIN), &(0..3).fold("{}".to_owned(), wrap)), Ok(chain(4)));
    assert!(outcome(&input(CHAIN), &(0..4).fold("{}".to_owned(), wrap)).unwrap_err().contains("JSON itself"));
}

#[test]
fn digits_and_exponents_are_bounded() {
    let (long, longer) = ("9".repeat(1001), "9".repeat(100_000));
    for kind in ["decimal", "bigInteger", "integer", "float", "any"] {
        let of = format!(r#"{{"kind":"{kind}"}}"#);
        for sent in
            ["1e99999999", "1e-1001", "1e99999999999999999999", &long, &longer, &format!("0.{longer}")]
        {
            assert_refuses(&of, &[(sent, "digits")]);
        }
    }
    assert_refuses(r#"{"kind":"decimal"}"#, &[(r#""1e99999999""#, "an exponent up to 1000")]);
}

#[test]
fn short_text_cannot_grow_without_bound() {
    let numbers = format!("[{}1]", "1e999,".repeat(10_000));
    assert_refuses(r#"{"kind":"list","items":{"kind":"bigInteger"}}"#, &[(&numbers, "too large")]);
}

#[test]
fn a_flood_of_problems_is_cut_short() {
    let input = input(&model_of(r#"{"kind":"list","items":{"kind":"integer"}}"#));
    let message = outcome(&input, &format!(r#"{{"v":[{}0]}}"#, "0.5,".repeat(100_000))).unwrap_err();
    assert_eq!(message.lines().count(), 9);
    assert!(
        message.ends_with("v[7] must be a whole number, but was 0.5.\nThere are more problems than these.")
    );
}

#[test]
fn what_is_echoed_is_short_and_visible() {
    let input = input(&model_of(r#"{"kind":"integer"}"#));
    let odd = format!(r#""a\n\u001b\u202e\"{}""#, "订".repeat(100_000));
    for sent in [format!(r#"{{"v":{odd}}}"#), format!("{{{odd}:1}}")] {
        let message = outcome(&input, &sent).unwrap_err();
        assert!(message.contains(r#""a\n\u{1b}\u{202e}\"订"#) && message.chars().count() < 150, "{message}");
    }
}

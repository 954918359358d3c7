//! Passing over arguments without reading them. The argument checker reads every byte anyway, and a second
//! reading would cost as much again.
//!
//! The 57 KB of the `arguments` workload take 5 µs, 38 µs with jiter's `next_skip` and 70 µs as a `RawValue`: this
//! saves at least 33% of a call.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// So many bytes are looked at together, as one bit for each.
const WIDTH: usize = 64;

/// The length of the object or array that `json` starts with, judged by brackets and quotes alone. `None` if it
/// does not close, or a string holds a control character.
pub(super) fn extent(json: &[u8]) -> Option<usize> {
    dispatch!(Level::new(), simd => extent_with(simd, json))
}

#[inline(always)]
fn extent_with<S: Simd>(simd: S, json: &[u8]) -> Option<usize> {
    let (mut depth, mut was_in_string, mut was_escaping) = (0_usize, false, false);
    let (blocks, rest) = json.as_chunks::<WIDTH>();
    let mut last = [b' '; WIDTH];
    last[..rest.len()].copy_from_slice(rest);
    for index in 0..blocks.len() + 1 {
        let block = u8x64::from_slice(simd, blocks.get(index).unwrap_or(&last));
        let mut escaped = u64::from(was_escaping);
        let mut backslashes = block.simd_eq(b'\\').to_bitmask() & !escaped;
        was_escaping = false;
        while backslashes != 0 {
            let next = 2 << backslashes.trailing_zeros();
            was_escaping = next == 0;
            escaped |= next;
            backslashes &= (backslashes - 1) & !next;
        }
        // Each bit becomes the parity of the quotes up to it.
        let quotes = (block.simd_eq(b'"').to_bitmask() & !escaped) ^ u64::from(was_in_string);
        let in_string = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift);
        was_in_string = in_string >> 63 == 1;
        if block.simd_lt(b' ').to_bitmask() & in_string != 0 {
            return None;
        }
        // This bit is all that tells a square bracket from a brace.
        let braces = block | 0x20;
        let opening = braces.simd_eq(b'{').to_bitmask() & !in_string;
        let mut brackets = opening | braces.simd_eq(b'}').to_bitmask() & !in_string;
        while brackets != 0 {
            let at = brackets.trailing_zeros();
            depth = (depth + 2 * (opening >> at & 1) as usize).checked_sub(1)?;
            if depth == 0 {
                return Some(index * WIDTH + at as usize + 1);
            }
            brackets &= brackets - 1;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use graft_schema::Input;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde::de::IgnoredAny;
    use serde_json::value::to_raw_value;
    use serde_json::{Value, json};

    use super::*;

    fn any_json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            r#"[\\"\[\]{}a订\n]{0,90}"#.prop_map(Value::from),
            any::<i32>().prop_map(Value::from)
        ];
        leaf.prop_recursive(4, 24, 4, |inner| {
            let list = prop::collection::vec(inner, 0..4);
            prop_oneof![list.clone().prop_map(Value::from), list.prop_map(|items| json!({"k\\": items}))]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_extent_of_json_is_its_length(value in any_json(), rest in r#"[\]}" ]{0,70}"#) {
            let json = format!("{:#}", json!({"v": value}));
            prop_assert_eq!(extent(format!("{json}{rest}").as_bytes()), Some(json.len()));
        }

        /// A tool's arguments rely on this: nothing else reads their syntax.
        #[test]
        fn what_has_an_extent_and_passes_the_checker_is_json(at in 0..96_usize, cut in 0..3_usize, patch in r#"[\[\]{}",:\\0a.e\- \t]{0,2}"#) {
            let text = json!({"kind": "string"});
            let rows = json!({"kind": "list", "items": {"kind": "bean", "bean": 0}});
            let model = json!({
                "properties": [{"name": "rows", "type": rows}, {"name": "any", "type": {"kind": "any"}}],
                "beans": [{"name": "Row", "properties": [{"name": "s", "type": text}, {"name": "n", "type": {"kind": "decimal"}}]}],
            });
            let mut damaged = r#"{"rows":[{"s":"ab","n":10.5},{"s":12, "n":"2"},{}],"toolCallId":[1,"x"],"any":{"a":[true,null,1e2]}}"#.to_owned();
            damaged.replace_range(at..at + cut, &patch);
            let modelled = Input::from_model(&to_raw_value(&model).unwrap());
            let written = Input::from_schema(&to_raw_value(&json!({"type": "object"})).unwrap());
            if let Some(length) = extent(damaged.as_bytes()).filter(|_| damaged.starts_with('{')) {
                for input in [modelled.unwrap(), written.unwrap()] {
                    let is_json = serde_json::from_str::<IgnoredAny>(&damaged[..length]).is_ok();
                    prop_assert!(is_json || input.check(Some(&damaged[..length])).is_err(), "{}", damaged);
                }
            }
        }
    }
}

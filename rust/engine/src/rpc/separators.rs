//! The characters that JSON allows in a string, but at which some readers of lines and events end a line.

use bytes::Bytes;

const ESCAPES: [(&str, &str); 3] = [("\u{85}", "\\u0085"), ("\u{2028}", "\\u2028"), ("\u{2029}", "\\u2029")];

/// The same JSON with those characters escaped. It is copied only if it has any.
pub(crate) fn escape_line_separators(json: Bytes) -> Bytes {
    let (mut escaped, mut copied) = (Vec::new(), 0);
    for at in memchr::memchr2_iter(0xc2, 0xe2, &json) {
        if let Some((separator, escape)) =
            ESCAPES.iter().find(|(it, _)| json[at..].starts_with(it.as_bytes()))
        {
            escaped.extend_from_slice(&json[copied..at]);
            escaped.extend_from_slice(escape.as_bytes());
            copied = at + separator.len();
        }
    }
    if copied == 0 {
        return json;
    }
    escaped.extend_from_slice(&json[copied..]);
    escaped.into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_text_stays_the_same_and_no_separator_is_left(text in "[\\\\\"a订\u{84}-\u{86}\u{2027}-\u{202a}]{0,40}") {
            let json = escape_line_separators(serde_json::to_vec(&text).unwrap().into());
            let has_separator = str::from_utf8(&json).unwrap().contains(['\u{85}', '\u{2028}', '\u{2029}']);
            prop_assert!(!has_separator);
            prop_assert_eq!(serde_json::from_slice::<String>(&json).unwrap(), text);
        }
    }
}

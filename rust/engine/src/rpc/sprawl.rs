//! A bound on JSON that is read into a tree, which takes up to fifty times the memory of its text.

use super::Fault;

const MOST_VALUES: usize = 2_000;

/// Refuses a part of a message, other than a call's arguments, that has too many values.
pub(crate) fn check_sprawl(what: &str, json: &str) -> Result<(), Fault> {
    let (mut in_string, mut is_escaped) = (false, false);
    let mut starts = json.bytes().filter(|byte| {
        in_string ^= *byte == b'"' && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        !in_string && b",[{".contains(byte)
    });
    if json.len() > MOST_VALUES && starts.nth(MOST_VALUES).is_some() {
        return Err(Fault::invalid_params(format!("{what} has over {MOST_VALUES} values. Send fewer.")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_count_and_what_looks_like_them_in_text_does_not() {
        let many = json!(vec![json!({"a": "\\"}); MOST_VALUES]).to_string();
        assert!(check_sprawl("It", &many).unwrap_err().message.starts_with("It has over 2000 values"));
        assert!(check_sprawl("It", &json!([many, many]).to_string()).is_ok());
    }
}

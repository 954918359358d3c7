//! The tables in the manual are true.

use crate::{input, model_of, outcome};

/// The cells of each table row whose first cell is a type.
fn rows(page: &str) -> Vec<Vec<&str>> {
    let rows = page.lines().filter(|line| line.starts_with(r#"| `{"kind""#));
    rows.map(|row| row.trim_matches('|').split('|').map(|cell| cell.trim().trim_matches('`')).collect())
        .collect()
}

#[test]
fn the_checked_format_is_as_documented() {
    let bean = r#"{"name":"B","properties":[{"name":"n","nullable":true,"type":{"kind":"boolean"}}]}"#;
    let rows = rows(include_str!("../../../../docs/reference/value-formats.md"));
    assert!(rows.len() >= 18);
    for row in rows {
        let input =
            input(&format!(r#"{{"properties":[{{"name":"v","type":{}}}],"beans":[{bean}]}}"#, row[0]));
        let hex = data_encoding::HEXLOWER.encode(&input.check(Some(row[1])).unwrap());
        assert_eq!(hex, row[2].replace(' ', ""), "{row:?}");
    }
}

#[test]
fn the_documented_messages_are_the_real_ones() {
    let rows = rows(include_str!("../../../../docs/reference/arguments.md"));
    assert!(rows.len() >= 4);
    for row in rows {
        assert_eq!(outcome(&input(&model_of(row[0])), row[1]), Err(row[2].to_owned()));
    }
}

//! The rule's error rates on the labelled list, which docs/reference/secrets.md states.

use crate::secrets::{Held, Place, is_secret};

const LIST: &str = include_str!("labelled.tsv");
const PAGE: &str = include_str!("../../../../../docs/reference/secrets.md");

fn held(java_type: &str) -> Held {
    match java_type {
        "String" | "char[]" | "byte[]" => Held::Text,
        "int" | "Integer" | "Short" => Held::SmallNumber,
        "long" | "Long" | "BigDecimal" => Held::LargeNumber,
        _ if java_type.contains('<') => Held::Structure,
        _ => Held::Harmless,
    }
}

/// How many properties of one part and label the rule gets wrong, as the page words it.
fn errors(part: &str, label: &str) -> String {
    let rows = LIST.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row.starts_with(&[part, label])).collect();
    let is_wrong = |row: &&Vec<&str>| is_secret(row[2], Place::Property, held(row[3])) != (label == "secret");
    let wrong = rows.iter().filter(is_wrong).count();
    format!("{wrong} of {} ({:.1}%)", rows.len(), 100.0 * wrong as f64 / rows.len() as f64)
}

#[test]
fn the_published_rates_are_true() {
    for (part, heading) in [("tuning", "| Tuning |"), ("held-out", "| Held out |")] {
        let row = PAGE.lines().find(|line| line.starts_with(heading)).unwrap();
        let rates = format!("| {} | {} |", errors(part, "secret"), errors(part, "plain"));
        assert!(row.ends_with(&rates), "{heading} should end with {rates}");
    }
}

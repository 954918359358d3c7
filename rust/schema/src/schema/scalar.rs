//! The schema of a single value. What no widely read keyword can say goes into the description.

use serde_json::Value;

use super::Draft;
use crate::model::Size;
use crate::scalar::{Choice, Decimal, NumberKind, NumberRules, Scalar, Temporal, TemporalKind, TextRules};

pub(super) fn input(scalar: &Scalar) -> Draft {
    let mut draft = Draft::of_type("string");
    match scalar {
        Scalar::Boolean => return Draft::of_type("boolean"),
        Scalar::Number(rules) => return number(rules),
        Scalar::Text(None) => {}
        Scalar::Text(Some(rules)) => text(rules, &mut draft),
        Scalar::Char => draft.limit(Size { min: 1, max: Some(1) }, "minLength", "maxLength"),
        Scalar::Uuid => draft.set("format", "uuid"),
        Scalar::Bytes(_) => draft.note(&scalar.expected()),
        Scalar::Choice(choices) => {
            if !choices.is_empty() {
                draft.set("enum", choices.iter().map(|choice| choice.label.as_str()).collect::<Value>());
            }
            explain_choices(choices, &mut draft);
        }
        Scalar::Temporal(temporal) => date(temporal, &mut draft),
    }
    draft
}

/// A result can hold an unlabelled code, a masked value or the year 10000, so only its type is promised.
pub(super) fn output(scalar: &Scalar) -> Draft {
    let mut draft = Draft::of_type("string");
    match scalar {
        Scalar::Boolean => return Draft::of_type("boolean"),
        Scalar::Number(rules) => match rules.kind {
            NumberKind::Integer { bits } if bits < 64 && !rules.as_string => {
                return Draft::of_type("integer");
            }
            NumberKind::Float | NumberKind::Double => return Draft::of_type("number"),
            NumberKind::Decimal => draft.note("a decimal number"),
            NumberKind::Integer { .. } | NumberKind::BigInteger => draft.note("a whole number"),
        },
        Scalar::Text(_) | Scalar::Char | Scalar::Uuid => {}
        Scalar::Choice(choices) => {
            draft.note(&scalar.expected());
            explain_choices(choices, &mut draft);
        }
        Scalar::Temporal(Temporal { pattern: Some(pattern), .. }) => {
            draft.note(&format!("in the form {}", pattern.source()));
        }
        Scalar::Bytes(_) | Scalar::Temporal(_) => draft.note(&scalar.expected()),
    }
    draft
}

fn text(rules: &TextRules, draft: &mut Draft) {
    if !rules.allowed.is_empty() {
        draft.set("enum", rules.allowed.as_slice());
    }
    draft.limit(
        Size { min: rules.size.min.max(rules.not_blank.into()), ..rules.size },
        "minLength",
        "maxLength",
    );
    if let (Some(format), Some(phrase)) = (&rules.format, rules.format_phrase()) {
        draft.set("format", format.as_str());
        draft.note(&phrase);
    }
    if let Some(pattern) = &rules.pattern {
        match pattern.portable() {
            Some(portable) => draft.set("pattern", portable),
            None => draft.note(&format!("matches the Java pattern {} in full", pattern.source())),
        }
    }
}

fn explain_choices(choices: &[Choice], draft: &mut Draft) {
    let meanings: Vec<_> = choices
        .iter()
        .filter_map(|choice| {
            Some(format!("{}: {}", choice.label, choice.description.as_ref()?.trim_end_matches('.')))
        })
        .collect();
    if !meanings.is_empty() {
        draft.notes.push(meanings.join("; ") + ".");
    }
}

/// `date-time` and `time` demand an offset, and clients hold values to that.
fn date(temporal: &Temporal, draft: &mut Draft) {
    match (temporal.kind, temporal.usable_pattern()) {
        (TemporalKind::Date, None) => draft.set("format", "date"),
        (TemporalKind::Instant, None) => draft.set("format", "date-time"),
        _ => draft.note(&temporal.expected()),
    }
}

fn number(rules: &NumberRules) -> Draft {
    if rules.as_string {
        let mut draft = Draft::of_type("string");
        // An id is copied from a result, so only its limits are worth words.
        if rules.min.is_some() || rules.max.is_some() || !rules.allowed.is_empty() {
            draft.note(&rules.expected());
        }
        return draft;
    }
    let mut draft = Draft::of_type(if rules.kind.is_whole() { "integer" } else { "number" });
    // Gemini takes `enum` only for strings.
    let mut needs_words =
        !rules.allowed.is_empty() || rules.integer_digits.or(rules.fraction_digits).is_some();
    for (bound, inclusive, exclusive) in
        [(&rules.min, "minimum", "exclusiveMinimum"), (&rules.max, "maximum", "exclusiveMaximum")]
    {
        let Some(bound) = bound else { continue };
        match exact_value(&bound.value.to_string()) {
            Some(value) => draft.set(if bound.exclusive { exclusive } else { inclusive }, value),
            None => needs_words = true,
        }
    }
    // The limits of an int or a long would only be noise.
    if let NumberKind::Integer { bits: bits @ (8 | 16) } = rules.kind {
        let (least, most) = NumberKind::span(bits).into_inner();
        if rules.min.as_ref().is_none_or(|min| min.is_below(&least.into())) {
            draft.set("minimum", least);
        }
        if rules.max.as_ref().is_none_or(|max| max.is_above(&most.into())) {
            draft.set("maximum", most);
        }
    }
    if needs_words {
        draft.note(&rules.expected());
    }
    draft
}

/// The JSON as a `Value`, unless it is a number that a `Value` would round.
pub(super) fn exact_value(json: &str) -> Option<Value> {
    let value: Value = serde_json::from_str(json).ok()?;
    let Ok(number) = Decimal::parse(json.as_bytes()) else { return Some(value) };
    Decimal::parse(value.to_string().as_bytes())
        .is_ok_and(|kept| kept.compare(&number).is_eq())
        .then_some(value)
}

//! Forms, which allow only a small part of JSON Schema.

use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::question::Unaskable;
use crate::client::Ability;
use crate::revision::Revision;

const KEYWORDS: [&str; 15] = [
    "type",
    "title",
    "description",
    "default",
    "minLength",
    "maxLength",
    "format",
    "minimum",
    "maximum",
    "enum",
    "enumNames",
    "oneOf",
    "items",
    "minItems",
    "maxItems",
];
const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

/// What a client may be shown of a schema. Answers are still checked against all of it.
pub(super) fn requested_schema(schema: &RawValue, revision: Revision) -> Result<Value, Unaskable> {
    let schema: Value =
        serde_json::from_str(schema.get()).map_err(|cause| Unaskable::Misuse(cause.to_string()))?;
    let mut fields = Map::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        fields.insert(name.clone(), form_field(name, field, revision)?.into());
    }
    let mut requested = json!({"type": "object", "properties": fields});
    if let Some(required) = schema.get("required") {
        requested["required"] = required.clone();
    }
    Ok(requested)
}

fn form_field(name: &str, field: &Value, revision: Revision) -> Result<Map<String, Value>, Unaskable> {
    let is_multiple_choice = field["items"]["enum"].is_array() || field["items"]["anyOf"].is_array();
    match field["type"].as_str() {
        Some("string" | "number" | "integer" | "boolean") => {}
        Some("array") if is_multiple_choice && revision.has_rich_forms() => {}
        Some("array") if is_multiple_choice => return Err(Unaskable::Lacks(Ability::Forms)),
        _ => {
            return Err(Unaskable::Misuse(format!(
                "A form cannot hold \"{name}\": its fields must be text, numbers, booleans, enums or lists of enums."
            )));
        }
    }
    let mut kept = field.as_object().cloned().unwrap_or_default();
    kept.retain(|keyword, value| match keyword.as_str() {
        "format" => FORMATS.iter().any(|format| value == format),
        "default" => revision.has_rich_forms() || value.is_boolean(),
        other => KEYWORDS.contains(&other),
    });
    if !revision.has_rich_forms()
        && let Some(Value::Array(choices)) = kept.shift_remove("oneOf")
    {
        for (keyword, member) in [("enum", "const"), ("enumNames", "title")] {
            kept.insert(keyword.into(), choices.iter().map(|choice| choice[member].clone()).collect());
        }
    }
    Ok(kept)
}

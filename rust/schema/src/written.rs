//! A hand-written JSON Schema. It decides what passes; arguments reach Java as JSON, with their digits intact.

use std::borrow::Cow;
use std::collections::HashMap;

use jsonschema::paths::LocationSegment;
use jsonschema::{JsonType, PatternOptions, ValidationError, Validator};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::canonical::quoted;
use crate::check::problems::{Problems, Step, Stop};
use crate::check::{self, Checked, WHOLE};
use crate::client_keys::{CALL_ID, is_client_key};
use crate::input::{Hold, demand};
use crate::members::Members;
use crate::scalar::BACKTRACK_LIMIT;
use crate::wording::{clipped, echo};

/// The validator gathers all errors before it gives any, and within alternatives even when asked for one.
const MAX_BYTES_FULLY_EXPLAINED: usize = 16 * 1024;
/// It also explains each alternative anew at every level, which in a recursive schema takes exponential time.
const MAX_RECURSIVE_LEVELS_EXPLAINED: usize = 4;
const BRANCHING_KEYWORDS: [&str; 6] = ["anyOf", "oneOf", "allOf", "if", "dependentSchemas", "dependencies"];
const REFERENCE_KEYWORDS: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];
const MAX_EXPLANATION: usize = 300;
/// The validator needs a tree of values, which is so many times as large as a host's objects.
const TREE_FACTOR: usize = 4;

#[derive(Debug)]
pub(crate) struct WrittenSchema {
    validator: Validator,
    declared: HashMap<String, Declared>,
    branches: bool,
    recurs: bool,
}

/// What the schema plainly says of a top-level property.
#[derive(Debug)]
struct Declared {
    only_type: Option<JsonType>,
    required: bool,
}

impl WrittenSchema {
    pub(crate) fn compile(schema: &RawValue) -> Result<Self, String> {
        let unusable = |cause: String| format!("the input schema cannot be used. {cause}");
        check::any(schema.get()).map_err(unusable)?;
        let schema: Value =
            serde_json::from_str(schema.get()).map_err(|error| unusable(error.to_string()))?;
        if schema["type"] != "object" {
            return Err(unusable("MCP needs \"type\": \"object\" at its root.".to_owned()));
        }
        let validator = jsonschema::options()
            .offline()
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACK_LIMIT))
            .build(&schema)
            .map_err(|error| unusable(format!("At \"#{}\": {error}", error.instance_path())))?;
        let required = schema["required"].as_array();
        let declared = schema["properties"].as_object().into_iter().flatten().map(|(name, property)| {
            let only_type = property["type"].as_str().and_then(|name| name.parse().ok());
            let required = required.is_some_and(|names| names.iter().any(|required| required == name));
            (name.clone(), Declared { only_type, required })
        });
        let branches = mentions(&schema, &BRANCHING_KEYWORDS);
        // Inlining leaves only the references that lead in a circle.
        let inlined = || jsonschema::options().offline().dereference(&schema).ok();
        let recurs = mentions(&schema, &REFERENCE_KEYWORDS)
            && inlined().is_none_or(|inlined| mentions(&inlined, &REFERENCE_KEYWORDS));
        Ok(Self { validator, declared: declared.collect(), branches, recurs })
    }

    pub(crate) fn declares(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    pub(crate) fn check(
        &self,
        arguments: &str,
        withheld: Option<&str>,
        hold: Hold<'_>,
    ) -> Result<Checked, String> {
        let unwrapped = serde_json::from_str::<String>(arguments).ok();
        let mut members = Members::split(unwrapped.as_deref().unwrap_or(arguments)).map_err(|_| {
            check::any(arguments)
                .err()
                .unwrap_or_else(|| format!("{WHOLE} must be an object, but was {}.", echo(arguments)))
        })?;
        let has_call_id = members.get(CALL_ID).is_some();
        members.0.retain_mut(|(key, value)| match self.declared.get(key) {
            Some(declared) => declared.repair(value),
            None => withheld != Some(key) && !is_client_key(key, || has_call_id),
        });
        let json = members.join();
        let objects = check::any_weighed(&json)?.objects;
        demand(hold, TREE_FACTOR * objects + 2 * json.len())?;
        let instance =
            serde_json::from_str(&json).map_err(|error| format!("{WHOLE} cannot be checked: {error}."))?;
        if self.validator.is_valid(&instance) {
            return Ok(Checked { bytes: json.into_bytes(), objects });
        }
        Err(self.refusal(&instance, json.len() > MAX_BYTES_FULLY_EXPLAINED))
    }

    fn refusal(&self, instance: &Value, is_large: bool) -> String {
        if self.branches && (is_large || (self.recurs && levels(instance) > MAX_RECURSIVE_LEVELS_EXPLAINED)) {
            return format!("{WHOLE} does not fit the schema, and is too large or too deep to say where.");
        }
        let mut problems = Problems::default();
        let mut note = |error| explain(&error, &mut problems);
        let _ = if is_large {
            self.validator.validate(instance).or_else(&mut note)
        } else {
            self.validator.iter_errors(instance).try_for_each(note)
        };
        problems.message(WHOLE)
    }
}

impl Declared {
    /// Undoes what clients do to a top-level value. False if the value stands for "absent".
    fn repair(&self, json: &mut Cow<'_, str>) -> bool {
        let Some(wanted) = self.only_type.filter(|&wanted| wanted != JsonType::Null) else { return true };
        if wanted == JsonType::String {
            if matches!(type_of(json), JsonType::Number | JsonType::Boolean) {
                *json = quoted(json).into();
            }
        } else if let Ok(text) = serde_json::from_str::<String>(json) {
            let text = if text.trim().is_empty() { "null" } else { &text };
            if let Ok(inner) = serde_json::from_str::<&RawValue>(text) {
                let wanted = if wanted == JsonType::Integer { JsonType::Number } else { wanted };
                if [wanted, JsonType::Null].contains(&type_of(inner.get())) {
                    *json = inner.get().to_owned().into();
                }
            }
        }
        self.required || json != "null"
    }
}

fn type_of(json: &str) -> JsonType {
    match json.as_bytes().first() {
        Some(b'"') => JsonType::String,
        Some(b'{') => JsonType::Object,
        Some(b'[') => JsonType::Array,
        Some(b't' | b'f') => JsonType::Boolean,
        Some(b'n') => JsonType::Null,
        _ => JsonType::Number,
    }
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain(value.as_object().into_iter().flat_map(|object| object.values()))
}

/// Whether any object inside has one of the keys. A property of that name counts too, to be safe.
fn mentions(schema: &Value, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| schema.get(keyword).is_some())
        || children(schema).any(|child| mentions(child, keywords))
}

fn levels(value: &Value) -> usize {
    children(value).map(|child| levels(child) + 1).max().unwrap_or(0)
}

fn explain(error: &ValidationError<'_>, problems: &mut Problems) -> Result<(), Stop> {
    let path = error.instance_path().iter().map(|segment| match segment {
        LocationSegment::Property(key) => Step::key(&key),
        LocationSegment::Index(index) => Step::Index(index),
    });
    let cause = error.masked_with(echo(&error.instance().to_string())).to_string();
    problems.add(path, format!("does not fit the schema: {}.", clipped(&cause, MAX_EXPLANATION)))
}

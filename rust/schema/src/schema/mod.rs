//! JSON Schema from a model, in the subset that all clients take: inlined, with no references or unions.

mod outline;
mod scalar;

use schemars::transform::{RestrictFormats, Transform};
use schemars::{Schema, json_schema};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use self::outline::Outline;
use crate::model::{Bean, Model, Property, Size, Type};
use crate::scalar::Scalar;
use crate::wording::listed_up_to;
use crate::{canonical, check};

/// Validators in clients fail on a format that they do not know. The description tells of the others.
const KNOWN_FORMATS: [&str; 5] = ["date", "date-time", "uuid", "uri", "email"];
const NAMES_SHOWN_FOR_A_CUT_BEAN: usize = 8;

/// The schema of the results that an output model describes.
pub fn output_schema(model: &RawValue) -> Result<Box<RawValue>, String> {
    build(&Model::parse(model)?, Direction::Output)
}

pub(crate) fn input_schema(model: &Model) -> Result<Box<RawValue>, String> {
    build(model, Direction::Input)
}

fn build(model: &Model, direction: Direction) -> Result<Box<RawValue>, String> {
    let mut schema = Builder { model, direction, outline: Outline::fitting(model) }.object(model.root());
    let mut known_formats = RestrictFormats::default();
    known_formats.infer_from_meta_schema = false;
    known_formats.allowed_formats.extend(KNOWN_FORMATS.map(Into::into));
    known_formats.transform(&mut schema);
    serde_json::value::to_raw_value(&schema).map_err(|error| error.to_string())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Input,
    /// Promises nothing that some result could break.
    Output,
}

/// A schema, and the sentences that will make its description.
struct Draft {
    schema: Schema,
    notes: Vec<String>,
}

impl Draft {
    fn of_type(name: &str) -> Self {
        Self { schema: json_schema!({ "type": name }), notes: Vec::new() }
    }

    fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        self.schema.insert(keyword.to_owned(), value.into());
    }

    /// Adds a phrase such as "a date" as a sentence.
    fn note(&mut self, phrase: &str) {
        let mut rest = phrase.chars();
        let initial = rest.next().map(|initial| initial.to_ascii_uppercase());
        self.notes.push(initial.into_iter().chain(rest).chain(['.']).collect());
    }

    fn limit(&mut self, size: Size, least: &str, most: &str) {
        if size.min > 0 {
            self.set(least, size.min);
        }
        if let Some(max) = size.max {
            self.set(most, max);
        }
    }

    /// The host's own description comes first, and is unchanged if nothing follows it.
    fn finish(mut self, description: Option<&str>) -> Value {
        let mut text = description.unwrap_or_default().trim().to_owned();
        for note in &self.notes {
            if !text.is_empty() {
                text += if text.ends_with(['.', '!', '?', '。', '！', '？']) { " " } else { ". " };
            }
            text += note;
        }
        if !text.is_empty() {
            self.set("description", text);
        }
        self.schema.to_value()
    }
}

struct Builder<'m> {
    model: &'m Model,
    direction: Direction,
    outline: Outline,
}

impl<'m> Builder<'m> {
    fn object(&mut self, bean: &'m Bean) -> Schema {
        let mut properties = Map::with_capacity(bean.properties.len());
        let mut required = Vec::new();
        for property in &bean.properties {
            let is_input = self.direction == Direction::Input;
            let name = if is_input { &property.name } else { property.declared_name() };
            properties.insert(name.to_owned(), self.property(property));
            if is_input && property.required {
                required.push(name);
            }
        }
        let mut object = Draft::of_type("object");
        object.set("properties", properties);
        if !required.is_empty() {
            object.set("required", required);
        }
        object.schema
    }

    fn property(&mut self, property: &'m Property) -> Value {
        let mut draft = self.draft(&property.of);
        if self.direction == Direction::Input {
            if let Some(name) = &property.unportable_name {
                draft.note(&format!("stands for {name}"));
            }
            self.show_default(property, &mut draft);
        }
        if let Some(example) = &property.example {
            draft.notes.push(format!("Example: {example}"));
        }
        draft.finish(property.description.as_deref().or_else(|| self.description_of(&property.of)))
    }

    fn show_default(&self, property: &Property, draft: &mut Draft) {
        let checked = check::default_of(self.model, property).unwrap_or_default();
        let Some(json) = canonical::value(self.model, &property.of, &checked) else { return };
        match scalar::exact_value(&json) {
            Some(value) if value.is_string() || !matches!(property.of, Type::Any { .. }) => {
                draft.set("default", value)
            }
            _ => draft.note(&format!("the default is {json}")),
        }
    }

    fn description_of(&self, of: &Type) -> Option<&'m str> {
        let Type::Bean(index) = of else { return None };
        self.model.beans[*index].description.as_deref()
    }

    fn item(&mut self, of: &'m Type) -> Value {
        self.draft(of).finish(self.description_of(of))
    }

    fn draft(&mut self, of: &'m Type) -> Draft {
        let is_input = self.direction == Direction::Input;
        match of {
            Type::Scalar(scalar) if is_input => scalar::input(scalar),
            Type::Scalar(scalar) => scalar::output(scalar),
            Type::Bean(index) => self.bean(*index),
            Type::List(list) => {
                let mut draft = Draft::of_type("array");
                draft.set("items", self.item(&list.items));
                if is_input {
                    draft.limit(list.size, "minItems", "maxItems");
                }
                draft
            }
            Type::Map(map) => {
                let mut draft = open_object();
                if matches!(map.items, Type::Any { .. }) {
                    draft.note("any keys, with values of any type");
                } else {
                    draft.set("additionalProperties", self.item(&map.items));
                }
                if !matches!(map.keys, Scalar::Text(None)) {
                    draft.note(&format!("each key is {}", map.keys.expected()));
                }
                if is_input {
                    draft.limit(map.size, "minProperties", "maxProperties");
                }
                draft
            }
            // Some clients drop or refuse a property that has no type, and others refuse a union.
            Type::Any { .. } if is_input => {
                let mut draft = Draft::of_type("string");
                draft.note("any value. An object or a list may be written as JSON text");
                draft
            }
            Type::Any { .. } => Draft { schema: Schema::default(), notes: vec!["Any value.".to_owned()] },
        }
    }

    fn bean(&mut self, index: usize) -> Draft {
        let bean = &self.model.beans[index];
        if self.outline.enter(index) {
            let schema = self.object(bean);
            self.outline.leave();
            return Draft { schema, notes: Vec::new() };
        }
        let mut draft = open_object();
        if self.outline.is_inside(index) {
            draft.note(&format!("has the same properties as the enclosing {}", bean.name));
        } else if !bean.properties.is_empty() {
            let names = bean.properties.iter().map(|property| property.declared_name().to_owned());
            draft.note(&format!("has the properties {}", listed_up_to(NAMES_SHOWN_FOR_A_CUT_BEAN, names)));
        }
        draft
    }
}

/// OpenAI's API needs `properties` on every object.
fn open_object() -> Draft {
    let mut draft = Draft::of_type("object");
    draft.set("properties", Map::new());
    draft
}

//! The schema that editors check a file against. It allows the shapes that `calls` reads, with keys in kebab-case.

use schemars::generate::SchemaSettings;
use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use crate::grammar::{Form, Grammar, Overload, Parameter, ROOT, Section, is_positional};

pub(crate) fn of(grammar: &Grammar) -> Schema {
    // Draft 7 is the newest that every editor knows.
    let settings = SchemaSettings::draft07();
    let mut definitions: Map<_, _> = [
        ("text", json_schema!({"type": ["string", "number", "boolean"]})),
        (
            "flag",
            json_schema!({"type": ["boolean", "string"], "pattern": "^(yes|no|on|off|true|false)$|\\$\\{"}),
        ),
        ("number", json_schema!({"type": ["number", "string"], "pattern": "^-?[0-9]|\\$\\{"})),
        ("chain", json_schema!({"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1})),
    ]
    .into_iter()
    .map(|(name, schema)| (name.to_owned(), schema.to_value()))
    .collect();
    for (name, keys) in grammar.0.iter().filter(|(name, _)| *name != ROOT) {
        let flags: Vec<_> =
            keys.iter().filter(|(_, overloads)| overloads.iter().any(is_flag)).map(|it| it.0).collect();
        let alone = (!flags.is_empty()).then(|| json_schema!({"enum": flags}));
        definitions
            .insert(name.clone(), any_of([section(keys)].into_iter().chain(alone).collect()).to_value());
    }
    let mut root = json_schema!({"$schema": settings.meta_schema, "title": "The tool file of mcp-graft"});
    let mut top = section(&grammar.0[ROOT]).to_value();
    top["properties"]["version"] = json!({"description": "The format of this file.", "enum": [1, "1"]});
    top["type"] = json!("object");
    top["required"] = json!(["version"]);
    top["definitions"] = definitions.into();
    root.ensure_object().extend(top.as_object().cloned().unwrap_or_default());
    root
}

fn is_flag(overload: &Overload) -> bool {
    overload.parameters.is_empty()
}

fn section(keys: &Section) -> Schema {
    let property = |(key, overloads): (&String, &Vec<Overload>)| {
        let mut shapes: Vec<_> = overloads.iter().flat_map(|it| shapes(&it.parameters, it.repeats)).collect();
        if overloads.iter().any(|it| it.parameters.len() > 1 && it.parameters[0].is_key()) {
            shapes.push(json_schema!({"type": "null"}));
        }
        let descriptions: Vec<_> = overloads.iter().filter_map(|it| it.description.as_deref()).collect();
        // Beside a $ref, draft 7 ignores a description.
        let mut schema = json_schema!({"anyOf": shapes});
        if !descriptions.is_empty() {
            schema.insert("description".into(), descriptions.join("\n").into());
        }
        (key.clone(), schema.to_value())
    };
    let properties: Map<_, _> = keys.iter().map(property).collect();
    json_schema!({"type": ["object", "null"], "properties": properties, "additionalProperties": false})
}

fn shapes(parameters: &[Parameter], repeats: bool) -> Vec<Schema> {
    let list_of = |item: &Schema| json_schema!({"type": "array", "items": item});
    let (first, rest) = match parameters {
        [] => return vec![named("flag")],
        [only] if repeats && !only.many => return vec![argument(only), list_of(&argument(only))],
        [only] => return vec![argument(only)],
        [first, rest @ ..] => (first, rest),
    };
    let properties: Map<_, _> =
        parameters.iter().map(|it| (it.name.clone(), argument(it).to_value())).collect();
    let required: Vec<_> = parameters.iter().filter(|it| !it.is_optional()).map(|it| &it.name).collect();
    let by_name = json_schema!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
    let mut all = vec![list_of(&by_name), by_name];
    if first.is_key() {
        all.insert(
            0,
            json_schema!({"type": "object", "additionalProperties": any_of(shapes(rest, repeats))}),
        );
    }
    let items: Vec<_> = parameters.iter().filter(|it| !it.many).map(argument).collect();
    if is_positional(parameters) {
        let (least, is_open) = (items.len(), items.len() < parameters.len());
        all.push(
            json_schema!({"type": "array", "items": items, "minItems": least, "additionalItems": is_open}),
        );
    }
    if matches!(rest, [last] if last.many) {
        all.push(named("text"));
    }
    all
}

fn argument(parameter: &Parameter) -> Schema {
    let one = match &parameter.form {
        Form::Text => named("text"),
        Form::Flag => named("flag"),
        Form::Number => named("number"),
        Form::Chain => named("chain"),
        Form::Section(name) => named(name),
        Form::Literal => return json_schema!({}),
        Form::Pairs => return json_schema!({"type": "object", "additionalProperties": named("text")}),
    };
    if parameter.many { json_schema!({"anyOf": [{"type": "array", "items": one}, one]}) } else { one }
}

fn named(definition: &str) -> Schema {
    Schema::new_ref(format!("#/definitions/{definition}"))
}

fn any_of(mut shapes: Vec<Schema>) -> Schema {
    if shapes.len() == 1 { shapes.remove(0) } else { json_schema!({"anyOf": Value::from_iter(shapes)}) }
}

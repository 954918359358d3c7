//! What clients are shown.

use graft_schema::output_schema;
use serde_json::{Value, json};

use crate::{input, model_of, outcome, raw, schema_of};

#[test]
fn a_tool_without_arguments_still_has_properties() {
    assert_eq!(input(r#"{"properties":[]}"#).schema().get(), r#"{"type":"object","properties":{}}"#);
}

#[test]
fn each_type_has_a_plain_schema() {
    let described = |description: &str| json!({"type": "string", "description": description});
    for (of, schema) in [
        (r#"{"kind":"integer","bits":32}"#, json!({"type": "integer"})),
        (
            r#"{"kind":"integer","bits":8,"min":1,"max":999}"#,
            json!({"type": "integer", "minimum": 1, "maximum": 127}),
        ),
        (r#"{"kind":"integer","asString":true,"min":1}"#, described("A whole number no less than 1.")),
        (
            r#"{"kind":"decimal","min":0.5,"minExclusive":true}"#,
            json!({"type": "number", "exclusiveMinimum": 0.5}),
        ),
        (
            r#"{"kind":"decimal","max":12345678901234567.89}"#,
            json!({"type": "number", "description": "A number no more than 12345678901234567.89."}),
        ),
        (r#"{"kind":"integer","allowed":[1,2]}"#, json!({"type": "integer", "description": "One of 1, 2."})),
        (
            r#"{"kind":"string","notBlank":true,"maxSize":2147483647}"#,
            json!({"type": "string", "minLength": 1}),
        ),
        (r#"{"kind":"string","format":"year-month"}"#, described("A year and month such as 2026-03.")),
        (r#"{"kind":"date"}"#, json!({"type": "string", "format": "date"})),
        (r#"{"kind":"instant"}"#, json!({"type": "string", "format": "date-time"})),
        (r#"{"kind":"localDateTime"}"#, described("A date and time such as 2026-03-25T09:30:00.")),
        (
            r#"{"kind":"instant","datePattern":"yyyy-MM-dd"}"#,
            described("A date and time in the form yyyy-MM-dd."),
        ),
        (
            r#"{"kind":"choice","values":[{"label":"on","code":"0","description":"In use"},{"label":"off"}]}"#,
            json!({"type": "string", "enum": ["on", "off"], "description": "on: In use."}),
        ),
        (
            r#"{"kind":"list","minSize":1,"items":{"kind":"any"}}"#,
            json!({"type": "array", "minItems": 1,
                   "items": described("Any value. An object or a list may be written as JSON text.")}),
        ),
        (
            r#"{"kind":"map","keys":{"kind":"integer"},"items":{"kind":"boolean"}}"#,
            json!({"type": "object", "properties": {}, "additionalProperties": {"type": "boolean"},
                   "description": "Each key is a whole number."}),
        ),
    ] {
        assert_eq!(schema_of(&input(&model_of(of)))["properties"]["v"], schema, "{of}");
    }
}

#[test]
fn a_property_shows_its_description_default_and_example() {
    let input = input(
        r#"{"properties":[
          {"name":"id","required":true,"description":"Order number","example":"A1","type":{"kind":"string"}},
          {"name":"days","required":true,"default":"7","description":"Days back","type":{"kind":"integer"}}]}"#,
    );
    assert_eq!(
        schema_of(&input),
        json!({"type": "object", "required": ["id"], "properties": {
            "id": {"type": "string", "description": "Order number. Example: A1"},
            "days": {"type": "integer", "default": 7, "description": "Days back"}}})
    );
}

#[test]
fn a_name_that_clients_reject_gets_a_stand_in() {
    let long = "n".repeat(70);
    let names = ["姓名", "电话", "field", "params[begin]", &long];
    let properties = names.map(|name| json!({"name": name, "type": {"kind": "string"}}));
    let input = input(&json!({ "properties": properties }).to_string());
    let listed = schema_of(&input)["properties"].as_object().unwrap().clone();
    assert_eq!(
        listed.keys().collect::<Vec<_>>(),
        ["field_2", "field_3", "field", "params_begin", &long[..58]]
    );
    assert_eq!(listed["field_3"]["description"], "Stands for 电话.");
    assert_eq!(outcome(&input, r#"{"field_3":"1","姓名":"a"}"#).unwrap(), r#"{"姓名":"a","电话":"1"}"#);
}

const RULES: &str = r#"{"properties":[{"name":"a","type":{"kind":"bean","bean":0}},
                                      {"name":"b","type":{"kind":"bean","bean":1}}],
  "beans":[{"name":"Rule","properties":[{"name":"or","type":{"kind":"list","items":{"kind":"bean","bean":0}}}]},
           {"name":"Rule","properties":[{"name":"id","required":true,"type":{"kind":"integer"}}]}]}"#;

#[test]
fn recursion_is_cut_in_the_schema_but_not_in_the_check() {
    let input = input(RULES);
    let listed = &schema_of(&input)["properties"];
    assert_eq!(
        listed["a"]["properties"]["or"]["items"]["properties"]["or"]["items"],
        json!({"type": "object", "properties": {}, "description": "Has the same properties as the enclosing Rule."})
    );
    assert_eq!(listed["b"]["required"], json!(["id"]));
    let deep = r#"{"a":{"or":[{"or":[{"or":[{"or":[]}]}]}]}}"#;
    assert_eq!(outcome(&input, deep).as_deref(), Ok(deep));
    assert!(
        outcome(&input, &deep.replace("[]", "[{\"id\":1}]")).unwrap_err().contains("not a known property")
    );
}

#[test]
fn a_huge_cyclic_graph_gives_a_small_schema() {
    let property = |bean: usize, field: usize| match field {
        0..4 => {
            json!({"name": format!("link{field}"), "type": {"kind": "bean", "bean": (bean * 5 + field) % 48}})
        }
        _ => json!({"name": format!("field{field}"), "type": {"kind": "string"}}),
    };
    let beans: Value = (0..48)
        .map(|bean| json!({"name": "B", "properties": (0..10).map(|field| property(bean, field)).collect::<Value>()}))
        .collect();
    let model = json!({"properties": [property(0, 1)], "beans": beans}).to_string();
    let input = input(&model);
    assert!(input.schema().get().len() < 20_000 && output_schema(raw(&model)).unwrap().get().len() < 20_000);
    let second_level = &schema_of(&input)["properties"]["link1"]["properties"]["link3"];
    assert_eq!(second_level["properties"]["field9"]["type"], "string");
}

#[test]
fn an_output_schema_promises_only_types() {
    let model = r#"{"properties":[
      {"name":"编号","required":true,"type":{"kind":"integer"}},
      {"name":"count","default":1,"type":{"kind":"integer","bits":32,"min":1}},
      {"name":"sum","type":{"kind":"decimal"}},
      {"name":"at","type":{"kind":"instant","datePattern":"yy-MM"}},
      {"name":"tags","type":{"kind":"list","minSize":1,"items":{"kind":"any"}}}]}"#;
    assert_eq!(
        serde_json::from_str::<Value>(output_schema(raw(model)).unwrap().get()).unwrap(),
        json!({"type": "object", "properties": {
            "编号": {"type": "string", "description": "A whole number."},
            "count": {"type": "integer"},
            "sum": {"type": "string", "description": "A decimal number."},
            "at": {"type": "string", "description": "In the form yy-MM."},
            "tags": {"type": "array", "items": {"description": "Any value."}}}})
    );
}

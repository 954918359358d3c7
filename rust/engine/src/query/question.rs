//! What a caller asks of `query`.

use graft_schema::{echo_quoted, fold};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::json;

/// Each of these costs time for every row.
const MOST_TERMS: usize = 64;
const LONGEST_NAME: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Question {
    pub(crate) tool: String,
    pub(super) arguments: Option<Box<RawValue>>,
    /// The list to read, where a result holds several.
    pub(super) from: Option<String>,
    /// A list in each row, whose items each become a row.
    pub(super) unnest: Option<String>,
    #[serde(default, rename = "where")]
    pub(super) conditions: Vec<Condition>,
    #[serde(default)]
    pub(super) fields: Vec<String>,
    #[serde(default)]
    pub(super) group_by: Vec<String>,
    #[serde(default)]
    pub(super) aggregate: Vec<Aggregate>,
    #[serde(default)]
    pub(super) having: Vec<Condition>,
    #[serde(default)]
    sort_by: Vec<Box<RawValue>>,
    pub(super) limit: usize,
    #[serde(default)]
    pub(super) offset: usize,
}

#[derive(Clone, Deserialize)]
pub(super) struct Condition {
    pub(super) field: String,
    pub(super) op: Op,
    /// `None` if it is left out, which is not the same as null.
    #[serde(default, deserialize_with = "even_null")]
    pub(super) value: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) enum Op {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
    Between,
    Contains,
    StartsWith,
    IsNull,
    NotNull,
}

/// The name of each, and then what else models call it.
const OPS: [(Op, &str); 13] = [
    (Op::Eq, "eq = == equals is"),
    (Op::Ne, "ne != <> neq notequals"),
    (Op::Lt, "lt < before"),
    (Op::Le, "le <= lte"),
    (Op::Gt, "gt > after"),
    (Op::Ge, "ge >= gte"),
    (Op::In, "in"),
    (Op::NotIn, "notIn nin"),
    (Op::Between, "between"),
    (Op::Contains, "contains"),
    (Op::StartsWith, "startsWith"),
    (Op::IsNull, "isNull"),
    (Op::NotNull, "notNull isnotnull"),
];

fn op_names() -> Vec<&'static str> {
    OPS.iter().filter_map(|(_, names)| names.split(' ').next()).collect()
}

impl TryFrom<String> for Op {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let found = OPS.iter().find(|(_, names)| names.split(' ').any(|known| fold(known) == fold(&name)));
        found.map(|(op, _)| *op).ok_or_else(|| {
            format!("op must be one of {}, but was {}.", op_names().join(", "), echo_quoted(&name))
        })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Box<RawValue>")]
pub(super) struct Aggregate {
    pub(super) function: Function,
    pub(super) field: Option<String>,
    /// The column's name, if the caller chooses it.
    pub(super) alias: Option<String>,
}

/// Reads `{"function": "sum", "field": "amount"}`, `sum(amount)` and `count`.
impl TryFrom<Box<RawValue>> for Aggregate {
    type Error = String;

    fn try_from(written: Box<RawValue>) -> Result<Self, String> {
        let written = written.get();
        let (mut function, mut field, mut alias, mut is_sound) =
            (json::text(written).map(String::from), None, None, true);
        if let Some((name, rest)) =
            function.clone().as_deref().and_then(|text| text.trim().strip_suffix(')')?.split_once('('))
        {
            (function, field) = (Some(name.to_owned()), Some(rest.to_owned()));
        }
        json::each_member(written, |key, value| {
            let text = (value != "null").then(|| json::plain(value).into_owned());
            match &*fold(key) {
                "function" | "fn" | "op" => function = text,
                "field" => field = text,
                "as" | "alias" => alias = text,
                _ => is_sound = false,
            }
        });
        let function = match function.map(|name| fold(&name)).as_deref().filter(|_| is_sound) {
            Some("count") => Function::Count,
            Some("sum") => Function::Sum,
            Some("min") => Function::Min,
            Some("max") => Function::Max,
            Some("avg" | "average") => Function::Avg,
            _ => {
                return Err(format!(
                    "An aggregate has a function (count, sum, min, max or avg) and a field, but this was {}. To count \
                 distinct values, group by them.",
                    echo_quoted(written)
                ));
            }
        };
        Ok(Self { function, field, alias })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Function {
    Count,
    Sum,
    Min,
    Max,
    Avg,
}

pub(super) struct Order {
    pub(super) name: String,
    pub(super) descending: bool,
}

fn even_null<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Box::deserialize(json).map(Some)
}

impl Question {
    /// The schema that a model is shown, with one way to say each thing.
    pub(crate) fn listed_schema() -> Value {
        let text = json!({"type": "string"});
        let described = |description: &str| json!({"type": "string", "description": description});
        let list = |items: Value| json!({"type": "array", "items": items});
        let condition = |field: &Value| {
            json!({"type": "object", "required": ["field", "op"], "properties": {
                "field": field,
                "op": {"type": "string", "enum": op_names()},
                "value": described("A JSON list for in, notIn and between"),
            }})
        };
        let functions = json!({"type": "string", "enum": ["count", "sum", "min", "max", "avg"]});
        json!({"type": "object", "required": ["tool"], "properties": {
            "tool": text,
            "arguments": {"type": "object", "properties": {}, "description": "The tool's own, less paging"},
            "from": described("The list to read, if the result has several"),
            "unnest": described("A list in each row, such as lines, to get a row for each item"),
            "where": list(condition(&text)),
            "fields": list(text.clone()),
            "groupBy": list(described("A field, or day(field), month(field), year(field)")),
            "aggregate": list(json!({"type": "object", "required": ["function"], "properties": {"function": functions, "field": text}})),
            "having": list(condition(&described("Such as count or sum(amount)"))),
            "sortBy": list(described("Such as name, count desc or sum(amount) desc")),
            "limit": {"type": "integer", "default": 100},
            "offset": {"type": "integer"},
        }})
    }

    /// The type model that checks a question, and takes the other ways too.
    pub(crate) fn input_model() -> Value {
        let (text, any) = (json!({"kind": "string"}), json!({"kind": "any"}));
        let list = |items: &Value| json!({"kind": "list", "items": items});
        let (conditions, count) =
            (list(&json!({"kind": "bean", "bean": 0})), json!({"kind": "integer", "bits": 32, "min": 0}));
        json!({
            "properties": [
                {"name": "tool", "required": true, "type": text, "aliases": ["name"]},
                {"name": "arguments", "type": {"kind": "map", "items": any}, "aliases": ["args"]},
                {"name": "from", "type": text},
                {"name": "unnest", "type": text},
                {"name": "where", "type": conditions, "aliases": ["filter", "filters"]},
                {"name": "fields", "type": list(&text), "aliases": ["select"]},
                {"name": "groupBy", "type": list(&text)},
                {"name": "aggregate", "type": list(&any), "aliases": ["aggregates"]},
                {"name": "having", "type": conditions},
                {"name": "sortBy", "type": list(&any), "aliases": ["orderBy", "sort"]},
                {"name": "limit", "default": 100, "type": count},
                {"name": "offset", "type": count},
            ],
            "beans": [{"name": "condition", "properties": [
                {"name": "field", "required": true, "type": text},
                {"name": "op", "required": true, "type": text, "aliases": ["operator"]},
                {"name": "value", "nullable": true, "type": any, "aliases": ["values"]},
            ]}],
        })
    }

    /// Reads the canonical JSON of what the model has passed.
    pub(crate) fn parse(json: &str) -> Result<Self, String> {
        // The place is one in the canonical text, which the caller has not seen.
        let without_place =
            |cause: String| cause.rsplit_once(" at line ").map_or(&*cause, |(why, _)| why).to_owned();
        let mut question: Self =
            serde_json::from_str(json).map_err(|cause| without_place(cause.to_string()))?;
        // Some clients fill in every input.
        question.from.take_if(|name| name.trim().is_empty());
        question.unnest.take_if(|name| name.trim().is_empty());
        let Self { conditions, fields, group_by, aggregate, having, sort_by, .. } = &question;
        let lengths =
            [conditions.len(), fields.len(), group_by.len(), aggregate.len(), having.len(), sort_by.len()];
        if lengths.iter().any(|length| *length > MOST_TERMS) {
            return Err(format!("Each list of a query may have {MOST_TERMS} items."));
        }
        let names = conditions.iter().chain(having).map(|it| &it.field).chain(fields).chain(group_by);
        let names = names.chain(aggregate.iter().flat_map(|it| it.field.iter().chain(&it.alias)));
        let names = names.chain(&question.from).chain(&question.unnest).map(String::as_str);
        if names.chain(sort_by.iter().map(|it| it.get())).any(|name| name.len() > LONGEST_NAME) {
            return Err(format!("A field's name may have {LONGEST_NAME} bytes."));
        }
        if !having.is_empty() && !question.is_grouped() {
            return Err("having is for groups. Add groupBy, or use where.".into());
        }
        if question.unnest.as_ref().is_some_and(|name| name.contains('.')) {
            return Err("unnest takes a list that stands right in the row, with no dot in its name.".into());
        }
        Ok(question)
    }

    pub(super) fn is_grouped(&self) -> bool {
        !self.group_by.is_empty() || !self.aggregate.is_empty()
    }

    /// Reads `amount`, `amount desc`, `-amount` and `{"field": "amount", "direction": "desc"}`.
    pub(super) fn orders(&self) -> Result<Vec<Order>, String> {
        let mut orders = Vec::new();
        for written in &self.sort_by {
            let written = written.get();
            match json::text(written) {
                Some(text) => orders.extend(text.split(',').map(order_of_text)),
                None => orders.push(order_of_object(written).ok_or_else(|| {
                    format!(
                        "sortBy takes a field and perhaps a direction, as in \"amount desc\", but not {}.",
                        echo_quoted(written)
                    )
                })?),
            }
        }
        orders.truncate(MOST_TERMS);
        Ok(orders)
    }
}

fn is_descending(word: &str) -> Option<bool> {
    match &*fold(word) {
        "desc" | "descending" => Some(true),
        "asc" | "ascending" => Some(false),
        _ => None,
    }
}

fn order_of_text(text: &str) -> Order {
    let text = text.trim();
    let worded = text.rsplit_once([' ', ':']).and_then(|(name, word)| Some((name, is_descending(word)?)));
    let (name, descending) =
        worded.or_else(|| Some((text.strip_prefix('-')?, true))).unwrap_or((text, false));
    Order { name: name.trim().to_owned(), descending }
}

fn order_of_object(object: &str) -> Option<Order> {
    let (mut name, mut descending) = (None, Some(false));
    json::each_member(object, |key, value| match &*fold(key) {
        "field" => name = json::text(value),
        "desc" | "descending" => descending = descending.and(json::plain(value).parse().ok()),
        "direction" | "dir" | "order" => descending = descending.and(is_descending(&json::plain(value))),
        _ => descending = None,
    });
    Some(Order { name: name?.into_owned(), descending: descending? })
}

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
    #[serde(default, rename = "where")]
    pub(super) conditions: Vec<Condition>,
    #[serde(default)]
    pub(super) fields: Vec<String>,
    #[serde(default)]
    pub(super) group_by: Vec<String>,
    #[serde(default)]
    pub(super) aggregate: Vec<Aggregate>,
    #[serde(default)]
    sort_by: Vec<Box<RawValue>>,
    pub(super) limit: usize,
    #[serde(default)]
    pub(super) offset: usize,
}

#[derive(Deserialize)]
pub(super) struct Condition {
    pub(super) field: String,
    pub(super) op: Op,
    /// `None` if it is left out, which is not the same as null.
    #[serde(default, deserialize_with = "even_null")]
    pub(super) value: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Op {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    In,
    NotIn,
    Contains,
    StartsWith,
    IsNull,
    NotNull,
}

#[derive(Deserialize)]
pub(super) struct Aggregate {
    pub(super) function: Function,
    pub(super) field: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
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
    /// The type model that checks a question, and gives it the form that this type reads.
    pub(crate) fn input_model() -> Value {
        let (text, any) = (json!({"kind": "string"}), json!({"kind": "any"}));
        let list = |items: &Value| json!({"kind": "list", "items": items});
        let choice = |values: &str| {
            let value = |pair: &str| match pair.split_once(':') {
                Some((label, code)) => json!({"label": label, "code": code}),
                None => json!({"label": pair}),
            };
            json!({"kind": "choice", "values": values.split(' ').map(value).collect::<Value>()})
        };
        let ops =
            choice("eq:= ne:!= lt:< le:<= gt:> ge:>= in notIn contains startsWith isNull notNull:isNotNull");
        json!({
            "properties": [
                {"name": "tool", "required": true, "type": text, "aliases": ["name"]},
                {"name": "arguments", "type": {"kind": "map", "items": any}, "aliases": ["args"],
                 "description": "The tool's own, less paging"},
                {"name": "from", "type": text, "description": "The list to read, if the result has several"},
                {"name": "where", "type": list(&json!({"kind": "bean", "bean": 0})), "aliases": ["filter", "filters"],
                 "description": "All must hold"},
                {"name": "fields", "type": list(&text), "aliases": ["select"]},
                {"name": "groupBy", "type": list(&text), "description": "Fields, or day(field), month(field), year(field)"},
                {"name": "aggregate", "type": list(&json!({"kind": "bean", "bean": 1})), "aliases": ["aggregates"]},
                {"name": "sortBy", "type": list(&any), "aliases": ["orderBy", "sort"],
                 "description": "Such as: name, count desc, sum(amount) desc"},
                {"name": "limit", "default": 100, "type": {"kind": "integer", "bits": 32, "min": 0}},
                {"name": "offset", "type": {"kind": "integer", "bits": 32, "min": 0}},
            ],
            "beans": [
                {"name": "condition", "properties": [
                    {"name": "field", "required": true, "type": text},
                    {"name": "op", "required": true, "type": ops, "aliases": ["operator"]},
                    {"name": "value", "nullable": true, "type": any, "aliases": ["values"]},
                ]},
                {"name": "aggregate", "properties": [
                    {"name": "function", "required": true, "type": choice("count sum min max avg:average"),
                     "aliases": ["op", "fn"]},
                    {"name": "field", "type": text},
                ]},
            ],
        })
    }

    /// Reads the canonical JSON of what the model has passed.
    pub(crate) fn parse(json: &str) -> Result<Self, String> {
        let question: Self = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
        let Self { conditions, fields, group_by, aggregate, sort_by, .. } = &question;
        if [conditions.len(), fields.len(), group_by.len(), aggregate.len(), sort_by.len()]
            .iter()
            .any(|n| *n > MOST_TERMS)
        {
            return Err(format!(
                "where, fields, groupBy, aggregate and sortBy may each have {MOST_TERMS} items."
            ));
        }
        let mut names =
            conditions.iter().map(|it| &*it.field).chain(fields.iter().chain(group_by).map(|it| &**it));
        let mut more =
            aggregate.iter().filter_map(|it| it.field.as_deref()).chain(sort_by.iter().map(|it| it.get()));
        if names.any(|name| name.len() > LONGEST_NAME) || more.any(|name| name.len() > LONGEST_NAME) {
            return Err(format!("A field's name may have {LONGEST_NAME} bytes."));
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

//! Suggestions for an argument of a prompt or a template: from its completer, or else from its schema.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Request;
use crate::catalogue::Item;
use crate::context::OperationId;
use crate::host::Reply;
use crate::item_kind::ItemKind;
use crate::policy::{Attempt, Outcome};
use crate::rpc::{Fault, ResultWriter, parse_field};
use crate::shared::decode;

const MOST_VALUES: usize = 100;

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Reference {
    #[serde(rename = "ref/prompt")]
    Prompt { name: String },
    #[serde(rename = "ref/resource")]
    Resource { uri: String },
}

#[derive(Deserialize)]
struct Argument {
    name: String,
    #[serde(default)]
    value: String,
}

#[derive(Default, Deserialize)]
struct Filled {
    arguments: Option<BTreeMap<String, String>>,
}

pub(super) async fn complete(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    let (params, catalogue) = (request.params, &request.engine.catalogue);
    let argument: Argument = parse_field("argument", params.argument)?;
    let (item, kind, key) = match parse_field("ref", params.reference)? {
        Reference::Prompt { name } => (catalogue.find(ItemKind::Prompt, &name), ItemKind::Prompt, name),
        Reference::Resource { uri } => (catalogue.find_resource(&uri), ItemKind::Resource, uri),
    };
    let item = request.visible(item.into_iter().collect()).await.pop();
    let item = item.ok_or_else(|| Fault::unknown(kind.noun(), &key))?;
    let mut values = match item.completers.get(&argument.name) {
        Some(operation) => run_completer(request, &item, *operation, &argument.value).await?,
        None => choices(&item.schema()["properties"][&argument.name], &argument.value),
    };
    let total = values.len();
    values.truncate(MOST_VALUES);
    let mut result = request.result(0);
    result
        .key("completion")
        .value(&json!({"values": values, "total": total, "hasMore": total > MOST_VALUES}));
    Ok(result)
}

fn choices(property: &Value, typed: &str) -> Vec<String> {
    let all = if property["type"] == "boolean" { &json!([true, false]) } else { &property["enum"] };
    let typed = typed.to_lowercase();
    let text = |choice: &Value| choice.as_str().map_or_else(|| choice.to_string(), str::to_owned);
    all.as_array()
        .into_iter()
        .flatten()
        .map(text)
        .filter(|text| text.to_lowercase().starts_with(&typed))
        .collect()
}

/// The operation receives `{value, arguments}` and replies with a list of strings.
async fn run_completer(
    request: &Request<'_>,
    item: &Item,
    operation: OperationId,
    typed: &str,
) -> Result<Vec<String>, Fault> {
    let context = request.params.context;
    let filled: Filled = if context.is_some() { parse_field("context", context)? } else { Filled::default() };
    let arguments = json!({"value": typed, "arguments": filled.arguments.unwrap_or_default()}).to_string();
    let context = &request.context(false);
    let attempt = Attempt {
        entry: &item.entry,
        operation,
        input: None,
        arguments: Some(&arguments),
        context,
        host: &request.peer.host,
    };
    match request.engine.policy.call(attempt).await {
        Outcome::Replied(Reply::Json(values)) => Ok(decode(values.as_bytes()).unwrap_or_default()),
        Outcome::Replied(Reply::Failed(reason)) | Outcome::Refused(reason) => Err(Fault::internal(reason)),
        _ => Ok(Vec::new()),
    }
}

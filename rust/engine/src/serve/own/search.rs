//! `search_tools`, which finds only what its caller may call.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::Failure;
use crate::catalogue::{Item, OwnTool, overview};
use crate::host::Reply;
use crate::item_kind::ItemKind;
use crate::rpc::Writer;
use crate::serve::Request;

/// Only the start of a longer query is read.
const QUERY_CHARACTERS: usize = 2000;

#[derive(Deserialize)]
struct Search {
    query: String,
    limit: usize,
}

/// The entry of `search_tools` in the list of a caller who may use these tools.
pub(in crate::serve) fn search_entry(request: &Request<'_>, search: &Item, visible: &[Arc<Item>]) -> Vec<u8> {
    let description = format!("{} {}", search.description.as_deref().unwrap_or_default(), subjects(visible));
    search.entry_with(request.client.revision, Some(&description), search.listed_schema())
}

fn subjects(visible: &[Arc<Item>]) -> String {
    match (visible.len(), overview(visible)) {
        (0, _) => "There are none.".into(),
        (1, _) => format!("There is one: {}.", visible[0].name),
        (count, subjects) if subjects.is_empty() => format!("There are {count}."),
        (count, subjects) => format!("There are {count}, about: {subjects}."),
    }
}

pub(super) async fn search(request: &Request<'_>, arguments: &str) -> Result<Reply, Failure> {
    let Search { query, limit } = serde_json::from_str(arguments).map_err(|cause| cause.to_string())?;
    let query = query.char_indices().nth(QUERY_CHARACTERS).map_or(&*query, |(end, _)| &query[..end]).trim();
    let (engine, catalogue) = (request.engine, &request.engine.catalogue);
    let searchable = match catalogue.indexed() {
        Some(searchable) => searchable,
        None => {
            request
                .compute({
                    let engine = engine.clone();
                    move || engine.catalogue.index()
                })
                .await?
        }
    };
    let named = catalogue.find(ItemKind::Tool, query);
    let others = searchable.rank(query).filter(|tool| tool.name != query).cloned();
    let mut ranked = named
        .into_iter()
        .chain(others)
        .filter(|tool| engine.policy.permissions.may_see(&request.peer.caller, &tool.entry));
    // The host may have to be asked, so it is asked about the best few, and about more only if it refuses those.
    let (mut found, mut batch) = (Vec::new(), limit);
    while found.len() < limit {
        let candidates: Vec<_> = ranked.by_ref().take(batch).collect();
        if candidates.is_empty() {
            break;
        }
        found.extend(request.visible(candidates).await);
        batch = batch.saturating_mul(8);
    }
    found.truncate(limit);
    if found.is_empty() {
        let note = format!(
            "No tool matches. Try other words. {}",
            subjects(&request.visible(catalogue.tools()).await)
        );
        return Ok(noted("[]", &note));
    }
    Ok(listed(&found, engine.settings.query.max_result_bytes))
}

/// The best tool is listed whatever its size.
fn listed(found: &[Arc<Item>], budget: usize) -> Reply {
    let mut json = String::from("[");
    for (count, tool) in found.iter().enumerate() {
        let relay = if tool.is_read_only() { OwnTool::CallRead } else { OwnTool::CallWrite };
        let mut entry = Writer::opening("{");
        entry
            .key("name")
            .string(&tool.name)
            .optional("description", tool.description.as_ref().or(tool.title.as_ref()));
        entry.key("inputSchema").raw(tool.input_schema()).key("callWith").string(relay.name()).syntax("}");
        let entry = entry.into_bytes();
        if count > 0 && json.len() + entry.len() + 2 > budget {
            let note = format!(
                "Only the best {count} fit in {budget} bytes. For the others, search with more exact words."
            );
            return noted(&(json + "]"), &note);
        }
        json.extend([if count > 0 { "," } else { "" }, &*String::from_utf8_lossy(&entry)]);
    }
    Reply::Text(json + "]")
}

fn noted(json: &str, note: &str) -> Reply {
    Reply::Json(format!(r#"{{"json":{json},"note":{}}}"#, json!(note)))
}

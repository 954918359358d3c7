//! What the console shows beside the answers of MCP itself.

use std::sync::Arc;

use bytes::Bytes;
use http::StatusCode;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use serde_json::{Value, json};

use crate::audit::Filter;
use crate::caller::Caller;
use crate::engine::Engine;
use crate::exchange::{RequestHead, Response, respond};
use crate::host::Host;
use crate::item_kind::ItemKind;
use crate::revision::Revision;
use crate::rpc::{Fault, Writer};
use crate::shared::encode;

/// Audit records hold every caller's arguments, so neither a key nor the metrics' scope is enough.
const OPERATOR_SCOPE: &str = "mcp:audit";

/// Answers a known caller's GET below `/console/`.
pub(crate) async fn data(
    engine: &Engine,
    head: &RequestHead,
    caller: &Arc<Caller>,
    host: &Arc<dyn Host>,
) -> Result<Response, Fault> {
    let body = match head.route() {
        "/console/activity" => encode(&activity(engine, caller, host).await),
        "/console/tools" => tools(engine, caller, host).await,
        "/console/schemas" => encode(&schemas(engine, caller, host).await),
        "/console/audit" if caller.holds(OPERATOR_SCOPE) => {
            let filter = Filter::parse(head.uri.query().unwrap_or_default());
            let filter = filter.map_err(|why| Fault::refused(StatusCode::BAD_REQUEST, &why))?;
            encode(&engine.policy.recorder.audit.search(filter).await?)
        }
        "/console/audit" => {
            let why = format!("Audit records are for holders of the scope {OPERATOR_SCOPE}.");
            return Err(Fault::refused(StatusCode::FORBIDDEN, &why));
        }
        _ => return Err(Fault::refused(StatusCode::NOT_FOUND, "The console has nothing at this path.")),
    };
    Ok(respond(StatusCode::OK, &[(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-store")], body))
}

/// Every tool that this caller may use, also those that tool search keeps out of the list.
async fn tools(engine: &Engine, caller: &Arc<Caller>, host: &Arc<dyn Host>) -> Bytes {
    let all = engine.catalogue.tools();
    let visible = engine.policy.permissions.visible(caller, all, |item| &item.entry, host).await;
    let mut list = Writer::opening("[");
    for item in &visible {
        list.syntax(item.listed(Revision::Jul2026));
    }
    list.syntax("]");
    list.into_bytes().into()
}

/// The input schemas of prompts and URI templates, which MCP's lists leave out, by kind and name.
async fn schemas(engine: &Engine, caller: &Arc<Caller>, host: &Arc<dyn Host>) -> Value {
    let pages = [ItemKind::Prompt, ItemKind::Template].map(|kind| engine.catalogue.page(kind, 0, usize::MAX));
    let all = pages.into_iter().flatten().flat_map(|page| page.items).collect();
    let visible = engine.policy.permissions.visible(caller, all, |item| &item.entry, host).await;
    visible.iter().map(|item| (format!("{} {}", item.kind.noun(), item.name), item.schema())).collect()
}

/// Everybody's figures for what this caller may use, and its own last calls.
async fn activity(engine: &Engine, caller: &Arc<Caller>, host: &Arc<dyn Host>) -> Value {
    let policy = &engine.policy;
    let entries = policy.permissions.visible(caller, policy.entries.all(), Arc::as_ref, host).await;
    let (is_operator, tool_file) = (caller.holds(OPERATOR_SCOPE), engine.tool_file.get());
    json!({
        "caller": caller.name,
        "isOperator": is_operator,
        "toolFile": tool_file.as_deref().filter(|_| is_operator),
        // Tells the page when to list again.
        "loadedMillis": tool_file.as_deref().map(|file| json!(file)["loadedMillis"].take()),
        "tools": Vec::from_iter(entries.iter().map(|entry| entry.usage())),
        "recent": policy.recorder.recent_calls(Some(caller)),
    })
}

//! What the console shows beside the answers of MCP itself.

use std::sync::Arc;

use http::StatusCode;
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use serde_json::{Value, json};

use crate::audit::Filter;
use crate::caller::Caller;
use crate::engine::Engine;
use crate::exchange::{RequestHead, Response, respond};
use crate::host::Host;
use crate::rpc::Fault;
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

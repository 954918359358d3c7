//! What happens to an HTTP request before its body is read, and the routes that are not MCP.

use std::sync::Arc;

use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::refusal;
use crate::caller::Caller;
use crate::exchange::{RequestHead, Response, respond};
use crate::host::Host;
use crate::policy::{Health, Policy, preflight};
use crate::rpc::Fault;
use crate::{console, monitor};

pub(crate) enum Admission {
    /// The request goes on, as this caller.
    Admitted(Arc<Caller>),
    Answered(Response),
}

/// Checks where a request comes from and who sends it, and answers it unless it is for MCP.
pub(crate) async fn admit(policy: &Policy, head: &RequestHead, host: &Arc<dyn Host>) -> Admission {
    let access = &policy.access;
    // Health follows the key file, and a balancer that has seen DOWN sends no key to make us read it.
    if head.method != Method::POST && head.route() == "/health" {
        Box::pin(access.refresh_keys()).await;
    }
    let answer = match access.check_site(head).err().map(Err).or_else(|| open_route(policy, head)) {
        Some(answer) => answer,
        None => match access.identify(head, host).await {
            Ok(caller) if head.method == Method::GET && head.route() == "/metrics" => {
                metrics(policy, &caller)
            }
            Ok(caller) => return Admission::Admitted(caller),
            Err(cause) => Err(access.refuse(head, &cause, &policy.entries)),
        },
    };
    let mut response = answer.unwrap_or_else(refusal);
    access.add_cors_headers(head, &mut response);
    Admission::Answered(response)
}

/// The answers that need no credentials.
fn open_route(policy: &Policy, head: &RequestHead) -> Option<Result<Response, Fault>> {
    match head.method {
        Method::OPTIONS => Some(Ok(preflight(head))),
        Method::GET | Method::HEAD if head.route() == "/health" => Some(Ok(health(policy))),
        // A browser cannot send a key when it navigates, and the page holds no data.
        Method::GET if policy.access.has_console && head.route() == "/console" => Some(Ok(console::page())),
        Method::GET | Method::HEAD => {
            let (_, name) = head.route().split_once("/.well-known/")?;
            Some(policy.access.document(name, head, &policy.entries).map(|body| json(StatusCode::OK, &body)))
        }
        _ => None,
    }
}

/// For load balancers, which hold no key; so it tells nothing more.
fn health(policy: &Policy) -> Response {
    match policy.health() {
        Health::Up => json(StatusCode::OK, &json!({"status": "UP"})),
        // One caller's hung calls must not take the server away from the others.
        Health::Degraded => json(StatusCode::OK, &json!({"status": "DEGRADED"})),
        Health::Down(_) => json(StatusCode::SERVICE_UNAVAILABLE, &json!({"status": "DOWN"})),
    }
}

fn metrics(policy: &Policy, caller: &Caller) -> Result<Response, Fault> {
    policy.permissions.check_metrics_reader(caller)?;
    Ok(uncached(StatusCode::OK, "text/plain; version=0.0.4; charset=utf-8", monitor::prometheus(policy)))
}

fn json(status: StatusCode, body: &Value) -> Response {
    uncached(status, "application/json", body.to_string())
}

fn uncached(status: StatusCode, content_type: &'static str, body: String) -> Response {
    respond(status, &[(CONTENT_TYPE, content_type), (CACHE_CONTROL, "no-store")], body)
}

//! Sends an endpoint's request to the application's own container, and waits for it on the calling thread.

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use graft_engine::Engine;
use graft_engine::context::CallContext;
use graft_engine::endpoint::{self, FIRST_BYTES, Outgoing, Plan};
use graft_engine::host::Reply;
use parking_lot::RwLock;
use ureq::tls::TlsConfig;
use ureq::{Agent, SendBody};

const MOST_PLANS: usize = 4096;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For a request that serves a check, and so has no deadline of its own.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(10);
/// As many as may run at once.
const KEPT_CONNECTIONS: usize = 200;
/// What is read of an answer before the caller is charged for it.
const UNCOUNTED: usize = 256 << 10;
/// The bytes, and their text.
const COPIES: usize = 2;

/// One server's way to the application's endpoints.
#[derive(Default)]
pub struct Endpoints {
    agent: OnceLock<Agent>,
    /// By their JSON, so that nothing need be forgotten when a tool is removed.
    plans: RwLock<HashMap<Box<[u8]>, Arc<Plan>>>,
}

impl Endpoints {
    /// Makes one request for a running job. The plan and the request are JSON from the host.
    pub fn call(&self, engine: &Engine, plan: &[u8], outgoing: &[u8], context: &CallContext) -> Reply {
        let described = self.plan(plan).and_then(|plan| Ok((plan, serde_json::from_slice(outgoing)?)));
        match described {
            Ok((plan, outgoing)) => {
                self.exchange(engine, &plan, &outgoing, context).unwrap_or_else(Reply::Failed)
            }
            Err(cause) => {
                Reply::Failed(format!("The engine cannot read the endpoint's description: {cause}."))
            }
        }
    }

    fn plan(&self, json: &[u8]) -> serde_json::Result<Arc<Plan>> {
        if let Some(plan) = self.plans.read().get(json) {
            return Ok(plan.clone());
        }
        let (plan, mut plans) = (Arc::new(serde_json::from_slice::<Plan>(json)?), self.plans.write());
        if plans.len() >= MOST_PLANS {
            plans.clear();
        }
        plans.insert(json.into(), plan.clone());
        Ok(plan)
    }

    fn exchange(
        &self,
        engine: &Engine,
        plan: &Plan,
        outgoing: &Outgoing<'_>,
        context: &CallContext,
    ) -> Result<Reply, String> {
        let files = || engine.open_files(context).ok_or("This server keeps no files.");
        let (mut head, body) = outgoing.request(context.head.as_deref())?.into_parts();
        let has_body = !body.is_empty() || matches!(head.method.as_str(), "POST" | "PUT" | "PATCH");
        let response = if outgoing.sends_files() {
            let mut body = outgoing.file_body(&files()?, &mut head.headers)?;
            self.send(http::Request::from_parts(head, SendBody::from_reader(&mut body)), context)
                .map_err(not_taken)
        } else if has_body {
            self.send(http::Request::from_parts(head, body), context).map_err(broken)
        } else {
            self.send(http::Request::from_parts(head, ()), context).map_err(broken)
        };
        let (head, body) = response?.into_parts();
        let (mut rest, mut bytes) = (body.into_reader(), Vec::with_capacity(4096));
        (&mut rest).take(FIRST_BYTES as u64).read_to_end(&mut bytes).map_err(broken)?;
        if endpoint::is_file(plan, &head, &bytes) {
            return endpoint::download(plan, &head, (&bytes, rest), &files()?, context);
        } else if bytes.len() == FIRST_BYTES {
            read_rest(rest, &mut bytes, context)?;
        }
        let reply = endpoint::reply(plan, outgoing.expected, &head, &bytes, Some(context));
        Ok(if outgoing.sends_files() { endpoint::explain_refused_file(reply) } else { reply })
    }

    /// Waits for twice the call's time limit, since its permit should last for as long as the handler runs.
    fn send(
        &self,
        request: http::Request<impl ureq::AsSendBody>,
        context: &CallContext,
    ) -> Result<http::Response<ureq::Body>, ureq::Error> {
        let millis = serde_json::from_slice(&context.query(b"\"timeoutMillis\"")).unwrap_or(0);
        let limit = Some((2 * Duration::from_millis(millis)).max(SHORTEST_TIMEOUT));
        let agent = self.agent.get_or_init(agent);
        let request = agent.configure_request(request).timeout_send_body(limit);
        agent.run(request.timeout_recv_response(limit).timeout_recv_body(limit).build())
    }
}

fn agent() -> Agent {
    // The other end is this very process, whose certificate is for its public name.
    let tls = TlsConfig::builder().disable_verification(true);
    Agent::config_builder()
        .tls_config(tls.unversioned_rustls_crypto_provider(crate::crypto::provider()).build())
        .proxy(None)
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent("mcp-graft")
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .max_idle_connections(KEPT_CONNECTIONS)
        .max_idle_connections_per_host(KEPT_CONNECTIONS)
        .input_buffer_size(64 << 10)
        .output_buffer_size(32 << 10)
        .build()
        .new_agent()
}

/// Reads the rest of an answer into memory that is charged to the caller.
fn read_rest(mut body: impl Read, bytes: &mut Vec<u8>, context: &CallContext) -> Result<(), String> {
    let mut room = UNCOUNTED - bytes.len();
    while (&mut body).take(room as u64).read_to_end(bytes).map_err(broken)? == room {
        room = bytes.len() / 2;
        if context.query(format!("{{\"hold\":{}}}", COPIES * room).as_bytes()) != b"true" {
            return Err(format!(
                "The endpoint ran, but this caller has no memory left for an answer of over {} kB (maxMemoryBytes). \
                 Ask for less. Do not repeat a write without checking the current state.",
                bytes.len() / 1000
            ));
        }
        bytes.reserve_exact(room);
    }
    Ok(())
}

/// A container hangs up on a large body that its application has refused, and its answer is then lost.
fn not_taken(cause: ureq::Error) -> String {
    format!(
        "{} The application may have refused the file, for its size or for want of a permission.",
        broken(cause)
    )
}

fn broken(cause: impl std::fmt::Display) -> String {
    format!(
        "The application gave no whole answer ({cause}). Do not repeat a write without checking the current state."
    )
}

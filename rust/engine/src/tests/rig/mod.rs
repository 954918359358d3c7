//! A server in a test's hands.

mod ends;
mod store;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use http::{HeaderMap, HeaderName, Method};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use crate::Engine;
use crate::exchange::{Mount, MountKind, RequestHead};
use crate::host::{Host, Job};
use crate::policy::{BodyError, BodySource, Policy, PolicyIo};
use crate::services::testing::World;

pub(super) use ends::{Exchange, Run};
pub(super) use store::{SharedStore, shared_world};

pub(super) const ALICE: &str = "alice-0123456789abcdef0123456789abcdef";
pub(super) const BOB: &str = "bob-0123456789abcdef0123456789abcdef";
pub(super) const MINUTE: Duration = Duration::from_secs(60);

/// A server with a few of everything, and the headers with which a client calls it.
#[derive(Clone)]
pub(super) struct Rig {
    pub(super) world: Rc<World>,
    pub(super) engine: Arc<Engine>,
    pub(super) host: Arc<dyn Host>,
    headers: HeaderMap,
}

impl Rig {
    pub(super) fn new() -> Self {
        Self::with(json!({}))
    }

    pub(super) fn with(settings: Value) -> Self {
        Self::in_world(Rc::new(World::new()), settings)
    }

    pub(super) fn in_world(world: Rc<World>, settings: Value) -> Self {
        let access = json!({"keys": [{"name": "alice", "key": ALICE}, {"name": "bob", "key": BOB}], "writers": ["alice"]});
        Self::guarded(world, settings, access, PolicyIo::default())
    }

    pub(super) fn guarded(world: Rc<World>, settings: Value, access: Value, io: PolicyIo) -> Self {
        let services = world.services.clone();
        let policy =
            Policy::new(serde_json::from_value(access).unwrap(), "http", services.clone(), io).unwrap();
        let engine = Engine::new(serde_json::from_value(settings).unwrap(), policy, services);
        let rig = Self { host: world.jobs.clone(), world, engine, headers: HeaderMap::new() };
        let open = json!({"type": "object"});
        let tools = json!([
            {"name": "plain", "inputSchema": open, "policy": {"effect": "readOnly"}},
            {"name": "asking", "inputSchema": open, "asks": true},
            {"name": "long", "inputSchema": open, "asks": true, "task": "optional"},
            {"name": "erase", "inputSchema": open, "asks": true, "policy": {"effect": "destructive"}},
        ]);
        let resources = json!([{"name": "order", "uri": "orders://{no}"}]);
        rig.command("add", json!({"tools": tools, "resources": resources})).unwrap();
        rig.header("host", "localhost").header("x-api-key", ALICE).header("content-type", "application/json")
    }

    pub(super) fn command(&self, name: &str, arguments: Value) -> Result<Value, Vec<String>> {
        self.engine.command(name, &to_raw_value(&arguments).unwrap())
    }

    /// A copy with a header set or, if the value is empty, removed.
    pub(super) fn header(&self, name: &str, value: &str) -> Self {
        let (mut copy, name) = (self.clone(), HeaderName::try_from(name).unwrap());
        match value {
            "" => copy.headers.remove(name),
            _ => copy.headers.insert(name, value.parse().unwrap()),
        };
        copy
    }

    /// The same server, with jobs that run on their request's thread.
    pub(super) fn in_container(self) -> Self {
        struct Container(Arc<dyn Host>);
        impl Host for Container {
            fn submit(&self, job: Job) {
                self.0.submit(job);
            }
            fn lends_request_thread(&self) -> bool {
                true
            }
        }
        Self { host: Arc::new(Container(self.host.clone())), ..self }
    }

    /// The same client, calling another server.
    pub(super) fn at(&self, other: &Self) -> Self {
        Self { headers: self.headers.clone(), ..other.clone() }
    }

    pub(super) fn send(&self, method: Method, path: &str, body: impl Into<Bytes>) -> Exchange {
        let mount = Arc::new(Mount { endpoint: "/mcp".into(), kind: MountKind::Loopback });
        let head = RequestHead {
            method,
            uri: path.parse().unwrap(),
            headers: self.headers.clone(),
            peer: "127.0.0.1".into(),
            mount,
        };
        let (engine, host, body) = (self.engine.clone(), self.host.clone(), Whole(body.into()));
        let pending = async move { engine.http(head, body, &host).await }.boxed();
        Exchange::begin(self.world.clone(), pending)
    }

    pub(super) fn get(&self, path: &str) -> Exchange {
        self.send(Method::GET, path, "")
    }

    pub(super) fn post(&self, message: Value) -> Exchange {
        self.send(Method::POST, "/mcp", message.to_string())
    }

    pub(super) fn request(&self, method: &str, params: Value) -> Exchange {
        self.post(request(method, params))
    }

    pub(super) fn call(&self, tool: &str) -> Exchange {
        self.request("tools/call", json!({"name": tool, "_meta": {"progressToken": "p"}}))
    }

    /// A copy that has shaken hands, and can do everything that its revision allows.
    pub(super) fn session(&self, revision: &str) -> Self {
        let mut reply = self.post(initialize(revision));
        self.header("mcp-session-id", &reply.header("mcp-session-id"))
    }

    /// A request of the stateless revision, from a client that can do everything unless `_meta` says otherwise.
    pub(super) fn stateless(&self, method: &str, mut params: Value) -> Exchange {
        params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!("2026-07-28");
        let declared = &mut params["_meta"]["io.modelcontextprotocol/clientCapabilities"];
        if declared.is_null() {
            *declared = everything();
        }
        let name =
            ["name", "uri", "taskId"].into_iter().find_map(|key| params[key].as_str()).unwrap_or_default();
        let mirrored = self
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", method)
            .header("mcp-name", name);
        mirrored.request(method, params)
    }

    /// The oldest job that waits for the host.
    #[track_caller]
    pub(super) fn job(&self) -> Run {
        self.world.advance(Duration::ZERO);
        assert!(!self.is_quiet(), "no job is waiting");
        Run(self.world.jobs.0.lock().remove(0))
    }

    pub(super) fn is_quiet(&self) -> bool {
        self.world.jobs.0.lock().is_empty()
    }
}

fn everything() -> Value {
    json!({"elicitation": {"form": {}, "url": {}}, "sampling": {}, "roots": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}})
}

pub(super) fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
}

pub(super) fn initialize(revision: &str) -> Value {
    request(
        "initialize",
        json!({"protocolVersion": revision, "capabilities": everything(), "clientInfo": {"name": "测试", "version": "1"}}),
    )
}

pub(super) fn cancellation() -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}})
}

/// A form of one whole number.
pub(super) fn form(message: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]});
    json!({"form": {"message": message, "schema": schema}})
}

pub(super) fn accept(n: impl Into<Value>) -> Value {
    json!({"action": "accept", "content": {"n": n.into()}})
}

pub(super) fn response(question: &Value, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": question["id"], "result": result})
}

/// The first text of a tool's result.
pub(super) fn text(message: &Value) -> &str {
    message["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {message}"))
}

struct Whole(Bytes);

impl BodySource for Whole {
    async fn read(self, _limit: usize) -> Result<Bytes, BodyError> {
        Ok(self.0)
    }
}

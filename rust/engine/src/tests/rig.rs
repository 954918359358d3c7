//! A server in a test's hands.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, ready};
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use http::{HeaderMap, HeaderName, Method};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use crate::exchange::{BodyError, BodySource, Mount, MountKind, RequestHead, Response, ResponseBody};
use crate::guard::{Guard, GuardIo};
use crate::host::{Host, Job, Reply};
use crate::services::testing::World;
use crate::store::{Store, StoreError, Stored};
use crate::{Engine, Idle};

pub(super) const ALICE: &str = "alice-0123456789abcdef0123456789abcdef";
pub(super) const BOB: &str = "bob-0123456789abcdef0123456789abcdef";
pub(super) const MINUTE: Duration = Duration::from_secs(60);

/// The memory store, passing for one that replicas share and that can go down.
pub(super) struct SharedStore {
    memory: Arc<dyn Store>,
    pub(super) is_down: AtomicBool,
}

impl SharedStore {
    fn when_up<'a, T: Send + 'a>(&'a self, step: impl FnOnce() -> Stored<'a, T>) -> Stored<'a, T> {
        if self.is_down.load(Ordering::SeqCst) {
            ready(Err(StoreError("The store is down.".into()))).boxed()
        } else {
            step()
        }
    }
}

impl Store for SharedStore {
    fn is_shared(&self) -> bool {
        true
    }
    fn get<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.when_up(|| self.memory.get(key))
    }
    fn put<'a>(&'a self, key: &'a str, value: Bytes, ttl: Duration) -> Stored<'a, ()> {
        self.when_up(|| self.memory.put(key, value, ttl))
    }
    fn swap<'a>(
        &'a self,
        key: &'a str,
        expected: Option<Bytes>,
        value: Bytes,
        ttl: Duration,
    ) -> Stored<'a, bool> {
        self.when_up(|| self.memory.swap(key, expected, value, ttl))
    }
    fn take<'a>(&'a self, key: &'a str) -> Stored<'a, Option<Bytes>> {
        self.when_up(|| self.memory.take(key))
    }
    fn count<'a>(&'a self, key: &'a str, ttl: Duration) -> Stored<'a, u64> {
        self.when_up(|| self.memory.count(key, ttl))
    }
    fn publish<'a>(&'a self, channel: &'a str, message: Bytes) -> Stored<'a, bool> {
        self.when_up(|| self.memory.publish(channel, message))
    }
    fn subscribe<'a>(&'a self, channel: &'a str) -> Stored<'a, BoxStream<'static, Bytes>> {
        self.when_up(|| self.memory.subscribe(channel))
    }
}

pub(super) fn shared_world() -> (Rc<World>, Arc<SharedStore>) {
    let mut world = World::new();
    let store = Arc::new(SharedStore { memory: world.services.store.clone(), is_down: false.into() });
    world.services.store = store.clone();
    (Rc::new(world), store)
}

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
        let services = world.services.clone();
        let guard =
            Guard::new(serde_json::from_value(access).unwrap(), "http", services.clone(), GuardIo::default())
                .unwrap();
        let engine = Engine::new(serde_json::from_value(settings).unwrap(), guard, services).unwrap();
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

    /// The same client, calling another server.
    pub(super) fn at(&self, other: &Self) -> Self {
        Self { headers: self.headers.clone(), ..other.clone() }
    }

    pub(super) fn send(&self, method: Method, path: &str, body: impl Into<Bytes>) -> Exchange {
        let mount = Arc::new(Mount { endpoint: "/mcp".into(), secure: false, kind: MountKind::Loopback });
        let head = RequestHead {
            method,
            uri: path.parse().unwrap(),
            headers: self.headers.clone(),
            peer: "127.0.0.1".into(),
            mount,
        };
        let (engine, host, body) = (self.engine.clone(), self.host.clone(), Whole(body.into()));
        let pending = async move { engine.http(head, body, &host).await }.boxed();
        let mut exchange = Exchange { world: self.world.clone(), pending, response: None };
        exchange.poll();
        exchange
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

/// A job in the host's hands.
pub(super) struct Run(pub(super) Job);

impl Run {
    pub(super) fn query(&self, query: Value) -> Value {
        serde_json::from_slice(&self.0.context.as_ref().unwrap().query(query.to_string().as_bytes())).unwrap()
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.query(json!("cancelled")) == true
    }

    pub(super) fn progress(&self, done: u32) {
        self.query(json!({"progress": {"progress": done, "message": "working"}}));
    }

    pub(super) fn reply(self, reply: Reply) {
        (self.0.done)(reply);
    }

    pub(super) fn finish(self) {
        self.reply(Reply::Text("done".into()));
    }

    /// Does what a tool that asks does: unwinds, or replies with the answers. Tells whether it had them.
    pub(super) fn ask(self, questions: Value) -> bool {
        let answers = self.query(json!({"ask": questions})).get("answers").map(Value::to_string);
        let is_answered = answers.is_some();
        self.reply(answers.map_or(Reply::Asked("{}".into()), Reply::Text));
        is_answered
    }
}

/// A request under way. Dropping it is the client going away.
pub(super) struct Exchange {
    world: Rc<World>,
    pending: BoxFuture<'static, Response>,
    response: Option<Response>,
}

impl Exchange {
    pub(super) fn poll(&mut self) -> Option<&mut Response> {
        if self.response.is_none() {
            self.response = self.world.poll(&mut self.pending);
        }
        self.response.as_mut()
    }

    #[track_caller]
    fn response(&mut self) -> &mut Response {
        self.poll().expect("no response has begun")
    }

    #[track_caller]
    pub(super) fn status(&mut self) -> u16 {
        self.response().status().as_u16()
    }

    pub(super) fn header(&mut self, name: &str) -> String {
        self.response().headers().get(name).map_or("", |value| value.to_str().unwrap()).into()
    }

    pub(super) fn is_idle(&mut self) -> bool {
        self.response().extensions().get::<Idle>().is_some()
    }

    /// The body, or a stream's next piece: `None` while it is silent, and `Some(None)` at its end.
    #[track_caller]
    pub(super) fn piece(&mut self) -> Option<Option<String>> {
        let world = self.world.clone();
        let piece = match self.response().body_mut() {
            ResponseBody::Whole(body) => Some(Some(body.clone())),
            ResponseBody::Stream(pieces) => world.poll(&mut pieces.next()),
        };
        piece.map(|piece| piece.map(|bytes| String::from_utf8(bytes.into()).unwrap()))
    }

    /// The body, or a stream's next message; null if there is none yet.
    #[track_caller]
    pub(super) fn json(&mut self) -> Value {
        while let Some(Some(piece)) = self.piece() {
            let data = piece.lines().find_map(|line| line.strip_prefix("data: ")).unwrap_or(&piece);
            if data.starts_with(['{', '[']) || piece.is_empty() {
                return serde_json::from_str(data).unwrap_or_default();
            }
        }
        Value::Null
    }

    #[track_caller]
    pub(super) fn result(&mut self) -> Value {
        let message = self.json();
        message.get("result").unwrap_or_else(|| panic!("no result in {message}")).clone()
    }

    /// The status and the error's code.
    #[track_caller]
    pub(super) fn refusal(&mut self) -> (u16, i64) {
        (self.status(), self.json()["error"]["code"].as_i64().unwrap_or_default())
    }

    pub(super) fn has_ended(&mut self) -> bool {
        self.json().is_null() && self.piece() == Some(None)
    }

    /// Where an HTTP+SSE stream says to post.
    pub(super) fn endpoint(&mut self) -> String {
        self.piece().flatten().unwrap().strip_prefix("event: endpoint\ndata: ").unwrap().trim().into()
    }
}

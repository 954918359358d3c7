//! An engine on the virtual clock, with a client and a host played by the fuzzer.

#[allow(dead_code)]
#[path = "../../../../rust/engine/src/services/testing.rs"]
mod world;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_channel::oneshot;
use futures_util::future::{BoxFuture, Shared, select};
use futures_util::{FutureExt, StreamExt};
use graft_engine::exchange::{Mount, MountKind, RequestHead, ResponseBody};
use graft_engine::host::{Job, Reply};
use graft_engine::policy::{BodyError, BodySource, Policy, PolicyIo};
use graft_engine::services::{Clock, Services, Spawner};
use graft_engine::{Connection, Engine};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Uri};
use parking_lot::Mutex;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use world::World;

const KEY: &str = "the-key-of-the-fuzzer";
const ASKING: u32 = 2;
const AUDITING: u32 = 9;
/// What the asking tool says once it has had an answer.
pub const ANSWERED: &str = "the user has answered";

pub struct Rig {
    world: World,
    engine: Arc<Engine>,
    spawner: Arc<Ending>,
    stdio: Connection,
    /// All that the client has been sent.
    heard: Arc<Mutex<String>>,
    end: Option<oneshot::Sender<()>>,
}

/// Ends all work with the rig, since work and engine hold each other.
struct Ending(Arc<dyn Spawner>, Shared<oneshot::Receiver<()>>);

impl Spawner for Ending {
    fn spawn(&self, work: BoxFuture<'static, ()>) {
        self.0.spawn(select(work, self.1.clone()).map(drop).boxed());
    }
}

struct Body(Bytes);

impl BodySource for Body {
    async fn read(self, _: usize) -> Result<Bytes, BodyError> {
        Ok(self.0)
    }
}

impl Rig {
    pub fn new() -> Self {
        let (world, (end, ended)) = (World::new(), oneshot::channel());
        let spawner = Arc::new(Ending(world.services.spawner.clone(), ended.shared()));
        let services = Services { spawner: spawner.clone(), ..world.services.clone() };
        let access = json!({"keys": [{"name": "alice", "key": KEY}], "writers": ["alice"], "audit": {"sinks": [AUDITING]}});
        let policy = Policy::new(
            serde_json::from_value(access).unwrap(),
            "http",
            services.clone(),
            PolicyIo::default(),
        );
        let engine =
            Engine::new(serde_json::from_value(json!({"pageSize": 2})).unwrap(), policy.unwrap(), services);
        engine.command("add", serde_json::from_str(include_str!("catalogue.json")).unwrap()).unwrap();
        let (heard, (stdio, mut lines)) = (Arc::<Mutex<String>>::default(), engine.connect());
        let log = heard.clone();
        spawner.spawn(Box::pin(async move {
            while let Some(line) = lines.next().await {
                log.lock().push_str(one_json_line(&line));
            }
        }));
        Self { world, engine, spawner, stdio, heard, end: Some(end) }
    }

    /// Sends a line over stdio.
    pub fn line(&self, line: &[u8]) {
        self.spawner.spawn(self.stdio.receive(Bytes::copy_from_slice(line)).boxed());
        self.settle();
    }

    /// Sends a method and a URI on one line, header lines, an empty line and a body. A usual header may be left out.
    pub fn request(&self, request: &[u8]) {
        let split = memchr::memmem::find(request, b"\n\n").unwrap_or(request.len());
        let Some(head) = parse_head(&request[..split]) else { return };
        let body = Body(Bytes::copy_from_slice(request[split..].trim_ascii_start()));
        let (engine, host, log) =
            (self.engine.clone(), self.world.services.workers.clone(), self.heard.clone());
        self.spawner.spawn(Box::pin(async move {
            let (head, body) = engine.http(head, body, &host).await.into_parts();
            log.lock().push_str(&format!("{head:?}"));
            match body {
                ResponseBody::Whole(body)
                    if head.headers.get("content-type").is_some_and(|kind| kind == "application/json") =>
                {
                    serde_json::from_slice::<&RawValue>(&body).expect("a reply is JSON");
                    log.lock().push_str(str::from_utf8(&body).unwrap());
                }
                ResponseBody::Whole(_) => {}
                ResponseBody::Stream(mut events) => {
                    while let Some(event) = events.next().await {
                        log.lock().push_str(checked_events(&event));
                    }
                }
            }
        }));
        self.settle();
    }

    /// Lets time pass.
    pub fn wait(&self, time: Duration) {
        self.world.advance(time);
        self.settle();
    }

    /// What last followed `start` in anything that the client was sent, up to a quote or a line's end.
    pub fn last(&self, start: &str) -> Option<String> {
        let heard = self.heard.lock();
        Some(heard.rsplit_once(start)?.1.split(['"', '\n']).next()?.to_owned())
    }

    fn settle(&self) {
        loop {
            self.world.advance(Duration::ZERO);
            let jobs = std::mem::take(&mut *self.world.jobs.0.lock());
            if jobs.is_empty() {
                return;
            }
            for job in jobs {
                let reply = run(&job);
                (job.done)(reply);
            }
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        self.engine.close();
        self.end = None;
        self.settle();
    }
}

fn run(job: &Job) -> Reply {
    let query =
        |question: Value| job.context.as_ref().map(|context| context.query(question.to_string().as_bytes()));
    query(json!({"progress": {"progress": 1}}));
    match job.operation {
        AUDITING => {
            let lines =
                job.input.split_inclusive(|byte| *byte == b'\n').map(|line| one_json_line(line.trim_ascii()));
            Reply::Json(json!({"taken": lines.count()}).to_string())
        }
        ASKING => {
            let model = json!({"properties": [{"name": "day", "type": {"kind": "date"}}]});
            match query(json!({"ask": {"when": {"typed": {"message": "When?", "model": model}}}})) {
                Some(answers) if answers.starts_with(b"{\"answers\"") => Reply::Text(ANSWERED.into()),
                _ => Reply::Asked("{}".into()),
            }
        }
        _ => Reply::Text("done".into()),
    }
}

fn parse_head(head: &[u8]) -> Option<RequestHead> {
    let mut lines = head.split(|byte| *byte == b'\n');
    let (method, uri) = str::from_utf8(lines.next()?).ok()?.split_once(' ')?;
    let mut headers = HeaderMap::new();
    for line in lines {
        let (name, value) = line.split_at(memchr::memchr(b':', line)?);
        headers.append(
            HeaderName::from_bytes(name).ok()?,
            HeaderValue::from_bytes(value[1..].trim_ascii()).ok()?,
        );
    }
    let usual =
        [("host", "localhost"), ("content-type", "application/json"), ("accept", "*/*"), ("x-api-key", KEY)];
    for (name, value) in usual {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    let mount = Arc::new(Mount { endpoint: "/mcp".into(), kind: MountKind::Loopback });
    let (method, uri) = (Method::try_from(method).ok()?, Uri::try_from(uri).ok()?);
    Some(RequestHead { method, uri, headers, peer: "127.0.0.1".into(), mount })
}

/// Nothing that a client sent may start a line of its own in a pipe, a stream or the audit log.
fn one_json_line(line: &[u8]) -> &str {
    let text = str::from_utf8(line).unwrap();
    assert!(!text.contains(['\n', '\r']) && serde_json::from_str::<&RawValue>(text).is_ok(), "{text}");
    text
}

fn checked_events(events: &[u8]) -> &str {
    let text = str::from_utf8(events).unwrap();
    assert!(!text.contains(['\u{85}', '\u{2028}', '\u{2029}']), "{text}");
    for line in text.split('\n').filter(|line| !line.is_empty()) {
        match line.split_once(':').map(|(field, value)| (field, value.trim_start())) {
            Some(("data", data)) if !data.is_empty() && !data.starts_with('/') => {
                _ = one_json_line(data.as_bytes())
            }
            field => assert!(matches!(field, Some(("" | "data" | "event" | "id" | "retry", _))), "{text}"),
        }
    }
    text
}

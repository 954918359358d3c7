//! The policy on a virtual clock.

mod admission;
mod audit;
mod bodies;
mod confirmation;
mod keys;
mod load;
mod metrics;
mod oauth;
mod permission;
mod replicas;
mod shares;
mod stand_ins;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, pending, ready};
use graft_schema::Input;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::*;
use crate::audit::{AuditSink, Unwritten};
use crate::caller::Caller;
use crate::client::{Ability, Client};
use crate::context::{CallContext, CallParts};
use crate::conversation::Outbox;
use crate::exchange::{Mount, MountKind, RequestHead, Response, ResponseBody};
use crate::framing::admission::{Admission, admit};
use crate::framing::refusal;
use crate::host::{Host, Job, Reply};
use crate::monitor;
use crate::revision::Revision;
use crate::services::testing::World;
use stand_ins::{Container, Disk, Outside};

const KEY: &str = "sample-key-of-alice-0001";

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

struct Rig {
    world: Arc<World>,
    policy: Policy,
    host: Arc<dyn Host>,
    outside: Arc<Outside>,
    input: Option<Input>,
}

type Pending<'a> = BoxFuture<'a, Outcome>;

impl Rig {
    /// Open to anonymous callers, unless the settings say otherwise.
    fn new(mut settings: Value) -> Self {
        settings.as_object_mut().unwrap().entry("allowAnonymous").or_insert(true.into());
        Self::with(settings, Arc::default()).unwrap()
    }

    fn with(settings: Value, outside: Arc<Outside>) -> Result<Self, Vec<String>> {
        let world = Arc::new(World::new());
        Self::in_world(settings, outside, world.services.clone(), world)
    }

    fn in_world(
        settings: Value,
        outside: Arc<Outside>,
        services: Services,
        world: Arc<World>,
    ) -> Result<Self, Vec<String>> {
        let keys = outside.documents.lock().get("keys.json").cloned();
        let io = PolicyIo {
            key_file: keys.map(|keys| (keys.into(), outside.clone() as _)),
            web: Some(outside.clone()),
            audit_file: Some(outside.clone()),
        };
        let settings: PolicySettings = serde_json::from_value(settings).unwrap();
        let services = Services { budget: settings.budget(), ..services };
        let policy = Policy::new(settings, "http", services, io)?;
        Ok(Self { host: world.jobs.clone(), world, policy, outside, input: None })
    }

    fn problems(settings: Value) -> String {
        Self::with(settings, Arc::default()).err().expect("the settings were accepted").join("\n")
    }

    fn in_container(self) -> Self {
        Self { host: Arc::new(Container(self.host.clone())), ..self }
    }

    fn enrol(&self, name: &str, policy: Value) -> Result<Arc<Entry>, String> {
        self.policy.enrol(ItemKind::Tool, name, serde_json::from_value(policy).unwrap())
    }

    fn tool(&self, name: &str, policy: Value) -> Arc<Entry> {
        self.enrol(name, policy).unwrap()
    }

    fn attempt(&self, entry: &Arc<Entry>, context: &Arc<CallContext>, arguments: &str) -> Pending<'_> {
        let (entry, context, arguments) = (entry.clone(), context.clone(), arguments.to_owned());
        let (input, host) = (self.input.as_ref(), &self.host);
        async move {
            let arguments = Some(arguments.as_str());
            self.policy
                .call(Attempt { entry: &entry, operation: 1, input, arguments, context: &context, host })
                .await
        }
        .boxed()
    }

    /// Begins a call that goes on to run or to wait.
    #[track_caller]
    fn start(&self, entry: &Arc<Entry>, context: &Arc<CallContext>) -> Pending<'_> {
        let mut call = self.attempt(entry, context, "{}");
        assert_eq!(self.outcome(&mut call), "waiting");
        call
    }

    fn outcome(&self, call: &mut Pending<'_>) -> String {
        self.world.poll(call).map_or("waiting".into(), describe)
    }

    /// A whole call, whose method gives `reply` if it is reached.
    fn run(&self, entry: &Arc<Entry>, context: &Arc<CallContext>, arguments: &str, reply: Reply) -> Outcome {
        let mut call = self.attempt(entry, context, arguments);
        self.world.poll(&mut call).unwrap_or_else(|| {
            (self.world.jobs.0.lock().pop().expect("the call waits, but not for a job").done)(reply);
            self.world.finish(call)
        })
    }

    fn call_with(&self, entry: &Arc<Entry>, context: &Arc<CallContext>, arguments: &str) -> String {
        describe(self.run(entry, context, arguments, Reply::Text("ran".into())))
    }

    fn call(&self, entry: &Arc<Entry>, context: &Arc<CallContext>) -> String {
        self.call_with(entry, context, "{}")
    }

    fn running(&self) -> usize {
        self.world.jobs.0.lock().len()
    }

    /// Ends the oldest job, and returns its input.
    fn reply(&self, reply: Reply) -> String {
        let job = self.world.jobs.0.lock().remove(0);
        (job.done)(reply);
        String::from_utf8(job.input).unwrap()
    }

    fn admit(&self, head: RequestHead) -> Admission {
        self.world.finish(admit(&self.policy, &head, &self.host).boxed())
    }

    /// The caller's name, or the status and body of the answer.
    fn who(&self, target: &str, headers: &[(&str, &str)]) -> String {
        admitted(self.admit(head("POST", target, headers)))
    }

    #[track_caller]
    fn answer(&self, method: &str, target: &str, headers: &[(&str, &str)]) -> Response {
        match self.admit(head(method, target, headers)) {
            Admission::Answered(response) => response,
            Admission::Admitted(caller) => panic!("admitted as {}", caller.name),
        }
    }

    fn command(&self, name: &str, arguments: Value) -> Result<Value, Vec<String>> {
        monitor::command(&self.policy, name, &to_raw_value(&arguments).unwrap())
    }

    fn records(&self) -> Vec<Value> {
        self.world.advance(Duration::from_millis(20));
        let text = String::from_utf8(self.outside.written.lock().concat()).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn outcomes(&self) -> Vec<String> {
        self.records().iter().map(|record| record["outcome"].as_str().unwrap().to_owned()).collect()
    }
}

fn head(method: &str, target: &str, headers: &[(&str, &str)]) -> RequestHead {
    RequestHead {
        method: method.parse().unwrap(),
        uri: target.parse().unwrap(),
        headers: headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect(),
        peer: "192.0.2.7".into(),
        mount: mount(MountKind::Loopback),
    }
}

fn mount(kind: MountKind) -> Arc<Mount> {
    Arc::new(Mount { endpoint: "/mcp".into(), kind })
}

impl CallContext {
    /// A call from a client that can, or cannot, ask its user.
    fn for_test(caller: Arc<Caller>, head: Option<Arc<RequestHead>>, can_confirm: bool) -> Arc<Self> {
        let abilities = u8::from(can_confirm) << Ability::Forms as u8;
        Self::new(CallParts {
            caller,
            head,
            client: Client { abilities, ..Client::unknown(Revision::Jul2026) },
            meta: &Default::default(),
            log_level: None,
            may_ask: false,
            in_batch: false,
            outbox: Outbox::new(false),
            callbacks: Arc::new(World::new().services),
        })
    }

    /// Records the user's answer to a confirmation.
    fn set_confirmation(&self, key: String, accepted: bool) {
        self.with_dialogue(|dialogue| dialogue.confirmation = Some((key, accepted)));
    }
}

fn context(caller: Caller) -> Arc<CallContext> {
    CallContext::for_test(Arc::new(caller), Some(Arc::new(head("POST", "/mcp", &[]))), true)
}

fn named(name: &str) -> Arc<CallContext> {
    context(Caller::new("key", name))
}

fn alice() -> Arc<CallContext> {
    named("alice")
}

fn body(response: &Response) -> &str {
    match response.body() {
        ResponseBody::Whole(bytes) => str::from_utf8(bytes).unwrap(),
        ResponseBody::Stream(_) => panic!("a stream"),
    }
}

fn admitted(admission: Admission) -> String {
    match admission {
        Admission::Admitted(caller) => caller.name.clone(),
        Admission::Answered(response) => format!("{} {}", response.status().as_u16(), body(&response)),
    }
}

fn describe(outcome: Outcome) -> String {
    match outcome {
        Outcome::Replied(Reply::Text(text)) => text,
        Outcome::Replied(reply) => format!("{reply:?}"),
        Outcome::Confirm { message, .. } => format!("confirm: {message}"),
        Outcome::Invalid(why) => format!("invalid: {why}"),
        Outcome::Refused(why) => format!("refused: {why}"),
        Outcome::Challenge(fault) => {
            let response = refusal(fault);
            format!(
                "{} {}",
                response.status().as_u16(),
                response.headers()["www-authenticate"].to_str().unwrap()
            )
        }
        Outcome::Cancelled => "cancelled".into(),
    }
}

/// Asserts that `text` holds each of the parts that `...` divides `pattern` into, and starts with the first.
#[track_caller]
fn assert_like(text: impl AsRef<str>, pattern: &str) {
    let text = text.as_ref();
    let starts = pattern.split("...").next().is_some_and(|first| text.starts_with(first));
    assert!(
        starts && pattern.split("...").all(|part| text.contains(part)),
        "{text:?} is not like {pattern:?}"
    );
}

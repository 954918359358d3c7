//! Two servers, with and without a store between them.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use http::Method;
use serde_json::{Value, json};

use super::rig::{
    MINUTE, Rig, SharedStore, cancellation, form, initialize, request, response, shared_world, text,
};
use super::tasks::{start, state};
use crate::services::testing::World;

fn pair() -> (Rig, Rig, Arc<SharedStore>) {
    let (world, store) = shared_world();
    (Rig::in_world(world.clone(), json!({})), Rig::in_world(world, json!({})), store)
}

#[test]
fn an_http_sse_client_may_post_to_any_replica() {
    let (one, other, _) = pair();
    let mut stream = one.get("/sse");
    let endpoint = stream.endpoint();
    let post = |rig: &Rig, message: Value| {
        assert_eq!(rig.send(Method::POST, &endpoint, message.to_string()).status(), 202)
    };
    post(&other, initialize("2025-06-18"));
    assert_eq!(stream.json()["result"]["protocolVersion"], "2025-06-18");
    post(&other, request("tools/call", json!({"name": "asking"})));
    other.job().ask(json!({"q": form("?")}));
    post(&one, response(&stream.json(), json!({"action": "cancel"})));
    other.job().ask(json!({"q": form("?")}));
    assert!(text(&stream.json()).contains("cancel"));
    other.command("announce", json!({"change": "prompts"})).unwrap();
    assert_eq!(stream.json()["method"], "notifications/prompts/list_changed");
}

#[test]
fn with_no_store_a_misrouted_post_names_the_fix() {
    let mut stream = Rig::new().get("/sse");
    let mut reply = Rig::new().send(Method::POST, &stream.endpoint(), request("ping", json!({})).to_string());
    assert_eq!(reply.status(), 404);
    assert!(reply.json()["error"]["message"].as_str().unwrap().contains("sharedStore(url)"));
}

#[test]
fn cancellations_and_deletions_reach_the_other_replica() {
    let (one, other, _) = pair();
    let client = one.session("2025-11-25");
    let _reply = client.call("plain");
    let job = one.job();
    client.at(&other).post(cancellation());
    one.world.advance(Duration::ZERO);
    assert!(job.is_cancelled());
    client.at(&other).send(Method::DELETE, "/mcp", "");
    assert_eq!(client.call("plain").status(), 404);
}

#[test]
fn a_task_lives_while_its_replica_does_and_then_fails_for_good() {
    let (survivor, _, store) = pair();
    let mut own_world = World::new();
    own_world.services.store = store;
    let doomed = Rig::in_world(Rc::new(own_world), json!({}));
    let task = start(&doomed);
    let job = doomed.job();
    for _ in 0..12 {
        [&survivor, &doomed].into_iter().for_each(|rig| rig.world.advance(Duration::from_secs(5)));
    }
    assert_eq!(state(&survivor, &task)["status"], "working");
    survivor.world.advance(MINUTE);
    assert!(state(&survivor, &task)["statusMessage"].as_str().unwrap().contains("has stopped"));
    job.finish();
    assert_eq!(state(&doomed, &task)["status"], "failed");
}

#[test]
fn while_the_store_is_down_calls_go_on_and_streams_fail_clearly() {
    let (rig, _, store) = pair();
    let client = rig.session("2025-11-25");
    let task = start(&rig);
    store.is_down.store(true, Ordering::SeqCst);
    rig.job().finish();
    for mut reply in [client.call("plain"), rig.stateless("tools/call", json!({"name": "long"}))] {
        rig.job().finish();
        assert_eq!(text(&reply.json()), "done");
    }
    for mut stream in [client.get("/mcp"), rig.get("/sse")] {
        assert_eq!(
            (stream.status(), &stream.json()["error"]["message"]),
            (503, &json!("The store is down."))
        );
    }
    store.is_down.store(false, Ordering::SeqCst);
    rig.world.advance(Duration::from_secs(5));
    assert_eq!(state(&rig, &task)["status"], "completed");
}

//! The tasks extension.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::rig::{BOB, MINUTE, Rig, Run, accept, form, text};
use crate::host::{Host, Job, Reply};
use crate::services::testing::World;

/// The parameters that name a new task.
pub(super) fn start(rig: &Rig) -> Value {
    json!({"taskId": rig.stateless("tools/call", json!({"name": "long"})).result()["taskId"]})
}

pub(super) fn state(rig: &Rig, task: &Value) -> Value {
    rig.world.advance(Duration::ZERO);
    rig.stateless("tasks/get", task.clone()).result()
}

#[test]
fn a_task_is_its_owners_alone_and_is_kept_for_its_lifetime() {
    let rig = Rig::new();
    let task = start(&rig);
    for method in ["tasks/get", "tasks/cancel"] {
        assert_eq!(rig.header("x-api-key", BOB).stateless(method, task.clone()).refusal(), (200, -32602));
    }
    assert_eq!(state(&rig, &task)["status"], "working");
    rig.job().finish();
    rig.world.advance(59 * MINUTE);
    assert_eq!(text(&state(&rig, &task)), "done");
    rig.world.advance(MINUTE);
    assert_eq!(rig.stateless("tasks/get", task).refusal(), (200, -32602));
}

#[test]
fn a_tool_that_ends_at_once_is_a_task_too() {
    struct Instant;
    impl Host for Instant {
        fn submit(&self, job: Job) {
            Run(job).finish();
        }
    }
    let mut world = World::new();
    world.services.workers = Arc::new(Instant);
    let rig = Rig::in_world(Rc::new(world), json!({}));
    assert_eq!(text(&state(&rig, &start(&rig))), "done");
}

#[test]
fn a_refused_call_and_an_older_client_get_no_task() {
    let rig = Rig::new();
    assert_eq!(
        rig.stateless("tools/call", json!({"name": "long", "arguments": 5})).result()["isError"],
        true
    );
    let mut reply = rig.session("2025-11-25").call("long");
    rig.job().finish();
    assert_eq!(text(&reply.json()), "done");
}

#[test]
fn a_containers_thread_never_queues_for_a_task() {
    let rig = Rig::new().in_container();
    let tool = json!({"name": "narrow", "task": "optional", "policy": {"maxConcurrent": 1}});
    rig.command("add", json!({"tools": [tool]})).unwrap();
    let call = || rig.stateless("tools/call", json!({"name": "narrow"})).json();
    assert_eq!(call()["result"]["resultType"], "task");
    assert!(text(&call()).contains("busy"));
}

#[test]
fn a_cancelled_task_stays_cancelled() {
    let rig = Rig::new();
    let task = start(&rig);
    let job = rig.job();
    rig.stateless("tasks/cancel", task.clone()).result();
    rig.world.advance(Duration::ZERO);
    assert!(job.is_cancelled());
    job.finish();
    let ended = state(&rig, &task);
    assert_eq!((&ended["status"], &ended["result"]), (&json!("cancelled"), &Value::Null));
}

#[test]
fn questions_may_be_answered_one_at_a_time_and_no_key_is_used_twice() {
    let rig = Rig::new();
    let task = start(&rig);
    let questions = json!({"a": form("A?"), "b": form("B?")});
    let answer_first = |answer: Value| {
        let key = state(&rig, &task)["inputRequests"].as_object().unwrap().keys().next().unwrap().clone();
        rig.stateless("tasks/update", json!({"taskId": task["taskId"], "inputResponses": {&key: answer}}))
            .result();
        key
    };
    rig.job().ask(questions.clone());
    answer_first(accept(1));
    assert!(state(&rig, &task)["status"] == "input_required" && rig.is_quiet());
    let refused_key = answer_first(accept("many"));
    assert!(!rig.job().ask(questions.clone()));
    assert_ne!(answer_first(accept(2)), refused_key);
    assert!(rig.job().ask(questions));
    assert_eq!(state(&rig, &task)["status"], "completed");
}

#[test]
fn a_call_can_become_a_task() {
    let rig = Rig::new();
    let mut reply = rig.stateless("tools/call", json!({"name": "plain"}));
    let job = rig.job();
    assert_eq!(job.query(json!("becomeTask")), false);
    job.reply(Reply::Asked("{}".into()));
    assert_eq!(reply.result()["resultType"], "task");
    assert_eq!(rig.job().query(json!("becomeTask")), true);
}

#[test]
fn a_listen_follows_a_task() {
    let rig = Rig::new();
    let id = &start(&rig)["taskId"];
    let mut stream =
        rig.stateless("subscriptions/listen", json!({"notifications": {"taskIds": [id, "other"]}}));
    assert_eq!(stream.json()["params"]["notifications"], json!({"taskIds": [id]}));
    assert_eq!(stream.json()["params"]["status"], "working");
    rig.job().reply(Reply::Error(r#"{"code":1,"message":"Broken."}"#.into()));
    let notice = stream.json();
    assert_eq!(
        (&notice["method"], &notice["params"]["error"]["code"]),
        (&json!("notifications/tasks"), &json!(1))
    );
}

#[test]
fn draining_waits_for_a_working_task_and_fails_one_that_waits_for_an_answer() {
    let rig = Rig::new();
    let (waiting, working) = (start(&rig), start(&rig));
    rig.job().ask(json!({"q": form("?")}));
    let job = rig.job();
    let mut drain = rig.engine.drain().boxed();
    assert!(rig.world.poll(&mut drain).is_none());
    job.finish();
    rig.world.finish(drain);
    assert_eq!([&state(&rig, &waiting)["status"], &state(&rig, &working)["status"]], ["failed", "completed"]);
}

#[test]
fn a_task_whose_result_would_find_no_room_is_refused_before_it_runs() {
    let (rig, result) = (Rig::new(), "r".repeat(1 << 20));
    let refusal = (0..1000).find_map(|_| {
        let mut reply = rig.stateless("tools/call", json!({"name": "long"})).json();
        let task = json!({"taskId": reply["result"]["taskId"].take()});
        if task["taskId"].is_null() {
            return Some(reply);
        }
        rig.job().reply(Reply::Text(result.clone()));
        assert_eq!(text(&state(&rig, &task)).len(), result.len());
        None
    });
    assert!(text(&refusal.unwrap()).starts_with("long did not run, since its result could not be kept."));
    assert!(rig.is_quiet());
}

#[test]
fn a_result_that_is_far_larger_than_foreseen_is_not_taken_for_a_task_that_failed() {
    let rig = Rig::new();
    let task = start(&rig);
    rig.job().reply(Reply::Text("r".repeat(65 << 20)));
    rig.world.advance(MINUTE);
    let ended = state(&rig, &task);
    assert_eq!(ended["status"], "completed");
    assert!(text(&ended).starts_with("long ran to its end"));
}

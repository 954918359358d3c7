//! The server's own tools, where they meet sessions, confirmations, deadlines and the host's threads.

use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value, json};

use super::rig::{ALICE, BOB, Exchange, Rig, cancellation, response, text};
use crate::host::Reply;
use crate::policy::PolicyIo;
use crate::services::testing::World;

fn rig_with(limits: Value) -> Rig {
    let keys = json!([{"name": "alice", "key": ALICE}, {"name": "bob", "key": BOB}]);
    let access = json!({"keys": keys, "writers": ["alice"], "limits": limits});
    let settings = json!({"toolSearch": true, "query": {"on": true}});
    let rig = Rig::guarded(Rc::new(World::new()), settings, access, PolicyIo::default());
    let paged = json!({"type": "object", "properties": {"page": {"type": "integer", "minimum": 1}}});
    let rows = json!({"name": "rows", "inputSchema": paged, "policy": {"effect": "readOnly"}});
    rig.command("add", json!({"tools": [rows]})).unwrap();
    rig
}

fn rig() -> Rig {
    rig_with(json!({}))
}

fn call(rig: &Rig, name: &str, arguments: Value) -> Exchange {
    rig.request("tools/call", json!({"name": name, "arguments": arguments}))
}

fn count(rig: &Rig) -> Exchange {
    call(rig, "query", json!({"tool": "rows", "aggregate": [{"function": "count"}]}))
}

fn page(has_more: bool) -> Reply {
    Reply::Text(json!({"hasMore": has_more, "items": [{"n": 1}, {"n": 2}]}).to_string())
}

fn yes() -> Value {
    json!({"action": "accept", "content": {"confirm": true}})
}

#[test]
fn a_relayed_call_is_confirmed_under_the_name_of_its_tool() {
    let rig = rig().session("2025-11-25");
    let mut reply = call(&rig, "call_write_tool", json!({"name": "erase", "arguments": {"id": 7}}));
    let question = reply.json();
    assert!(question["params"]["message"].as_str().unwrap().starts_with("Run erase with"), "{question}");
    assert!(rig.is_quiet());

    rig.post(response(&question, yes()));
    reply.poll();
    assert!(reply.json().is_null());
    let job = rig.job();
    assert_eq!(job.0.input, br#"{"id":7}"#);
    job.finish();
    assert_eq!(text(&reply.json()), "done");
}

#[test]
fn a_stateless_confirmation_holds_only_for_the_relayed_arguments() {
    let rig = rig();
    let relay =
        |id: u32| json!({"name": "call_write_tool", "arguments": {"name": "erase", "arguments": {"id": id}}});
    let asked = rig.stateless("tools/call", relay(7)).result();
    let key = asked["inputRequests"].as_object().unwrap().keys().next().unwrap();
    let answered = |id| {
        let mut params = relay(id);
        params["requestState"] = asked["requestState"].clone();
        params["inputResponses"] = json!({key: yes()});
        rig.stateless("tools/call", params)
    };

    assert_eq!(answered(8).refusal().1, -32602);
    let mut reply = answered(7);
    rig.job().finish();
    assert_eq!(text(&reply.json()), "done");
}

#[test]
fn what_is_not_read_only_is_out_of_reach_of_reading() {
    let rig = rig();
    for tool in ["erase", "asking", " erase ", "call_write_tool", "call_read_tool"] {
        let inner = json!({"name": "erase"});
        for (name, arguments) in [
            ("call_read_tool", json!({"name": tool, "arguments": inner})),
            ("call_read_tool", json!({"Tool": tool, "args": inner.to_string(), "toolCallId": "1"})),
            ("query", json!({"tool": tool, "arguments": inner})),
        ] {
            assert_eq!(call(&rig, name, arguments).result()["isError"], true, "{name} {tool}");
            assert!(rig.is_quiet());
        }
    }
}

#[test]
fn a_query_leaves_the_only_permit_to_its_pages() {
    for rig in [rig_with(json!({"maxConcurrent": 1})), rig_with(json!({"maxConcurrent": 1})).in_container()] {
        let mut reply = count(&rig);
        for has_more in [true, false] {
            let job = rig.job();
            assert!(job.0.context.as_ref().unwrap().may_be_followed());
            job.reply(page(has_more));
            reply.poll();
        }
        assert_eq!(text(&reply.json()), r#"{"rowsRead":4,"rowsMatched":4,"rows":[{"count":4}]}"#);
    }
}

#[test]
fn a_query_that_runs_out_of_time_says_so_first() {
    let rig = rig();
    let mut reply = count(&rig);
    let job = rig.job();
    rig.world.advance(Duration::from_secs(31));
    job.reply(page(true));
    let answer = reply.json();
    assert!(text(&answer).starts_with(r#"{"incomplete":"Only 2 rows were read"#), "{answer}");
    assert!(text(&answer).contains("30s (queryTimeout)") && rig.is_quiet());
}

#[test]
fn cancelling_a_query_cancels_its_page_and_frees_its_memory() {
    let rig = rig().session("2025-11-25");
    let before = rig.world.services.budget.used();
    let mut reply = call(&rig, "query", json!({"tool": "rows", "groupBy": ["n"]}));
    let job = rig.job();
    let rows: Value = (0..2000).map(|n| json!({"n": n})).collect();
    assert!(job.give_rows(&rows.to_string()));
    assert!(rig.world.services.budget.used() > before + 2000 * 100);

    rig.post(cancellation());
    reply.poll();
    assert!(job.is_cancelled());
    assert!(!job.give_rows("[]"));
    job.finish();
    drop(reply);
    assert!(rig.world.services.budget.used() <= before);
}

#[test]
fn rows_that_came_before_a_refusal_of_their_result_are_not_shown() {
    let rig = rig();
    let mut reply = call(&rig, "query", json!({"tool": "rows"}));
    let job = rig.job();
    job.give_rows(r#"[{"n":"hidden"}]"#);
    job.reply(Reply::Failed("Not for you.".into()));
    assert_eq!(text(&reply.json()), "rows failed: Not for you.");
}

#[test]
fn memory_for_a_total_does_not_grow_with_the_rows() {
    let held_after = |pages: usize| {
        let rig = rig();
        let question =
            json!({"tool": "rows", "groupBy": ["g"], "aggregate": [{"function": "sum", "field": "n"}]});
        let mut reply = call(&rig, "query", question);
        let job = rig.job();
        let rows = (0..1000).map(|n| json!({"g": n % 100, "n": 1})).collect::<Value>().to_string();
        (0..pages).for_each(|_| assert!(job.give_rows(&rows)));
        let held = rig.world.services.budget.used();
        job.reply(Reply::Text(r#"{"hasMore":false,"items":[]}"#.into()));
        assert!(text(&reply.json()).contains(&format!(r#"{{"g":99,"sum(n)":{}}}"#, pages * 10)));
        held
    };
    let held = held_after(1);
    assert!(held > 0 && held_after(20) == held);
}

//! The console's figures, its audit search, and requests that a browser sends twice.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{BoxFuture, ready};
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};

use super::asking::yes;
use super::rig::{ALICE, BOB, Exchange, Rig, text};
use crate::audit::{AuditSink, Unwritten};
use crate::host::Reply;
use crate::policy::PolicyIo;
use crate::services::testing::World;

/// An audit file that reads back as one block, so many times. With 0 its disk hangs.
struct Log(Bytes, usize);

impl AuditSink for Log {
    fn write(&self, _lines: Bytes) -> BoxFuture<'static, Result<(), Unwritten>> {
        ready(Ok(())).boxed()
    }

    fn close(&self, _lines: &[u8]) -> Result<(), Unwritten> {
        Ok(())
    }

    fn read_back(&self, _most: usize) -> BoxStream<'static, Result<Bytes, String>> {
        if self.1 == 0 {
            return stream::pending().boxed();
        }
        stream::repeat(Ok(self.0.clone())).take(self.1).boxed()
    }
}

/// Bob is the operator.
fn served(audit: Value, file: Option<Log>) -> Rig {
    let keys = json!([
        {"name": "alice", "key": ALICE, "scopes": ["mcp:metrics"]}, {"name": "bob", "key": BOB, "scopes": ["mcp:audit"]},
    ]);
    let access = json!({"keys": keys, "writers": ["alice"], "console": true, "audit": audit});
    let io = PolicyIo { audit_file: file.map(|log| Arc::new(log) as _), ..PolicyIo::default() };
    Rig::guarded(Rc::new(World::new()), json!({}), access, io)
}

fn search(rig: &Rig, query: &str) -> Exchange {
    rig.header("x-api-key", BOB).get(&format!("/mcp/console/audit?{query}"))
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// Calls `erase`, and gives the parameters that answer its confirmation.
fn confirming(rig: &Rig, answer: Value) -> Value {
    let asked = rig.stateless("tools/call", json!({"name": "erase"})).result();
    let key = asked["inputRequests"].as_object().unwrap().keys().next().unwrap();
    json!({"name": "erase", "requestState": asked["requestState"], "inputResponses": {key: answer}})
}

#[test]
fn a_call_counts_once_and_a_caller_sees_only_its_own_tools_and_calls() {
    let rig = served(json!({}), None);
    rig.stateless("tools/call", confirming(&rig, json!({"action": "decline"}))).result();
    let _accepted = rig.stateless("tools/call", confirming(&rig, yes()));
    rig.job().finish();
    let activity = rig.get("/mcp/console/activity").json();
    let erase = activity["tools"].as_array().unwrap().iter().find(|row| row["name"] == "erase").unwrap();
    let figures = ["calls", "answered", "errors", "refusals", "declined"].map(|key| &erase[key]);
    assert_eq!(json!(figures), json!([2, 1, 0, 1, 1]));
    assert_eq!(column(&activity["recent"], "outcome"), json!(["ok", "declined"]));

    let tools = rig.header("x-api-key", BOB).get("/mcp/console/tools").json();
    assert_eq!(column(&tools, "name"), json!(["plain"]));
    let of_bob = rig.header("x-api-key", BOB).get("/mcp/console/activity").json();
    assert_eq!(
        (column(&of_bob["tools"], "name"), &of_bob["recent"]),
        (json!(["plain", "order"]), &json!([]))
    );
}

#[test]
fn the_data_needs_a_key_and_the_audit_needs_its_scope_and_a_log() {
    let rig = served(json!({}), None);
    let stranger = rig.header("x-api-key", "");
    let statuses = [
        stranger.get("/mcp/console"),
        stranger.get("/mcp/console/activity"),
        stranger.get("/mcp/console/audit"),
        rig.get("/mcp/console/audit"),
        search(&rig, ""),
        Rig::new().get("/mcp/console/activity"),
    ];
    assert_eq!(statuses.map(|mut exchange| exchange.status()), [200, 401, 401, 403, 404, 404]);
}

#[test]
fn only_an_operator_sees_the_tool_file() {
    let rig = served(json!({}), None);
    let problems = json!([{"line": 3, "text": "No such key."}]);
    let state = json!({"path": "mcp.yaml", "loadedMillis": 5, "tools": 4, "problems": problems, "waitingForRestart": []});
    rig.command("toolFile", state.clone()).unwrap();
    let seen_by = |key| rig.header("x-api-key", key).get("/mcp/console/activity").json()["toolFile"].take();
    assert_eq!([seen_by(BOB), seen_by(ALICE)], [state, Value::Null]);
}

#[test]
fn stored_records_are_found_by_caller_name_outcome_and_time() {
    let lines = r#"{"version":1,"time":"2027-01-15T08:00:00.025Z","kind":"tool","name":"getOrder","outcome":"ok","caller":"Alice Ü","n":1}
{"version":1,"time":"2027-01-15T08:0
{"version":1,"time":"2027-01-15T09:00:00.000Z","kind":"tool","name":"close","outcome":"denied","caller":"张\"三","arguments":{"caller":"alice"},"n":2}
{"version":1,"time":"2027-01-15T10:00:00.000Z","kind":"request","outcome":"unauthenticated","n":3}
"#;
    let rig = served(json!({}), Some(Log(lines.into(), 1)));
    for (query, expected) in [
        ("caller=&name=", json!([3, 2, 1])),
        ("caller=+ALICE+%C3%BC", json!([1])),
        ("caller=%E5%BC%A0%22", json!([2])),
        ("name=order&outcome=OK", json!([1])),
        ("name=order&outcome=denied", json!([])),
        ("from=2027-01-15T17:00%2B08:00", json!([3, 2])),
        ("from=2027-01-15T08:30:00Z&to=2027-01-15T09:00:00Z", json!([2])),
        ("skip=2", json!([1])),
    ] {
        let found = search(&rig, query).json();
        assert_eq!(column(&found["records"], "n"), expected, "{query}");
        assert_eq!(
            (&found["more"], &found["searchedBackTo"]),
            (&json!(false), &json!("2027-01-15T08:00:00.025Z"))
        );
    }
    for query in ["from=yesterday", "user=alice", "skip=-1", "from=2027-01-02T00:00Z&to=2027-01-01T00:00Z"] {
        assert_eq!(search(&rig, query).status(), 400, "{query}");
    }
}

#[test]
fn a_search_of_an_endless_log_ends() {
    let line = json!({"time": "2027-01-15T08:00:00Z", "outcome": "ok", "excerpt": "x".repeat(20_000)});
    let rig = served(json!({}), Some(Log(format!("{line}\n").into(), usize::MAX)));
    let found = search(&rig, "outcome=ok").json();
    assert_eq!((found["records"].as_array().unwrap().len(), &found["more"]), (100, &json!(true)));
    assert_eq!(search(&rig, "outcome=failed").json()["records"], json!([]));
}

#[test]
fn a_third_search_is_refused_until_one_ends() {
    let rig = served(json!({}), Some(Log(Bytes::new(), 0)));
    let (first, _second) = (search(&rig, ""), search(&rig, ""));
    assert_eq!(search(&rig, "").status(), 503);
    drop(first);
    assert!(search(&rig, "").poll().is_none());
}

#[test]
fn what_a_sink_of_the_host_has_taken_is_found_once() {
    let rig = served(json!({"sinks": [9]}), None);
    rig.call("absent").json();
    for receipt in [json!({"taken": 0, "failure": "down"}), json!({"taken": 1})] {
        rig.job().reply(Reply::Json(receipt.to_string()));
        rig.world.advance(Duration::ZERO);
        rig.world.advance(Duration::from_secs(2));
    }
    assert_eq!(column(&search(&rig, "").json()["records"], "name"), json!(["absent"]));
}

#[test]
fn a_request_that_the_browser_sends_again_writes_once() {
    let rig = served(json!({}), None);
    for params in [json!({"name": "asking"}), confirming(&rig, yes())] {
        let browser = rig.header("x-console-request", "one");
        let _lost = browser.stateless("tools/call", params.clone());
        rig.job().reply(Reply::Text("written".into()));
        rig.world.advance(Duration::ZERO);
        let again = browser.stateless("tools/call", params).json();
        assert!(text(&again).ends_with("The first one's result:\nwritten") && rig.is_quiet(), "{again}");
    }
    let _next = rig.header("x-console-request", "two").stateless("tools/call", json!({"name": "asking"}));
    rig.job().finish();
}

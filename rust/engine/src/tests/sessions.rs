//! Sessions, cancellation and stdio.

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use http::Method;
use serde_json::{Value, json};

use super::rig::{BOB, MINUTE, Rig, cancellation, form, initialize, request, text};

#[test]
fn a_session_survives_a_restart_with_what_its_client_said() {
    let client = Rig::new().session("2025-06-18").at(&Rig::new());
    let _reply = client.call("plain");
    let job = client.job();
    assert_eq!(job.query(json!("clientName")), "测试");
    assert_eq!([job.query(json!({"can": "forms"})), job.query(json!({"can": "urls"}))], [true, false]);
}

#[test]
fn a_session_serves_only_its_caller_and_only_until_it_is_deleted() {
    let client = Rig::new().session("2025-11-25");
    assert_eq!(client.header("x-api-key", BOB).request("ping", json!({})).status(), 404);
    assert_eq!(client.header("mcp-session-id", "made-up").request("ping", json!({})).status(), 404);
    let mut stream = client.get("/mcp");
    assert_eq!(client.send(Method::DELETE, "/mcp", "").status(), 200);
    assert!(stream.has_ended());
    assert_eq!(client.request("ping", json!({})).status(), 404);
    assert_eq!(client.post(initialize("2025-11-25")).status(), 200);
    assert_eq!(client.stateless("tools/list", json!({})).status(), 200);
}

#[test]
fn the_log_level_lasts_as_long_as_the_sessions_state() {
    let client = Rig::new().session("2025-11-25");
    let hears_info = || {
        let mut reply = client.call("plain");
        let job = client.job();
        job.query(json!({"log": {"level": "info", "message": "m"}}));
        job.finish();
        reply.json()["method"] == "notifications/message"
    };
    assert!(hears_info());
    assert_eq!(client.request("logging/setLevel", json!({"level": "loud"})).refusal(), (200, -32602));
    client.request("logging/setLevel", json!({"level": "error"})).result();
    assert!(!hears_info());
    client.world.advance(61 * MINUTE);
    assert!(hears_info());
}

#[test]
fn a_cancellation_reaches_only_its_own_sessions_call() {
    let rig = Rig::new();
    let client = rig.session("2025-11-25");
    let mut reply = client.call("plain");
    let job = rig.job();
    job.query(json!({"watch": 42}));
    rig.session("2025-11-25").post(cancellation());
    assert!(!job.is_cancelled());
    client.post(cancellation());
    assert!(job.is_cancelled());
    let callback = rig.job().0;
    assert_eq!((callback.operation, &callback.input[..]), (42, &b"true"[..]));
    assert_eq!(
        (reply.status(), reply.header("content-type"), reply.piece()),
        (200, "text/event-stream".into(), Some(Some(String::new())))
    );
}

#[test]
fn a_cancelled_request_that_accepts_only_json_gets_an_error() {
    let client = Rig::new().session("2025-11-25");
    let mut reply = client.header("accept", "application/json").call("plain");
    let _job = client.job();
    assert_eq!(client.post(cancellation()).status(), 202);
    assert_eq!((reply.refusal(), &reply.json()["id"]), ((200, -32800), &json!(7)));
}

#[test]
fn a_bad_version_header_is_refused_whatever_it_comes_with() {
    let client = Rig::new().session("2025-11-25");
    let answer = json!({"jsonrpc": "2.0", "id": 1, "result": {}}).to_string();
    for (method, body, accepted) in [
        (Method::POST, cancellation().to_string(), 202),
        (Method::POST, answer, 202),
        (Method::GET, String::new(), 200),
        (Method::DELETE, String::new(), 200),
    ] {
        let send = |version| {
            client.header("mcp-protocol-version", version).send(method.clone(), "/mcp", body.clone())
        };
        assert_eq!(
            [send("1999-01-01").refusal(), send("latest").refusal()],
            [(400, -32022); 2],
            "{method} {body}"
        );
        assert_eq!(send("2025-03-26").status(), accepted);
    }
    let unserved =
        Rig::with(json!({"revisions": ["2025-11-25"]})).header("mcp-protocol-version", "2025-03-26");
    assert_eq!(unserved.post(cancellation()).refusal(), (400, -32022));
}

#[test]
fn a_callback_is_let_go_when_its_call_ends() {
    let rig = Rig::new();
    let mut reply = rig.call("plain");
    let job = rig.job();
    job.query(json!({"watch": 42}));
    job.finish();
    reply.result();
    assert_eq!(rig.job().0.input, b"false");
}

#[test]
fn going_away_cancels_only_in_the_stateless_revision() {
    let rig = Rig::new();
    drop(rig.session("2025-11-25").call("plain"));
    assert!(!rig.job().is_cancelled());
    drop(rig.stateless("tools/call", json!({"name": "plain"})));
    assert!(rig.job().is_cancelled());
}

#[test]
fn stdio_interleaves_calls_and_notices_and_ends_its_questions_with_its_input() {
    let rig = Rig::new();
    let (connection, mut lines) = rig.engine.connect();
    let receive = |message: Value| {
        rig.world.services.spawner.spawn(connection.receive(Bytes::from(message.to_string())).boxed())
    };
    let mut next = || {
        rig.world
            .poll(&mut lines.next())
            .flatten()
            .map_or(Value::Null, |line| serde_json::from_slice(&line).unwrap())
    };
    let announce = || rig.command("announce", json!({"change": "tools"})).unwrap();

    assert_eq!(next(), Value::Null);
    announce();
    assert_eq!(next(), Value::Null, "nothing is sent before the handshake");
    receive(initialize("2025-11-25"));
    receive(request("tools/call", json!({"name": "asking"})));
    assert_eq!(next()["result"]["protocolVersion"], "2025-11-25");
    announce();
    assert_eq!(next()["method"], "notifications/tools/list_changed");
    rig.job().ask(json!({"q": form("How many?")}));
    assert_eq!(next()["method"], "elicitation/create");
    connection.end_input();
    assert_eq!(next()["method"], "notifications/cancelled");
    assert!(text(&next()).contains("closed before an answer"));
    drop(connection);
    assert_eq!(rig.world.finish(lines.next()), None);
}

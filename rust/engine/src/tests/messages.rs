//! JSON-RPC, and which revision a request speaks.

use std::sync::Arc;

use http::Method;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::rig::{Rig, initialize, request, text};
use crate::host::{Host, Job};

#[test]
fn bad_messages_get_an_error_that_is_addressed_where_it_can_be() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let rows: [(&[u8], u16, i64, Value); 15] = [
        (b"", 400, -32700, json!(null)),
        (b"{\"jsonrpc\":", 400, -32700, json!(null)),
        (b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"\xff\"}", 400, -32700, json!(null)),
        (&deep.as_bytes()[..100_000], 400, -32700, json!(null)),
        (deep.as_bytes(), 400, -32600, json!(null)),
        (br#"{"jsonrpc":"2.0","method":"tools/call","params":{"arguments":{,}}}"#, 400, -32700, json!(null)),
        (br#"{"jsonrpc":"2.0","id":1,"method":"ping","params":{"arguments":{,}}}"#, 400, -32700, json!(null)),
        (b"[]", 400, -32600, json!(null)),
        (b"5", 400, -32600, json!(null)),
        (br#"{"id":1,"method":"ping"}"#, 400, -32600, json!(1)),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, 400, -32600, json!(null)),
        (br#"{"jsonrpc":"2.0","id":"a","method":"nothing"}"#, 200, -32601, json!("a")),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":5}}"#, 200, -32602, json!(1)),
        (
            br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"plain","name":"erase"}}"#,
            200,
            -32602,
            json!(1),
        ),
        (
            br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"nothing"}}"#,
            200,
            -32602,
            json!(1),
        ),
    ];
    let rig = Rig::new();
    for (row, (body, status, code, id)) in rows.into_iter().enumerate() {
        let mut reply = rig.send(Method::POST, "/mcp", body.to_vec());
        assert_eq!((reply.refusal(), &reply.json()["id"]), ((status, code), &id), "row {row}");
    }
}

#[test]
fn deep_values_are_skipped_or_refused_wherever_they_lie() {
    let (rig, deep) = (Rig::new(), format!("{}{}", "[".repeat(100_000), "]".repeat(100_000)));
    let answer = |method: &str, params: &str| {
        let body = format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":{}}}"#,
            params.replace("DEEP", &deep)
        );
        rig.send(Method::POST, "/mcp", body).json()
    };
    assert_eq!(answer("ping", r#"{"_meta":{"x":DEEP}}"#)["result"], json!({}));
    assert!(
        answer("initialize", r#"{"protocolVersion":"","capabilities":{"roots":DEEP}}"#)["result"].is_object()
    );
    assert_eq!(
        answer("completion/complete", r#"{"ref":{"x":DEEP},"argument":{"name":"a"}}"#)["error"]["code"],
        -32602
    );
    assert_eq!(answer("tools/call", r#"{"name":"plain","arguments":{"x":DEEP}}"#)["result"]["isError"], true);
}

#[test]
fn arguments_end_at_their_own_bracket_and_must_be_json() {
    let (rig, padding) = (Rig::new(), "x".repeat(2000));
    let send = |params: &str| {
        let body = format!(r#"{{"params":{params},"jsonrpc":"2.0","id":1,"method":"tools/call"}}"#);
        rig.send(Method::POST, "/mcp", body.replace("PAD", &padding))
    };
    for params in [
        r#"{"arguments" : {"a":"}PAD"},"name":"plain"}"#,
        r#"{"_meta":{"arguments":{"decoy":1}},"name":"plain","arguments":{"a":"}PAD"}}"#,
    ] {
        let _reply = send(params);
        assert_eq!(rig.job().0.input, format!(r#"{{"a":"}}{padding}"}}"#).as_bytes());
    }
    for arguments in [r#"{"a":"PAD",}"#, r#"{"a":"PAD"]"#, "{\"a\":\"PAD\t\"}", r#"{"a":"PAD""#] {
        assert_eq!(send(&format!(r#"{{"name":"plain","arguments":{arguments}}}"#)).refusal(), (400, -32700));
    }
}

#[test]
fn an_id_comes_back_as_it_was_written() {
    let body = "\u{feff} {\"method\":\"ping\",\"params\":null,\"id\":123456789012345678901234,\"jsonrpc\":\"2.0\"}\r\n";
    let reply = Rig::new().send(Method::POST, "/mcp", body).piece().flatten();
    assert_eq!(reply.unwrap(), r#"{"jsonrpc":"2.0","id":123456789012345678901234,"result":{}}"#);
}

#[test]
fn any_notification_or_stray_response_gets_an_empty_202() {
    for message in [
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "method": "notifications/new", "params": {"name": 5}}),
        json!({"jsonrpc": "2.0", "id": 9, "result": null}),
    ] {
        let mut reply = Rig::new().post(message);
        assert_eq!((reply.status(), reply.piece()), (202, Some(Some(String::new()))));
    }
}

#[test]
fn the_reply_takes_a_form_that_the_client_accepts() {
    for (accept, form) in [
        ("", "application/json"),
        ("*/*", "application/json"),
        ("text/html", "application/json"),
        ("text/event-stream, application/json;q=0.5", "application/json"),
        ("Text/Event-Stream", "text/event-stream"),
        ("application/json; q=0, text/event-stream", "text/event-stream"),
    ] {
        let rig =
            Rig::new().header("accept", accept).header("content-type", "application/json; charset=utf-8");
        let mut reply = rig.request("ping", json!({}));
        assert_eq!((reply.header("content-type"), reply.result()), (form.into(), json!({})), "{accept}");
    }
}

#[test]
fn a_client_that_reads_only_json_gets_no_progress() {
    let rig = Rig::new().header("accept", "application/json");
    let mut reply = rig.call("plain");
    let job = rig.job();
    job.progress(1);
    job.finish();
    assert_eq!((reply.header("content-type").as_str(), text(&reply.json())), ("application/json", "done"));
}

#[test]
fn the_handshake_never_offers_more_than_was_asked_for_and_is_served() {
    let all = json!({});
    let some = json!({"revisions": ["2025-03-26", "2025-06-18"]});
    for (settings, wanted, agreed) in [
        (&all, "2024-11-05", "2024-11-05"),
        (&all, "2026-07-28", "2025-11-25"),
        (&all, "2099-01-01", "2025-11-25"),
        (&some, "2025-03-26", "2025-03-26"),
        (&some, "2025-11-25", "2025-06-18"),
    ] {
        assert_eq!(Rig::with(settings.clone()).post(initialize(wanted)).result()["protocolVersion"], agreed);
    }
}

#[test]
fn revisions_that_are_not_served_are_refused() {
    let only_new = Rig::with(json!({"revisions": ["2026-07-28"]}));
    assert_eq!(only_new.post(initialize("2025-11-25")).refusal(), (400, -32022));
    assert_eq!(only_new.request("tools/list", json!({})).refusal(), (400, -32022));
    let only_old = Rig::with(json!({"revisions": ["2025-11-25"]}));
    assert_eq!(only_old.stateless("server/discover", json!({})).refusal(), (200, -32601));
    assert_eq!(
        only_old.stateless("tools/list", json!({})).json()["error"]["data"]["supported"],
        json!(["2025-11-25"])
    );
    assert_eq!(
        Rig::new().header("mcp-protocol-version", "1999").request("ping", json!({})).refusal(),
        (400, -32022)
    );
}

#[test]
fn discovery_needs_no_session_and_no_meta() {
    let found = Rig::new().request("server/discover", json!({})).result();
    assert_eq!(found["supportedVersions"].as_array().unwrap().len(), 5);
    assert_eq!(found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "mcp-graft");
}

#[test]
fn batches_belong_to_one_revision() {
    let batch = json!([request("ping", json!({})), {"jsonrpc": "2.0", "method": "notifications/initialized"}, 5, initialize("2025-03-26")]);
    let answers = Rig::new().session("2025-03-26").post(batch.clone()).json();
    let codes: Vec<&Value> =
        answers.as_array().unwrap().iter().map(|answer| &answer["error"]["code"]).collect();
    assert_eq!(json!(codes), json!([null, -32600, -32600]));
    for revision in ["2024-11-05", "2025-06-18"] {
        assert_eq!(Rig::new().session(revision).post(batch.clone()).refusal(), (400, -32600));
    }
    assert_eq!(Rig::new().post(json!([batch[1]])).status(), 202);
    assert_eq!(Rig::new().post(json!(vec![&batch[0]; 101])).refusal(), (400, -32600));
}

#[test]
fn a_batch_stops_running_once_its_reply_is_as_large_as_a_body_may_be() {
    let rig = Rig::new();
    let mut reply = rig.post(json!(vec![request("tools/call", json!({"name": "plain"})); 3]));
    for _ in 0..2 {
        assert!(reply.poll().is_none());
        rig.job().reply(crate::host::Reply::Text("x".repeat(3 << 20)));
    }
    let answers = reply.json();
    assert_eq!(text(&answers[1]).len(), 3 << 20);
    assert!(answers[2]["error"]["message"].as_str().unwrap().contains("did not run"));
}

#[test]
fn only_a_well_formed_trace_reaches_the_host() {
    let good = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let later = format!("01{}-more", &good[2..]);
    for (parent, is_kept) in [
        (good, true),
        (&later, true),
        (&format!("{good}-more"), false),
        (&format!("{later}\nforged"), false),
        (&format!("ff{}", &good[2..]), false),
        (&good.to_uppercase(), false),
        ("00-00000000000000000000000000000000-b7ad6b7169203331-01", false),
    ] {
        let rig = Rig::new();
        let _reply = rig.request(
            "tools/call",
            json!({"name": "plain", "_meta": {"traceparent": parent, "tracestate": "a=b"}}),
        );
        let expected = if is_kept { json!({"traceparent": parent, "tracestate": "a=b"}) } else { json!({}) };
        assert_eq!(rig.job().query(json!("trace")), expected);
    }
}

#[test]
fn a_panic_is_answered_under_the_requests_id() {
    struct Broken;
    impl Host for Broken {
        fn submit(&self, _job: Job) {
            panic!("on purpose");
        }
    }
    let mut rig = Rig::new();
    rig.host = Arc::new(Broken);
    let answer = rig.call("plain").json();
    assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(7), &json!(-32603)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_request_is_answered_with_json_and_no_server_error(at in 0..60_usize, cut in 0..9_usize, patch in r#"[\[\]{}",:\\0a ]{0,3}"#) {
        let mut body = request("resources/subscribe", json!({"uri": "orders://1"})).to_string();
        body.replace_range(at..at + cut, &patch);
        let mut reply = Rig::new().send(Method::POST, "/mcp", body);
        prop_assert!(reply.status() == 202 || (reply.status() < 500 && !reply.json().is_null()));
    }
}

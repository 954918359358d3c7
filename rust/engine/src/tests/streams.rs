//! Streams: progress, notices, resumption, HTTP+SSE, limits and shutdown.

use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use http::Method;
use serde_json::{Value, json};

use super::rig::{BOB, MINUTE, Rig, initialize, request, shared_world, text};
use crate::host::Reply;

const HEARTBEAT: Duration = Duration::from_secs(15);

fn event_id(event: Option<Option<String>>) -> String {
    event.flatten().unwrap().lines().next().unwrap().strip_prefix("id: ").unwrap().into()
}

#[test]
fn progress_only_rises_and_has_a_message_only_where_the_revision_does() {
    for (revision, message) in [("2024-11-05", Value::Null), ("2025-03-26", json!("working"))] {
        let client = Rig::new().session(revision);
        let mut reply = client.call("plain");
        let job = client.job();
        [2, 2, 1].into_iter().for_each(|done| job.progress(done));
        job.finish();
        let params = &reply.json()["params"];
        assert_eq!((&params["progress"], &params["message"]), (&json!(2.0), &message));
        assert_eq!(text(&reply.json()), "done");
        assert!(reply.has_ended() && !reply.is_idle());
    }
}

#[test]
fn a_flood_of_progress_is_thinned_and_the_answer_still_comes() {
    let rig = Rig::new();
    let mut reply = rig.call("plain");
    let job = rig.job();
    (0..20_000).for_each(|done| job.progress(done));
    job.finish();
    let reports =
        std::iter::repeat_with(|| reply.json()).position(|message| message["method"].is_null()).unwrap();
    assert!((1000..10_000).contains(&reports), "{reports}");
}

#[test]
fn a_slow_call_becomes_a_stream_with_heartbeats() {
    let rig = Rig::new();
    let mut reply = rig.call("plain");
    assert!(reply.poll().is_none());
    rig.world.advance(HEARTBEAT);
    assert_eq!((reply.header("x-accel-buffering"), reply.piece()), ("no".into(), Some(Some(":\n\n".into()))));
    rig.job().finish();
    assert_eq!(text(&reply.json()), "done");
}

#[test]
fn a_broken_stream_resumes_after_the_last_event_seen() {
    let client = Rig::new().session("2025-06-18");
    let mut reply = client.call("plain");
    let job = client.job();
    job.progress(1);
    let returning = client.header("last-event-id", &event_id(reply.piece()));
    job.progress(2);
    reply.piece();
    drop(reply);
    let mut resumed = returning.get("/mcp");
    assert_eq!(resumed.json()["params"]["progress"], 2.0);
    assert!(!job.is_cancelled());
    job.finish();
    assert_eq!(text(&resumed.json()), "done");
    assert!(resumed.has_ended());
    assert_eq!(
        returning.session("2025-06-18").get("/mcp").json(),
        Value::Null,
        "another session sees nothing"
    );
}

#[test]
fn an_answer_written_to_a_dead_connection_is_kept_for_a_while() {
    let client = Rig::new().session("2025-11-25");
    let mut reply = client.call("plain");
    let job = client.job();
    job.progress(1);
    let returning = client.header("last-event-id", &event_id(reply.piece()));
    client.world.advance(Duration::from_secs(2));
    job.finish();
    while !reply.has_ended() {}
    drop(reply);
    assert_eq!(returning.get("/mcp").json()["params"]["progress"], 1.0);
    client.world.advance(3 * MINUTE);
    assert_eq!(returning.get("/mcp").json(), Value::Null);
}

#[test]
fn a_session_hears_of_lists_and_of_its_own_subscriptions_on_its_newest_stream() {
    let client = Rig::new().session("2025-11-25");
    let (mut older, mut stream) = (client.get("/mcp"), client.get("/mcp"));
    assert!(older.has_ended() && stream.is_idle());
    let changed = |uri| client.command("announce", json!({"change": {"resource": uri}})).unwrap();
    client.request("resources/subscribe", json!({"uri": "orders://1"})).result();
    for _ in 0..9 {
        client.world.advance(20 * MINUTE);
        stream.json();
    }
    changed("orders://2");
    changed("orders://1");
    assert_eq!(stream.json()["params"], json!({"uri": "orders://1"}));
    client.request("resources/unsubscribe", json!({"uri": "orders://1"})).result();
    changed("orders://1");
    client.command("remove", json!({"resource": "orders://{no}"})).unwrap();
    assert_eq!(stream.json()["method"], "notifications/resources/list_changed");
}

#[test]
fn subscriptions_are_capped() {
    let client = Rig::new().session("2025-11-25");
    let accepted = |n: &u32| {
        client.request("resources/subscribe", json!({"uri": format!("orders://{n}")})).refusal().1 == 0
    };
    assert_eq!((0..300).filter(accepted).count(), 256);
}

#[test]
fn a_listen_acknowledges_what_it_will_send() {
    let rig = Rig::new();
    let filter = json!({"promptsListChanged": true, "resourceSubscriptions": ["orders://1", "other://1"]});
    let mut stream = rig.stateless("subscriptions/listen", json!({"notifications": filter}));
    assert_eq!(stream.json()["params"]["notifications"]["resourceSubscriptions"], json!(["orders://1"]));
    for change in [json!("tools"), json!({"resource": "other://1"}), json!({"resource": "orders://1"})] {
        rig.command("announce", json!({"change": change})).unwrap();
    }
    assert_eq!(
        stream.json()["params"],
        json!({"uri": "orders://1", "_meta": {"io.modelcontextprotocol/subscriptionId": 7}})
    );
    assert!(stream.is_idle());
}

#[test]
fn an_http_sse_post_runs_as_whoever_opened_the_stream() {
    let rig = Rig::new();
    let mut stream = rig.get("/sse");
    let endpoint = stream.endpoint();
    let post = |key| {
        rig.header("x-api-key", key)
            .send(Method::POST, &endpoint, request("tools/call", json!({"name": "plain"})).to_string())
            .status()
    };
    assert_eq!([post(BOB), post("wrong"), post("")], [404, 401, 202]);
    let job = rig.job();
    assert_eq!(job.query(json!("caller"))["name"], "alice");
    job.finish();
    assert_eq!(text(&stream.json()), "done");
    drop(stream);
    rig.world.advance(Duration::ZERO);
    assert_eq!(post(""), 401);
}

#[test]
fn a_containers_post_is_accepted_in_full_while_its_call_goes_on() {
    let rig = Rig::new().in_container();
    let mut stream = rig.get("/mcp/sse");
    let mut post = rig.send(
        Method::POST,
        &stream.endpoint(),
        request("tools/call", json!({"name": "plain"})).to_string(),
    );
    assert!(post.poll().is_none());
    rig.world.advance(Duration::from_secs(1));
    assert_eq!(
        (post.status(), post.header("content-length"), post.piece()),
        (202, "0".into(), Some(Some(String::new())))
    );
    rig.job().finish();
    assert_eq!(post.piece(), Some(None));
    assert_eq!(text(&stream.json()), "done");
}

#[test]
fn a_listen_posted_to_a_container_gives_its_thread_back() {
    let rig = Rig::new().in_container();
    let mut stream = rig.get("/mcp/sse");
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let listen =
        request("subscriptions/listen", json!({"notifications": {"toolsListChanged": true}, "_meta": meta}));
    let mut post = rig.send(Method::POST, &stream.endpoint(), listen.to_string());
    rig.world.advance(Duration::from_secs(1));
    assert_eq!((post.status(), post.header("connection")), (202, String::new()));
    drop(post);
    assert_eq!(stream.json()["method"], "notifications/subscriptions/acknowledged");
    rig.command("announce", json!({"change": "tools"})).unwrap();
    assert_eq!(stream.json()["method"], "notifications/tools/list_changed");
}

#[test]
fn requests_that_fit_no_transport_are_told_what_would() {
    let (both, old) = (Rig::new(), Rig::with(json!({"sseOnly": true})));
    for (rig, method, path, status, advice) in [
        (&both, Method::GET, "/mcp", 405, "/mcp/sse"),
        (&both, Method::POST, "/sse", 405, "open it with GET"),
        (&both, Method::POST, "/other", 404, "Streamable HTTP at /mcp"),
        (&old, Method::POST, "/mcp", 404, "only HTTP+SSE"),
    ] {
        let mut reply = rig.send(method, path, "{}");
        assert_eq!(reply.status(), status);
        assert!(reply.json()["error"]["message"].as_str().unwrap().contains(advice), "{path}");
    }
}

#[test]
fn open_streams_are_capped_and_a_dropped_one_frees_its_place() {
    let rig = Rig::with(json!({"maxStreams": 2}));
    let listen = || rig.stateless("subscriptions/listen", json!({"notifications": {}}));
    let open = [rig.get("/sse"), listen()];
    assert_eq!(
        [rig.get("/sse").status(), listen().status(), rig.session("2025-11-25").get("/mcp").status()],
        [503; 3]
    );
    drop(open);
    assert_eq!([rig.get("/sse"), listen()].map(|mut stream| stream.status()), [200; 2]);
}

#[test]
fn draining_ends_idle_streams_at_once_and_a_stream_that_carries_replies_last() {
    let rig = Rig::new();
    let (mut idle, mut carrying) = (rig.session("2025-11-25").get("/mcp"), rig.get("/sse"));
    let mut listen = rig.stateless("subscriptions/listen", json!({"notifications": {}}));
    listen.json();
    rig.send(Method::POST, &carrying.endpoint(), request("tools/call", json!({"name": "plain"})).to_string());
    let job = rig.job();
    let mut drain = rig.engine.drain().boxed();
    assert!(rig.world.poll(&mut drain).is_none());
    assert_eq!(listen.result()["resultType"], "complete");
    assert!(idle.has_ended() && !carrying.has_ended());
    assert_eq!(rig.call("plain").result()["isError"], true);
    job.finish();
    rig.world.finish(drain);
    assert_eq!(text(&carrying.json()), "done");
    assert!(carrying.has_ended());
}

#[test]
fn line_separators_are_escaped_on_every_stream() {
    let (said, rig) = ("a\u{2028}b\u{2029}c\u{85}d", Rig::new());
    let call = request("tools/call", json!({"name": "plain"})).to_string();
    let check = |piece: String| {
        assert!(piece.is_ascii(), "{piece}");
        assert_eq!(text(&serde_json::from_str(&piece[piece.find('{').unwrap()..]).unwrap()), said);
    };
    let reply = || rig.job().reply(Reply::Text(said.into()));

    let mut stream = rig.get("/sse");
    rig.send(Method::POST, &stream.endpoint(), call.clone());
    reply();
    check(stream.piece().flatten().unwrap());

    let mut single = rig.header("accept", "text/event-stream").call("plain");
    reply();
    check(single.piece().flatten().unwrap());

    for client in [rig.clone(), rig.session("2025-06-18")] {
        let (mut streamed, job) = (client.call("plain"), client.job());
        job.progress(1);
        streamed.piece();
        job.reply(Reply::Text(said.into()));
        check(streamed.piece().flatten().unwrap());
    }

    let (connection, mut lines) = rig.engine.connect();
    rig.engine.spawn(connection.receive(call.into()));
    reply();
    check(String::from_utf8(rig.world.finish(lines.next()).unwrap().into()).unwrap());
}

#[test]
fn an_encoded_body_gets_415() {
    let rig = Rig::new();
    let mut stream = rig.get("/sse");
    for (path, accepted) in [("/mcp".to_owned(), 200), (stream.endpoint(), 202)] {
        let post =
            |coding, body: Vec<u8>| rig.header("content-encoding", coding).send(Method::POST, &path, body);
        for coding in ["gzip", "br", "identity, deflate"] {
            let mut reply = post(coding, vec![0x1f, 0x8b, 8]);
            assert_eq!((reply.status(), reply.header("accept-encoding")), (415, "identity".into()));
        }
        for coding in ["identity", "UTF-8"] {
            assert_eq!(post(coding, request("ping", json!({})).to_string().into()).status(), accepted);
        }
    }
}

#[test]
fn an_http_sse_heartbeat_is_a_ping_whose_answer_is_dropped() {
    let rig = Rig::new();
    let mut stream = rig.get("/sse");
    let endpoint = stream.endpoint();
    let post = |message: Value| rig.send(Method::POST, &endpoint, message.to_string()).status();
    let mut ids = Vec::new();
    for (member, answer) in [("result", json!({})), ("error", json!({"code": -32601, "message": "What?"}))] {
        rig.world.advance(HEARTBEAT);
        let event = stream.piece().flatten().unwrap();
        let ping: Value =
            serde_json::from_str(event.strip_prefix("event: message\ndata: ").unwrap()).unwrap();
        assert_eq!(ping["method"], "ping");
        assert_eq!(post(json!({"jsonrpc": "2.0", "id": ping["id"], member: answer})), 202);
        assert_eq!(stream.piece(), None);
        ids.push(ping["id"].as_i64().unwrap());
        // The first came before the handshake, and the second comes after one.
        post(initialize("2024-11-05"));
        stream.result();
    }
    assert_ne!(ids[0], ids[1]);
}

#[test]
fn a_stateless_client_on_http_sse_gets_no_ping() {
    let rig = Rig::new();
    let mut stream = rig.get("/sse");
    rig.send(Method::POST, &stream.endpoint(), request("server/discover", json!({})).to_string());
    stream.result();
    rig.world.advance(HEARTBEAT);
    assert_eq!(stream.piece(), Some(Some(":\n\n".into())));
}

#[test]
fn the_calls_of_an_http_sse_client_that_has_left_go_no_further_on_any_replica() {
    let world = shared_world().0;
    let [holder, other] = [(); 2].map(|()| Rig::in_world(world.clone(), json!({})));
    for server in [holder.clone(), holder.clone().in_container(), other] {
        let policy = json!({"effect": "writes", "maxConcurrent": 1});
        let tool = json!({"name": "one", "inputSchema": {"type": "object"}, "policy": policy});
        server.command("add", json!({"tools": [tool]})).unwrap();
        let mut stream = holder.get("/sse");
        let (endpoint, call) = (stream.endpoint(), request("tools/call", json!({"name": "one"})));
        let mut posts =
            [json!([call, call]), call].map(|body| server.send(Method::POST, &endpoint, body.to_string()));
        let running = server.job();
        assert!(server.is_quiet());
        drop(stream);
        posts.iter_mut().for_each(|post| assert_eq!(post.status(), 202));
        world.advance(Duration::ZERO);
        assert!(running.is_cancelled());
        running.finish();
        world.advance(MINUTE);
        assert!(server.is_quiet());
        server.command("remove", json!({"tool": "one"})).unwrap();
    }
}

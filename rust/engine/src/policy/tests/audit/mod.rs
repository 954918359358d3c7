mod floods;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn record_of(arguments: &str, result: &str) -> Value {
    let rig = Rig::new(json!({}));
    rig.run(&rig.tool("get", json!({})), &alice(), arguments, Reply::Text(result.into()));
    let [record] = rig.records().try_into().unwrap();
    record
}

#[test]
fn a_record_says_who_called_what_and_how_it_ended() {
    let rig = Rig::new(json!({"audit": {"hashKey": "sample"}}));
    let head = head("POST", "/mcp", &[("x-forwarded-for", "198.51.100.4")]);
    let context = CallContext::for_test(alice().caller.clone(), Some(Arc::new(head)), false);
    let mut call = rig.attempt(&rig.tool("get", json!({})), &context, r#"{"id":"17"}"#);
    rig.world.poll(&mut call);
    rig.world.advance(Duration::from_millis(25));
    rig.reply(Reply::Text("订单".into()));
    let expected = json!({
        "version": 1, "time": "2027-01-15T08:00:00.025Z", "kind": "tool", "name": "get", "outcome": "ok",
        "caller": "alice", "authenticator": "key", "address": "192.0.2.7", "forwardedFor": "198.51.100.4",
        "arguments": {"id": "17"}, "argumentsHash": "c8ba5dd2d691f42160949751ab080b52",
        "resultBytes": 6, "durationMicros": 25_000, "excerpt": "订单",
    });
    assert_eq!(rig.records(), [expected]);
}

#[test]
fn secret_arguments_are_masked_at_any_depth_but_still_change_the_hash() {
    for (arguments, expected) in [
        (r#"{"user":{"pwd":"hunter2","id":1}}"#, json!({"user": {"id": 1, "pwd": "[redacted]"}})),
        ("{\n\"tokens\"\r\n : [{\"a\":\"hunter2\"}]}", json!({"tokens": "[redacted]"})),
        (r#"{"text":"a\ntoken: hunter2"}"#, json!({"text": "a\ntoken:[redacted]"})),
        (r#"{"p\u0077d":"hunter2"}"#, json!({"pwd": "[redacted]"})),
        (r#"{"password (old), if any":"hunter2"}"#, json!({"password (old), if any": "[redacted]"})),
        (r#"{"l":["{\"salt\":\"hunter2\"}"]}"#, json!({"l": ["{\"salt\":[redacted]"]})),
        (
            r#"{"url":"https://a.test/?x=1&api_key=hunter2"}"#,
            json!({"url": "https://a.test/?x=1&api_key=[redacted]"}),
        ),
    ] {
        let record = record_of(arguments, "hunter2 is too short");
        assert_eq!(record["arguments"], expected);
        assert!(!record.to_string().contains("hunter2"));
    }
    let rig = Rig::new(json!({}));
    let tool = rig.tool("set", json!({}));
    for password in [1, 2, 1] {
        rig.call_with(&tool, &alice(), &json!({"password": password}).to_string());
    }
    let hashes: Vec<_> = rig.records().iter().map(|record| record["argumentsHash"].clone()).collect();
    assert!(hashes[0] == hashes[2] && hashes[0] != hashes[1]);
}

#[test]
fn an_excerpt_ends_at_the_first_secret_or_at_its_limit() {
    assert_eq!(record_of("{}", r#"{"id":1,"token":"t"}"#)["excerpt"], r#"{"id":1,"token":[redacted]"#);
    assert_eq!(record_of("{}", "User[id=1, salt=abc]")["excerpt"], "User[id=1, salt=[redacted]");
    assert_eq!(record_of("{}", &"订".repeat(999))["excerpt"], "订".repeat(66));
    let large = record_of(&json!({"note": "n".repeat(9_000), "pwd": "hunter2"}).to_string(), "hunter2");
    assert_eq!(large["argumentsExcerpt"].as_str().unwrap().len(), 4_096);
    assert!(large.get("arguments").is_none() && !large.to_string().contains("hunter2"));
}

#[test]
fn arguments_that_would_spoil_the_line_are_recorded_as_text() {
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(300), "]".repeat(300));
    for arguments in [r#"{"a":1},"caller":{"b":2}"#, r#"{"a":"\ud800"}"#, "[1]", &deep] {
        let record = record_of(arguments, "");
        assert_eq!((&record["argumentsExcerpt"], &record["caller"]), (&json!(arguments), &json!("alice")));
    }
}

#[test]
fn the_reason_is_recorded_and_invalid_arguments_are_too() {
    let schema = json!({"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]});
    let input = Input::from_schema(&to_raw_value(&schema).unwrap()).unwrap().with_reason().unwrap();
    let rig = Rig { input: Some(input), ..Rig::new(json!({})) };
    let tool = rig.tool("get", json!({"reason": true}));
    let mut call = rig.attempt(&tool, &alice(), r#"{"id":5,"reason":"The user asked."}"#);
    rig.world.poll(&mut call);
    assert_eq!(rig.reply(Reply::Failed("No such order.".into())), r#"{"id":5}"#);
    assert_like(rig.call_with(&tool, &alice(), r#"{"id":"five"}"#), "invalid");
    rig.policy.recorder.unknown(&alice(), "tool", "gte\n");
    let records = rig.records();
    assert_eq!(rig.outcomes(), ["failed", "invalid", "unknown"]);
    assert_eq!(
        (&records[0]["reason"], &records[0]["arguments"]),
        (&json!("The user asked."), &json!({"id": 5}))
    );
    assert_eq!((&records[1]["arguments"], &records[2]["name"]), (&json!({"id": "five"}), &json!("gte\n")));
}

#[test]
fn a_call_whose_client_has_gone_is_recorded_with_its_real_outcome() {
    let rig = Rig::new(json!({}));
    drop(rig.start(&rig.tool("get", json!({})), &alice()));
    assert!(rig.records().is_empty());
    rig.reply(Reply::Text("saved".into()));
    let record = &rig.records()[0];
    assert_eq!((&record["outcome"], &record["clientGone"]), (&json!("ok"), &json!(true)));
}

#[test]
fn records_are_written_in_batches_and_nothing_is_written_when_idle() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("get", json!({}));
    (0..100).for_each(|_| assert_eq!(rig.call(&tool, &alice()), "ran"));
    rig.world.advance(seconds(600));
    assert_eq!((rig.records().len(), rig.outside.written.lock().len()), (100, 2));
}

#[test]
fn a_full_disk_stops_calls_once_the_backlog_is_full_and_every_call_is_accounted_for() {
    for best_effort in [false, true] {
        let rig = Rig::new(json!({"audit": {"maxBacklog": 2_000, "bestEffort": best_effort}}));
        let tool = rig.tool("get", json!({}));
        *rig.outside.disk.lock() = Disk::Full;
        let ran = (0..50).filter(|_| rig.call(&tool, &alice()) == "ran").count();
        assert_eq!(rig.answer("GET", "/health", &[]).status(), if best_effort { 200 } else { 503 });
        *rig.outside.disk.lock() = Disk::Fine;
        rig.world.advance(seconds(2));

        let records = rig.records();
        let (gap, kept) = records.split_last().unwrap();
        assert_eq!(ran, if best_effort { 50 } else { kept.len() });
        assert_eq!((&gap["kind"], &gap["omitted"]), (&json!("gap"), &json!(50 - kept.len())));
        assert_eq!(rig.command("status", json!({})).unwrap()["auditRecordsLost"], gap["omitted"]);
        assert_eq!(rig.call(&tool, &alice()), "ran");
    }
}

#[test]
fn a_call_that_ran_is_kept_even_past_the_backlog_of_a_hung_sink() {
    let rig = Rig::new(json!({"audit": {"maxBacklog": 1}}));
    let tool = rig.tool("get", json!({}));
    *rig.outside.disk.lock() = Disk::Hung;
    let _running = rig.start(&tool, &alice());
    assert_eq!(rig.call(&tool, &alice()), "ran");
    assert_like(rig.call(&tool, &alice()), "refused: The server cannot write its audit log");
    rig.reply(Reply::Failed("late".into()));
    rig.policy.close();
    assert_eq!(rig.outcomes(), ["ok", "failed", "lost"]);
}

#[test]
fn a_host_sink_is_offered_again_only_what_it_did_not_take() {
    let rig = Rig::new(json!({"audit": {"sinks": [4]}}));
    ["a", "b"].into_iter().for_each(|name| rig.policy.recorder.unknown(&alice(), "tool", name));
    rig.world.advance(seconds(1));
    let first = rig.reply(Reply::Json(r#"{"taken":1,"failure":"down"}"#.into()));
    rig.world.advance(seconds(1));
    assert_eq!(rig.reply(Reply::Json(r#"{"taken":1}"#.into())).trim_end(), first.lines().nth(1).unwrap());
}

fn any_json() -> impl Strategy<Value = Value> {
    let text = "[a-c:=\"\\\\{,\n订\u{2028}]{0,6}";
    text.prop_map(Value::from).prop_recursive(4, 24, 4, move |inner| {
        let secret = (text, prop::sample::select(vec!["pwd", "apiKey", "密码"]), text)
            .prop_map(|(before, name, after)| json!({format!("{before} {name} {after}"): ["hunter2"]}));
        let object = prop::collection::vec((text, inner.clone()), 0..4).prop_map(Value::from_iter);
        prop_oneof![secret, object, prop::collection::vec(inner, 0..4).prop_map(Value::from)]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn any_arguments_give_one_line_of_json_without_their_secrets(value in any_json()) {
        let record = record_of(&format!("{:#}", json!({"value": value})), &value.to_string());
        prop_assert!(!record.to_string().contains("hunter2"), "{record}");
    }
}

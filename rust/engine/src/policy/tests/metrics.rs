use super::*;

/// Serves alice one slow call, one failure and one refusal, and bob one call.
fn used() -> (Rig, [Arc<Entry>; 2]) {
    let keys = json!([
        {"name": "alice", "key": KEY}, {"name": "scraper", "key": "k1"}, {"name": "bob", "key": "k2", "scopes": ["mcp:metrics"]},
    ]);
    let rig = Rig::new(json!({"allowAnonymous": false, "keys": keys, "metricsReaders": ["scraper"]}));
    let tools = [rig.tool("get", json!({})), rig.tool("a\"b\\\n", json!({"scopes": ["admin"]}))];
    let call = rig.start(&tools[0], &alice());
    rig.world.advance(Duration::from_millis(50));
    rig.reply(Reply::Text("ran".into()));
    drop(call);
    rig.run(&tools[0], &alice(), "{}", Reply::Failed("no".into()));
    rig.call(&tools[1], &alice());
    rig.call(&tools[0], &named("bob"));
    (rig, tools)
}

#[test]
fn metrics_are_for_those_who_are_named_or_hold_the_scope() {
    let (rig, _tools) = used();
    for (key, status) in [("", 401), (KEY, 403), ("k1", 200), ("k2", 200)] {
        assert_eq!(rig.answer("GET", "/mcp/metrics", &[("x-api-key", key)]).status(), status);
    }
}

#[test]
fn prometheus_text_counts_outcomes_and_times_only_what_ran() {
    let (rig, _tools) = used();
    let text = monitor::prometheus(&rig.policy);
    for line in [
        r#"mcp_calls_total{kind="tool",name="get",outcome="ok"} 2"#,
        r#"mcp_calls_total{kind="tool",name="get",outcome="failed"} 1"#,
        r#"mcp_calls_total{kind="tool",name="a\"b\\\n",outcome="denied"} 1"#,
        r#"mcp_call_duration_seconds_bucket{kind="tool",name="get",le="0.025"} 2"#,
        r#"mcp_call_duration_seconds_bucket{kind="tool",name="get",le="0.05"} 3"#,
        r#"mcp_call_duration_seconds_sum{kind="tool",name="get"} 0.05"#,
        r#"mcp_call_duration_seconds_count{kind="tool",name="a\"b\\\n"} 0"#,
    ] {
        assert!(text.lines().any(|found| found == line), "{line} is not in\n{text}");
    }
}

#[test]
fn an_entry_that_was_dropped_leaves_the_reports() {
    let (rig, [_kept, removed]) = used();
    drop(removed);
    let usage = rig.command("usage", json!({})).unwrap();
    let [row] = usage.as_array().unwrap().as_slice() else { panic!("{usage}") };
    assert_eq!(json!([row["name"], row["calls"], row["errors"], row["refusals"]]), json!(["get", 3, 1, 0]));
}

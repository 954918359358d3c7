use super::*;

fn holder(authenticator: &'static str, name: &str, scopes: &[&str]) -> Arc<CallContext> {
    context(Caller {
        scopes: scopes.iter().map(|scope| scope.to_string()).collect(),
        ..Caller::new(authenticator, name)
    })
}

#[test]
fn lists_and_calls_follow_the_same_rules() {
    let rig = Rig::new(json!({"authenticator": 7, "writers": ["alice", "key:carol"]}));
    let tools = [
        rig.tool("undeclared", json!({})),
        rig.tool("write", json!({"effect": "writes"})),
        rig.tool("scoped_write", json!({"effect": "writes", "scopes": ["a", "b"]})),
    ];
    for (context, expected) in [
        (holder("key", "alice", &[]), "undeclared write"),
        (holder("key", "bob", &["a"]), ""),
        (holder("key", "bob", &["b", "a"]), "scoped_write"),
        (holder("key", "carol", &[]), "undeclared write"),
        (holder("host", "carol", &[]), ""),
        (holder("host", "key:carol", &[]), ""),
        (holder("anonymous", "anonymous", &[]), ""),
        (holder("stdio", "stdio", &[]), "undeclared write scoped_write"),
    ] {
        let listed = rig.world.finish(
            rig.policy.permissions.visible(&context.caller, tools.to_vec(), Arc::as_ref, &rig.host).boxed(),
        );
        let callable = tools.iter().filter(|tool| rig.call(tool, &context) == "ran").cloned().collect();
        for shown in [listed, callable] {
            assert_eq!(shown.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join(" "), expected);
        }
    }
}

#[test]
fn a_tool_of_unknown_effect_is_a_write_only_where_writers_are_named() {
    for (writers, caller, expected) in [
        (json!([]), holder("key", "bob", &[]), "ran"),
        (json!(["alice"]), holder("key", "bob", &[]), "...is not declared read-only"),
        (json!(["*"]), holder("key", "bob", &[]), "ran"),
        (json!(["*"]), holder("anonymous", "anonymous", &[]), "...allowWrites"),
        (json!(["host:*"]), holder("host", "bob", &[]), "ran"),
        (json!(["host:*"]), holder("key", "bob", &[]), "...allowWrites"),
    ] {
        let rig = Rig::new(json!({"authenticator": 7, "writers": writers}));
        assert_like(rig.call(&rig.tool("undeclared", json!({})), &caller), expected);
        assert_like(rig.call(&rig.tool("read", json!({"effect": "readOnly"})), &caller), "ran");
    }
}

#[test]
fn a_write_that_nobody_may_call_is_not_enrolled() {
    let keys = json!([{"name": "alice", "key": KEY, "scopes": ["a"]}]);
    for (settings, policy, expected) in [
        (json!({}), json!({}), "save: it writes, but nobody may call it...allowWrites"),
        (json!({"keys": keys, "writers": ["alcie"]}), json!({}), "save: it writes, but nobody"),
        (json!({"keys": keys, "writers": ["alice"]}), json!({"scopes": ["b"]}), "...Give a key the scope b"),
        (json!({"authenticator": 7}), json!({}), "save: it writes, but nobody"),
        (json!({"authenticator": 7}), json!({"scopes": ["b"]}), "enrolled"),
        (json!({"keys": keys}), json!({"scopes": ["a"]}), "enrolled"),
        (json!({"writers": ["anonymous"]}), json!({}), "enrolled"),
        (json!({"writers": ["anonymous"]}), json!({"scopes": ["a b"]}), "...printable ASCII"),
        (json!({"writers": ["anonymous"]}), json!({"confirmation": "Sure?"}), "...Add destructive()"),
    ] {
        let mut policy = policy;
        policy["effect"] = "writes".into();
        assert_like(Rig::new(settings).enrol("save", policy).err().unwrap_or("enrolled".into()), expected);
    }
}

#[test]
fn the_hosts_check_comes_before_the_method_and_fails_closed() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("get", json!({"check": 9}));
    for (answer, expected) in [
        (Reply::Json("false".into()), "refused: alice may not use get."),
        (Reply::Failed("threw".into()), "refused: The server could not check"),
        (Reply::Json("true".into()), "waiting"),
    ] {
        let caller = alice().caller.clone();
        let mut listed = rig.policy.permissions.visible(&caller, vec![&tool], |tool| tool, &rig.host).boxed();
        assert!(rig.world.poll(&mut listed).is_none());
        rig.reply(answer.clone());
        assert_eq!(rig.world.finish(listed).len(), usize::from(expected == "waiting"));

        let mut call = rig.start(&tool, &alice());
        assert_like(rig.reply(answer), r#"{"authenticator":"key","name":"alice""#);
        assert_like(rig.outcome(&mut call), expected);
    }
    assert_eq!(rig.running(), 1);
}

#[test]
fn read_only_mode_stops_all_that_is_not_declared_read_only() {
    let rig = Rig::new(json!({"readOnly": true}));
    let (read, undeclared) = (rig.tool("read", json!({"effect": "readOnly"})), rig.tool("other", json!({})));
    let prompt = rig.policy.enrol(ItemKind::Prompt, "prompt", PolicySpec::default()).unwrap();
    let stdio = holder("stdio", "stdio", &[]);
    assert_eq!([rig.call(&read, &stdio), rig.call(&prompt, &stdio)], ["ran"; 2]);
    assert_like(rig.call(&undeclared, &stdio), "refused...read-only mode");
    rig.command("readOnly", json!({"on": false})).unwrap();
    assert_eq!(rig.call(&undeclared, &stdio), "ran");
}

#[test]
fn a_switch_stops_queued_calls_and_outlives_the_tools_replacement() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("get", json!({"maxConcurrent": 1}));
    let (mut running, mut queued) = (rig.start(&tool, &alice()), rig.start(&tool, &alice()));
    rig.command("switch", json!({"name": "get", "on": false})).unwrap();
    rig.reply(Reply::Text("ran".into()));
    assert_eq!(rig.outcome(&mut running), "ran");
    assert_like(rig.outcome(&mut queued), "refused: get is switched off");

    let replacement = rig.tool("get", json!({}));
    assert!(!rig.policy.permissions.may_see(&alice().caller, &replacement));
    rig.command("switch", json!({"name": "get", "on": true})).unwrap();
    assert_eq!(rig.call(&replacement, &alice()), "ran");
    assert_like(&rig.command("switch", json!({"name": "gte", "on": false})).unwrap_err()[0], "No tool");
}

#[test]
fn a_marker_is_never_written_back() {
    let rig = Rig::new(json!({}));
    let arguments = r#"{"url":"amqp://ann:[withheld: password]@mq"}"#;
    let (save, find) = (rig.tool("save", json!({})), rig.tool("find", json!({"effect": "readOnly"})));
    assert!(rig.call_with(&save, &alice(), arguments).starts_with("invalid: An argument holds"));
    assert!(rig.call_with(&find, &alice(), arguments).contains("ran"));
}

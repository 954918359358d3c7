use super::*;

const ORDER: &str = r#"{"order":"17"}"#;

fn rig() -> Rig {
    Rig::new(json!({"authenticator": 7, "writers": ["alice", "bob"]}))
}

fn destructive(rig: &Rig, name: &str) -> Arc<Entry> {
    rig.tool(name, json!({"effect": "destructive"}))
}

pub(super) fn ask(rig: &Rig, tool: &Arc<Entry>, arguments: &str) -> String {
    match rig.world.finish(rig.attempt(tool, &alice(), arguments)) {
        Outcome::Confirm { key, .. } => key,
        other => panic!("{}", describe(other)),
    }
}

pub(super) fn answering(context: Arc<CallContext>, key: &str, accepted: bool) -> Arc<CallContext> {
    context.set_confirmation(key.into(), accepted);
    context
}

#[test]
fn a_confirmation_works_once_for_its_own_caller_tool_and_arguments() {
    let rig = rig();
    let (close, delete) = (destructive(&rig, "close"), destructive(&rig, "delete"));
    let key = ask(&rig, &close, ORDER);
    for (tool, context, key, arguments, expected) in [
        (&close, alice(), "confirm-made-up", ORDER, "confirm"),
        (&close, named("bob"), &key, ORDER, "confirm"),
        (&close, context(Caller::new("host", "alice")), &key, ORDER, "confirm"),
        (&delete, alice(), &key, ORDER, "confirm"),
        (&close, alice(), &key, r#"{"order":"18"}"#, "confirm"),
        (&close, alice(), &key, ORDER, "ran"),
        (&close, alice(), &key, ORDER, "confirm"),
    ] {
        assert_like(rig.call_with(tool, &answering(context, key, true), arguments), expected);
    }
}

#[test]
fn a_confirmation_that_was_declined_or_has_expired_is_asked_again() {
    let rig = rig();
    let close = destructive(&rig, "close");
    let (declined, expired) = (ask(&rig, &close, ORDER), ask(&rig, &close, ORDER));
    assert_like(
        rig.call_with(&close, &answering(alice(), &declined, false), ORDER),
        "refused: The user did not confirm",
    );
    assert_like(rig.call_with(&close, &answering(alice(), &declined, true), ORDER), "confirm");
    rig.world.advance(seconds(301));
    assert_like(rig.call_with(&close, &answering(alice(), &expired, true), ORDER), "confirm");
}

#[test]
fn a_client_that_cannot_ask_is_refused_unless_the_tool_opts_out() {
    let rig = rig();
    let optional = rig.tool("optional", json!({"effect": "destructive", "confirmationOptional": true}));
    let mute = CallContext::for_test(alice().caller.clone(), None, false);
    assert_like(
        rig.call(&destructive(&rig, "close"), &mute),
        "refused...cannot ask its user...confirmationOptional()",
    );
    assert_eq!(rig.call(&optional, &mute), "ran");
    assert_like(rig.call(&optional, &alice()), "confirm");
}

#[test]
fn the_question_always_shows_every_argument_as_it_is() {
    let rig = rig();
    for (wording, arguments, expected) in [
        (None, ORDER, "Run close with these arguments? This may be hard to undo.\n{\"order\":\"17\"}"),
        (Some("确认关闭订单 {order}？"), ORDER, "确认关闭订单 \"17\"？"),
        (
            Some("Close {order}? {x"),
            r#"{"order":1.10,"all":true}"#,
            "Close 1.10? {x\n{\"order\":1.10,\"all\":true}",
        ),
        (Some("{tool}?"), r#"{"tool":"drill"}"#, "close?\n{\"tool\":\"drill\"}"),
        (Some("{order}"), "{\"order\":\"{tool}\\n\u{202e}71\"}", r#""{tool}\n\u202e71""#),
    ] {
        let close = rig.tool("close", json!({"effect": "destructive", "confirmation": wording}));
        assert_eq!(rig.call_with(&close, &alice(), arguments), format!("confirm: {expected}"));
    }
}

#[test]
fn a_confirmed_tool_that_asks_a_question_runs_again_without_a_second_confirmation() {
    let rig = rig();
    let close = rig.tool("close", json!({"effect": "destructive", "repeatWindow": 60_000}));
    let context = answering(alice(), &ask(&rig, &close, ORDER), true);
    assert_like(describe(rig.run(&close, &context, ORDER, Reply::Asked("[]".into()))), "Asked");
    assert_eq!(rig.call_with(&close, &context, ORDER), "ran");
    assert_like(rig.call_with(&close, &context, ORDER), "confirm");
}

#[test]
fn a_call_that_the_host_declined_to_run_may_be_retried_at_once() {
    let rig = rig();
    let pay = rig.tool("pay", json!({"effect": "writes", "repeatWindow": 30_000}));
    drop(rig.start(&pay, &alice()));
    let job = rig.world.jobs.0.lock().remove(0);
    job.decline("No thread.");
    rig.world.advance(seconds(1));
    assert_eq!(rig.call(&pay, &alice()), "ran");
}

#[test]
fn a_retry_gets_the_first_result_even_if_the_first_client_has_gone() {
    let rig = rig();
    let pay = rig.tool("pay", json!({"effect": "writes", "repeatWindow": 30_000}));
    drop(rig.start(&pay, &alice()));
    assert_like(rig.call(&pay, &alice()), "refused: An identical call...may still be running");
    rig.reply(Reply::Text("receipt 5".into()));
    assert_like(rig.call(&pay, &alice()), "An identical call...did not run...receipt 5");
    assert_eq!([rig.call(&pay, &named("bob")), rig.call_with(&pay, &alice(), ORDER)], ["ran"; 2]);
    rig.world.advance(seconds(31));
    assert_eq!(rig.call(&pay, &alice()), "ran");
}

#[test]
fn a_retry_never_runs_beside_a_call_that_is_past_its_deadline() {
    let rig = rig();
    let pay = rig.tool("pay", json!({"effect": "writes", "repeatWindow": 2_000, "timeout": 1_000}));
    let mut first = rig.start(&pay, &alice());
    rig.world.advance(seconds(600));
    assert_like(rig.outcome(&mut first), "refused: pay did not finish");
    assert_like(rig.call(&pay, &alice()), "refused: An identical call...may still be running");
    rig.reply(Reply::Text("receipt 5".into()));
    assert_like(rig.call(&pay, &alice()), "An identical call...receipt 5");
    rig.world.advance(seconds(2));
    assert_eq!(rig.call(&pay, &alice()), "ran");
}

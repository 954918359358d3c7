use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn ran() -> Reply {
    Reply::Text("ran".into())
}

#[test]
fn each_caller_has_a_rate_of_its_own_that_recovers_evenly() {
    let rig = Rig::new(json!({"limits": {"rate": {"calls": 3, "per": 60_000}}}));
    let tool = rig.tool("get", json!({}));
    let passed = |context: Arc<CallContext>| (0..9).filter(|_| rig.call(&tool, &context) == "ran").count();
    assert_eq!(
        [passed(alice()), passed(named("bob")), passed(context(Caller::new("oauth", "alice")))],
        [3; 3]
    );
    assert_like(
        rig.call(&tool, &alice()),
        "refused: The rate limit of the server...at most 3 in 60s...in 20 s",
    );
    rig.world.advance(seconds(20));
    assert_eq!(passed(alice()), 1);
    rig.world.advance(seconds(3_600));
    assert_eq!(passed(alice()), 3);
}

#[test]
fn a_tools_rate_leaves_other_tools_alone_and_survives_a_crowd_of_callers() {
    let rig = Rig::new(json!({}));
    let (costly, other) =
        (rig.tool("costly", json!({"rate": {"calls": 1, "per": 1_000}})), rig.tool("other", json!({})));
    assert_eq!(rig.call(&costly, &alice()), "ran");
    (0..200).for_each(|number| assert_eq!(rig.call(&costly, &named(&number.to_string())), "ran"));
    assert_like(rig.call(&costly, &alice()), "refused: The rate limit of costly");
    assert_eq!(rig.call(&other, &alice()), "ran");
}

#[test]
fn a_slow_tool_queues_in_order_then_refuses_at_once_and_starves_nobody() {
    let rig = Rig::new(json!({"limits": {"maxConcurrent": 2}}));
    let (slow, other) =
        (rig.tool("slow", json!({"maxConcurrent": 1, "maxQueued": 2})), rig.tool("other", json!({})));
    let [mut first, mut second, mut third] = [(); 3].map(|()| rig.start(&slow, &alice()));
    assert_like(
        rig.call(&slow, &alice()),
        "refused: slow is busy (at most 1 at once), so this call did not run",
    );
    assert_eq!(rig.call(&other, &alice()), "ran");

    rig.reply(ran());
    assert_eq!(rig.outcome(&mut first), "ran");
    assert_eq!((rig.outcome(&mut third).as_str(), rig.running()), ("waiting", 0));
    assert_eq!((rig.outcome(&mut second).as_str(), rig.running()), ("waiting", 1));
    rig.world.advance(seconds(10));
    assert_like(rig.outcome(&mut third), "refused: slow is busy");
}

#[test]
fn by_default_one_tool_takes_half_the_server_and_a_thousand_clients_are_not_refused() {
    let rig = Rig::new(json!({}));
    let (slow, other) = (rig.tool("slow", json!({})), rig.tool("other", json!({})));
    let _calls: Vec<_> = (0..1_000).map(|_| rig.start(&slow, &alice())).collect();
    assert_eq!(rig.running(), 32);
    assert_eq!(rig.call(&other, &alice()), "ran");
}

#[test]
fn a_deadline_answers_honestly_sets_the_flag_and_keeps_the_permit() {
    let rig = Rig::new(json!({"writers": ["alice", "anonymous"]}));
    let read = rig.tool("read", json!({"effect": "readOnly"}));
    let write =
        rig.tool("write", json!({"effect": "writes", "timeout": 2_000, "maxConcurrent": 1, "maxQueued": 0}));
    let context = alice();
    let (mut reading, mut writing) = (rig.start(&read, &alice()), rig.start(&write, &context));
    rig.world.advance(Duration::from_millis(1_999));
    assert!(!context.is_cancelled());
    rig.world.advance(Duration::from_millis(1));
    assert!(context.is_cancelled());
    assert_like(
        rig.outcome(&mut writing),
        "refused: write did not finish within 2s. It may have made its change",
    );
    assert_like(rig.call(&write, &alice()), "refused: write is busy");

    assert_eq!(rig.outcome(&mut reading), "waiting");
    rig.world.advance(seconds(58));
    assert_eq!(rig.outcome(&mut reading), "refused: read did not finish within 60s.");
    rig.reply(ran());
    rig.reply(ran());
    assert_eq!(rig.call(&write, &alice()), "ran");
    assert_eq!(rig.outcomes(), ["timed_out", "busy", "timed_out", "ok"]);
}

#[test]
fn a_deadline_holds_after_the_client_has_gone_and_after_earlier_calls_have_ended() {
    let rig = Rig::new(json!({}));
    let (tool, context) = (rig.tool("get", json!({})), alice());
    assert_eq!(rig.call(&tool, &alice()), "ran");
    rig.world.advance(seconds(30));
    drop(rig.start(&tool, &context));
    rig.world.advance(seconds(59));
    assert!(!context.is_cancelled());
    rig.world.advance(seconds(1));
    assert!(context.is_cancelled());
}

#[test]
fn time_in_the_queue_is_not_taken_from_the_method() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("get", json!({"maxConcurrent": 1, "timeout": 2_000}));
    let (_running, mut queued) = (rig.start(&tool, &alice()), rig.start(&tool, &alice()));
    rig.world.advance(seconds(5));
    rig.reply(ran());
    assert_eq!(rig.outcome(&mut queued), "waiting");
    rig.world.advance(seconds(1));
    rig.reply(ran());
    assert_eq!(rig.outcome(&mut queued), "ran");
}

#[test]
fn a_cancelled_call_leaves_the_queue_and_never_runs() {
    let rig = Rig::new(json!({}));
    let (tool, context) = (rig.tool("get", json!({"maxConcurrent": 1})), alice());
    let (_running, mut queued) = (rig.start(&tool, &alice()), rig.start(&tool, &context));
    rig.reply(ran());
    context.cancel();
    assert_eq!((rig.outcome(&mut queued).as_str(), rig.running()), ("cancelled", 0));
    assert_eq!(rig.call(&tool, &alice()), "ran");
}

#[test]
fn a_method_that_returns_after_its_cancellation_is_recorded_but_not_answered() {
    let (rig, context) = (Rig::new(json!({})), alice());
    let mut call = rig.start(&rig.tool("get", json!({})), &context);
    context.cancel();
    rig.reply(ran());
    assert_eq!((rig.outcome(&mut call), rig.outcomes()), ("cancelled".into(), vec!["ok".into()]));
}

#[test]
fn a_drain_refuses_new_calls_and_ends_when_the_last_has_been_recorded() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("get", json!({}));
    let mut running = rig.start(&tool, &alice());
    assert_eq!(rig.answer("GET", "/mcp/health", &[]).status(), 200);
    let mut drain = rig.policy.drain().boxed();
    assert!(rig.world.poll(&mut drain).is_none());
    assert_eq!(rig.answer("GET", "/mcp/health", &[]).status(), 503);
    assert_like(rig.call(&tool, &alice()), "refused: The server is shutting down");
    rig.reply(ran());
    assert_eq!(rig.outcome(&mut running), "ran");
    rig.world.finish(drain);
    assert_like(String::from_utf8(rig.outside.written.lock().concat()).unwrap(), r#"...:"busy"...:"ok""#);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn whatever_happens_the_cap_holds_and_each_call_is_recorded_once(steps in prop::collection::vec((0..8, 0..9_usize), 0..80)) {
        let rig = Rig::new(json!({}));
        let tool = rig.tool("get", json!({"maxConcurrent": 2, "maxQueued": 2, "timeout": 15_000}));
        let (mut open, mut begun) = (Vec::new(), 0);
        for (step, pick) in steps {
            match step {
                0..=2 => {
                    let context = alice();
                    open.push((rig.attempt(&tool, &context, "{}"), context));
                    begun += 1;
                }
                3 if rig.running() > 0 => drop(rig.reply(ran())),
                4 => drop(rig.world.jobs.0.lock().pop()),
                5 if pick < open.len() => drop(open.remove(pick)),
                6 if pick < open.len() => open[pick].1.cancel(),
                _ => rig.world.advance(seconds(pick as u64)),
            }
            open.retain_mut(|(call, _)| rig.world.poll(call).is_none());
            prop_assert!(rig.running() <= 2);
        }
        drop(open);
        rig.policy.close();
        rig.world.jobs.0.lock().clear();
        prop_assert_eq!(rig.records().len(), begun);
        prop_assert_eq!((tool.gate.running(), tool.gate.queued()), (0, 0));
    }
}

#[test]
fn a_running_call_is_told_the_deadline_that_ends_it() {
    for (limits, policy, is_task, millis) in [
        (json!({}), json!({}), false, 60_000),
        (json!({}), json!({}), true, 3_600_000),
        (json!({"longWork": true}), json!({}), false, 3_600_000),
        (json!({"timeout": 5_000}), json!({}), true, 5_000),
        (json!({"timeout": 5_000}), json!({"timeout": 70}), false, 70),
    ] {
        let (rig, context) = (Rig::new(json!({"limits": limits})), alice());
        if is_task {
            context.set_task();
        }
        let mut call = rig.start(&rig.tool("slow", policy), &context);
        assert_eq!(context.query(br#""timeoutMillis""#), millis.to_string().as_bytes());
        rig.world.advance(Duration::from_millis(millis - 1));
        assert_eq!(rig.outcome(&mut call), "waiting");
        rig.world.advance(Duration::from_millis(1));
        assert_like(rig.outcome(&mut call), "refused: slow did not finish within");
    }
}

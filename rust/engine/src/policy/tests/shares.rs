//! One greedy caller beside a quiet one.

use super::*;

fn ran() -> Reply {
    Reply::Text("ran".into())
}

fn health(rig: &Rig) -> String {
    admitted(rig.admit(head("GET", "/mcp/health", &[])))
}

fn memory(rig: &Rig) -> u64 {
    rig.command("status", json!({})).unwrap()["memoryBytes"].as_u64().unwrap()
}

/// Begins calls, and keeps those that run or wait.
fn flood<'a>(rig: &'a Rig, tool: &Arc<Entry>, who: &str, calls: usize) -> Vec<Pending<'a>> {
    let mut begun: Vec<_> = (0..calls).map(|_| rig.attempt(tool, &named(who), "{}")).collect();
    begun.retain_mut(|call| rig.world.poll(call).is_none());
    begun
}

#[derive(Default)]
struct Carrier(Option<Permit>);

impl BodySource for Carrier {
    fn admit(&mut self, admitted: Admitted<'_>) -> Result<(), String> {
        self.0 = admitted.thread;
        Ok(())
    }

    async fn read(self, _: usize) -> Result<Bytes, BodyError> {
        pending().await
    }
}

fn carrier(rig: &Rig, who: &str) -> Result<Carrier, String> {
    let head = RequestHead { mount: mount(MountKind::Container), ..head("POST", "/mcp", &[]) };
    let mut carrier = Carrier::default();
    let claimed = rig.policy.requests.claim_thread(&head, &named(who).caller, &mut carrier);
    claimed.map(|()| carrier).map_err(|fault| admitted(Admission::Answered(refusal(fault))))
}

#[test]
fn a_flood_of_slow_calls_leaves_another_caller_the_same_tool_at_once() {
    for rig in [Rig::new(json!({})), Rig::new(json!({})).in_container()] {
        let tools = ["a", "b", "c"].map(|name| rig.tool(name, json!({})));
        let _floods = tools.each_ref().map(|tool| flood(&rig, tool, "greedy", 1_100));
        assert_eq!(rig.running(), 48);
        for tool in &tools {
            assert_eq!(rig.call(tool, &named("quiet")), "ran");
        }
    }
}

#[test]
fn a_second_caller_gets_a_place_in_a_full_queue_and_the_next_permit() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("slow", json!({"maxConcurrent": 2, "maxQueued": 5}));
    let mut greedy = flood(&rig, &tool, "greedy", 20);
    assert_eq!((greedy.len(), rig.running()), (7, 2));
    let mut quiet = rig.start(&tool, &named("quiet"));
    assert_like(rig.outcome(&mut greedy[6]), "refused: slow is busy");
    rig.reply(ran());
    assert_eq!((rig.outcome(&mut quiet).as_str(), rig.running()), ("waiting", 2));
    assert_eq!(rig.world.jobs.0.lock()[1].context.as_ref().unwrap().caller.name, "quiet");
}

#[test]
fn callers_take_turns_at_a_single_permit() {
    let rig = Rig::new(json!({}));
    let tool = rig.tool("single", json!({"maxConcurrent": 1}));
    let mut calls: Vec<_> = ["a", "b"].into_iter().flat_map(|who| flood(&rig, &tool, who, 3)).collect();
    let mut order = String::new();
    while rig.running() > 0 {
        order += &rig.world.jobs.0.lock()[0].context.as_ref().unwrap().caller.name;
        rig.reply(ran());
        calls.retain_mut(|call| rig.world.poll(call).is_none());
    }
    assert_eq!(order, "aababb");
}

#[test]
fn in_a_container_only_a_caller_who_is_left_out_waits() {
    let rig = Rig::new(json!({})).in_container();
    let tool = rig.tool("single", json!({"maxConcurrent": 1}));
    let [greedy, mut quiet] = ["greedy", "quiet"].map(|who| flood(&rig, &tool, who, 5));
    assert_eq!((greedy.len(), quiet.len()), (1, 1));
    rig.reply(ran());
    assert_eq!((rig.outcome(&mut quiet[0]).as_str(), rig.running()), ("waiting", 1));
}

#[test]
fn one_caller_takes_only_its_share_of_a_containers_threads() {
    let rig = Rig::new(json!({}));
    let taken: Vec<_> = (0..300).filter_map(|_| carrier(&rig, "greedy").ok()).collect();
    assert_eq!(taken.len(), 48);
    assert_like(carrier(&rig, "greedy").err().unwrap(), "503...maxRequestThreads...Try again");
    assert!(carrier(&rig, "quiet").is_ok());
}

#[test]
fn anonymous_callers_have_a_rate_and_a_share_for_each_address() {
    let rig = Rig::new(json!({"limits": {"rate": {"calls": 1, "per": 60_000}}}));
    let tool = rig.tool("get", json!({}));
    let call_from =
        |peer: &str| match rig.admit(RequestHead { peer: peer.into(), ..head("POST", "/mcp", &[]) }) {
            Admission::Admitted(caller) => rig.call(&tool, &CallContext::for_test(caller, None, false)),
            Admission::Answered(_) => panic!("not admitted"),
        };
    assert_eq!([call_from("192.0.2.1"), call_from("192.0.2.2")], ["ran"; 2]);
    assert_like(call_from("192.0.2.1"), "refused: The rate limit");
}

#[test]
fn arguments_hold_what_their_objects_will_take_until_the_method_returns() {
    let mut rig = Rig::new(json!({"limits": {"maxBody": 100_000, "maxMemory": 8_000_000}}));
    rig.input = Some(Input::from_schema(&to_raw_value(&json!({"type": "object"})).unwrap()).unwrap());
    let tool = rig.tool("put", json!({}));
    let rows = |count| json!({"rows": vec![json!({"a": 0}); count]}).to_string();
    assert_like(rig.call_with(&tool, &alice(), &rows(10_000)), "refused: These arguments need...Send fewer");
    let mut calls: Vec<_> = (0..20).map(|_| rig.attempt(&tool, &alice(), &rows(2_000))).collect();
    calls.retain_mut(|call| rig.world.poll(call).is_none());
    assert!((2..10).contains(&calls.len()) && memory(&rig) > calls.len() as u64 * 2_000 * 200);
    assert_like(rig.call_with(&tool, &alice(), &rows(2_000)), "refused...other large calls");
    assert_eq!(rig.call_with(&tool, &named("quiet"), &rows(2_000)), "ran");
    drop(calls);
    assert!(memory(&rig) > 0);
    rig.world.jobs.0.lock().clear();
    assert_eq!(memory(&rig), 0);
}

#[test]
fn replies_that_nobody_reads_stop_their_own_caller_alone_whether_streamed_or_not() {
    let rig = Rig::new(json!({"limits": {"maxBody": 100_000, "maxMemory": 140_000}}));
    let (tool, large) = (rig.tool("get", json!({})), Bytes::from(vec![0; 150_000]));
    let streamed = Box::pin(futures_util::stream::iter([large.clone()]));
    for body in [ResponseBody::Whole(large), ResponseBody::Stream(streamed)] {
        let mut unread = Response::new(body);
        rig.policy.requests.charge(alice().caller.holder, &mut unread);
        let taken = match unread.into_body() {
            ResponseBody::Whole(bytes) => Some(bytes),
            ResponseBody::Stream(mut parts) => rig.world.finish(futures_util::StreamExt::next(&mut parts)),
        };
        assert_like(rig.call(&tool, &alice()), "refused...have not read");
        assert_like(carrier(&rig, "alice").err().unwrap(), "503...maxMemoryBytes");
        assert_eq!((rig.call(&tool, &named("quiet")).as_str(), memory(&rig)), ("ran", 150_000));
        drop(taken);
        assert_eq!(rig.call(&tool, &alice()), "ran");
    }
}

#[test]
fn hung_calls_show_in_health_until_they_return() {
    let rig = Rig::new(json!({}));
    let tools = ["a", "b"].map(|name| rig.tool(name, json!({})));
    drop(flood(&rig, &tools[0], "greedy", 64));
    assert_eq!(health(&rig), r#"200 {"status":"UP"}"#);
    rig.world.advance(seconds(60));
    assert_eq!(health(&rig), r#"200 {"status":"DEGRADED"}"#);
    drop(flood(&rig, &tools[1], "greedy", 64));
    rig.world.advance(seconds(60));
    assert_eq!(health(&rig), r#"503 {"status":"DOWN"}"#);
    assert_like(rig.command("status", json!({})).unwrap()["trouble"].as_str().unwrap(), "Calls...deadline");
    assert_eq!(rig.call(&tools[0], &named("quiet")), "ran");
    assert_eq!(health(&rig), r#"200 {"status":"DEGRADED"}"#);
    rig.world.jobs.0.lock().clear();
    assert_eq!(health(&rig), r#"200 {"status":"UP"}"#);
}

#[test]
fn hung_authenticators_show_in_health_even_if_their_clients_have_left() {
    let rig = Rig::new(json!({"authenticator": 7}));
    let begin_from = |peer: &str| {
        let head = Arc::new(RequestHead { peer: peer.into(), ..head("POST", "/mcp", &[]) });
        assert!(rig.world.poll(&mut admit(&rig.policy, &head, &rig.host).boxed()).is_none());
    };
    (0..40).for_each(|_| begin_from("192.0.2.1"));
    assert_eq!(rig.running(), 24);
    rig.world.advance(seconds(10));
    assert_eq!(health(&rig), r#"503 {"status":"DOWN"}"#);
    begin_from("192.0.2.2");
    assert_eq!(rig.running(), 25);
    rig.world.jobs.0.lock().clear();
    assert_eq!(health(&rig), r#"200 {"status":"UP"}"#);
}

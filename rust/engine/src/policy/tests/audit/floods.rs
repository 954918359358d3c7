//! The audit log under callers who ask too much of it.

use super::*;

fn large() -> String {
    json!({"note": "n".repeat(4_000)}).to_string()
}

fn accounted(records: &[Value], caller: Value) -> u64 {
    let own = records.iter().filter(|record| record["caller"] == caller);
    own.map(|record| record["omitted"].as_u64().unwrap_or(1)).sum()
}

fn written(rig: &Rig) -> usize {
    rig.outside.written.lock().iter().map(Vec::len).sum()
}

#[test]
fn one_callers_refusals_are_counted_and_anothers_are_still_written() {
    let rig = Rig::new(json!({"limits": {"rate": {"calls": 1, "per": 3_600_000}}}));
    let tool = rig.tool("get", json!({}));
    (0..1000).for_each(|_| drop(rig.call_with(&tool, &alice(), &large())));
    assert_eq!(rig.call(&tool, &named("bob")), "ran");
    assert_like(rig.call(&tool, &named("bob")), "refused");
    rig.world.advance(seconds(60));
    let records = rig.records();
    assert!(written(&rig) < 300_000, "{}", written(&rig));
    let [.., bobs, count] = &records[..] else { panic!() };
    assert_eq!([&bobs["caller"], &bobs["name"], &bobs["outcome"]], ["bob", "get", "rate_limited"]);
    assert_eq!(
        [&count["kind"], &count["outcome"], &count["authenticator"]],
        ["count", "rate_limited", "key"]
    );
    assert_eq!(accounted(&records, json!("alice")), 1000);
}

#[test]
fn refusals_take_a_bounded_part_of_the_files_however_long_they_go_on() {
    let rig = Rig::new(json!({"audit": {"file": {"path": "audit", "maxBytes": 100_000, "keep": 4}}}));
    let tool = rig.tool("get", json!({"scopes": ["admin"]}));
    for _minute in 0..120 {
        (0..10).for_each(|_| assert_like(rig.call_with(&tool, &alice(), &large()), "refused"));
        rig.world.advance(seconds(60));
    }
    assert_eq!(accounted(&rig.records(), json!("alice")), 1200);
    // A quarter of the older files, and a short line for each minute.
    assert!(written(&rig) < 105_000 + 120 * 150, "{}", written(&rig));
}

#[test]
fn strangers_who_were_only_counted_are_written_on_draining_and_on_closing() {
    let stops: [fn(&Rig); 2] = [
        |rig| {
            let mut drain = rig.policy.drain().boxed();
            rig.world.poll(&mut drain);
        },
        |rig| rig.policy.close(),
    ];
    for stop in stops {
        let rig = Rig::new(json!({}));
        (0..3000).for_each(|_| assert_like(rig.who("/mcp", &[("origin", "https://other.test")]), "403"));
        stop(&rig);
        let records = rig.records();
        assert!(records.len() < 2000);
        assert_eq!(accounted(&records, Value::Null), 3000);
    }
}

#[test]
fn a_caller_who_outruns_the_sink_leaves_room_for_the_others() {
    let anonymous = |address: &str| context(Caller::anonymous(&address.into()));
    for (greedy, quiet) in [(alice(), named("bob")), (anonymous("192.0.2.1"), anonymous("192.0.2.2"))] {
        let rig = Rig::new(json!({"audit": {"maxBacklog": 100_000}}));
        let tool = rig.tool("get", json!({}));
        *rig.outside.disk.lock() = Disk::Hung;
        let ran = (0..100).filter(|_| rig.call_with(&tool, &greedy, &large()) == "ran").count();
        assert!((12..24).contains(&ran), "{ran}");
        (0..20).for_each(|_| assert_eq!(rig.call(&tool, &quiet), "ran"));
        rig.policy.close();
        assert_eq!(rig.outcomes().iter().filter(|outcome| *outcome == "ok").count(), ran + 20);
    }
}

#[test]
fn draining_offers_the_records_once_more_to_a_sink_that_has_failed() {
    let rig = Rig::new(json!({}));
    *rig.outside.disk.lock() = Disk::Full;
    rig.call(&rig.tool("get", json!({})), &alice());
    *rig.outside.disk.lock() = Disk::Fine;
    let mut drain = rig.policy.drain().boxed();
    assert!(rig.world.poll(&mut drain).is_none());
    rig.world.advance(seconds(1));
    rig.world.finish(drain);
    assert_eq!(rig.outcomes(), ["ok"]);
}

#[test]
fn a_job_that_the_host_gave_back_is_not_recorded_as_having_run() {
    let rig = Rig::new(json!({}));
    let _call = rig.start(&rig.tool("get", json!({})), &alice());
    let job = rig.world.jobs.0.lock().remove(0);
    job.decline("No thread.");
    assert_eq!(rig.outcomes(), ["busy"]);
}

use data_encoding::HEXLOWER;

use super::*;
use crate::policy::digest::Digest;

fn keyed(mut settings: Value) -> Rig {
    settings["keys"] =
        json!([{"name": "alice", "key": format!("{KEY}\n")}, {"name": "bob", "key": "b+b/b=="}]);
    Rig::with(settings, Arc::default()).unwrap()
}

fn file(keys: &[(&str, &str, Option<&str>)]) -> Value {
    let entry = |(name, key, expires): &(&str, &str, Option<&str>)| json!({"name": name, "sha256": HEXLOWER.encode(&Digest::of(key.as_bytes()).0), "expires": expires, "scopes": ["admin"]});
    json!({"version": 1, "keys": keys.iter().map(entry).collect::<Vec<_>>()})
}

fn from_file(contents: impl ToString) -> Result<Rig, Vec<String>> {
    let outside = Arc::new(Outside::default());
    outside.put("keys.json", contents);
    Rig::with(
        json!({"keyFile": "keys.json", "impliedScopes": {"admin": ["write"], "write": ["read", "admin"]}}),
        outside,
    )
}

#[test]
fn a_key_is_accepted_in_each_of_four_places() {
    let rig = keyed(json!({}));
    assert_eq!(rig.who("/mcp", &[("x-api-key", KEY)]), "alice");
    assert_eq!(rig.who("/mcp", &[("authorization", &format!("bearer  {KEY}"))]), "alice");
    assert_eq!(rig.who(&format!("/mcp?x=1&api_key={KEY}"), &[]), "alice");
    assert_eq!(
        rig.who(&format!("/mcp?apiKey={KEY}"), &[("x-api-key", KEY), ("authorization", "Basic eDp5")]),
        "alice"
    );
    assert_eq!(rig.who("/mcp?apiKey=b+b/b==", &[]), "bob");
    assert_eq!(rig.who("/mcp?apiKey=b%2Bb%2Fb%3D%3D", &[]), "bob");
}

#[test]
fn a_missing_wrong_or_conflicting_key_gets_401_and_is_never_repeated() {
    let rig = keyed(json!({}));
    assert_like(rig.who("/mcp?api_key=", &[]), "401...missing...X-API-Key");
    assert_like(rig.who("/mcp", &[("x-api-key", &KEY[1..])]), "401...not valid");
    assert_like(rig.who("/mcp?apiKey=b+b/b==", &[("x-api-key", KEY)]), "401...two different");
    assert_like(rig.who("/mcp", &[("x-api-key", KEY), ("x-api-key", "other")]), "401...two different");
    assert_eq!(rig.answer("GET", "/sse", &[]).headers()["www-authenticate"], "Bearer realm=\"mcp\"");
    assert_eq!(rig.outcomes(), ["unauthenticated"; 5]);
    assert!(!json!(rig.records()).to_string().contains(&KEY[1..]));
}

#[test]
fn a_wrong_key_is_not_taken_for_an_anonymous_caller() {
    let rig = keyed(json!({"allowAnonymous": true}));
    assert_eq!(rig.who("/mcp", &[]), "anonymous");
    assert_like(rig.who("/mcp", &[("x-api-key", "wrong")]), "401");
}

#[test]
fn the_query_can_be_closed() {
    assert_like(
        keyed(json!({"noKeysInQuery": true})).who(&format!("/mcp?api_key={KEY}"), &[]),
        "401...no key in the URL",
    );
}

#[test]
fn unusable_keys_are_reported_without_their_text() {
    let problems = Rig::problems(json!({"keys": [
        {"name": "a", "key": ""}, {"name": "b", "key": "two words"}, {"name": "anonymous", "key": "k1"},
        {"name": "c", "key": KEY}, {"name": "d", "key": KEY},
    ]}));
    assert_like(
        &problems,
        "apiKey(\"a\"...environment variable...no spaces...reserved...\"c\" has the same key",
    );
    assert!(!problems.contains(KEY) && !problems.contains("two words"));
}

#[test]
fn keys_rotate_within_a_second_and_an_idle_server_reads_nothing() {
    let rig = from_file(file(&[("alice", "old", None)])).unwrap();
    assert_eq!(rig.who("/mcp", &[("x-api-key", "old")]), "alice");
    rig.outside.put("keys.json", file(&[("alice", "new", None)]));
    rig.world.advance(seconds(3600));
    assert!(rig.outside.reads.lock().is_empty());
    assert_like(rig.who("/mcp", &[("x-api-key", "old")]), "401");
    assert_eq!(rig.who("/mcp", &[("x-api-key", "new")]), "alice");
    assert_eq!(rig.outside.reads.lock().len(), 1);

    rig.outside.put("keys.json", "{\"version\":1,\"ke");
    rig.world.advance(seconds(1));
    assert_eq!(rig.who("/mcp", &[("x-api-key", "new")]), "alice");
}

#[test]
fn a_key_ends_at_its_expiry() {
    // The virtual clock starts at 2027-01-15T08:00:00Z.
    let rig =
        from_file(file(&[("a", "ka", Some("2027-01-15T16:01:00+08:00")), ("b", "kb", Some("2027-01-16"))]))
            .unwrap();
    for (wait, key, expected) in
        [(59, "ka", "a"), (1, "ka", "401...expired"), (57_539, "kb", "b"), (1, "kb", "401")]
    {
        rig.world.advance(seconds(wait));
        assert_like(rig.who("/mcp", &[("x-api-key", key)]), expected);
    }
}

#[test]
fn a_key_file_that_could_be_misread_stops_the_start() {
    let hash = "ab".repeat(32);
    for (contents, expected) in [
        (json!({"version": 2, "anything": 1}), "...has version 2"),
        (json!({"keys": []}), "...line 1"),
        (json!({"version": 1, "keys": [KEY]}), "...line 1"),
        (json!({"version": 1, "keys": [{"name": "a", "sha256": KEY}]}), "...key 1 (\"a\")...64 hexadecimal"),
        (
            json!({"version": 1, "keys": [{"name": "a", "sha256": hash, "expiry": "2020-01-01"}]}),
            "...not of the form",
        ),
        (
            json!({"version": 1, "keys": [{"name": "a", "sha256": hash, "expires": "2030-01-01T10:00"}]}),
            "...expires must",
        ),
    ] {
        let problems = from_file(contents).err().unwrap().join("\n");
        assert_like(&problems, expected);
        assert!(!problems.contains(KEY));
    }
}

#[test]
fn a_voucher_never_stands_in_for_the_hosts_login() {
    let rig = Rig::new(json!({"authenticator": 7}));
    assert_eq!(Caller::new("host", "erin").voucher(), None);
    assert_eq!(rig.world.finish(rig.policy.access.recall("")), None);
}

#[test]
fn a_voucher_holds_until_its_key_is_gone() {
    let rig = from_file(format!("\u{feff}{}", file(&[("alice", KEY, None)]))).unwrap();
    let Admission::Admitted(caller) = rig.admit(head("GET", "/sse", &[("x-api-key", KEY)])) else { panic!() };
    assert_eq!(caller.scopes, ["admin", "write", "read"]);
    let voucher = caller.voucher().unwrap();
    assert_eq!(rig.world.finish(rig.policy.access.recall(&voucher).boxed()), Some(caller));
    rig.outside.put("keys.json", file(&[]));
    rig.world.advance(seconds(1));
    assert_eq!(rig.world.finish(rig.policy.access.recall(&voucher)), None);
}

#[test]
fn no_key_of_an_emptied_file_works_and_none_of_a_broken_one_for_long() {
    for (contents, lasts) in
        [(Some(""), 1), (Some("\u{feff}\r\n"), 1), (Some("{\"keys\":[,]}"), 5), (None, 5)]
    {
        let good = file(&[("alice", KEY, None)]);
        let rig = from_file(&good).unwrap();
        match contents {
            Some(contents) => rig.outside.put("keys.json", contents),
            None => rig.outside.documents.lock().clear(),
        }
        for _ in 0..lasts {
            assert_eq!(rig.who("/mcp", &[("x-api-key", KEY)]), "alice");
            rig.world.advance(seconds(1));
        }
        assert_like(rig.who("/mcp", &[("x-api-key", KEY)]), "401");
        assert_eq!(rig.answer("GET", "/health", &[]).status(), 503);
        rig.outside.put("keys.json", good);
        rig.world.advance(seconds(1));
        assert_eq!(rig.who("/mcp", &[("x-api-key", KEY)]), "alice");
        assert_eq!(rig.answer("GET", "/health", &[]).status(), 200);
    }
}

#[test]
fn a_queued_call_meets_its_key_as_it_stands_when_its_turn_comes() {
    let mut without_scope = file(&[("alice", KEY, None)]);
    without_scope["keys"][0]["scopes"] = json!([]);
    for (later, expected) in [
        (file(&[("alice", KEY, None), ("bob", "other", None)]), "waiting"),
        (file(&[]), "refused: The API key has been revoked...did not run"),
        (file(&[("alice", "rotated", None)]), "refused: The API key has been revoked"),
        (file(&[("bob", KEY, None)]), "refused: The API key has been revoked"),
        (file(&[("alice", KEY, Some("2020-01-01"))]), "refused...has expired"),
        (without_scope, "refused...needs the scope write"),
    ] {
        let rig = from_file(file(&[("alice", KEY, None)])).unwrap();
        let tool = rig.tool("pay", json!({"effect": "writes", "scopes": ["write"], "maxConcurrent": 1}));
        let Admission::Admitted(caller) = rig.admit(head("POST", "/mcp", &[("x-api-key", KEY)])) else {
            panic!()
        };
        let [_first, mut queued] = [(); 2].map(|()| rig.start(&tool, &context((*caller).clone())));
        rig.outside.put("keys.json", later);
        rig.world.advance(seconds(1));
        rig.reply(Reply::Text("paid".into()));
        assert_like(rig.outcome(&mut queued), expected);
        assert_eq!(rig.running(), usize::from(expected == "waiting"));
    }
}

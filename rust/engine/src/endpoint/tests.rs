use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Outgoing, Plan, reply};
use crate::host::Reply;

fn answered(plan: Value, expected: Value, status: u16, media: &str, body: &[u8]) -> Reply {
    let mut whole = json!({"budget": 2000, "readOnly": true});
    whole.as_object_mut().unwrap().extend(plan.as_object().cloned().unwrap());
    let plan: Plan = serde_json::from_value(whole).unwrap();
    let response = http::Response::builder().status(status).header("content-type", media);
    let response =
        if status == 302 { response.header("location", "/login;jsessionid=1?x") } else { response };
    let (head, ()) = response.body(()).unwrap().into_parts();
    reply(&plan, serde_json::from_value(expected).unwrap(), &head, body, None)
}

fn shaped(plan: Value, body: &str) -> Reply {
    answered(plan, json!({}), 200, "application/json", body.as_bytes())
}

fn text(text: &str) -> Reply {
    Reply::Text(text.into())
}

fn outputs(names: &[&str]) -> Value {
    let children: serde_json::Map<_, _> =
        names.iter().map(|name| (name.to_string(), json!({"named": true}))).collect();
    json!({"opens": true, "rule": {"closed": true, "children": children}})
}

fn url_of(path: Value, query: Value) -> Result<String, String> {
    let described =
        json!({"base": "http://127.0.0.1:1", "method": "GET", "path": path, "query": query}).to_string();
    let outgoing: Outgoing<'_> = serde_json::from_str(&described).unwrap();
    outgoing.request(None).map(|request| request.uri().path_and_query().unwrap().to_string())
}

#[test]
fn a_body_comes_back_less_its_secrets_and_with_its_digits() {
    let body =
        r#"{"price": 1.10, "id": 9007199254740993, "password": "x", "salt": null, "n": null, "t": "\u4e2d"}"#;
    let json = r#"{"price":1.10,"id":"9007199254740993","n":null,"t":"中"}"#;
    let note = "Withheld from this result: password (sensitive).";
    assert_eq!(shaped(json!({}), body), Reply::Json(format!(r#"{{"json":{json},"note":"{note}"}}"#)));
}

#[test]
fn failures_are_never_data() {
    let cases: [(u16, &str, &str, &str); 10] = [
        (200, "application/json", r#"{"code":500,"msg":"No stock"}"#, "No stock (code 500)"),
        (200, "text/html", r#"{"success":false,"message":"Locked"}"#, "Locked (success false)"),
        (200, "application/json", r#"{"code":"A0230","msg":"Expired","data":null}"#, "Expired (code A0230)."),
        (200, "application/json", r#"{"error":{"message":"Bad"}}"#, "Bad"),
        (200, "text/html", "<form><input TYPE = 'Password'>", "The application answered with its login page"),
        (200, "application/json", r#"{"a":1}{"code":500}"#, "The endpoint ran, but its answer is broken"),
        (302, "", "", "The application gave no data, and redirects to /login (HTTP status 302)."),
        (404, "text/html", "<html>Stack</html>", "Not found (HTTP status 404)."),
        (409, "text/plain", "Taken", "The call failed (HTTP status 409): Taken"),
        (
            400,
            "application/json",
            r#"{"error":"Bad","errors":[{"field":"a","defaultMessage":"is short","rejectedValue":"x"}]}"#,
            "The call failed (HTTP status 400): Bad; a: is short",
        ),
    ];
    for (status, media, body, words) in cases {
        let reply = answered(json!({}), json!({}), status, media, body.as_bytes());
        assert!(matches!(&reply, Reply::Failed(why) if why.starts_with(words)), "{body}: {reply:?}");
    }
}

#[test]
fn records_that_resemble_envelopes_stay_data() {
    for body in [
        r#"{"code":200,"msg":"ok","data":[]}"#,
        r#"{"id":1,"code":500,"message":"a log line"}"#,
        r#"{"infoId":1,"status":"1","msg":"wrong user"}"#,
        r#"{"status":"OPEN","message":"hello"}"#,
    ] {
        assert_eq!(shaped(json!({}), body), text(body));
    }
    let own = r#"{"code":404,"message":"Not Found"}"#;
    assert_eq!(shaped(json!({"ownKeys": ["code", "message"]}), own), text(own));
}

#[test]
fn outputs_start_at_a_row_inside_any_envelope_or_page() {
    let cases = [
        (r#"{"code":0,"msg":"","data":{"a":1,"b":2},"c":3}"#, r#"{"a":1}"#),
        (r#"{"total":9,"rows":[{"A":1,"b":2}],"code":200,"msg":"ok"}"#, r#"{"total":9,"items":[{"A":1}]}"#),
        (r#"{"code":200,"msg":"ok","data":{"a":1,"b":2},"d":[4]}"#, r#"{"data":{"a":1},"d":[4]}"#),
        (
            r#"{"code":200,"message":"ok","data":{"pageNum":2,"pageSize":1,"total":3,"list":[{"a":1,"b":2}]}}"#,
            r#"{"total":3,"page":2,"pageSize":1,"hasMore":true,"items":[{"a":1}]}"#,
        ),
        (r#"[{"a":1},"{\"b\":2}"]"#, r#"[{"a":1}]"#),
    ];
    for (body, shown) in cases {
        assert_eq!(shaped(outputs(&["a", "d"]), body), text(shown), "{body}");
    }
}

#[test]
fn a_declared_envelope_has_its_own_codes() {
    let plan = json!({"envelopes": [{"code": "ret", "okCodes": ["1"], "message": "why", "data": "it"}]});
    assert_eq!(shaped(plan.clone(), r#"{"ret":1,"it":[7]}"#), text("[7]"));
    assert_eq!(shaped(plan, r#"{"ret":0,"why":"No"}"#), Reply::Failed("No (ret 0)".into()));
}

#[test]
fn a_page_claims_only_what_its_rows_bear_out() {
    let cases = [
        ("[1,2,3,4,5]", false, r#"{"total":5,"page":2,"pageSize":2,"hasMore":true,"items":[3,4]}"#),
        ("[3,4]", true, r#"{"items":[3,4]}"#),
        (
            r#"{"total":3,"rows":[3]}"#,
            true,
            r#"{"total":3,"page":2,"pageSize":2,"hasMore":false,"items":[3]}"#,
        ),
        (
            r#"{"total":2,"rows":[2]}"#,
            true,
            r#"{"total":2,"page":2,"pageSize":2,"hasMore":false,"items":[]}"#,
        ),
        (r#"{"total":1,"rows":[1]}"#, true, r#"{"hasMore":false,"items":[1]}"#),
        (r#"{"total":3,"rows":[1,2]}"#, true, r#"{"total":3,"items":[1,2]}"#),
    ];
    for (body, applied, shown) in cases {
        let expected = json!({"page": {"number": 2, "size": 2, "applied": applied}});
        assert_eq!(
            answered(json!({"opens": true}), expected, 200, "application/json", body.as_bytes()),
            text(shown)
        );
    }
}

#[test]
fn a_class_is_known_by_its_declaration_or_by_its_keys() {
    let user = json!({"ruled": true, "members": {
        "phone": {"treatment": {"mask": [1, 1]}}, "state": {"treatment": {"labels": {"0": "on"}}}}});
    let shop = json!({"members": {"phone": {}, "owner": {"class": 0}}});
    let mut plan = json!({"classes": [user, shop], "concealed": {"phone": {"mask": [1, 1]}}});
    let body = r#"{"phone":"1234","owner":{"phone":"5678","state":0}}"#;
    let owner = r#""owner":{"phone":"5****8","state":"on"}"#;
    assert_eq!(shaped(plan.clone(), body), text(&format!(r#"{{"phone":"1****4",{owner}}}"#)));
    plan["whole"] = json!(1);
    assert_eq!(shaped(plan, body), text(&format!(r#"{{"phone":"1234",{owner}}}"#)));
}

#[test]
fn an_output_that_no_row_has_is_named() {
    let children = json!({"a": {"name": "a", "named": true}, "usernam": {"name": "userNam", "named": true}});
    let plan = json!({"hasUncheckedOutputs": true, "rule": {"closed": true, "children": children}});
    let Reply::Json(noted) = shaped(plan, r#"[{"userName":"x"},{"a":1}]"#) else { panic!("no note") };
    assert!(noted.ends_with(r#"no row of this answer has: userNam."}"#), "{noted}");
}

#[test]
fn data_that_is_not_json_cannot_get_past_a_rule() {
    let plan = json!({"writesData": true, "concealed": {"cost": {"hidden": true}}});
    for (media, body) in [("application/xml", "<a><cost>1</cost></a>"), ("text/plain", "{cost:1}")] {
        let reply = answered(plan.clone(), json!({}), 200, media, body.as_bytes());
        assert!(matches!(reply, Reply::Failed(_)), "{reply:?}");
    }
}

#[test]
fn a_table_loses_its_secret_columns_unless_they_are_revealed() {
    let table = |plan| answered(plan, json!({}), 200, "text/csv", b"id,password\n1,5f4dcc3b");
    assert_eq!(table(json!({})), text("id,password\n1,[withheld: secret]"));
    assert_eq!(table(json!({"revealed": ["password"]})), text("id,password\n1,5f4dcc3b"));
}

#[test]
fn text_is_decoded_from_its_charset() {
    assert_eq!(answered(json!({}), json!({}), 200, "text/plain; charset=GBK", b"\xd6\xd0"), text("中"));
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<i32>().prop_map(Value::from),
        "[ \"\\\\\né中\u{1}a-c]{0,400}".prop_map(Value::from)
    ];
    leaf.prop_recursive(4, 60, 8, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..8).prop_map(Value::from),
            prop::collection::vec(("[x-z\"]{1,3}", inner), 0..8).prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(19), ..ProptestConfig::default() })]

    #[test]
    fn json_comes_back_equal_or_says_that_it_was_cut(value in any_json()) {
        let body = json!({"x": value});
        let Reply::Text(shown) = shaped(json!({}), &format!("{body:#}")) else { panic!("not text") };
        let parsed: Value = serde_json::from_str(&shown).unwrap();
        prop_assert!(shown.len() <= 2000);
        prop_assert!(parsed == body || (parsed["_truncated"].is_string() && body.to_string().len() > 900));
    }

    #[test]
    fn a_value_is_one_segment_or_one_parameter_or_is_refused(value in "[a./\\\\%2Ff;?#&= \r\n中]{0,6}") {
        let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8().unwrap().into_owned();
        let target = url_of(json!(["/a"]), json!([["q", value]])).unwrap();
        let sent = target.strip_prefix("/a?q=").unwrap();
        prop_assert!(!sent.contains(['&', '#', '=']) && decoded(sent) == value);
        if let Ok(target) = url_of(json!(["/a/", ["v", [value]], "/b"]), json!([])) {
            let twice = percent_encoding::percent_decode_str(&decoded(&target)).decode_utf8_lossy().into_owned();
            prop_assert_eq!(twice.split(['/', '\\', ';']).collect::<Vec<_>>(), ["", "a", &value, "b"]);
            prop_assert!(!target.contains(['?', '#']) && !["", ".", ".."].contains(&value.as_str()));
        }
    }
}

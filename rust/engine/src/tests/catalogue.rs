//! Lists, results and completion, in each revision's shape.

use serde_json::{Value, json};

use super::rig::{BOB, Rig};
use crate::host::Reply;

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn each_revision_is_told_only_what_it_knows_of_a_tool() {
    let rig = Rig::new();
    let model = json!({"properties": []});
    let tool = json!({"name": "rich", "title": "Rich", "closedWorld": true, "inputModel": model, "outputModel": model, "icons": [{"src": "https://a.test/i"}], "meta": {"ui": {}}});
    rig.command("add", json!({"tools": [tool]})).unwrap();
    for (revision, listed, returned) in [
        ("2024-11-05", "name inputSchema", "content isError"),
        ("2025-03-26", "name inputSchema annotations", "content isError"),
        (
            "2025-06-18",
            "name title inputSchema outputSchema annotations _meta",
            "content isError structuredContent",
        ),
        (
            "2025-11-25",
            "name title inputSchema outputSchema annotations icons _meta",
            "content isError structuredContent",
        ),
    ] {
        let client = rig.session(revision);
        assert_eq!(keys(&client.request("tools/list", json!({})).result()["tools"][4]), listed);
        let mut reply = client.call("rich");
        rig.job().reply(Reply::Structured("{}".into()));
        assert_eq!(keys(&reply.result()), returned);
    }
    assert_eq!(
        keys(&rig.stateless("tools/list", json!({})).result()),
        "tools ttlMs cacheScope resultType _meta"
    );
}

#[test]
fn a_block_that_a_revision_lacks_becomes_one_that_it_has() {
    let blocks = json!([{"type": "audio", "data": "AA==", "mimeType": "audio/wav"}, {"type": "resource_link", "uri": "a://b", "name": "b"}]);
    for (revision, types) in [
        ("2024-11-05", ["resource", "text"]),
        ("2025-03-26", ["audio", "text"]),
        ("2025-06-18", ["audio", "resource_link"]),
    ] {
        let rig = Rig::new().session(revision);
        let mut reply = rig.call("plain");
        rig.job().reply(Reply::Json(json!({"content": blocks}).to_string()));
        let content = &reply.result()["content"];
        assert_eq!([&content[0]["type"], &content[1]["type"]], types);
    }
}

#[test]
fn a_results_meta_joins_the_servers() {
    let rig = Rig::new();
    let mut reply = rig.stateless("tools/call", json!({"name": "plain"}));
    rig.job().reply(Reply::Json(json!({"content": [], "meta": {"mine": 1}}).to_string()));
    assert_eq!(keys(&reply.result()["_meta"]), "mine io.modelcontextprotocol/serverInfo");
}

#[test]
fn pages_stay_in_step_while_the_list_changes() {
    let rig = Rig::with(json!({"pageSize": 2}));
    let first = rig.request("tools/list", json!({})).result();
    assert_eq!(names(&first["tools"]), ["plain", "asking"]);
    assert_eq!(rig.command("remove", json!({"tool": "asking"})), Ok(json!([0])));
    let last = rig.request("tools/list", json!({"cursor": first["nextCursor"]})).result();
    assert_eq!((names(&last["tools"]), keys(&last)), (vec!["long", "erase"], "tools".into()));
    for cursor in ["x", "99"] {
        assert_eq!(rig.request("tools/list", json!({"cursor": cursor})).refusal(), (200, -32602));
    }
}

#[test]
fn a_list_holds_only_what_the_caller_may_use() {
    let listed = Rig::new().header("x-api-key", BOB).request("tools/list", json!({})).result();
    assert_eq!(names(&listed["tools"]), ["plain"]);
}

#[test]
fn an_addition_lists_every_problem_and_adds_nothing() {
    let rig = Rig::new();
    let model = json!({"properties": [{"name": "id", "required": true, "type": {"kind": "string"}}]});
    let problems = rig.command(
        "add",
        json!({
            "tools": [{"name": "sound"}, {"name": "plain"}, {"name": "m", "inputModel": model, "mirrors": {"id": "a b"}}],
            "resources": [{"name": "a", "uri": "a://{no}", "inputModel": model}, {"name": "b", "uri": "b://all", "inputModel": model}],
            "prompts": [{"name": "p", "inputModel": model, "completers": {"no": 1}}],
        }),
    );
    let expected =
        ["Two tools", "cannot be mirrored", "no such parameter", "nothing fills", "a completer for \"no\""];
    let problems = problems.unwrap_err();
    assert!(
        problems.len() == expected.len()
            && problems.iter().zip(expected).all(|(problem, part)| problem.contains(part)),
        "{problems:?}"
    );
    assert_eq!(rig.call("sound").refusal(), (200, -32602));
}

#[test]
fn a_missing_resource_has_each_eras_code() {
    let rig = Rig::new();
    let mut absent = rig.request("resources/read", json!({"uri": "orders://a%20b"}));
    let job = rig.job();
    assert_eq!(job.0.input, br#"{"no":"a b"}"#);
    job.reply(Reply::Json("[]".into()));
    assert_eq!(absent.refusal(), (200, -32002));
    assert_eq!(rig.stateless("resources/read", json!({"uri": "other://1"})).refusal(), (200, -32602));
}

#[test]
fn choices_complete_by_themselves_and_a_completer_is_cut_to_a_hundred() {
    let rig = Rig::new();
    let schema = json!({"type": "object", "properties": {"tone": {"enum": ["FORMAL", "FRIENDLY", "CURT"]}, "city": {}}, "required": ["tone"]});
    rig.command("add", json!({"prompts": [{"name": "p", "inputSchema": schema, "completers": {"city": 9}}]}))
        .unwrap();
    let complete = |name| {
        rig.request(
            "completion/complete",
            json!({"ref": {"type": "ref/prompt", "name": "p"}, "argument": {"name": name, "value": "f"}}),
        )
    };
    assert_eq!(complete("tone").result()["completion"]["values"], json!(["FORMAL", "FRIENDLY"]));
    let mut cities = complete("city");
    rig.job().reply(Reply::Json(json!(vec!["x"; 150]).to_string()));
    assert_eq!(
        cities.result()["completion"],
        json!({"values": vec!["x"; 100], "total": 150, "hasMore": true})
    );
    assert_eq!(rig.request("prompts/get", json!({"name": "p"})).refusal(), (200, -32602));
}

#[test]
fn a_mirrored_argument_must_equal_its_header_however_it_is_spelt() {
    let rig = Rig::new();
    let model = json!({"properties": [{"name": "shopId", "type": {"kind": "string"}}]});
    rig.command(
        "add",
        json!({"tools": [{"name": "routed", "inputModel": model, "mirrors": {"shopId": "Shop"}}]}),
    )
    .unwrap();
    for (arguments, header, runs) in [
        (json!({"shopId": "a"}), "a", true),
        (json!({"shopId": "店"}), "=?base64?5bqX?=", true),
        (json!({"shopId": null}), "", true),
        (json!({"shopId": 9007199254740993_u64}), "9007199254740993", true),
        (json!({"shopId": 9007199254740993_u64}), "9007199254740992", false),
        (json!({"shopId": "a"}), "A", false),
        (json!({"shopId": "a"}), "", false),
        (json!({}), "a", false),
        (json!({"shop_id": "a"}), "", false),
        (json!("{\"shopId\":\"a\"}"), "", false),
    ] {
        let mut reply = rig
            .header("mcp-param-shop", header)
            .stateless("tools/call", json!({"name": "routed", "arguments": arguments}));
        if runs {
            rig.job().finish();
        }
        assert_eq!(reply.refusal(), if runs { (200, 0) } else { (400, -32020) }, "{arguments}");
    }
}

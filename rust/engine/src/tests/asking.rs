//! Questions, in both eras.

use serde_json::{Value, json};

use super::rig::{BOB, Exchange, MINUTE, Rig, accept, form, response, text};
use crate::host::Reply;

/// Calls a tool again with the state of `earlier`, and one answer for everything that it asked.
fn retry(rig: &Rig, mut params: Value, earlier: &Value, answer: &Value) -> Exchange {
    params["requestState"] = earlier["requestState"].clone();
    for key in earlier["inputRequests"].as_object().unwrap().keys() {
        params["inputResponses"][key] = answer.clone();
    }
    rig.stateless("tools/call", params)
}

pub(super) fn yes() -> Value {
    json!({"action": "accept", "content": {"confirm": true}})
}

fn first_round(rig: &Rig, params: &Value) -> Value {
    let mut reply = rig.stateless("tools/call", params.clone());
    rig.job().ask(json!({"q": form("How many?")}));
    reply.result()
}

#[test]
fn a_session_answers_on_another_request_and_nobody_else_can() {
    let client = Rig::new().session("2025-11-25");
    let mut reply = client.call("asking");
    let questions = json!({"q": form("How many?")});
    client.job().ask(questions.clone());
    let question = reply.json();
    client.header("mcp-session-id", "").header("x-api-key", BOB).post(response(&question, accept(1)));
    assert!(reply.json().is_null() && client.is_quiet());
    assert_eq!(client.post(response(&question, accept(2))).status(), 202);
    reply.json();
    assert!(client.job().ask(questions));
    assert_eq!(text(&reply.json()), r#"{"q":{"action":"accept","checked":"eyJuIjoyfQ=="}}"#);
}

#[test]
fn a_question_that_is_not_answered_ends_the_call_with_the_reason() {
    let client = Rig::new().session("2025-11-25");
    let mut reply = client.call("asking");
    client.job().ask(json!({"q": "roots"}));
    client.post(json!({"jsonrpc": "2.0", "id": reply.json()["id"], "error": {"code": -1, "message": "No."}}));
    assert_eq!(text(&reply.json()), "The client could not answer: No.");

    let mut reply = client.call("asking");
    client.job().ask(json!({"q": "roots"}));
    let id = reply.json()["id"].clone();
    client.world.advance(10 * MINUTE);
    assert_eq!(reply.json()["params"]["requestId"], id);
    assert!(text(&reply.json()).starts_with("No answer came"));
}

#[test]
fn a_client_is_never_asked_what_it_cannot_answer() {
    let rig = Rig::new();
    for client in [
        rig.clone(),
        rig.session("2025-03-26"),
        rig.session("2025-11-25").header("accept", "application/json"),
    ] {
        let mut reply = client.call("asking");
        rig.job().ask(json!({"q": form("How many?")}));
        assert!(text(&reply.json()).contains("elicitation"));
    }
    let mut reply = rig.stateless("tools/call", json!({"name": "asking", "_meta": {"io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}}}));
    rig.job().ask(json!({"q": {"url": {"message": "Sign in.", "url": "https://a.test"}}}));
    assert_eq!(
        (reply.status(), &reply.json()["error"]["data"]["requiredCapabilities"]),
        (400, &json!({"elicitation": {"url": {}}}))
    );
}

#[test]
fn misuse_is_the_hosts_error_and_not_the_clients() {
    let rig = Rig::new();
    let nested = json!({"form": {"message": "?", "schema": {"type": "object", "properties": {"address": {"type": "object"}}}}});
    for (tool, question, rule) in
        [("plain", form("?"), "asks = true"), ("asking", nested, "cannot hold \"address\"")]
    {
        let _reply = rig.stateless("tools/call", json!({"name": tool}));
        assert!(rig.job().query(json!({"ask": {"q": question}}))["refused"].as_str().unwrap().contains(rule));
    }
}

#[test]
fn a_form_is_cut_down_to_what_the_revision_allows() {
    let choice = json!({"type": "string", "default": "a", "pattern": "a", "format": "uuid", "oneOf": [{"const": "a", "title": "A"}]});
    for (revision, shown) in [
        ("2025-06-18", json!({"type": "string", "enum": ["a"], "enumNames": ["A"]})),
        ("2025-11-25", json!({"type": "string", "default": "a", "oneOf": choice["oneOf"]})),
    ] {
        let client = Rig::new().session(revision);
        let mut reply = client.call("asking");
        client.job().ask(json!({"q": {"form": {"message": "?", "schema": {"type": "object", "properties": {"c": choice}}}}}));
        assert_eq!(reply.json()["params"]["requestedSchema"]["properties"]["c"], shown);
    }
}

#[test]
fn state_is_bound_to_caller_tool_and_arguments_and_expires() {
    let rig = Rig::new();
    let params = json!({"name": "asking", "arguments": {"a": 1, "b": [{"c": 2, "d": 3}]}});
    let asked = first_round(&rig, &params);
    let mut forged = asked.clone();
    forged["requestState"] = json!(asked["requestState"].as_str().unwrap().replacen('1', "2", 1));
    for (client, params, asked) in [
        (rig.header("x-api-key", BOB), params.clone(), &asked),
        (rig.clone(), json!({"name": "plain", "arguments": params["arguments"]}), &asked),
        (rig.clone(), json!({"name": "asking", "arguments": {"a": 1, "b": [{"c": 2, "d": 4}]}}), &asked),
        (rig.clone(), params.clone(), &forged),
        (Rig::new(), params.clone(), &asked),
    ] {
        assert_eq!(retry(&client, params, asked, &accept(1)).refusal(), (200, -32602));
    }
    let _reply = retry(
        &rig,
        json!({"name": "asking", "arguments": {"b": [{"d": 3, "c": 2}], "a": 1}}),
        &asked,
        &accept(1),
    );
    assert!(rig.job().ask(json!({"q": form("How many?")})));
    rig.world.advance(10 * MINUTE);
    assert!(
        retry(&rig, params, &asked, &accept(1)).json()["error"]["message"]
            .as_str()
            .unwrap()
            .contains("expired")
    );
}

#[test]
fn a_shared_secret_lets_any_replica_take_the_answer() {
    let settings = json!({"sharedSecret": "0123456789abcdef0123456789abcdef"});
    let (params, other) = (json!({"name": "asking"}), Rig::with(settings.clone()));
    let asked = first_round(&Rig::with(settings), &params);
    let _reply = retry(&other, params, &asked, &accept(1));
    assert!(other.job().ask(json!({"q": form("How many?")})));
}

#[test]
fn an_answer_counts_only_for_its_wording_and_only_if_it_fits() {
    let (rig, params) = (Rig::new(), json!({"name": "asking"}));
    let asked = first_round(&rig, &params);
    let _reply = retry(&rig, params.clone(), &asked, &accept(1));
    assert!(!rig.job().ask(json!({"q": form("How many, at the new price?")})));
    let mut reply = retry(&rig, params, &asked, &accept("several"));
    assert!(!rig.job().ask(json!({"q": form("How many?")})));
    assert!(
        reply.result()["inputRequests"]["q"]["params"]["message"]
            .as_str()
            .unwrap()
            .starts_with("How many?\n\n")
    );
}

#[test]
fn rounds_are_capped() {
    let (rig, params) = (Rig::new(), json!({"name": "asking"}));
    let mut asked = first_round(&rig, &params);
    for round in 0..16 {
        let mut reply = retry(&rig, params.clone(), &asked, &accept(1));
        rig.job().ask(json!({"q": form(&round.to_string())}));
        asked = reply.result();
    }
    assert_eq!(asked["content"][0]["text"], "The call was given up after 16 rounds of questions.");
}

#[test]
fn a_confirmation_holds_through_later_questions_and_works_once() {
    let (rig, params) = (Rig::new(), json!({"name": "erase"}));
    let confirming = rig.stateless("tools/call", params.clone()).result();
    let key = confirming["inputRequests"].as_object().unwrap().keys().next().unwrap();
    let unsigned =
        rig.stateless("tools/call", json!({"name": "erase", "inputResponses": {key: yes()}})).result();
    assert!(unsigned["resultType"] == "input_required" && rig.is_quiet());

    let mut reply = retry(&rig, params.clone(), &confirming, &yes());
    rig.job().ask(json!({"q": form("How many?")}));
    let asked = reply.result();
    let mut reply = retry(&rig, params.clone(), &asked, &accept(1));
    rig.job().reply(Reply::Text("erased".into()));
    assert_eq!(text(&reply.json()), "erased");
    assert_eq!(retry(&rig, params, &asked, &accept(1)).result()["resultType"], "input_required");
}

#[test]
fn a_declined_confirmation_runs_nothing() {
    let client = Rig::new().session("2025-06-18");
    let mut reply = client.call("erase");
    client.post(response(&reply.json(), json!({"action": "decline"})));
    assert!(reply.result()["isError"] == true && client.is_quiet());
}

#[test]
fn only_an_explicit_yes_counts_as_one() {
    for (answer, is_yes) in [
        (yes(), true),
        (json!({"action": "accept"}), false),
        (json!({"action": "accept", "content": {}}), false),
        (json!({"action": "accept", "content": null}), false),
        (json!({"action": "accept", "content": {"confirm": false}}), false),
        (json!({"action": "accept", "content": {"confirm": "false"}}), false),
        (json!({"action": "cancel", "content": {"confirm": true}}), false),
    ] {
        let client = Rig::new().session("2025-06-18");
        let mut reply = client.call("erase");
        let question = reply.json();
        let form = &question["params"]["requestedSchema"];
        assert_eq!(
            (&form["required"], &form["properties"]["confirm"]["default"]),
            (&json!(["confirm"]), &json!(false))
        );
        client.post(response(&question, answer.clone()));
        let ended = reply.json();
        assert_eq!(client.is_quiet(), !is_yes, "{answer}");
        assert!(is_yes || text(&ended).starts_with("The user did not confirm"));

        let (rig, params, own) = (Rig::new(), json!({"name": "asking"}), json!({"q": {"yesOrNo": "Sure?"}}));
        let mut reply = rig.stateless("tools/call", params.clone());
        rig.job().ask(own.clone());
        let mut reply = retry(&rig, params, &reply.result(), &answer);
        assert!(rig.job().ask(own));
        assert_eq!(text(&reply.json()).contains("accept"), is_yes, "{answer}");
    }
}

fn with_tool(rig: Rig, effect: &str) -> (Rig, Value) {
    let tool = json!({"name": "refund", "asks": true, "policy": {"effect": effect}});
    rig.command("add", json!({"tools": [tool]})).unwrap();
    (rig, json!({"name": "refund"}))
}

#[test]
fn one_signed_answer_gives_one_write_however_often_it_is_sent() {
    let (rig, params) = with_tool(Rig::new(), "writes");
    let (asked, asked_alike) = (first_round(&rig, &params), first_round(&rig, &params));
    let mut first = retry(&rig, params.clone(), &asked, &accept(1));
    assert!(text(&retry(&rig, params.clone(), &asked, &accept(1)).json()).contains("may still be running"));
    rig.job().reply(Reply::Text("refunded".into()));
    assert_eq!(text(&first.json()), "refunded");
    rig.world.advance(9 * MINUTE);
    for answer in [1, 2] {
        let again = retry(&rig, params.clone(), &asked, &accept(answer)).json();
        assert!(text(&again).contains("did not run") && text(&again).ends_with("refunded") && rig.is_quiet());
    }
    let _other_call = retry(&rig, params, &asked_alike, &accept(1));
    assert!(rig.job().ask(json!({"q": form("How many?")})));
}

#[test]
fn a_state_that_is_sent_twice_in_an_earlier_round_still_gives_one_write() {
    let (rig, params) = with_tool(Rig::new(), "writes");
    let asked = first_round(&rig, &params);
    let forks = [(); 2].map(|()| {
        let mut reply = retry(&rig, params.clone(), &asked, &accept(1));
        rig.job().ask(json!({"second": form("And then?")}));
        reply.result()
    });
    let _first = retry(&rig, params.clone(), &forks[0], &accept(1));
    rig.job().finish();
    assert!(
        text(&retry(&rig, params, &forks[1], &accept(1)).json()).contains("did not run") && rig.is_quiet()
    );
}

#[test]
fn only_a_tool_that_does_not_write_takes_an_answer_twice_or_unsigned() {
    let (rig, params) = with_tool(Rig::new(), "readOnly");
    let asked = first_round(&rig, &params);
    for _ in 0..2 {
        let _reply = retry(&rig, params.clone(), &asked, &accept(1));
        assert!(rig.job().ask(json!({"q": form("How many?")})));
    }
    for (effect, is_taken) in [("readOnly", true), ("writes", false)] {
        let (rig, _) = with_tool(Rig::new(), effect);
        let _reply =
            rig.stateless("tools/call", json!({"name": "refund", "inputResponses": {"q": accept(1)}}));
        assert_eq!(rig.job().ask(json!({"q": form("How many?")})), is_taken);
    }
}

#[test]
fn with_no_shared_store_only_the_replica_that_asked_writes() {
    let settings = json!({"sharedSecret": "0123456789abcdef0123456789abcdef"});
    let [(asker, params), (other, _)] = [(); 2].map(|()| with_tool(Rig::with(settings.clone()), "writes"));
    let asked = first_round(&asker, &params);
    assert!(text(&retry(&other, params.clone(), &asked, &accept(1)).json()).contains("sharedStore"));
    let _reply = retry(&asker, params, &asked, &accept(1));
    assert!(other.is_quiet() && !asker.is_quiet());
}

//! Signed state counts only as it was issued, and no session id gets more than a plain refusal.

#![no_main]

#[allow(dead_code)]
mod rig;

use graft_engine::{host, shares, store};
use rig::{ANSWERED, Rig};
use serde_json::{Value, json};

/// Where, how much to take out, and what to put in.
type Edit<'a> = (u8, u8, &'a str);

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<Edit<'_>>)| {
    let (rig, edits) = (Rig::new(), input.1);
    if input.0 {
        ask(&rig, json!({}));
        let issued = rig.last("\"requestState\":\"").expect("the tool asks");
        let sent = edited(&issued, &edits);
        let answers = json!({"when": {"action": "accept", "content": {"day": "2026-03-01"}}});
        ask(&rig, json!({"requestState": sent, "inputResponses": answers}));
        assert_eq!(rig.last(ANSWERED).is_some(), sent == issued, "{sent} for {issued}");
    } else {
        let handshake =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "模型"}});
        post(&rig, "", "initialize", handshake);
        let issued = rig.last("\"mcp-session-id\": \"").expect("a session begins");
        let sent = edited(&issued, &edits).replace('\n', "");
        post(&rig, &format!("\nMcp-Session-Id: {sent}"), "tools/call", json!({"name": "echo"}));
        let status = rig.last("status: ").unwrap();
        assert!(
            status.starts_with("200") || sent != issued && status.starts_with("404"),
            "{status} for {sent}"
        );
    }
});

fn edited(issued: &str, edits: &[Edit<'_>]) -> String {
    let mut characters: Vec<char> = issued.chars().collect();
    for (at, length, text) in edits {
        let start = usize::from(*at).min(characters.len());
        characters.splice(start..(start + usize::from(*length)).min(characters.len()), text.chars());
    }
    characters.into_iter().collect()
}

fn ask(rig: &Rig, mut params: Value) {
    params["name"] = json!("ask");
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    });
    post(
        rig,
        "\nMCP-Protocol-Version: 2026-07-28\nMcp-Method: tools/call\nMcp-Name: ask",
        "tools/call",
        params,
    );
}

fn post(rig: &Rig, headers: &str, method: &str, params: Value) {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    rig.request(format!("POST /mcp{headers}\n\n{body}").as_bytes());
}

//! Callers who call, retry, say yes, cancel and hang up.

use serde_json::{Value, json};

use super::history::Call;
use super::{KEYS, Simulation};
use crate::tests::asking::yes;
use crate::tests::rig::{Exchange, Rig, cancellation};

#[derive(Default)]
pub(super) struct Clients {
    waiting: Vec<Waiting>,
    streams: Vec<Exchange>,
}

struct Waiting {
    /// Its place in the history.
    number: usize,
    exchange: Exchange,
    /// The client, if it has a session in which to cancel.
    session: Option<Rig>,
}

impl Clients {
    pub(super) fn leave(&mut self) {
        *self = Self::default();
    }
}

impl Simulation {
    fn client(&mut self, caller: usize) -> (usize, Rig) {
        let replica = self.dice.pick(&self.serving);
        (replica, self.replicas[replica].0.header("x-api-key", KEYS[caller]))
    }

    pub(super) fn call(&mut self) {
        let tool = self.dice.pick(&["plain", "plain", "pay", "pay", "pay", "settle", "refund", "erase"]);
        let (caller, amount) = (self.dice.pick(&[0, 0, 0, 0, 1, 1, 2]), self.history.calls.len());
        self.send(Call { tool, caller, amount, ..Call::default() });
    }

    /// Sends a recent call again, with its signed answer if it had one.
    pub(super) fn retry(&mut self) {
        let reach = self.dice.pick(&[4, 12, 60]);
        if let Some(earlier) = self.history.calls.iter().rev().nth(self.dice.below(reach)) {
            let Call { tool, caller, amount, consent, .. } = earlier.clone();
            self.send(Call { tool, caller, amount, consent, ..Call::default() });
        }
    }

    fn send(&mut self, call: Call) {
        let (number, (replica, client)) = (self.history.calls.len(), self.client(call.caller));
        // The trace id ties a call to its job and to its record.
        let client = client.header("traceparent", &format!("00-{:032x}-00000000000000aa-01", number + 1));
        let mut params = call.consent.as_ref().map_or(json!({}), |(_, answer)| answer.clone());
        params["name"] = json!(call.tool);
        let is_respelt = call.tool == "pay" && self.dice.below(2) == 0;
        let amount = if is_respelt { json!(call.amount as f64) } else { json!(call.amount) };
        params["arguments"] = json!({"amount": amount, "note": "n".repeat(call.amount % 7 / 6 * 20_000)});
        let has_session = matches!(call.tool, "plain" | "pay") && self.dice.below(3) == 0;
        self.history.calls.push(Call { replica, sent: self.now(), ..call });
        let session = has_session.then(|| client.session("2025-11-25"));
        let exchange = match &session {
            Some(session) => session.request("tools/call", params),
            None => client.stateless("tools/call", params),
        };
        self.clients.waiting.push(Waiting { number, exchange, session });
    }

    pub(super) fn open_stream(&mut self) {
        let caller = self.dice.below(KEYS.len());
        let (_, client) = self.client(caller);
        self.clients.streams.push(match self.dice.below(3) {
            0 => client.get("/sse"),
            1 => client.session("2025-11-25").get("/mcp"),
            _ => {
                client.stateless("subscriptions/listen", json!({"notifications": {"toolsListChanged": true}}))
            }
        });
    }

    pub(super) fn hang_up(&mut self) {
        if self.dice.below(4) == 0 {
            self.dice.take(&mut self.clients.streams);
        } else if let Some(Waiting { session: Some(session), .. }) = self.dice.take(&mut self.clients.waiting)
            && self.dice.below(2) == 0
        {
            session.post(cancellation());
        }
    }

    pub(super) fn read_replies(&mut self) {
        for mut waiting in std::mem::take(&mut self.clients.waiting) {
            let has_begun = waiting.exchange.poll().is_some();
            match if has_begun { waiting.exchange.json() } else { Value::Null } {
                Value::Null => self.clients.waiting.push(waiting),
                reply => self.take_reply(waiting.number, &reply["result"]),
            }
        }
    }

    fn take_reply(&mut self, number: usize, result: &Value) {
        if let Some(text) = result["content"][0]["text"].as_str() {
            let calm_since = self.store.as_ref().map(|store| store.calm_since()).unwrap_or_default();
            self.note_jobs();
            self.history.told(number, text, calm_since);
        }
        if let Some((key, _)) = result["inputRequests"].as_object().and_then(|asked| asked.iter().next()) {
            let Call { tool, caller, amount, .. } = self.history.calls[number];
            let answer = json!({"requestState": result["requestState"], "inputResponses": {key: yes()}});
            self.send(Call { tool, caller, amount, consent: Some((number, answer)), ..Call::default() });
        }
    }
}

//! The two ends of a call: the host's job and the client's request.

use std::rc::Rc;

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use serde_json::{Value, json};

use crate::Idle;
use crate::exchange::{Response, ResponseBody};
use crate::host::{Job, Reply};
use crate::services::testing::World;

/// A job in the host's hands.
pub(crate) struct Run(pub(crate) Job);

impl Run {
    pub(crate) fn query(&self, query: Value) -> Value {
        crate::shared::decode(&self.0.context.as_ref().unwrap().query(query.to_string().as_bytes()))
            .unwrap_or_default()
    }

    pub(crate) fn give_rows(&self, rows: &str) -> bool {
        self.0.context.as_ref().unwrap().give_rows(rows)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.query(json!("cancelled")) == true
    }

    pub(crate) fn progress(&self, done: u32) {
        self.query(json!({"progress": {"progress": done, "message": "working"}}));
    }

    pub(crate) fn reply(self, reply: Reply) {
        (self.0.done)(reply);
    }

    pub(crate) fn finish(self) {
        self.reply(Reply::Text("done".into()));
    }

    /// Does what a tool that asks does: unwinds, or replies with the answers. Tells whether it had them.
    pub(crate) fn ask(self, questions: Value) -> bool {
        let answers = self.query(json!({"ask": questions})).get("answers").map(Value::to_string);
        let is_answered = answers.is_some();
        self.reply(answers.map_or(Reply::Asked("{}".into()), Reply::Text));
        is_answered
    }
}

/// A request under way. Dropping it is the client going away.
pub(crate) struct Exchange {
    world: Rc<World>,
    pending: BoxFuture<'static, Response>,
    response: Option<Response>,
}

impl Exchange {
    pub(super) fn begin(world: Rc<World>, pending: BoxFuture<'static, Response>) -> Self {
        let mut exchange = Self { world, pending, response: None };
        exchange.poll();
        exchange
    }

    pub(crate) fn poll(&mut self) -> Option<&mut Response> {
        if self.response.is_none() {
            self.response = self.world.poll(&mut self.pending);
        }
        self.response.as_mut()
    }

    #[track_caller]
    fn response(&mut self) -> &mut Response {
        self.poll().expect("no response has begun")
    }

    #[track_caller]
    pub(crate) fn status(&mut self) -> u16 {
        self.response().status().as_u16()
    }

    pub(crate) fn header(&mut self, name: &str) -> String {
        self.response().headers().get(name).map_or("", |value| value.to_str().unwrap()).into()
    }

    pub(crate) fn is_idle(&mut self) -> bool {
        self.response().extensions().get::<Idle>().is_some()
    }

    /// The body, or a stream's next piece: `None` while it is silent, and `Some(None)` at its end.
    #[track_caller]
    pub(crate) fn piece(&mut self) -> Option<Option<String>> {
        let world = self.world.clone();
        let piece = match self.response().body_mut() {
            ResponseBody::Whole(body) => Some(Some(body.clone())),
            ResponseBody::Stream(pieces) => world.poll(&mut pieces.next()),
        };
        piece.map(|piece| piece.map(|bytes| String::from_utf8(bytes.into()).unwrap()))
    }

    /// The body, or a stream's next message; null if there is none yet.
    #[track_caller]
    pub(crate) fn json(&mut self) -> Value {
        while let Some(Some(piece)) = self.piece() {
            let data = piece.lines().find_map(|line| line.strip_prefix("data: ")).unwrap_or(&piece);
            if data.starts_with(['{', '[']) || piece.is_empty() {
                return serde_json::from_str(data).unwrap_or_default();
            }
        }
        Value::Null
    }

    #[track_caller]
    pub(crate) fn result(&mut self) -> Value {
        let message = self.json();
        message.get("result").unwrap_or_else(|| panic!("no result in {message}")).clone()
    }

    /// The status and the error's code.
    #[track_caller]
    pub(crate) fn refusal(&mut self) -> (u16, i64) {
        (self.status(), self.json()["error"]["code"].as_i64().unwrap_or_default())
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        self.json().is_null() && self.piece() == Some(None)
    }

    /// Where an HTTP+SSE stream says to post.
    pub(crate) fn endpoint(&mut self) -> String {
        self.piece().flatten().unwrap().strip_prefix("event: endpoint\ndata: ").unwrap().trim().into()
    }
}

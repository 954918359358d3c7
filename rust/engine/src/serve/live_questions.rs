//! Questions as requests on the open stream. The response may arrive at any replica.

use bytes::Bytes;
use futures_util::future::{select, try_join_all};
use futures_util::{FutureExt, StreamExt};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::Request;
use crate::asking::{Posed, Questions, Responses};
use crate::caller::Caller;
use crate::conversation::Event;
use crate::engine::Engine;
use crate::lifecycle::unless;
use crate::rpc::{self, Fault};
use crate::shared::{decode, is_token, owned_key, random_token};

const CHANNEL: &str = "response";

#[derive(Deserialize)]
struct Response {
    result: Option<Box<RawValue>>,
    error: Option<Fault>,
}

/// Puts all the questions at once, and waits for their responses. The error is for the model.
pub(crate) async fn ask_live(request: &Request<'_>, questions: Questions) -> Result<Responses, String> {
    let engine = request.engine;
    let _slot = engine.open_question(&request.peer.caller).map_err(|fault| fault.message)?;
    let timeout = engine.settings.answer_timeout();
    let late = engine.services.clock.sleep(timeout).map(|()| format!("No answer came within {timeout:?}."));
    let left =
        request.peer.client_gone(engine).map(|()| "The connection closed before an answer came.".to_owned());
    let interruption = select(late, left).map(|first| first.factor_first().0);
    let responses = try_join_all(questions.into_iter().map(|(key, posed)| ask_one(request, key, posed)));
    Ok(unless(interruption, responses).await??.into_iter().collect())
}

async fn ask_one(
    request: &Request<'_>,
    key: String,
    mut posed: Posed,
) -> Result<(String, Box<RawValue>), String> {
    let id = random_token();
    let channel = owned_key(CHANNEL, &id, &request.peer.caller);
    let mut responses = request.engine.services.store.subscribe(&channel).await.map_err(|error| error.0)?;
    if posed.params["mode"] == "url" {
        posed.params["elicitationId"] = json!(id);
    }
    request.peer.outbox.send(Event::Message(rpc::request(&id, &posed.method, &posed.params)));
    let mut open = OpenQuestion { request, id: Some(id) };
    let response = responses.next().await.ok_or("The shared store was lost before an answer came.")?;
    open.id = None;
    match decode(&response) {
        Some(Response { result: Some(result), .. }) => Ok((key, result)),
        Some(Response { error: Some(error), .. }) => {
            Err(format!("The client could not answer: {}", error.message))
        }
        _ => Err("The client's answer could not be read.".into()),
    }
}

/// Tells the client to take down a question that nobody waits for any more.
struct OpenQuestion<'a> {
    request: &'a Request<'a>,
    id: Option<String>,
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        if let Some(id) = &self.id {
            self.request
                .peer
                .outbox
                .offer(rpc::notification("notifications/cancelled", &json!({"requestId": id})));
        }
    }
}

/// Hands a client's response to the call that waits for it, if that call is the same caller's.
pub(crate) async fn deliver_response(
    engine: &Engine,
    caller: &Caller,
    id: &RawValue,
    text: &str,
) -> Result<(), Fault> {
    if let Some(id) = serde_json::from_str::<String>(id.get()).ok().filter(|id| is_token(id)) {
        rpc::check_sprawl("The response", text).map_err(|fault| Fault::invalid_request(fault.message))?;
        let message = Bytes::copy_from_slice(text.as_bytes());
        let published = engine.services.store.publish(&owned_key(CHANNEL, &id, caller), message).await;
        published.map_err(|error| Fault::unavailable(error.0))?;
    }
    Ok(())
}

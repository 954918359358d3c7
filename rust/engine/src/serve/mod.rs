//! From a body to its answer, the same on every transport.

mod call;
mod completion;
mod file_reads;
mod handshake;
mod lists;
mod live_questions;
mod methods;
mod own;
mod results;
mod signed_state;
mod subscriptions;
mod tasks;
mod versions;

use std::future::Future;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::{Either, select};
use serde_json::value::RawValue;

use crate::aside::{LARGE_BODY, aside};
use crate::caller::Caller;
use crate::client::{Client, Level};
use crate::context::{CallContext, CallParts};
use crate::conversation::{Conversation, Outbox};
use crate::engine::Engine;
use crate::exchange::RequestHead;
use crate::host::Host;
use crate::lifecycle::Signal;
use crate::rpc::{Answer, Body, Fault, Message, Params, ResultWriter, Text, Writer, parse_body};
use crate::session::Session;
use live_questions::deliver_response;

pub(crate) use call::{Call, Round};
pub(crate) use versions::{named_revision, version_header};

/// Whoever sent a body, as its transport knows them.
pub(crate) struct Peer {
    pub(crate) caller: Arc<Caller>,
    pub(crate) head: Option<Arc<RequestHead>>,
    pub(crate) host: Arc<dyn Host>,
    pub(crate) outbox: Arc<Outbox>,
    pub(crate) transport: Transport,
    pub(crate) session: Option<Session>,
    /// What the handshake said, if there was one.
    pub(crate) client: Option<Client>,
    pub(crate) log_level: Level,
}

pub(crate) enum Transport {
    Streamable,
    HttpSse,
    Stdio { input_ended: Arc<Signal> },
}

/// Where a message stands in its body.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Alone,
    InBatch,
    /// After answers that are as large as a body may be. The reply is held whole, so it must stop growing.
    InFullBatch,
}

/// One request, once its revision is known.
pub(crate) struct Request<'a> {
    pub(crate) engine: &'a Arc<Engine>,
    pub(crate) peer: &'a Peer,
    pub(crate) id: &'a RawValue,
    pub(crate) method: &'a str,
    pub(crate) params: &'a Params<'a>,
    pub(crate) client: Client,
    pub(crate) log_level: Option<Level>,
    pub(crate) in_batch: bool,
}

/// A result; nothing, for a cancelled request; or an error.
pub(crate) type Served = Result<Option<ResultWriter>, Fault>;

impl Peer {
    /// Starts the work on a body.
    pub(crate) fn converse(self, engine: Arc<Engine>, body: Bytes) -> Conversation {
        let account = engine.services.budget.of(self.caller.holder);
        let (outbox, is_relayed) = (self.outbox.clone(), matches!(self.transport, Transport::HttpSse));
        let is_heavy = body.len() > LARGE_BODY && !self.host.lends_request_thread();
        let spawner = is_heavy.then(|| engine.services.spawner.clone());
        let work = async move {
            match parse_body(&body) {
                Ok(Body::Single(text)) => self.answer(&engine, text, Position::Alone).await,
                Ok(Body::Batch(members)) => Box::pin(self.answer_batch(&engine, members)).await,
                Err(fault) => Some(Answer::fault(None, fault)),
            }
        };
        let Some(spawner) = spawner else { return Conversation::new(outbox, account, is_relayed, work) };
        let or_fault =
            |answer: Option<_>| answer.unwrap_or_else(|| Some(Answer::fault(None, Fault::panicked())));
        Conversation::new(outbox, account, is_relayed, aside(spawner, work.boxed()).map(or_fault))
    }

    /// Ends when nothing more can be expected of the client.
    pub(crate) fn client_gone(
        &self,
        engine: &Arc<Engine>,
    ) -> impl Future<Output = ()> + Send + Unpin + use<> {
        match &self.transport {
            Transport::Stdio { input_ended } => {
                Either::Left(select(engine.closing.raised(), input_ended.raised()).map(drop))
            }
            Transport::Streamable | Transport::HttpSse => {
                Either::Right(engine.revoked_or(&engine.closing, &self.caller))
            }
        }
    }

    async fn answer(&self, engine: &Arc<Engine>, text: &str, position: Position) -> Option<Answer> {
        let mut message = Message::default();
        if let Err(answer) = message.read(text) {
            return answer;
        }
        let params = &message.params;
        if (message.method.is_none() || message.id().is_none())
            && let Err(fault) = versions::check_version(engine, self)
        {
            return Some(Answer::fault(None, fault));
        }
        match (message.method.as_deref(), message.id()) {
            (Some(method), Some(id)) => {
                let served = match versions::identify(engine, self, id, method, params) {
                    Ok(_) if position == Position::InFullBatch => Err(Fault::invalid_request(
                        "The batch's reply is too large already, so this request did not run. Send it by itself.",
                    )),
                    Ok(request)
                        if position == Position::InBatch
                            && (method == "initialize" || request.client.revision.is_stateless()) =>
                    {
                        Err(Fault::invalid_request("This request may not be part of a batch."))
                    }
                    // Caught here, where the id is known: a client waits for ever on an error without it.
                    Ok(mut request) => {
                        request.in_batch = position == Position::InBatch;
                        let served = AssertUnwindSafe(methods::serve(&request)).catch_unwind().await;
                        served.unwrap_or_else(|_| Err(Fault::panicked()))
                    }
                    Err(fault) => Err(fault),
                };
                served
                    .unwrap_or_else(|fault| Some(Answer::fault(Some(id), fault)))
                    .or_else(|| self.cancelled(id))
            }
            (Some("notifications/cancelled"), None) => {
                engine
                    .running
                    .cancel(&*engine.services.store, self.session.as_ref()?, params.request_id?)
                    .await;
                None
            }
            (None, Some(id)) => {
                let delivered = deliver_response(engine, &self.caller, id, text).await;
                delivered.err().map(|fault| Answer::fault(None, fault))
            }
            (_, None) => None,
        }
    }

    /// A cancelled request gets no answer, unless its client accepts nothing but one.
    fn cancelled(&self, id: &RawValue) -> Option<Answer> {
        self.outbox.set_cancelled();
        (!self.outbox.is_open()).then(|| Answer::fault(Some(id), Fault::cancelled()))
    }

    // In turn, because a container lends one thread for all of them.
    async fn answer_batch(&self, engine: &Arc<Engine>, members: Vec<&RawValue>) -> Option<Answer> {
        if let Err(fault) = versions::check_batch(engine, self) {
            return Some(Answer::fault(None, fault));
        }
        let (mut answers, mut size) = (None, 0);
        for member in members {
            let position = if size > engine.body_limit() { Position::InFullBatch } else { Position::InBatch };
            if let Some(answer) = self.answer(engine, member.get(), position).await {
                size += answer.json.len();
                answers.get_or_insert_with(|| Writer::opening("[")).syntax(answer.json);
            }
        }
        answers.map(|answers| Answer::ending(answers, "]"))
    }
}

impl Request<'_> {
    fn context(&self, may_ask: bool) -> Arc<CallContext> {
        CallContext::new(CallParts {
            caller: self.peer.caller.clone(),
            head: self.peer.head.clone(),
            client: self.client,
            meta: &self.params.meta,
            log_level: self.log_level,
            may_ask,
            in_batch: self.in_batch,
            outbox: self.peer.outbox.clone(),
            callbacks: self.engine.services.clone(),
        })
    }

    /// Computes where it holds up nobody's I/O.
    async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Fault> {
        if self.peer.host.lends_request_thread() {
            return Ok(work());
        }
        aside(self.engine.services.spawner.clone(), async move { work() }.boxed())
            .await
            .ok_or_else(Fault::panicked)
    }

    /// Starts this request's result, with room for `capacity` bytes of members.
    pub(crate) fn result(&self, capacity: usize) -> ResultWriter {
        ResultWriter::new(Some(self.id), capacity)
    }

    fn answer(&self, result: ResultWriter) -> Answer {
        Answer::ending(result.close(self.client.revision, &self.engine.envelope), "}")
    }

    /// Tells a stateless client how long it may keep the result. Never public: it depends on the caller.
    fn add_cache_hint(&self, result: &mut ResultWriter, millis: u64) {
        if self.client.revision.is_stateless() {
            result.key("ttlMs").value(&millis).key("cacheScope").string("private");
        }
    }
}

/// A parameter that the method cannot do without.
pub(crate) fn required<'a>(name: &str, value: &'a Option<Text<'_>>) -> Result<&'a str, Fault> {
    value.as_deref().ok_or_else(|| Fault::missing_param(name))
}

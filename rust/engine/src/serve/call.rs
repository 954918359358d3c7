//! Calling a tool, reading a resource or getting a prompt, through as many rounds as it asks questions.

use std::sync::Arc;

use super::live_questions::ask_live;
use super::signed_state::SignedState;
use super::tasks::{self, Start};
use super::{Request, Served, Transport, own, required};
use crate::asking::{Dialogue, Questions, Unwinding};
use crate::catalogue::{Item, OwnTool, TaskMode};
use crate::client::Ability;
use crate::context::CallContext;
use crate::engine::Engine;
use crate::host::{Host, Reply};
use crate::item_kind::ItemKind;
use crate::lifecycle::unless;
use crate::policy::{Attempt, Outcome};
use crate::query::name_the_rest;
use crate::rpc::{Fault, check_syntax};
use crate::shared::decode;

/// What stays the same from round to round.
#[derive(Clone)]
pub(crate) struct Call {
    pub(crate) item: Arc<Item>,
    pub(crate) context: Arc<CallContext>,
}

/// How one run of the host's code ended.
pub(crate) enum Round {
    /// With a result, or a failure to show.
    Replied(Reply),
    Faulted(Fault),
    Asks(Questions),
    BecomesTask,
    Cancelled,
}

/// A stateless client cancels by closing its request, and an HTTP+SSE client by closing its stream. Either drops
/// the work on the request.
pub(super) struct CancelOnDrop<'a>(pub(super) Option<&'a CallContext>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.into_iter().for_each(CallContext::cancel);
    }
}

pub(super) async fn serve(request: &Request<'_>, kind: ItemKind) -> Served {
    let (engine, params, revision) = (request.engine, request.params, request.client.revision);
    let (name, found) = if kind == ItemKind::Resource {
        let uri = required("uri", &params.uri)?;
        (uri, engine.catalogue.locate(uri))
    } else {
        let name = required("name", &params.name)?;
        let own = || engine.catalogue.own(name).filter(|_| kind == ItemKind::Tool);
        (name, engine.catalogue.find(kind, name).or_else(own).map(|item| (item, None)))
    };
    let Some((item, variables)) = found else {
        engine.policy.recorder.unknown(&request.context(false), kind.noun(), name);
        return Err(if kind == ItemKind::Resource {
            Fault::resource_not_found(name, revision)
        } else {
            Fault::unknown(kind.noun(), name)
        });
    };
    let arguments = if kind == ItemKind::Resource { variables.as_deref() } else { params.arguments };
    // From here on, a relayed call is a call to the tool that it names.
    let relayed = item.own.and_then(|_| own::relayed(request, &item));
    let (name, arguments, item) = match &relayed {
        Some((tool, arguments)) => (&*tool.name, arguments.as_deref(), tool.clone()),
        None => (name, arguments, item),
    };
    let call = Call { context: request.context(item.asks), item };
    let _entered =
        request.peer.session.as_ref().map(|session| engine.running.enter(session, request.id, &call.context));
    let leaving_cancels = revision.is_stateless() || matches!(request.peer.transport, Transport::HttpSse);
    let mut abandoned = CancelOnDrop(leaving_cancels.then_some(&call.context));
    let served = match call.item.own {
        None => call.run(&SignedState { request, name, arguments }).await,
        Some(own) => Box::pin(own::serve(request, &call, own, arguments)).await,
    };
    abandoned.0 = None;
    served
}

impl Call {
    async fn run(&self, state: &SignedState<'_>) -> Served {
        let SignedState { request, name, arguments } = *state;
        let is_stateless = request.client.revision.is_stateless();
        if is_stateless {
            // A client repeats no argument of a tool that it reaches through another.
            if let Some(headers) =
                request.peer.mirrored_headers().filter(|_| request.params.name.as_deref() == Some(name))
            {
                self.item.mirrors.iter().try_for_each(|mirror| mirror.check(headers, arguments))?;
            }
            if request.params.request_state.is_some() || request.params.input_responses.is_some() {
                Box::pin(state.resume(&self.context)).await?;
            }
        }
        let mut as_task = self.item.task != TaskMode::Never && request.client.can(Ability::Tasks);
        let mut settled =
            (self.item.task == TaskMode::Required && !as_task).then(|| self.lacking(Ability::Tasks));
        loop {
            let round = match settled.take() {
                Some(round) => round,
                None if as_task => match Box::pin(tasks::start(request, self, arguments)).await {
                    Start::Running(handle) => return Ok(Some(handle)),
                    Start::Ended(round) => round,
                },
                None => self.round(request.engine, arguments, &request.peer.host).await,
            };
            match round {
                Round::Replied(reply) => {
                    let mut result = self.write_result(Some(request.id), name, &reply)?;
                    if matches!(self.item.kind, ItemKind::Resource | ItemKind::Template) {
                        // What depends on the user's answers must not be served again from a cache.
                        request.add_cache_hint(
                            &mut result,
                            if self.item.asks { 0 } else { self.item.cache_millis },
                        );
                    }
                    return Ok(Some(result));
                }
                Round::Faulted(fault) => return Err(fault),
                Round::Cancelled => return Ok(None),
                Round::BecomesTask => as_task = true,
                Round::Asks(questions) if is_stateless => {
                    return Box::pin(state.ask(&self.context, &questions)).await.map(Some);
                }
                Round::Asks(questions) => settled = Box::pin(self.await_answers(request, questions)).await,
            }
        }
    }

    /// Gives how the call ends, unless the answers came.
    async fn await_answers(&self, request: &Request<'_>, questions: Questions) -> Option<Round> {
        match unless(self.context.cancelled(), ask_live(request, questions)).await {
            Ok(Ok(responses)) => self.context.with_dialogue(|dialogue| dialogue.receive(responses)),
            Ok(Err(reason)) => return Some(Round::Replied(Reply::Failed(reason))),
            Err(()) => return Some(Round::Cancelled),
        }
        None
    }

    pub(crate) async fn round(
        &self,
        engine: &Engine,
        arguments: Option<&str>,
        host: &Arc<dyn Host>,
    ) -> Round {
        let (item, context) = (&self.item, &self.context);
        let attempt = Attempt {
            entry: &item.entry,
            operation: item.rows_operation.filter(|_| context.reads_rows()).unwrap_or(item.operation),
            input: item.input.as_ref(),
            arguments,
            context,
            host,
        };
        match engine.policy.call(attempt).await {
            Outcome::Replied(Reply::Asked(_)) => self.unwound(),
            Outcome::Replied(Reply::Error(error)) => {
                Round::Faulted(decode(error.as_bytes()).unwrap_or_else(|| Fault::internal(error)))
            }
            Outcome::Replied(reply) if context.is_cut() => {
                Round::Replied(self.with_way_to_rest(engine, arguments, reply))
            }
            Outcome::Replied(reply) => Round::Replied(reply),
            Outcome::Confirm { key, message } => {
                self.asking(context.with_dialogue(|dialogue| dialogue.confirm(key, &message)))
            }
            Outcome::Invalid(reason) if item.kind != ItemKind::Tool => {
                Round::Faulted(Fault::invalid_params(reason))
            }
            Outcome::Invalid(reason) => arguments
                .map_or(Ok(()), check_syntax)
                .map_or_else(Round::Faulted, |()| Round::Replied(Reply::Failed(reason))),
            Outcome::Refused(reason) => Round::Replied(Reply::Failed(reason)),
            Outcome::Challenge(fault) => Round::Faulted(fault),
            Outcome::Cancelled if context.is_cancelled() => Round::Cancelled,
            // Nobody asked for it, so the client still waits.
            Outcome::Cancelled => {
                Round::Faulted(Fault::internal("The server stopped before the call ended."))
            }
        }
    }

    fn with_way_to_rest(&self, engine: &Engine, arguments: Option<&str>, mut reply: Reply) -> Reply {
        let item = &self.item;
        if let (ItemKind::Tool, Reply::Text(text) | Reply::Structured(text) | Reply::Json(text)) =
            (item.kind, &mut reply)
        {
            let query = engine.catalogue.own(OwnTool::Query.name()).filter(|_| item.is_read_only());
            let can_query = query
                .is_some_and(|query| engine.policy.permissions.may_see(&self.context.caller, &query.entry));
            name_the_rest(text, &item.schema(), arguments.unwrap_or("{}"), item.writes(), can_query);
        }
        reply
    }

    fn unwound(&self) -> Round {
        self.context.release_watchers();
        match self.context.with_dialogue(|dialogue| dialogue.unwinding.take()) {
            Some(Unwinding::Ask(questions)) => self.asking(questions),
            Some(Unwinding::Lacks(ability)) => self.lacking(ability),
            Some(Unwinding::BecomeTask) if self.item.kind == ItemKind::Tool => Round::BecomesTask,
            Some(Unwinding::BecomeTask) => Round::Faulted(Fault::internal("Only a tool can become a task.")),
            None => Round::Faulted(Fault::internal("The call unwound with nothing to ask.")),
        }
    }

    fn asking(&self, questions: Questions) -> Round {
        match self.context.with_dialogue(Dialogue::count_round) {
            Ok(()) => Round::Asks(questions),
            Err(reason) => Round::Replied(Reply::Failed(reason)),
        }
    }

    // Older revisions have no error for it, so the model is told.
    fn lacking(&self, ability: Ability) -> Round {
        let fault = Fault::lacks(ability);
        if self.context.client.revision.is_stateless() {
            Round::Faulted(fault)
        } else {
            Round::Replied(Reply::Failed(fault.message))
        }
    }
}

//! Asking for change notices: in a session, or with one long `subscriptions/listen` request.

use std::collections::BTreeSet;
use std::future::ready;

use futures_util::future::select;
use futures_util::stream::{self, BoxStream, select_all};
use futures_util::{FutureExt, StreamExt};
use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Request, Served, required, tasks};
use crate::changes::{self, Change};
use crate::client::Ability;
use crate::lifecycle::unless;
use crate::rpc::{Fault, ResultWriter, notification, parse_field};
use crate::session::SessionState;
use crate::shared::decode;

const MOST_SUBSCRIPTIONS: usize = 256;
const LONGEST_URI: usize = 2048;
const SUBSCRIPTION_ID: &str = "io.modelcontextprotocol/subscriptionId";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    #[serde(skip_serializing_if = "Option::is_none")]
    tools_list_changed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompts_list_changed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources_list_changed: Option<bool>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    resource_subscriptions: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    task_ids: BTreeSet<String>,
}

impl Filter {
    fn wants(&self, change: &Change) -> bool {
        match change {
            Change::Tools => self.tools_list_changed == Some(true),
            Change::Prompts => self.prompts_list_changed == Some(true),
            Change::Resources => self.resources_list_changed == Some(true),
            Change::Resource(uri) => self.resource_subscriptions.contains(uri),
        }
    }
}

fn too_many() -> Fault {
    Fault::invalid_params(format!("At most {MOST_SUBSCRIPTIONS} subscriptions are allowed at a time."))
}

async fn may_watch(request: &Request<'_>, uri: &str) -> bool {
    let located = request.engine.catalogue.locate(uri).filter(|_| uri.len() <= LONGEST_URI);
    !request.visible(Vec::from_iter(located.map(|(item, _)| item))).await.is_empty()
}

pub(super) async fn subscribe(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    let uri = required("uri", &request.params.uri)?;
    if !may_watch(request, uri).await {
        return Err(Fault::resource_not_found(uri, request.client.revision));
    }
    let add = |state: &mut SessionState| {
        if state.subscriptions.len() < MOST_SUBSCRIPTIONS {
            state.subscriptions.insert(uri.into());
        }
    };
    match request.change_session(add).await? {
        Some(state) if !state.subscriptions.contains(uri) => Err(too_many()),
        _ => Ok(request.result(0)),
    }
}

pub(super) async fn unsubscribe(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    let uri = required("uri", &request.params.uri)?;
    request.change_session(|state| state.subscriptions.retain(|kept| kept != uri)).await?;
    Ok(request.result(0))
}

/// A notification's method and parameters.
type Notice = (&'static str, Value);

pub(super) async fn listen(request: &Request<'_>) -> Served {
    let (engine, peer) = (request.engine, request.peer);
    if !peer.outbox.is_open() {
        let rule = "subscriptions/listen needs an Accept header that allows text/event-stream.";
        return Err(Fault::invalid_request(rule).with_status(StatusCode::NOT_ACCEPTABLE));
    }
    let _slot = engine.open_stream(&peer.caller)?;
    let context = request.context(false);
    let _entered = peer.session.as_ref().map(|session| engine.running.enter(session, request.id, &context));
    let id: Value = parse_field("id", Some(request.id))?;
    let meta = Map::from_iter([(SUBSCRIPTION_ID.into(), id)]);
    let notices = Box::pin(accept(request)).await?;
    peer.outbox.set_idle();
    // If the client falls behind, the request ends, and the client listens anew.
    let relay = notices.all(|(method, mut params)| {
        params["_meta"] = meta.clone().into();
        ready(peer.outbox.offer(notification(method, &params)))
    });
    let _ = unless(select(peer.client_gone(engine), context.cancelled().boxed()), relay).await;
    let mut result = request.result(0);
    result.meta = Some(Box::new(meta));
    Ok((!context.is_cancelled()).then_some(result))
}

/// The acknowledgement of the part of the filter that we honour, then its notices until any source ends.
async fn accept(request: &Request<'_>) -> Result<BoxStream<'static, Notice>, Fault> {
    let mut filter: Filter = parse_field("notifications", request.params.notifications)?;
    if filter.resource_subscriptions.len() + filter.task_ids.len() > MOST_SUBSCRIPTIONS {
        return Err(too_many());
    }
    if !filter.task_ids.is_empty() && !request.client.can(Ability::Tasks) {
        return Err(Fault::lacks(Ability::Tasks));
    }
    for uri in std::mem::take(&mut filter.resource_subscriptions) {
        if may_watch(request, &uri).await {
            filter.resource_subscriptions.insert(uri);
        }
    }
    let mut sources = Vec::new();
    for id in std::mem::take(&mut filter.task_ids) {
        if let Some(states) = tasks::watch(request, &id).await? {
            sources.push(states.map(|task| ("notifications/tasks", task)).boxed());
            filter.task_ids.insert(id);
        }
    }
    let acknowledgement = ("notifications/subscriptions/acknowledged", json!({"notifications": filter}));
    let changes =
        request.engine.services.store.subscribe(changes::CHANNEL).await?.filter_map(move |change| {
            let change = decode(&change).filter(|change| filter.wants(change));
            ready(change.map(|change| (change.method(), change.params())))
        });
    sources.push(changes.boxed());
    let marked = sources.into_iter().map(|source| source.map(Some).chain(stream::iter([None])));
    Ok(stream::iter([acknowledgement]).chain(select_all(marked).scan((), |(), notice| ready(notice))).boxed())
}

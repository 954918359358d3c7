//! Runs the server's own tools, under the same checks and with the same record as the host's.

mod query;
mod relay;
mod search;

use std::convert::Infallible;
use std::sync::Arc;

use futures_channel::oneshot;
use futures_util::future::pending;
use graft_schema::{echo_quoted, nearest};
use parking_lot::Mutex;

use super::{Call, Request, Round, Served};
use crate::catalogue::{Item, OwnTool};
use crate::host::{Host, Job, Reply};
use crate::item_kind::ItemKind;
use crate::lifecycle::unless;
use crate::rpc::Fault;

pub(super) use relay::relayed;
pub(super) use search::search_entry;

/// Why one of these tools has no result.
enum Failure {
    /// For the model to read.
    Shown(String),
    /// For the client, such as a demand for more scopes.
    Fault(Fault),
}

impl From<String> for Failure {
    fn from(why: String) -> Self {
        Self::Shown(why)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// Stands in for the host, and hands back the job that the policy has let through.
struct Handback {
    job: Mutex<Option<oneshot::Sender<Job>>>,
    lends_request_thread: bool,
}

impl Host for Handback {
    fn submit(&self, job: Job) {
        drop(self.job.lock().take().map(|sender| sender.send(job)));
    }

    fn lends_request_thread(&self) -> bool {
        self.lends_request_thread
    }
}

/// If this is dropped with its job, the client has cancelled the call or left.
struct Unfinished(Option<Job>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|job| job.decline("It was cancelled."));
    }
}

pub(super) async fn serve(
    request: &Request<'_>,
    call: &Call,
    own: OwnTool,
    arguments: Option<&str>,
) -> Served {
    let (sender, cleared) = oneshot::channel();
    let lends_request_thread = request.peer.host.lends_request_thread();
    let host: Arc<dyn Host> = Arc::new(Handback { job: Mutex::new(Some(sender)), lends_request_thread });
    let mut fault = None;
    let work = async {
        let mut job = Unfinished(cleared.await.ok());
        if let Some((Job { input, .. }, checker)) = job.0.as_mut().zip(call.item.input.as_ref()) {
            let reply = match run(request, call, own, &checker.to_json(input)).await {
                Ok(reply) => reply,
                Err(Failure::Shown(why)) => Reply::Failed(why),
                Err(Failure::Fault(raised)) => Reply::Failed(fault.insert(raised).message.clone()),
            };
            job.0.take().into_iter().zip([reply]).for_each(|(job, reply)| (job.done)(reply));
        }
        pending::<Infallible>().await
    };
    let Ok(round) = unless(work, call.round(request.engine, arguments, &host)).await;
    match (round, fault) {
        (Round::Cancelled, _) => Ok(None),
        (_, Some(fault)) | (Round::Faulted(fault), _) => Err(fault),
        (Round::Replied(reply), _) => call.write_result(Some(request.id), own.name(), &reply).map(Some),
        (Round::Asks(_) | Round::BecomesTask, _) => Err(Fault::internal("This tool asks nothing.")),
    }
}

async fn run(request: &Request<'_>, call: &Call, own: OwnTool, arguments: &str) -> Result<Reply, Failure> {
    match own {
        OwnTool::Search => search::search(request, arguments).await,
        OwnTool::Query => query::query(request, call, arguments).await.map(Reply::Text),
        // A call that reaches its tool does not come here.
        OwnTool::CallRead | OwnTool::CallWrite => Err(relay::refusal(request, call, arguments).await.into()),
    }
}

/// The read-only tool of this name, whether or not the caller may use it; or what to tell the caller.
async fn read_only_tool(request: &Request<'_>, call: &Call, name: &str) -> Result<Arc<Item>, String> {
    let catalogue = &request.engine.catalogue;
    let searches = catalogue.own(OwnTool::Search.name()).is_some();
    match catalogue.find(ItemKind::Tool, name.trim()) {
        Some(tool) if tool.is_read_only() => return Ok(tool),
        Some(tool) => {
            call.context.set_denied();
            if !request.visible(vec![tool.clone()]).await.is_empty() {
                let way = if searches { "with call_write_tool" } else { "directly" };
                return Err(format!("{} is not read-only, so it did not run. Call it {way}.", tool.name));
            }
        }
        None => {}
    }
    let mut candidates = catalogue.tools();
    candidates.retain(|tool| nearest(name, [&*tool.name].into_iter()).is_some());
    let candidates = request.visible(candidates).await;
    let guess = nearest(name, candidates.iter().map(|tool| &*tool.name));
    let guess = guess.map_or(String::new(), |name| format!(" Did you mean {}?", echo_quoted(name)));
    let way = if searches { " search_tools finds them." } else { "" };
    Err(format!("This caller has no tool named {}.{guess}{way}", echo_quoted(name)))
}

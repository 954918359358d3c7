//! The methods of each revision.

use super::{Request, Served, call, completion, file_reads, handshake, lists, subscriptions, tasks};
use crate::files::SCHEME;
use crate::item_kind::ItemKind;
use crate::rpc::{Answer, Fault, ResultWriter};

pub(super) async fn serve(request: &Request<'_>) -> Result<Option<Answer>, Fault> {
    // All but calls are boxed, which keeps the future of a plain call small.
    let result = match request.method {
        "tools/call" => call::serve(request, ItemKind::Tool).await?,
        "initialize" if !request.client.revision.is_stateless() => {
            return Box::pin(handshake::initialize(request)).await.map(Some);
        }
        _ => Box::pin(serve_other(request)).await?,
    };
    Ok(result.map(|result| request.answer(result)))
}

async fn serve_other(request: &Request<'_>) -> Served {
    let revision = request.client.revision;
    let result = match (request.method, revision.is_stateless()) {
        ("resources/read", _) => match request.params.uri.as_deref() {
            Some(uri) if uri.starts_with(SCHEME) => file_reads::read(request, uri).await,
            _ => return call::serve(request, ItemKind::Resource).await,
        },
        ("prompts/get", _) => return call::serve(request, ItemKind::Prompt).await,
        ("subscriptions/listen", true) => return subscriptions::listen(request).await,
        ("tools/list", _) => lists::list(request, ItemKind::Tool).await,
        ("resources/list", _) => lists::list(request, ItemKind::Resource).await,
        ("resources/templates/list", _) => lists::list(request, ItemKind::Template).await,
        ("prompts/list", _) => lists::list(request, ItemKind::Prompt).await,
        ("completion/complete", _) => completion::complete(request).await,
        ("mcp-graft/identity", _) => Ok(try_identity(request).await),
        ("ping", false) => Ok(request.result(0)),
        ("logging/setLevel", false) => handshake::set_level(request).await,
        ("resources/subscribe", false) => subscriptions::subscribe(request).await,
        ("resources/unsubscribe", false) => subscriptions::unsubscribe(request).await,
        ("server/discover", true) => Ok(handshake::discover(request)),
        ("tasks/get", true) => tasks::get(request).await,
        ("tasks/update", true) => tasks::update(request).await,
        ("tasks/cancel", true) => tasks::cancel(request).await,
        (unknown, _) => Err(Fault::unknown_method(unknown, revision)),
    };
    result.map(Some)
}

/// Our own method, which `doctor` asks.
async fn try_identity(request: &Request<'_>) -> ResultWriter {
    let identity = request.engine.policy.try_identity(request.context(false), &request.peer.host).await;
    let mut result = request.result(0);
    result.key("caller").string(&request.peer.caller.name).key("identity").value(&identity);
    result
}

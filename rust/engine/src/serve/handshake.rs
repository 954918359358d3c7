//! How client and server introduce themselves.

use http::{HeaderMap, HeaderValue};

use super::{Request, Transport, required};
use crate::exchange::SESSION_HEADER;
use crate::rpc::{Answer, Fault, ResultWriter, parse_field};
use crate::session::{SessionState, issue_id};
use crate::settings::capabilities;

fn introduction(request: &Request<'_>) -> ResultWriter {
    let mut result = request.result(512);
    result.key("capabilities").value(&capabilities(request.client.revision));
    result.optional("instructions", request.engine.settings.instructions.as_ref());
    result
}

pub(super) async fn initialize(request: &Request<'_>) -> Result<Answer, Fault> {
    required("protocolVersion", &request.params.protocol_version)?;
    let client = &request.client;
    let mut result = introduction(request);
    result.key("protocolVersion").value(&client.revision);
    result.key("serverInfo").value(&request.engine.settings.server_info(client.revision));
    let mut answer = request.answer(result);
    if let Transport::Streamable = request.peer.transport {
        let id = HeaderValue::try_from(issue_id(client, &request.peer.caller)).ok();
        answer.headers = id.map(|id| Box::new(HeaderMap::from_iter([(SESSION_HEADER.clone(), id)])));
    } else {
        request.change_session(|state| state.client = Some(*client)).await?;
    }
    Ok(answer)
}

pub(super) fn discover(request: &Request<'_>) -> ResultWriter {
    let settings = &request.engine.settings;
    let mut result = introduction(request);
    result.key("supportedVersions").value(&settings.revisions);
    request.add_cache_hint(&mut result, settings.list_cache_millis);
    result
}

pub(super) async fn set_level(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    let level = parse_field("level", request.params.level)?;
    request.change_session(|state| state.log_level = level).await?;
    Ok(request.result(0))
}

impl Request<'_> {
    /// A client with no session has nowhere to keep the change, and goes on with the defaults.
    pub(super) async fn change_session(
        &self,
        change: impl Fn(&mut SessionState),
    ) -> Result<Option<SessionState>, Fault> {
        match &self.peer.session {
            Some(session) => session.change(&*self.engine.services.store, change).await.map(Some),
            None => Ok(None),
        }
    }
}

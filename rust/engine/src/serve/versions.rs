//! Which revision a request speaks, and the checks that come before its method.

use std::sync::Arc;

use http::{HeaderMap, HeaderName, StatusCode};
use serde_json::value::RawValue;

use super::{Peer, Request, Transport};
use crate::catalogue::header_text;
use crate::client::Client;
use crate::engine::Engine;
use crate::exchange::RequestHead;
use crate::revision::Revision;
use crate::rpc::{Fault, Params, parse_field};

static VERSION_HEADER: HeaderName = HeaderName::from_static("mcp-protocol-version");
const META_PREFIX: &str = "_meta.io.modelcontextprotocol/";

impl Peer {
    /// Only Streamable HTTP mirrors a request in its headers.
    pub(super) fn mirrored_headers(&self) -> Option<&HeaderMap> {
        Some(&self.mirroring_head()?.headers)
    }

    fn mirroring_head(&self) -> Option<&RequestHead> {
        self.head.as_deref().filter(|_| matches!(self.transport, Transport::Streamable))
    }

    fn version_header(&self) -> Option<&str> {
        version_header(self.mirroring_head()?)
    }
}

pub(crate) fn version_header(head: &RequestHead) -> Option<&str> {
    Some(head.header(&VERSION_HEADER)?.to_str().unwrap_or_default().trim_ascii())
}

/// The revision that a version header names, or the refusal of one that names none.
pub(crate) fn named_revision(engine: &Engine, header: Option<&str>) -> Result<Option<Revision>, Fault> {
    let unsupported = |name| Fault::unsupported_revision(name, &engine.settings.revisions);
    header.map(|name| Revision::parse(name).ok_or_else(|| unsupported(name))).transpose()
}

/// Holds the version header of a notification or a response to the rule for a request's.
pub(super) fn check_version(engine: &Engine, peer: &Peer) -> Result<(), Fault> {
    peer.version_header().map_or(Ok(()), |header| client_with_handshake(engine, peer, Some(header)).map(drop))
}

pub(super) fn identify<'a>(
    engine: &'a Arc<Engine>,
    peer: &'a Peer,
    id: &'a RawValue,
    method: &'a str,
    params: &'a Params<'a>,
) -> Result<Request<'a>, Fault> {
    let request = |client, log_level| {
        Ok(Request { engine, peer, id, method, params, client, log_level, in_batch: false })
    };
    let settings = &engine.settings;
    if let ("initialize", Some(wanted)) = (method, params.protocol_version.as_deref()) {
        let revision = settings.negotiate(Revision::parse(wanted));
        let revision = revision.ok_or_else(|| Fault::unsupported_revision(wanted, &settings.revisions))?;
        return request(Client::declared(revision, params.capabilities, params.client_info), None);
    }
    let header = peer.version_header();
    let is_stateless = params.meta.revision.is_some()
        || header.and_then(Revision::parse).is_some_and(Revision::is_stateless);
    if method == "server/discover" {
        // An older server's error is what sends a client on to the handshake.
        if let Some(newest) = settings.served().max().filter(|newest| !newest.is_stateless()) {
            return Err(Fault::unknown_method(method, newest));
        }
        if !is_stateless {
            return request(Client::unknown(Revision::Jul2026), None);
        }
    }
    if !is_stateless {
        return request(client_with_handshake(engine, peer, header)?, Some(peer.log_level));
    }
    let client = stateless_client(engine, peer, method, params)?;
    let log_level =
        params.meta.log_level.map(|level| parse_field(&format!("{META_PREFIX}logLevel"), Some(level)));
    request(client, log_level.transpose().map_err(|fault: Fault| fault.with_status(StatusCode::BAD_REQUEST))?)
}

pub(super) fn check_batch(engine: &Engine, peer: &Peer) -> Result<(), Fault> {
    let revision = client_with_handshake(engine, peer, peer.version_header())?.revision;
    if revision.allows_batches() {
        return Ok(());
    }
    Err(Fault::invalid_request(format!(
        "Revision {} has no batches. Send each message by itself.",
        revision.name()
    )))
}

fn client_with_handshake(engine: &Engine, peer: &Peer, header: Option<&str>) -> Result<Client, Fault> {
    let settings = &engine.settings;
    let named = named_revision(engine, header)?;
    // The session wins over the header: some clients send one fixed version whatever was agreed.
    let mut client = match (&peer.client, named) {
        (Some(client), _) => *client,
        (None, Some(revision)) => Client::unknown(revision),
        (None, None) => {
            Client::unknown(settings.negotiate(Some(Revision::Mar2025)).unwrap_or(Revision::Mar2025))
        }
    };
    if !settings.serves(client.revision) {
        return Err(Fault::unsupported_revision(client.revision.name(), &settings.revisions));
    }
    if client.abilities != 0 && !peer.outbox.is_open() {
        // Questions travel on a stream, and this request accepts none.
        client.abilities = 0;
    }
    Ok(client)
}

fn stateless_client(
    engine: &Engine,
    peer: &Peer,
    method: &str,
    params: &Params<'_>,
) -> Result<Client, Fault> {
    let missing =
        |key| Fault::missing_param(&format!("{META_PREFIX}{key}")).with_status(StatusCode::BAD_REQUEST);
    let meta = &params.meta;
    let version = meta.revision.as_deref().ok_or_else(|| missing("protocolVersion"))?;
    if !meta.capabilities.is_some_and(|declared| declared.get().starts_with('{')) {
        return Err(missing("clientCapabilities"));
    }
    if let Some(headers) = peer.mirrored_headers() {
        let name = match method {
            "tools/call" | "prompts/get" => params.name.as_deref(),
            "resources/read" => params.uri.as_deref(),
            "tasks/get" | "tasks/update" | "tasks/cancel" => params.task_id.as_deref(),
            _ => None,
        };
        let mirrored = [
            ("mcp-protocol-version", Some(version), "the version in _meta"),
            ("mcp-method", Some(method), "the method"),
            ("mcp-name", name, "the name, URI or task id in params"),
        ];
        for (header, value, source) in mirrored {
            if value.is_some() && header_text(headers, header).ok().flatten().as_deref() != value {
                return Err(Fault::header_mismatch(header, source));
            }
        }
    }
    let settings = &engine.settings;
    let revision =
        Revision::parse(version).filter(|revision| revision.is_stateless() && settings.serves(*revision));
    let revision = revision.ok_or_else(|| Fault::unsupported_revision(version, &settings.revisions))?;
    Ok(Client::declared(revision, meta.capabilities, meta.client_info))
}

//! Takes a file, a chunk at a time, and shows a person the page that sends one.

use std::pin::pin;

use data_encoding::BASE64;
use http::header::{CONNECTION, CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use http::{HeaderValue, StatusCode};
use percent_encoding::percent_decode_str;
use ring::digest::{SHA256, digest};
use serde_json::json;

use super::FileRequest;
use crate::exchange::{Response, respond};
use crate::files::{CHUNK, Draft, FileRecord, Label, TRANSFER_TIME, name_in_disposition};
use crate::framing::check_coding;
use crate::policy::{BodyError, BodySource};
use crate::rpc::Fault;

pub(super) const HOW: &str =
    "Send the file's bytes alone with PUT, as in curl -T FILE URL, and not as a form.";

const PAGE: &str = include_str!("upload.html");
const SCRIPT: &str = include_str!("upload.js");

/// The page holds no text of any user's.
pub(super) fn page(limit: u64) -> Response {
    // A browser hashes the text after dropping the carriage returns of a Windows checkout.
    let script = SCRIPT.replace('\r', "");
    let policy = format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'unsafe-inline'; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
        BASE64.encode(digest(&SHA256, script.as_bytes()).as_ref())
    );
    let html = PAGE.replace("/*limit*/", &limit.to_string()).replace("/*script*/", &script);
    let mut response = respond(StatusCode::OK, &[(CONTENT_TYPE, "text/html; charset=utf-8")], html);
    response
        .headers_mut()
        .extend(HeaderValue::try_from(policy).map(|policy| (CONTENT_SECURITY_POLICY, policy)));
    response
}

pub(super) async fn receive(
    request: &FileRequest<'_>,
    name_in_path: &str,
    body: impl BodySource,
) -> Result<Response, Fault> {
    // The rest of a refused body is in the way of another request.
    let hang_up = |fault: Fault| fault.with_header(CONNECTION, HeaderValue::from_static("close"));
    let file = store(request, name_in_path, body).await.map_err(hang_up)?;
    request.audit("upload", &file);
    let stored = json!({"id": file.uri(), "name": file.label.name, "mimeType": file.label.mime_type, "size": file.size});
    Ok(respond(StatusCode::CREATED, &[(CONTENT_TYPE, "application/json")], stored.to_string()))
}

async fn store(
    request: &FileRequest<'_>,
    name_in_path: &str,
    mut body: impl BodySource,
) -> Result<FileRecord, Fault> {
    let FileRequest { engine, files, head, ref record, ref owner, in_place } = *request;
    let header = |name| head.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let (content_type, refuse) = (header(CONTENT_TYPE), |error| request.refuse(error));
    check_coding(&head.headers)?;
    if content_type.as_ref().is_some_and(|kind| kind.to_ascii_lowercase().contains("boundary=")) {
        return Err(Fault::refused(StatusCode::UNSUPPORTED_MEDIA_TYPE, HOW));
    }
    let declared = header(CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok());
    let room = files.reserve(owner.holder, declared.unwrap_or(0)).map_err(refuse)?;
    let _transfer = files.begin_transfer(owner.holder).ok_or_else(|| request.too_busy())?;
    let deadline = engine.services.clock.elapsed() + TRANSFER_TIME;

    let mut chunk = next_chunk(request, &mut body).await?;
    // A person knows what they chose, and a program's own name for the file may be a temporary one.
    let name = header(CONTENT_DISPOSITION)
        .and_then(|disposition| name_in_disposition(&disposition, files.settings.usual_charset()))
        .or_else(|| Some(record.label.name.clone()).filter(|name| !name.is_empty()))
        .unwrap_or_else(|| percent_decode_str(name_in_path).decode_utf8_lossy().into_owned());
    let (awaited, label) =
        (record.clone(), Label::new(Some(&name), content_type.as_deref(), "upload", &chunk));
    let begun = files.blocking(in_place, move |files| Draft::for_upload(files, awaited, label, room));
    let mut draft = begun.await.map_err(refuse)?;
    while !chunk.is_empty() {
        let is_last = chunk.len() < CHUNK;
        draft =
            files.blocking(in_place, move |_| draft.write(&chunk).map(|()| draft)).await.map_err(refuse)?;
        let next = match is_last {
            true => Ok(Vec::new()),
            false if engine.services.clock.elapsed() > deadline => Err(unread(BodyError::TimedOut)),
            false => next_chunk(request, &mut body).await,
        };
        chunk = match next {
            Ok(next) => next,
            Err(fault) => return Err(abandon(request, draft, fault).await),
        };
    }
    if declared.is_some_and(|declared| declared != draft.written()) {
        let why = "The file did not arrive whole. If a filter took it for a form, send it again with Content-Type: \
                   application/octet-stream.";
        return Err(abandon(request, draft, Fault::refused(StatusCode::BAD_REQUEST, why)).await);
    }
    files.blocking(in_place, move |_| draft.keep()).await.map_err(refuse)
}

/// At least a whole chunk, unless the body ends.
async fn next_chunk(request: &FileRequest<'_>, body: &mut impl BodySource) -> Result<Vec<u8>, Fault> {
    let (engine, mut chunk) = (request.engine, Vec::with_capacity(CHUNK + CHUNK / 2));
    while chunk.len() < CHUNK {
        let part = engine.timeouts.within(engine.policy.requests.body_timeout(), pin!(body.part())).await;
        let Some(part) = part.unwrap_or(Err(BodyError::TimedOut)).map_err(unread)? else { break };
        chunk.extend_from_slice(&part);
    }
    Ok(chunk)
}

/// Erasing what has come takes a while, and must be over before the client tries again.
async fn abandon(request: &FileRequest<'_>, draft: Draft, fault: Fault) -> Fault {
    let erase = move |_: &_| {
        drop(draft);
        Ok(())
    };
    request
        .files
        .blocking(request.in_place, erase)
        .await
        .map_or_else(|error| request.refuse(error), |()| fault)
}

fn unread(error: BodyError) -> Fault {
    match error {
        BodyError::TimedOut => {
            Fault::refused(StatusCode::REQUEST_TIMEOUT, "The file did not arrive in time. Send it again.")
        }
        _ => Fault::refused(StatusCode::BAD_REQUEST, "The file was cut short. Send it again."),
    }
}

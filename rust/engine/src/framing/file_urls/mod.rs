//! The URLs at which people and programs fetch and send files. The token in the path is their only credential.

mod download;
mod upload;

use std::sync::Arc;

use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::{Method, StatusCode};

use crate::audit::Record;
use crate::caller::Caller;
use crate::engine::Engine;
use crate::exchange::{FILE_ROUTE, MountKind, RequestHead, Response, respond};
use crate::files::{FileError, FileRecord, Files};
use crate::host::Host;
use crate::policy::{BodySource, preflight};
use crate::rpc::Fault;
use crate::shared::is_token;

/// A request for a file that exists, as its owner.
struct FileRequest<'a> {
    engine: &'a Engine,
    files: &'a Arc<Files>,
    head: &'a RequestHead,
    record: FileRecord,
    owner: Caller,
    /// Whether the thread is the container's, and may wait for the disk.
    in_place: bool,
}

pub(super) fn is_file_url(head: &RequestHead) -> bool {
    head.route().starts_with(FILE_ROUTE)
}

pub(super) async fn answer(
    engine: &Engine,
    head: &RequestHead,
    body: impl BodySource,
    host: &Arc<dyn Host>,
) -> Response {
    let mut response = serve(engine, head, body, host).await.unwrap_or_else(in_words);
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // Should a browser show a file after all, it has no origin and runs nothing.
    let inert = HeaderValue::from_static("default-src 'none'; sandbox");
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(inert);
    engine.policy.access.add_cors_headers(head, &mut response);
    response
}

async fn serve(
    engine: &Engine,
    head: &RequestHead,
    mut body: impl BodySource,
    host: &Arc<dyn Host>,
) -> Result<Response, Fault> {
    if head.method == Method::OPTIONS {
        let (mut response, methods) = (preflight(head), HeaderValue::from_static("GET, HEAD, PUT"));
        response.headers_mut().insert(header::ALLOW, methods.clone());
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_METHODS, methods);
        return Ok(response);
    }
    let files =
        engine.files.get().ok_or_else(|| Fault::refused(StatusCode::NOT_FOUND, "There are no files."))?;
    let place = &head.route()[FILE_ROUTE.len()..];
    let (token, name) = place.split_once('/').unwrap_or((place, ""));
    let token =
        is_token(token).then(|| token.to_owned()).ok_or_else(|| refusal(files, FileError::Unknown))?;
    let in_place = head.mount.kind == MountKind::Container;
    let found = files.blocking(in_place, move |files| files.find_by_token(&token)).await;
    let record = found.map_err(|error| refusal(files, error))?;
    let request = FileRequest { engine, files, head, owner: record.owner(), record, in_place };
    if !request.may_be_served(host).await {
        return Err(request.refuse(FileError::Unknown));
    }
    engine.policy.requests.claim_thread(head, &request.owner, &mut body)?;
    match (&head.method, request.record.is_upload) {
        (&Method::GET | &Method::HEAD, false) => download::send(&request).await,
        (_, false) => Err(super::wrong_method("GET, HEAD", "This is a download. Fetch it with GET.")),
        (_, true) if request.record.size.is_some() => Err(request.refuse(FileError::Taken)),
        (&Method::GET | &Method::HEAD, true) => Ok(upload::page(files.size_limit())),
        (&Method::PUT, true) => upload::receive(&request, name, body).await,
        (_, true) => Err(super::wrong_method("GET, HEAD, PUT", upload::HOW)),
    }
}

impl FileRequest<'_> {
    /// Not once the owner's key has been withdrawn, nor for whoever shows that they are somebody else.
    async fn may_be_served(&self, host: &Arc<dyn Host>) -> bool {
        let (access, headers) = (&self.engine.policy.access, &self.head.headers);
        if let Some(voucher) = &self.record.voucher
            && access.recall(voucher).await.is_none()
        {
            return false;
        }
        if !headers.contains_key(header::AUTHORIZATION) && !headers.contains_key("x-api-key") {
            return true;
        }
        // A gateway may put the person's own login on a request for the file of their assistant's key.
        let is_other = |caller: Arc<Caller>| {
            caller.authenticator == self.owner.authenticator && caller.name != self.owner.name
        };
        !access.identify(self.head, host).await.is_ok_and(is_other)
    }

    fn refuse(&self, error: FileError) -> Fault {
        refusal(self.files, error)
    }

    fn too_busy(&self) -> Fault {
        let why = "This caller has its share of the uploads and downloads that may run at once. Try again in a moment.";
        self.engine.policy.limits.note_refusal(why);
        Fault::refused(StatusCode::SERVICE_UNAVAILABLE, why)
    }

    fn audit(&self, kind: &'static str, file: &FileRecord) {
        self.engine.policy.recorder.audit.write(&Record {
            head: Some(self.head),
            caller: Some(&self.owner),
            name: Some(&file.uri()),
            result: &file.label.name,
            ..Record::new(kind, "ok")
        });
    }
}

fn refusal(files: &Files, error: FileError) -> Fault {
    let status = match error {
        FileError::Unknown => StatusCode::NOT_FOUND,
        FileError::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        FileError::NoRoom => StatusCode::INSUFFICIENT_STORAGE,
        FileError::Taken => StatusCode::GONE,
        FileError::Disk => StatusCode::INTERNAL_SERVER_ERROR,
    };
    let advice = if error == FileError::Unknown {
        "This link has expired, or is wrong. Ask for a new one.\n"
    } else {
        ""
    };
    Fault::refused(status, &format!("{advice}{}", files.explain(error)))
}

/// Whoever reads this is a person or curl, not an MCP client.
fn in_words(fault: Fault) -> Response {
    let plain = [(header::CONTENT_TYPE, "text/plain; charset=utf-8")];
    let mut response = respond(fault.status, &plain, Bytes::from(fault.message + "\n"));
    response.headers_mut().extend(fault.headers.map(|headers| *headers).unwrap_or_default());
    response
}

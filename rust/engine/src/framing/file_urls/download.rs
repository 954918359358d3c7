//! Sends a file, a chunk at a time.

use std::io::Read;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderValue, Method};

use super::FileRequest;
use crate::exchange::{Response, ResponseBody};
use crate::files::{CHUNK, TRANSFER_TIME};
use crate::framing::Idle;
use crate::rpc::Fault;

pub(super) async fn send(request: &FileRequest<'_>) -> Result<Response, Fault> {
    let FileRequest { engine, files, head, ref record, ref owner, in_place } = *request;
    let transfer = files.begin_transfer(owner.holder).ok_or_else(|| request.too_busy())?;
    let wanted = record.clone();
    let opened = files.blocking(in_place, move |files| files.open(&wanted)).await;
    let (reader, size) = opened.map_err(|error| request.refuse(error))?;
    let sent = if head.method == Method::HEAD { 0 } else { size };
    let (files, clock) = (files.clone(), engine.services.clock.clone());
    let deadline = clock.elapsed() + TRANSFER_TIME;
    // A stream that ends early falls short of its Content-Length, so the client knows.
    let chunks = stream::unfold((reader, sent, transfer), move |(mut reader, left, transfer)| {
        let (files, goes_on) = (files.clone(), left > 0 && clock.elapsed() < deadline);
        let read = move |_: &_| {
            let mut chunk = vec![0; left.min(CHUNK as u64) as usize];
            reader.read_exact(&mut chunk)?;
            Ok((chunk, reader))
        };
        async move {
            let (chunk, reader) = goes_on.then(|| files.blocking(in_place, read))?.await.ok()?;
            let left = left - chunk.len() as u64;
            Some((Bytes::from(chunk), (reader, left, transfer)))
        }
    });
    let mut response = Response::new(ResponseBody::Stream(chunks.boxed()));
    if sent > CHUNK as u64 {
        // A slow reader need not hold one of the container's threads.
        response.extensions_mut().insert(Idle);
    }
    // Under its own type, a page of the application could still load it as a script or a style.
    let is_active = ["html", "svg", "script", "css"].iter().any(|kind| record.label.mime_type.contains(kind));
    let content_type =
        if is_active { "application/octet-stream".into() } else { record.label.content_type() };
    for (name, value) in [(CONTENT_TYPE, content_type), (CONTENT_DISPOSITION, record.label.attachment())] {
        let value = HeaderValue::try_from(value).map_err(|_| Fault::panicked())?;
        response.headers_mut().insert(name, value);
    }
    response.headers_mut().insert(CONTENT_LENGTH, size.into());
    if head.method == Method::GET {
        request.audit("download", record);
    }
    Ok(response)
}

//! `resources/read` of a caller's own file.

use std::io::Read;

use serde_json::Map;

use super::Request;
use super::results::WITHHELD;
use crate::audit::Record;
use crate::files::{Contents, FileError};
use crate::rpc::{Fault, ResultWriter};

/// A message is held whole, by us and by the client.
const MOST_BYTES: u64 = 32 << 20;
/// The bytes, what they are decoded or encoded to, and the reply.
const COPIES: usize = 4;

pub(super) async fn read(request: &Request<'_>, uri: &str) -> Result<ResultWriter, Fault> {
    let (engine, context) = (request.engine, request.context(false));
    let not_found = || Fault::resource_not_found(uri, request.client.revision);
    let files = engine.files.get().ok_or_else(not_found)?;
    let refuse = |error| match error {
        FileError::Unknown => {
            engine.policy.recorder.unknown(&context, "resource", uri);
            let mut fault = not_found();
            fault.message = format!("{}. {}", fault.message, files.explain(error));
            fault
        }
        _ => Fault::internal(files.explain(error)),
    };
    let (in_place, caller, wanted) =
        (request.peer.host.lends_request_thread(), context.caller.clone(), uri.to_owned());
    let record =
        files.blocking(in_place, move |files| files.find_own(&caller, &wanted)).await.map_err(refuse)?;
    let size = record.size.ok_or_else(|| refuse(FileError::Unknown))?;
    let too_large = |why: &str| {
        Fault::internal(format!(
            "The file has {size} bytes, {why}. Get it from the place that came with its link."
        ))
    };
    if size > MOST_BYTES {
        return Err(too_large("and resources/read gives at most 32 MiB"));
    }
    let memory = engine.services.budget.of(context.caller.holder).take(COPIES * size as usize);
    let _memory =
        memory.ok_or_else(|| too_large("and this caller lacks the memory for them (maxMemoryBytes)"))?;
    let label = record.label.clone();
    let contents = files.blocking(in_place, move |files| {
        let mut bytes = vec![0; size as usize];
        files.open(&record)?.0.read_exact(&mut bytes)?;
        Ok(Contents::of(files, &record, &bytes))
    });
    let (key, value, lacks_secrets) = match contents.await.map_err(refuse)? {
        Contents::Text(text) => ("text", text, false),
        Contents::Base64 { data, lacks_secrets } => ("blob", data, lacks_secrets),
    };
    let read = Record::of_call(&context, "download", "ok");
    engine.policy.recorder.audit.write(&Record { name: Some(uri), result: &label.name, ..read });
    let mut result = request.result(value.len() + value.len() / 16 + 256);
    result.key("contents").syntax("[{").key("uri").string(uri).key("mimeType").string(&label.mime_type);
    result.key(key).string(&value).syntax("}]");
    let note = "Secrets in this file have been replaced by markers. Its URL gives the exact bytes.";
    result.meta = lacks_secrets.then(|| Box::new(Map::from_iter([(WITHHELD.to_owned(), note.into())])));
    request.add_cache_hint(&mut result, 0);
    Ok(result)
}

//! An answer that is a file.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::mem::decode_latin1;
use http::HeaderName;
use http::header::{CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use http::response::Parts;

use super::envelope;
use super::plan::Plan;
use crate::context::CallContext;
use crate::files::{CHUNK, CallerFiles, Description, Download, is_text_type};
use crate::host::Reply;

/// How much of an answer is read before it is judged.
pub const FIRST_BYTES: usize = 64 << 10;

/// Spring adds this to JSON whose path has an unknown extension, and means no file by it.
const SPRINGS_GUARD: &str = "inline;filename=f.txt";

/// Whether an answer that starts so is a file, and one that the tool may give.
pub fn is_file(plan: &Plan, head: &Parts, start: &[u8]) -> bool {
    let content_type = header(head, CONTENT_TYPE).unwrap_or_default();
    let media = content_type.split(';').next().unwrap_or_default().trim();
    let is_named = header(head, CONTENT_DISPOSITION).is_some_and(|disposition| {
        let disposition = disposition.to_ascii_lowercase();
        disposition.contains("attachment") || disposition.contains("filename") && disposition != SPRINGS_GUARD
    });
    let is_file = is_named
        || match media {
            _ if start.is_empty() => false,
            "application/json" => false,
            "" => start.contains(&0),
            // A long table is of more use whole than cut.
            "text/csv" => start.len() == FIRST_BYTES,
            _ => !is_text_type(&media.to_ascii_lowercase()),
        };
    is_file && head.status.is_success() && may_give_file(plan) && !reports_failure(plan, start)
}

/// No rule for the members of JSON could hold for a file.
fn may_give_file(plan: &Plan) -> bool {
    let only_reveals = |rule: &super::plan::Rule| rule.treatment.revealed && rule.children.is_empty();
    !plan.unshaped && !plan.structured && !plan.rule.closed && plan.rule.children.values().all(only_reveals)
}

/// An export that fails often has its headers set already, and the application's error goes out under them.
fn reports_failure(plan: &Plan, start: &[u8]) -> bool {
    start.len() < FIRST_BYTES
        && str::from_utf8(start).is_ok_and(|text| envelope::open(text.trim(), plan).is_err())
}

/// Keeps the answer's body as a file, and gives the reply that links to it.
pub fn download(
    plan: &Plan,
    head: &Parts,
    (start, mut rest): (&[u8], impl Read),
    owner: &CallerFiles,
    context: &CallContext,
) -> Result<Reply, String> {
    let lost = |why: String| format!("The endpoint ran, but its file was not kept. {why}");
    let refuse = |error| lost(owner.files.explain(error));
    let text = |name| header(head, name).map(Cow::into_owned);
    let description = Description {
        stem: plan.name.clone(),
        name: None,
        content_type: text(CONTENT_TYPE),
        content_encoding: text(CONTENT_ENCODING),
        disposition: text(CONTENT_DISPOSITION),
        size: text(CONTENT_LENGTH).and_then(|length| length.parse().ok()),
    };
    let mut file = Download::begin(owner, description, start).map_err(refuse)?;
    let mut chunk = vec![0; CHUNK];
    loop {
        match rest.read(&mut chunk).map_err(|cause| lost(format!("It broke off ({cause}).")))? {
            _ if context.is_cancelled() => return Err(lost("The call had ended.".into())),
            0 => break,
            count => file = file.write(&chunk[..count]).map_err(refuse)?,
        }
    }
    let revealed = (!plan.reveals_text).then(|| plan.revealed.clone());
    Ok(Reply::Json(file.finish(owner, revealed).map_err(refuse)?.to_string()))
}

/// A header with a character for each byte, as a servlet has it.
fn header(head: &Parts, name: HeaderName) -> Option<Cow<'_, str>> {
    head.headers.get(name).map(|value| decode_latin1(value.as_bytes()))
}

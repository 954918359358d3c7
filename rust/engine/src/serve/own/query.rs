//! `query`, which calls a tool for each of its pages, as its caller would.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Failure, read_only_tool};
use crate::catalogue::TaskMode;
use crate::context::RowReader;
use crate::host::Reply;
use crate::query::{Question, Scan, Source};
use crate::serve::call::CancelOnDrop;
use crate::serve::{Call, Request, Round};

/// Reading this much takes as long as handing it to another thread.
const SMALL_PAGE: usize = 16 << 10;

/// Takes the rows that a method gives ahead of its reply, when it has returned more than one page of them.
struct Reader(Mutex<Scan>);

/// A `Reply::Json` of a tool.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Composite<'a> {
    #[serde(borrow)]
    json: Option<&'a RawValue>,
    note: Option<String>,
    structured_content: Option<&'a RawValue>,
    #[serde(default)]
    content: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

impl RowReader for Reader {
    fn take(&self, rows: &str) -> bool {
        self.0.lock().take_part(rows)
    }
}

impl Reader {
    /// Gives the arguments of the next call.
    fn take_reply(&self, reply: &Reply) -> Option<String> {
        let mut scan = self.0.lock();
        match reply {
            Reply::Text(text) | Reply::Structured(text) => scan.take_reply(text, None),
            Reply::Json(whole) => match serde_json::from_str::<Composite<'_>>(whole) {
                Ok(Composite { json, note, structured_content, content }) => {
                    let text = || content.iter().find_map(|block| block.text.as_deref());
                    let rows = json.or(structured_content).map(RawValue::get).or_else(text);
                    scan.take_reply(rows.unwrap_or("a file"), note.as_deref())
                }
                Err(cause) => scan.take_failure(&cause.to_string()),
            },
            Reply::Failed(why) | Reply::Asked(why) | Reply::Error(why) => scan.take_failure(why),
        }
    }
}

pub(super) async fn query(request: &Request<'_>, call: &Call, arguments: &str) -> Result<String, Failure> {
    let (engine, caller) = (request.engine, &request.peer.caller);
    let question = Question::parse(arguments)?;
    let tool = read_only_tool(request, call, &question.tool).await?;
    if tool.task == TaskMode::Required && engine.policy.permissions.may_see(caller, &tool.entry) {
        return Err(format!(
            "{} runs only as a task, which query cannot wait for. Call it directly.",
            tool.name
        )
        .into());
    }
    // Pages that only this replica has counted so far.
    let unshared = Arc::new(AtomicUsize::new(0));
    let spend_page = {
        let (limits, entry, caller, unshared) =
            (engine.policy.limits.clone(), tool.entry.clone(), caller.clone(), unshared.clone());
        Box::new(move || limits.spend_page(&entry, &caller).map(|()| _ = unshared.fetch_add(1, Relaxed)))
    };
    let source = Source { schema: &tool.schema(), fields: &tool.row_fields, spend_page };
    let memory = engine.services.budget.of(caller.holder).nothing();
    let scan = Scan::new(question, source, &engine.settings.query, engine.services.clock.clone(), memory)?;
    let mut next = Some(scan.start());
    let reader = Arc::new(Reader(Mutex::new(scan)));
    while let Some(arguments) = next {
        let page = Call { item: tool.clone(), context: call.context.for_page(reader.clone()) };
        let mut abandoned = CancelOnDrop(Some(&page.context));
        let round = page.round(engine, Some(&arguments), &request.peer.host).await;
        abandoned.0 = None;
        if page.context.is_denied() || !engine.policy.permissions.may_see(caller, &tool.entry) {
            call.context.set_denied();
        }
        let reply = match round {
            Round::Replied(reply) => reply,
            // Such as a demand for more scopes, which the client can meet.
            Round::Faulted(fault) if fault.headers.is_some() => return Err(Failure::Fault(fault)),
            Round::Faulted(fault) => Reply::Failed(fault.message),
            Round::Asks(_) | Round::BecomesTask | Round::Cancelled => {
                Reply::Failed("It did not run to its end.".into())
            }
        };
        let reader = reader.clone();
        next = match &reply {
            Reply::Text(text) | Reply::Structured(text) | Reply::Json(text) if text.len() > SMALL_PAGE => {
                request.compute(move || reader.take_reply(&reply)).await?
            }
            _ => reader.take_reply(&reply),
        };
        engine.policy.limits.share_pages(&tool.entry, caller, unshared.swap(0, Relaxed)).await;
    }
    Ok(request.compute(move || reader.0.lock().answer()).await??)
}

//! The tasks extension. The store's record is the truth: any replica reads and changes it, and then wakes the
//! replica that runs the task.

mod record;
mod runner;
mod starter;

use futures_util::StreamExt;
use futures_util::stream::{self, BoxStream};
use serde_json::Value;

use crate::asking::Responses;
use crate::client::Ability;
use crate::rpc::{Fault, ResultWriter, Writer, parse_field};
use crate::serve::{Request, required};
use crate::shared::{decode, is_token};
use record::{Status, Task};

pub(crate) use runner::{Start, start};

fn addressed(request: &Request<'_>) -> Result<Task, Fault> {
    if !request.client.can(Ability::Tasks) {
        return Err(Fault::lacks(Ability::Tasks));
    }
    let id = required("taskId", &request.params.task_id)?;
    if is_token(id) { Ok(Task::of(request, id.into())) } else { Err(Fault::unknown("task", id)) }
}

pub(crate) async fn get(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    let task = addressed(request)?;
    let record = task.read().await?;
    let mut result = request.result(0);
    task.describe(&record, &mut result);
    Ok(result)
}

pub(crate) async fn update(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    let task = addressed(request)?;
    let responses: Responses = parse_field("inputResponses", request.params.input_responses)?;
    task.change(|record| {
        for (key, response) in &responses {
            if record.questions.remove(key).is_some() {
                record.responses.insert(key.clone(), response.clone());
            }
        }
        if record.questions.is_empty() {
            record.status = Status::Working;
        }
    })
    .await?;
    Ok(request.result(0))
}

pub(crate) async fn cancel(request: &Request<'_>) -> Result<ResultWriter, Fault> {
    addressed(request)?.change(|record| record.end(Status::Cancelled)).await?;
    Ok(request.result(0))
}

/// The task's state now and after each change; `None` if the caller has no such task.
pub(crate) async fn watch(
    request: &Request<'_>,
    id: &str,
) -> Result<Option<BoxStream<'static, Value>>, Fault> {
    let task = Task::of(request, id.into());
    if !is_token(id) || task.read().await.is_err() {
        return Ok(None);
    }
    let wakeups = stream::iter([Default::default()]).chain(task.wakeups().await?);
    let states = stream::unfold((task, wakeups), |(task, mut wakeups)| async {
        wakeups.next().await?;
        let mut state = Writer::opening("{");
        task.describe(&task.read().await.ok()?, &mut state).syntax("}");
        Some((decode(&state.into_bytes())?, (task, wakeups)))
    });
    Ok(Some(states.boxed()))
}

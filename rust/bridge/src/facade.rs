//! The one safe entry. No panic passes it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Once};
use std::time::Duration;

use graft_engine::host::Reply;
use graft_transport::{Work, claim_standard_output};

use crate::documents;
use crate::faults::{self, Stage};
use crate::handles::{LANES, SERVERS};
use crate::lane::Lane;
use crate::log;
use crate::message::{Answer, Kind, Request, read_body, read_head, read_reply};
use crate::pin::pin_library;
use crate::secrets;
use crate::served::Served;

/// One request from the host.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// The [`Request`]'s number.
    pub(crate) request: u8,
    /// A small argument: a reply's kind, or how reading a body went.
    pub(crate) detail: u8,
    /// The server or lane, for requests that have one.
    pub(crate) handle: u64,
    /// A job's id, or milliseconds.
    pub(crate) number: u64,
}

/// Reads a request's payload from the host, serves the request, and writes the answer to the host.
pub(crate) fn cross<H, T, E>(
    crossing: Crossing,
    mut host: H,
    read: impl FnOnce(&mut H) -> Result<Vec<u8>, E>,
    write: impl Fn(&mut H, &Answer) -> Result<T, E>,
) -> Result<T, E> {
    static FIRST: Once = Once::new();
    let mut answer = None;
    let crossed = catch_unwind(AssertUnwindSafe(|| {
        FIRST.call_once(|| {
            pin_library();
            log::install();
        });
        let payload = read(&mut host)?;
        let answer = answer.insert(dispatch(crossing, payload).unwrap_or_else(|refusal| refusal));
        faults::reach(Stage::Answering, answer.kind);
        write(&mut host, answer)
    }));
    crossed.unwrap_or_else(|_| {
        drop(catch_unwind(AssertUnwindSafe(|| recover(crossing, answer))));
        write(
            &mut host,
            &Answer::carrying(Kind::Fault, "The native engine failed. See the log for the cause."),
        )
    })
}

/// Sees to it that nobody waits for a reply or a piece of work that a panic has lost.
fn recover(Crossing { request, handle, number, .. }: Crossing, unsent: Option<Answer>) {
    let Some(served) = LANES.get(handle).map(|lane| lane.served.clone()).or_else(|| SERVERS.get(handle))
    else {
        return;
    };
    let fail = |job, outcome| {
        served.finish(
            job,
            Reply::Failed(format!("{outcome} The engine failed; the server's log has the cause.")),
        );
    };
    if matches!(Request::from_repr(request), Some(Request::Next | Request::Finish)) {
        fail(number, "The method ran, but its result was lost.");
    }
    match unsent.map(|answer| (answer.kind, answer.number)) {
        Some((Kind::Job, job)) => fail(job, "The method did not run."),
        Some((Kind::Pump, lane)) => served.server.workers.push(Work::Pump(lane)),
        Some((Kind::HostTask, _)) => served.server.workers.push(Work::HostTask),
        Some((Kind::Close, _)) => served.server.workers.push(Work::Close),
        _ => {}
    }
}

fn dispatch(
    Crossing { request, detail, handle, number }: Crossing,
    payload: Vec<u8>,
) -> Result<Answer, Answer> {
    let request =
        Request::from_repr(request).ok_or_else(|| Answer::refused(format!("No request {request}.")))?;
    // Only a crossing that brings something is of interest, not a worker that happens to come back.
    if !payload.is_empty() {
        faults::reach(Stage::Reading, request);
    }
    let served = || SERVERS.get(handle).ok_or_else(Answer::closed);
    let lane = || LANES.get(handle).ok_or_else(Answer::closed);
    Ok(match request {
        Request::Version => Answer::carrying(Kind::Done, env!("CARGO_PKG_VERSION")),
        Request::Logs => Answer::carrying(Kind::Done, log::take()),
        Request::IsSecret => secrets::judge(detail, number, &payload),
        Request::Scrub => secrets::scrub(detail, number, &payload)?,
        Request::Document => documents::process(&payload)?,
        Request::ClaimOutput => claim_standard_output()
            .map(|_| Answer::done(0))
            .map_err(|error| Answer::refused(format!("Cannot take standard output: {error}.")))?,
        Request::Open => Answer::done(SERVERS.insert(Served::open(&payload)?)),
        #[cfg(feature = "faults")]
        Request::Command if handle == 0 => {
            faults::plant(&payload);
            Answer::done(0)
        }
        Request::Command => served()?.command(&payload)?,
        Request::Start => {
            Answer::done(served()?.server.start().map_err(Answer::refused)?.unwrap_or(0).into())
        }
        Request::Query => served()?.query(number, &payload),
        Request::Rows => served()?.take_rows(number, &payload)?,
        Request::File => served()?.serve_file(number, &payload)?,
        Request::Endpoint => served()?.call_endpoint(number, &payload)?,
        Request::HostTask => {
            served()?.server.workers.push(Work::HostTask);
            Answer::done(0)
        }
        Request::Drain => Answer::done(served()?.server.drain(Duration::from_millis(number)).into()),
        Request::Close => {
            SERVERS.remove(handle).iter().for_each(close);
            Answer::done(0)
        }
        Request::Finish => {
            served()?.finish(number, read_reply(detail, payload));
            Answer::done(0)
        }
        Request::NewWorker => add_lane(handle, served()?, true)?,
        Request::NewLane => add_lane(handle, served()?, false)?,
        Request::Release => {
            LANES.remove(handle).iter().for_each(|lane| lane.release());
            Answer::done(0)
        }
        Request::Next => lane()?.next((number != 0).then(|| (number, read_reply(detail, payload)))),
        Request::Begin => {
            let head = read_head(&payload.into());
            lane()?.begin(handle, head.ok_or_else(|| Answer::refused("The URL or a header is malformed."))?)
        }
        Request::Body => lane()?.give_body(read_body(detail, payload)),
        Request::Pump => lane()?.pump(),
        Request::Wait => {
            lane()?.exchange().iter().for_each(|exchange| exchange.wait());
            Answer::done(0)
        }
        Request::Detach => {
            lane()?.exchange().iter().for_each(|exchange| exchange.detach());
            Answer::done(0)
        }
        Request::End => {
            lane()?.replace(None);
            Answer::done(0)
        }
    })
}

fn add_lane(server: u64, served: Arc<Served>, is_worker: bool) -> Result<Answer, Answer> {
    let lane = LANES.insert(Lane::new(served.clone(), is_worker));
    // A close that ran meanwhile may have missed this lane, which would keep the server's memory for good.
    if SERVERS.get(server).is_none() {
        LANES.remove(lane);
        return Err(Answer::closed());
    }
    Ok(Answer { flag: is_worker && served.server.lacks_workers(), ..Answer::done(lane) })
}

fn close(served: &Arc<Served>) {
    // Exchanges go first: their timers must not be polled once the runtime is gone.
    for lane in LANES.remove_where(|lane| Arc::ptr_eq(&lane.served, served)) {
        lane.replace(None);
    }
    served.close();
}

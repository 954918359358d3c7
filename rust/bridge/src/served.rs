//! A server, and its jobs that the host is running.

use std::sync::Arc;

use foldhash::HashMap;
use graft_engine::context::CallContext;
use graft_engine::files::CallFiles;
use graft_engine::host::{Job, Reply};
use graft_transport::{Endpoints, Server};
use parking_lot::Mutex;

use crate::faults::{self, Stage};
use crate::handles::{LANES, new_id};
use crate::message::{Answer, Kind, take_field};

pub(crate) struct Served {
    pub(crate) server: Server,
    endpoints: Endpoints,
    running: Mutex<HashMap<u64, RunningJob>>,
}

struct RunningJob {
    job: Job,
    /// Made when the job first asks for a file.
    files: Option<Arc<Mutex<CallFiles>>>,
}

impl Served {
    pub(crate) fn open(settings: &[u8]) -> Result<Self, Answer> {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        graft_engine::shares::trim_with(crate::allocator::trim);
        let settings = serde_json::from_slice(settings)
            .map_err(|error| Answer::refused(format!("The server's settings are not valid: {error}.")))?;
        Ok(Self {
            server: Server::open(settings).map_err(refusal)?,
            endpoints: Endpoints::default(),
            running: Mutex::default(),
        })
    }

    /// Runs a command: a field with its name, then its arguments as JSON.
    pub(crate) fn command(&self, mut input: &[u8]) -> Result<Answer, Answer> {
        let name = take_field(&mut input).ok_or_else(|| Answer::refused("The command has no name."))?;
        let arguments = serde_json::from_slice(input).map_err(|error| Answer::refused(error.to_string()))?;
        let result =
            self.server.engine.command(&String::from_utf8_lossy(name), arguments).map_err(refusal)?;
        Ok(Answer::carrying(Kind::Done, result.to_string()))
    }

    pub(crate) fn hand_out(&self, mut job: Job) -> Answer {
        faults::reach(Stage::HandingOut, job.operation);
        let (id, input) = (new_id(), std::mem::take(&mut job.input));
        let answer = Answer::job(id, job.operation, job.context.as_deref(), input);
        self.running.lock().insert(id, RunningJob { job, files: None });
        answer
    }

    /// Answers with no payload once the job has ended. A request's lane answers `{"hold": bytes}` too.
    pub(crate) fn query(&self, asker: u64, question: &[u8]) -> Answer {
        let context = self.context_of(asker);
        let of_lane = || {
            let lane = LANES.get(asker)?;
            let bytes = *serde_json::from_slice::<HashMap<&str, usize>>(question).ok()?.get("hold")?;
            Some(lane.hold(bytes).to_string().into_bytes())
        };
        let answer = context.map(|context| context.query(question)).or_else(of_lane);
        Answer::carrying(Kind::Done, answer.unwrap_or_default())
    }

    pub(crate) fn take_rows(&self, job: u64, rows: &[u8]) -> Result<Answer, Answer> {
        let rows =
            simdutf8::basic::from_utf8(rows).map_err(|_| Answer::refused("The rows are not UTF-8."))?;
        Ok(Answer::done(self.context_of(job).is_some_and(|context| context.give_rows(rows)).into()))
    }

    fn context_of(&self, job: u64) -> Option<Arc<CallContext>> {
        self.running.lock().get(&job).and_then(|running| running.job.context.clone())
    }

    /// The files of a job whose caller still waits.
    pub(crate) fn files_of(&self, job: u64) -> Result<Arc<Mutex<CallFiles>>, Answer> {
        let mut running = self.running.lock();
        let files = running.get_mut(&job).filter(|running| !running.job.is_cancelled()).and_then(|running| {
            let open = || {
                Some(Arc::new(Mutex::new(CallFiles::new(
                    self.server.engine.open_files(running.job.context.as_ref()?)?,
                ))))
            };
            running.files = running.files.take().or_else(open);
            running.files.clone()
        });
        files.ok_or_else(|| Answer::refused("The call has ended, and its files with it."))
    }

    pub(crate) fn serve_file(&self, job: u64, mut input: &[u8]) -> Result<Answer, Answer> {
        let request = take_field(&mut input).ok_or_else(|| Answer::refused("The request is missing."))?;
        let answer = self.files_of(job)?.lock().serve(request, input).map_err(Answer::refused)?;
        Ok(Answer::carrying(Kind::Done, answer))
    }

    pub(crate) fn call_endpoint(&self, job: u64, mut input: &[u8]) -> Result<Answer, Answer> {
        let plan = take_field(&mut input).ok_or_else(|| Answer::refused("The plan is missing."))?;
        // An update whose caller has given up while its record was read must not go on to write.
        Ok(Answer::reply(match self.context_of(job).filter(|context| !context.is_cancelled()) {
            Some(context) => self.endpoints.call(&self.server.engine, plan, input, &context),
            None => Reply::Failed("The call ended before its request was sent.".into()),
        }))
    }

    pub(crate) fn finish(&self, job: u64, reply: Reply) {
        let job = self.running.lock().remove(&job);
        if let Some(RunningJob { job, files }) = job {
            drop(files);
            faults::reach(Stage::Finishing, job.operation);
            (job.done)(reply);
        }
    }

    pub(crate) fn close(&self) {
        // Dropped while the audit log is still open, so that abandoned calls are on record.
        let abandoned = std::mem::take(&mut *self.running.lock());
        drop(abandoned);
        self.server.close();
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        crate::allocator::trim();
    }
}

fn refusal(problems: Vec<String>) -> Answer {
    Answer::refused(problems.join("\n"))
}

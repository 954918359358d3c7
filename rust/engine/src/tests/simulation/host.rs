//! Workers that begin jobs in any order, and end them at any time.

use serde_json::json;

use super::history::number_in;
use super::{MOST_RUNNING, Simulation};
use crate::host::{Job, Reply};
use crate::tests::rig::Run;

#[derive(Default)]
pub(super) struct Workers {
    running: Vec<(usize, Run)>,
}

fn number_of(job: &Job) -> usize {
    number_in(&job.context.as_ref().unwrap().trace_parent().unwrap()[3..35])
}

impl Simulation {
    pub(super) fn begin_job(&mut self) {
        self.begin_job_if_any();
    }

    pub(super) fn end_job(&mut self) {
        self.end_job_if_any();
    }

    /// Notes which calls the host has been handed, whether or not they begin.
    pub(super) fn note_jobs(&mut self) {
        let now = self.now();
        self.world.jobs.0.lock().iter().for_each(|job| self.history.held(number_of(job), now));
    }

    pub(super) fn begin_job_if_any(&mut self) -> bool {
        self.note_jobs();
        let Some(job) = self.dice.take(&mut self.world.jobs.0.lock()) else { return false };
        let (number, run) = (number_of(&job), Run(job));
        let call = &self.history.calls[number];
        if run.0.is_cancelled() || self.dice.below(20) == 0 {
            run.0.decline("It was given back, and did not run.");
        } else if call.tool == "refund"
            && run.query(json!({"ask": {"sure": {"yesOrNo": "Refund?"}}})) == json!({})
        {
            run.reply(Reply::Asked("{}".into()));
        } else {
            let calls = &self.history.calls;
            let beside =
                self.workers.running.iter().filter(|(other, _)| calls[*other].replica == call.replica);
            assert!(beside.count() < MOST_RUNNING, "more calls run than there are permits");
            self.history.began(number, self.now());
            self.workers.running.push((number, run));
        }
        true
    }

    pub(super) fn end_job_if_any(&mut self) -> bool {
        let Some((number, run)) = self.dice.take(&mut self.workers.running) else { return false };
        self.history.ended(number, self.now());
        let text = format!("Result of {number}.");
        run.reply(match self.dice.below(10) {
            0 => Reply::Failed(text),
            1 => Reply::Text(text + &" ".repeat(20_000)),
            _ => Reply::Text(text),
        });
        true
    }
}

//! One host thread's way into a server: a worker's, or a container thread's for one request at a time.

use std::sync::Arc;

use bytes::Bytes;
use graft_engine::exchange::RequestHead;
use graft_engine::host::Reply;
use graft_engine::policy::BodyError;
use graft_transport::{LentExchange, Step, Work, Worker, Workers};
use parking_lot::Mutex;

use crate::message::{Answer, Kind};
use crate::served::Served;

pub(crate) struct Lane {
    pub(crate) served: Arc<Served>,
    worker: Option<(Arc<Workers>, Arc<Worker>)>,
    exchange: Mutex<Option<Arc<LentExchange>>>,
}

impl Lane {
    pub(crate) fn new(served: Arc<Served>, is_worker: bool) -> Self {
        let worker = is_worker.then(|| served.server.join()).flatten();
        Self { served, worker, exchange: Mutex::default() }
    }

    /// Hands in a job's reply, if there is one, and takes what comes next. Only a worker blocks.
    pub(crate) fn next(&self, finished: Option<(u64, Reply)>) -> Answer {
        let finish = || finished.into_iter().for_each(|(job, reply)| self.served.finish(job, reply));
        if let Some((pool, worker)) = &self.worker {
            finish();
            return self.work(pool, worker);
        }
        let exchange = self.exchange();
        exchange.iter().for_each(|exchange| exchange.attend());
        finish();
        self.answer(exchange.map_or(Step::End, |exchange| exchange.step()))
    }

    fn work(&self, pool: &Workers, worker: &Arc<Worker>) -> Answer {
        let (work, add_worker) = loop {
            match pool.next(worker) {
                Some((Work::Job(job), _)) if job.is_cancelled() => {
                    job.decline("It was cancelled before it began.")
                }
                Some(offer) => break offer,
                None => return Answer::new(Kind::End, 0),
            }
        };
        let mut answer = match work {
            Work::Job(job) => self.served.hand_out(job),
            Work::Pump(lane) => Answer::new(Kind::Pump, lane),
            Work::HostTask => Answer::new(Kind::HostTask, 0),
            Work::Log => Answer::new(Kind::Log, 0),
            Work::Close => Answer::new(Kind::Close, 0),
        };
        answer.flag = add_worker;
        answer
    }

    pub(crate) fn begin(&self, id: u64, head: RequestHead) -> Answer {
        self.replace(Some(Arc::new(self.served.server.lend(head, id))));
        self.next(None)
    }

    pub(crate) fn give_body(&self, body: Result<Bytes, BodyError>) -> Answer {
        if let Some(exchange) = self.exchange() {
            exchange.give_body(body);
        }
        self.next(None)
    }

    /// Asks for so many bytes for the request's body or, with none, for its thread to stay.
    pub(crate) fn hold(&self, bytes: usize) -> bool {
        let hold = |exchange: Arc<LentExchange>| match bytes {
            0 => exchange.hold_thread(),
            _ => exchange.hold_memory(bytes),
        };
        self.exchange().is_some_and(hold)
    }

    pub(crate) fn pump(&self) -> Answer {
        // A pump left over from the lane's last request must not end the one that is just beginning.
        self.answer(self.exchange().map_or(Step::Pending, |exchange| exchange.pump()))
    }

    pub(crate) fn exchange(&self) -> Option<Arc<LentExchange>> {
        self.exchange.lock().clone()
    }

    pub(crate) fn replace(&self, exchange: Option<Arc<LentExchange>>) {
        let old = std::mem::replace(&mut *self.exchange.lock(), exchange);
        old.iter().for_each(|exchange| exchange.end());
    }

    pub(crate) fn release(&self) {
        self.replace(None);
        self.worker.iter().for_each(|(pool, worker)| pool.leave(worker));
    }

    fn answer(&self, step: Step) -> Answer {
        if matches!(step, Step::Respond(..) | Step::End) {
            self.replace(None);
        }
        match step {
            Step::ReadBody(limit) => Answer::new(Kind::ReadBody, limit as u64),
            Step::ReadPart(size) => Answer { flag: true, ..Answer::new(Kind::ReadBody, size as u64) },
            Step::Run(job) => {
                let flag = job.context.as_ref().is_some_and(|context| context.may_be_followed());
                Answer { flag, ..self.served.hand_out(job) }
            }
            Step::Respond(head, body) => Answer::response(Kind::Respond, &head, body),
            Step::Begin(head) => Answer::response(Kind::Begin, &head, Default::default()),
            Step::Write(part) => Answer::carrying(Kind::Write, part),
            Step::Pending => Answer::new(Kind::Pending, 0),
            Step::End => Answer::new(Kind::End, 0),
        }
    }
}

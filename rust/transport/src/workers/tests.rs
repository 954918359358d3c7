//! The pool with real threads. No test depends on speed: the one time limit only turns a hang into a failure.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use graft_engine::host::Reply;

use super::*;

const HANG: Duration = Duration::from_secs(60);

fn job(operation: u32, body: impl FnOnce() + Send + 'static) -> Work {
    Work::Job(Job { operation, input: Vec::new(), context: None, done: Box::new(|_| body()) })
}

/// Threads that run jobs until the pool closes.
fn start(pool: &Arc<Workers>, count: usize) -> Vec<JoinHandle<()>> {
    let spawn = |_| {
        let (pool, worker) = (pool.clone(), pool.join(false).unwrap());
        thread::spawn(move || {
            while let Some((Work::Job(job), _)) = pool.next(&worker) {
                (job.done)(Reply::Text(String::new()));
            }
        })
    };
    (0..count).map(spawn).collect()
}

fn stop(pool: &Workers, threads: Vec<JoinHandle<()>>) {
    pool.close();
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    assert!(!pool.has_workers());
}

/// Starts a job that runs until the sender is dropped.
fn block(pool: &Workers, operation: u32) -> Sender<()> {
    let ((release, released), (begin, began)) = (mpsc::channel(), mpsc::channel());
    pool.push(job(operation, move || {
        begin.send(()).unwrap();
        _ = released.recv();
    }));
    began.recv_timeout(HANG).expect("the job begins");
    release
}

/// Gives a message once some worker has driven the runtime's tasks and timers.
fn probe_io(pool: &Workers) -> Receiver<()> {
    let (sender, receiver) = mpsc::channel();
    pool.handle.spawn(async move {
        tokio::time::sleep(Duration::from_millis(1)).await;
        _ = sender.send(());
    });
    receiver
}

fn mark_quick(pool: &Workers, operation: usize) {
    (0..100).for_each(|_| pool.state.lock().times.note(operation, Duration::ZERO));
}

#[test]
fn work_is_handed_out_in_order() {
    let pool = Workers::new().unwrap();
    let worker = pool.join(false).unwrap();
    (0..5).for_each(|tag| pool.push(Work::Pump(tag)));
    for expected in 0..5 {
        assert!(matches!(pool.next(&worker), Some((Work::Pump(tag), _)) if tag == expected));
    }
    pool.close();
}

#[test]
fn every_job_from_many_threads_runs_once() {
    let (pool, (sender, ran)) = (Workers::new().unwrap(), mpsc::channel());
    mark_quick(&pool, 0);
    let threads = start(&pool, 4);
    thread::scope(|scope| {
        for first in [0, 500, 1000] {
            let (pool, sender) = (&pool, sender.clone());
            scope.spawn(move || {
                for number in first..first + 500 {
                    let sender = sender.clone();
                    pool.push(job(number % 3, move || sender.send(number).unwrap()));
                }
            });
        }
    });
    let mut numbers: Vec<_> = (0..1500).map(|_| ran.recv_timeout(HANG).unwrap()).collect();
    stop(&pool, threads);
    numbers.extend(ran.try_iter());
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(0..1500));
}

#[test]
fn only_quick_work_keeps_the_lead() {
    let pool = Workers::new().unwrap();
    let worker = pool.join(false).unwrap();
    mark_quick(&pool, 1);
    for (work, keeps_lead) in [(job(1, || ()), true), (job(2, || ()), false), (Work::Log, false)] {
        pool.push(work);
        assert!(pool.next(&worker).is_some());
        assert_eq!(matches!(pool.state.lock().lead, Lead::Away(_)), keeps_lead);
    }
    pool.close();
}

#[test]
fn io_and_other_jobs_go_on_while_a_job_blocks_even_one_that_was_thought_quick() {
    for was_quick in [false, true] {
        let pool = Workers::new().unwrap();
        if was_quick {
            mark_quick(&pool, 1);
        }
        let threads = start(&pool, 3);
        let first = block(&pool, 1);
        probe_io(&pool).recv_timeout(HANG).expect("I/O goes on");
        let second = block(&pool, 1);
        probe_io(&pool).recv_timeout(HANG).expect("I/O goes on");
        drop((first, second));
        stop(&pool, threads);
    }
}

#[test]
fn the_host_is_asked_for_a_worker_only_when_none_is_free() {
    let pool = Workers::new().unwrap();
    let (first, second) = (pool.join(true).unwrap(), pool.join(false).unwrap());
    for (worker, is_short) in [(&first, false), (&second, true)] {
        assert!(pool.join(true).is_none());
        pool.push(Work::HostTask);
        assert_eq!(pool.next(worker).unwrap().1, is_short);
    }
    assert!(pool.join(true).is_some());
    pool.close();
}

#[test]
fn the_last_worker_of_a_full_pool_drives_io_and_takes_no_work() {
    let pool = Workers::new().unwrap();
    let busy: Vec<_> = (1..MAX_WORKERS).map(|_| pool.join(false).unwrap()).collect();
    (0..MAX_WORKERS).for_each(|_| pool.push(job(0, || ())));
    assert!(busy.iter().all(|worker| pool.next(worker).is_some()));
    let threads = start(&pool, 1);
    probe_io(&pool).recv_timeout(HANG).expect("I/O goes on");
    assert_eq!(pool.state.lock().queue.len(), 1);
    busy.iter().for_each(|worker| pool.leave(worker));
    stop(&pool, threads);
}

#[test]
fn a_worker_that_leaves_gives_up_the_lead_and_cannot_remove_its_successor() {
    let pool = Workers::new().unwrap();
    let leaver = pool.join(false).unwrap();
    mark_quick(&pool, 1);
    pool.push(job(1, || ()));
    assert!(pool.next(&leaver).is_some());
    pool.leave(&leaver);
    assert!(matches!(pool.state.lock().lead, Lead::Vacant));
    let threads = start(&pool, 1);
    pool.leave(&leaver);
    assert!(pool.next(&leaver).is_none() && pool.has_workers());
    drop(block(&pool, 1));
    stop(&pool, threads);
}

#[test]
fn closing_drops_queued_and_later_jobs_unrun_even_if_dropping_them_queues_more() {
    struct QueuesOnDrop(Arc<Workers>, Sender<&'static str>);

    impl Drop for QueuesOnDrop {
        fn drop(&mut self) {
            self.0.push(Work::Log);
            self.1.send("dropped").unwrap();
        }
    }

    let (pool, (sender, events)) = (Workers::new().unwrap(), mpsc::channel());
    let watched = || {
        let held = QueuesOnDrop(pool.clone(), sender.clone());
        job(0, move || {
            let held = held;
            held.1.send("ran").unwrap();
        })
    };
    pool.push(watched());
    pool.close();
    pool.push(watched());
    assert_eq!(Vec::from_iter(events.try_iter()), ["dropped"; 2]);
    assert!(pool.state.lock().queue.is_empty() && pool.block_on(async {}).is_none());
}

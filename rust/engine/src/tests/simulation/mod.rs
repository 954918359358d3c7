//! Random callers, hang-ups, deadlines, faults and shutdowns on the virtual clock. A seed fixes every choice.

mod clients;
mod disk;
mod history;
mod host;
mod store;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::json;

use super::rig::{ALICE, BOB, Rig};
use crate::policy::PolicyIo;
use crate::services::testing::World;
use clients::Clients;
use disk::Disk;
use history::History;
use host::Workers;
use store::FaultyStore;

const STEPS_IN_A_RUN: usize = 500;
const SECOND: Duration = Duration::from_secs(1);
const WINDOW: Duration = Duration::from_secs(4);
const MOST_RUNNING: usize = 6;
const KEYS: [&str; 3] = [ALICE, BOB, "carol-0123456789abcdef0123456789abcdef"];

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.remove(self.below(items.len())))
    }

    fn up_to(&mut self, longest: Duration) -> Duration {
        Duration::from_millis(self.below(longest.as_millis() as usize) as u64)
    }
}

struct Simulation {
    dice: Dice,
    world: Rc<World>,
    /// `None` for one server with its memory store.
    store: Option<Arc<FaultyStore>>,
    /// Every replica that has been started, with its audit file.
    replicas: Vec<(Rig, Arc<Disk>)>,
    /// Those that take requests.
    serving: Vec<usize>,
    clients: Clients,
    workers: Workers,
    history: History,
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let mut world = World::new();
        let store = (!seed.is_multiple_of(3)).then(|| FaultyStore::new(&world.services));
        store.iter().for_each(|store| world.services.store = store.clone());
        let (replicas, serving, clients, workers, history) = Default::default();
        let world = Rc::new(world);
        let mut simulation =
            Self { dice: Dice(seed), world, store, replicas, serving, clients, workers, history };
        for _ in 0..if simulation.store.is_some() { 2 } else { 1 } {
            simulation.start_replica();
        }
        simulation
    }

    fn now(&self) -> Duration {
        self.world.services.clock.elapsed()
    }

    fn start_replica(&mut self) {
        let keys: Vec<_> =
            KEYS.iter().map(|key| json!({"name": key.split('-').next(), "key": key})).collect();
        let settings = json!({
            "keys": keys,
            "writers": ["alice", "bob"],
            "limits": {
                "maxConcurrent": MOST_RUNNING, "maxQueued": 8, "queueTimeout": 3_000, "timeout": 2_000,
                "rate": {"calls": 12, "per": 2_000},
            },
            "audit": {"maxBacklog": 10_000},
        });
        let disk = Disk::new(self.world.services.clock.clone());
        let io = PolicyIo { audit_file: Some(disk.clone()), ..PolicyIo::default() };
        let rig = Rig::guarded(self.world.clone(), json!({}), settings, io);
        let once = json!({"effect": "writes", "repeatWindow": WINDOW.as_millis() as u64});
        let open = json!({"type": "object"});
        let tools = json!([
            {"name": "pay", "inputSchema": open, "policy": once},
            {"name": "settle", "inputSchema": open, "task": "optional", "policy": once},
            {"name": "refund", "inputSchema": open, "asks": true, "policy": {"effect": "writes"}},
        ]);
        rig.command("add", json!({"tools": tools})).unwrap();
        self.serving.push(self.replicas.len());
        self.replicas.push((rig, disk));
    }

    fn step(&mut self) {
        match self.dice.below(200) {
            0..40 => self.call(),
            40..65 => self.retry(),
            65..71 => self.hang_up(),
            71..74 => self.open_stream(),
            74..112 => self.begin_job(),
            112..146 => self.end_job(),
            146..186 => self.world.advance(self.dice.up_to(SECOND / 3)),
            186..190 => self.world.advance(self.dice.up_to(2 * WINDOW)),
            190..196 => self.store.iter().for_each(|store| store.misbehave(&mut self.dice)),
            196..199 => self.replicas[self.dice.pick(&self.serving)].1.misbehave(&mut self.dice),
            _ if self.store.is_some() => {
                let leaving = self.dice.take(&mut self.serving).unwrap();
                self.start_replica();
                self.shut_down(leaving);
            }
            _ => {}
        }
        self.read_replies();
    }

    /// As a server does on SIGTERM, while its workers and the other replicas go on.
    fn shut_down(&mut self, replica: usize) {
        let engine = self.replicas[replica].0.engine.clone();
        let mut waits = [engine.drain().boxed(), engine.policy.abandon_calls().boxed()];
        for wait in &mut waits {
            for _ in 0..self.dice.below(20) {
                if self.world.poll(wait).is_some() {
                    break;
                }
                self.begin_job();
                self.end_job();
                self.world.advance(self.dice.up_to(SECOND / 3));
                self.read_replies();
            }
        }
        engine.close();
    }

    /// Ends all that is open, and checks that nothing is still held.
    fn wind_down(&mut self) {
        if self.dice.below(2) == 0 {
            self.serving.clone().into_iter().for_each(|replica| self.shut_down(replica));
        }
        self.clients.leave();
        for _ in 0..40 {
            while self.begin_job_if_any() || self.end_job_if_any() {}
            self.world.advance(SECOND);
        }
        // Past every expiry. The store drops what has expired when it is next used.
        self.world.advance(3 * 24 * 3600 * SECOND);
        self.world.finish(self.world.services.store.take("none")).unwrap();
        for (rig, disk) in &self.replicas {
            for usage in rig.command("usage", json!({})).unwrap().as_array().unwrap() {
                assert!(usage["running"] == 0 && usage["queued"] == 0, "a permit is still held: {usage}");
            }
            assert_eq!(rig.command("status", json!({})).unwrap()["memoryBytes"], 0, "bytes are still held");
            assert!(self.world.poll(&mut rig.engine.drain().boxed()).is_some(), "draining never ends");
            rig.engine.close();
            disk.records().iter().for_each(|record| self.history.recorded(record));
        }
        self.history.check_records();
    }
}

/// Names the seed of a run that fails.
struct Seed(u64);

impl Drop for Seed {
    #[allow(clippy::print_stderr, reason = "a test's own output")]
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The simulation failed with seed {}.", self.0);
        }
    }
}

fn simulate(first_seed: u64, steps: usize) {
    let mut seen = std::collections::BTreeSet::new();
    for seed in (first_seed..).take(steps / STEPS_IN_A_RUN).map(Seed) {
        let mut simulation = Simulation::new(seed.0);
        (0..STEPS_IN_A_RUN).for_each(|_| simulation.step());
        simulation.wind_down();
        seen.append(&mut simulation.history.outcomes);
    }
    // Checks that pass because nothing happens would be worthless.
    let expected = "ok failed timed_out abandoned asked cancelled denied rate_limited busy repeated";
    assert!(expected.split(' ').all(|outcome| seen.contains(outcome)), "only {seen:?} came up");
}

#[test]
fn nothing_leaks_runs_twice_or_goes_unrecorded() {
    simulate(0, 15_000);
}

#[test]
#[ignore = "takes minutes"]
fn nothing_leaks_runs_twice_or_goes_unrecorded_in_a_million_steps() {
    simulate(1_000, 1_000_000);
}

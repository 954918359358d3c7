//! Deadlines that are nearly always met. They share one timer.
//!
//! A call's deadline and its wait for a heartbeat take 0.3 µs here, and 0.75 µs with tokio's timers and a task:
//! this saves 5% of a small call. Also, a container's thread that waits here polls no timer, which would panic once
//! the runtime has shut down.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use slab::Slab;

use crate::services::{Clock, Services, Spawner};

pub(crate) struct Timetable<T> {
    board: Mutex<Board<T>>,
    on_overdue: fn(T),
    clock: Arc<dyn Clock>,
    spawner: Arc<dyn Spawner>,
}

struct Board<T> {
    /// An item keeps its slot until it is removed; its deadline leaves the slot empty.
    slots: Slab<Option<(Duration, T)>>,
    /// When the earliest timer that is set will ring.
    alarm: Option<Duration>,
}

impl<T> Board<T> {
    fn wants_alarm(&mut self, due: Duration) -> bool {
        let is_sooner = self.alarm.is_none_or(|alarm| due < alarm);
        if is_sooner {
            self.alarm = Some(due);
        }
        is_sooner
    }

    fn take_due(&mut self, now: Duration) -> Vec<T> {
        let due = self.slots.iter_mut().filter_map(|(_, slot)| slot.take_if(|(due, _)| *due <= now));
        due.map(|(_, item)| item).collect()
    }
}

impl<T: Send + 'static> Timetable<T> {
    pub(crate) fn new(services: &Services, on_overdue: fn(T)) -> Arc<Self> {
        let board = Mutex::new(Board { slots: Slab::new(), alarm: None });
        Arc::new(Self { board, on_overdue, clock: services.clock.clone(), spawner: services.spawner.clone() })
    }

    /// Gives the item's slot, which must be [removed](Self::remove) in the end.
    pub(crate) fn add(self: &Arc<Self>, limit: Duration, item: T) -> usize {
        let due = self.clock.elapsed().saturating_add(limit);
        let mut board = self.board.lock();
        let slot = board.slots.insert(Some((due, item)));
        let needs_timer = board.wants_alarm(due);
        drop(board);
        if needs_timer {
            self.set_timer(due);
        }
        slot
    }

    /// Frees a slot, and gives its item unless that was overdue.
    pub(crate) fn remove(&self, slot: usize) -> Option<T> {
        self.board.lock().slots.remove(slot).map(|(_, item)| item)
    }

    /// Empties every slot.
    pub(crate) fn take_all(&self) -> Vec<T> {
        self.board.lock().take_due(Duration::MAX)
    }

    fn set_timer(self: &Arc<Self>, due: Duration) {
        let (sleep, timetable) = (self.clock.sleep(due.saturating_sub(self.clock.elapsed())), self.clone());
        self.spawner.spawn(sleep.map(move |()| timetable.ring(due)).boxed());
    }

    fn ring(self: &Arc<Self>, due: Duration) {
        let now = self.clock.elapsed().max(due);
        let mut board = self.board.lock();
        board.alarm.take_if(|alarm| *alarm <= now);
        let overdue = board.take_due(now);
        let next = board.slots.iter().filter_map(|(_, slot)| slot.as_ref().map(|(due, _)| *due)).min();
        let next = next.filter(|next| board.wants_alarm(*next));
        drop(board);
        // First, so that a panic below cannot leave the others without a timer.
        next.into_iter().for_each(|next| self.set_timer(next));
        overdue.into_iter().for_each(self.on_overdue);
    }
}

/// Bounds waits in time.
pub(crate) struct Timeouts(Arc<Timetable<Waker>>);

struct Waiting<'a> {
    timetable: &'a Timetable<Waker>,
    slot: usize,
}

impl Timeouts {
    pub(crate) fn new(services: &Services) -> Self {
        Self(Timetable::new(services, Waker::wake))
    }

    /// `None` if `work` takes longer than `limit`. Work that is ready at once costs nothing.
    pub(crate) fn within<F: Future + Unpin>(
        &self,
        limit: Duration,
        mut work: F,
    ) -> impl Future<Output = Option<F::Output>> {
        let mut waiting: Option<Waiting<'_>> = None;
        poll_fn(move |task| {
            if let Poll::Ready(done) = Pin::new(&mut work).poll(task) {
                return Poll::Ready(Some(done));
            }
            let Some(Waiting { slot, .. }) = waiting else {
                waiting = Some(Waiting { timetable: &self.0, slot: self.0.add(limit, task.waker().clone()) });
                return Poll::Pending;
            };
            let mut board = self.0.board.lock();
            let Some((_, waker)) = &mut board.slots[slot] else { return Poll::Ready(None) };
            // Dropping a waker may drop its task, and so another wait.
            let _replaced =
                (!waker.will_wake(task.waker())).then(|| std::mem::replace(waker, task.waker().clone()));
            drop(board);
            Poll::Pending
        })
    }
}

impl Drop for Waiting<'_> {
    fn drop(&mut self) {
        self.timetable.remove(self.slot);
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::task::{Context, Wake};

    use futures_channel::oneshot;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::services::testing::World;

    const SECOND: Duration = Duration::from_secs(1);

    #[derive(Default)]
    struct Bell(AtomicBool);

    impl Wake for Bell {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::SeqCst);
        }
    }

    #[test]
    fn the_task_that_polled_last_is_woken() {
        let world = World::new();
        let timeouts = Timeouts::new(&world.services);
        let mut wait = timeouts.within(SECOND, pending::<()>());
        let bells = <[Arc<Bell>; 2]>::default();
        for bell in &bells {
            assert!(wait.poll_unpin(&mut Context::from_waker(&bell.clone().into())).is_pending());
        }
        world.advance(SECOND);
        assert_eq!(bells.map(|bell| bell.0.load(Ordering::SeqCst)), [false, true]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn each_wait_ends_with_its_work_or_at_its_limit(
            plans in prop::collection::vec((0..20_u32, 1..20_u32, 1..20_u32), 1..12),
        ) {
            let world = World::new();
            let timeouts = Timeouts::new(&world.services);
            let mut open = Vec::new();
            for now in 0..40 {
                for &(start, limit, length) in plans.iter().filter(|(start, ..)| *start == now) {
                    let (sender, work) = oneshot::channel::<()>();
                    open.push((start + limit, start + length, Some(sender), timeouts.within(limit * SECOND, work)));
                }
                open.retain_mut(|(due, done, sender, wait)| {
                    sender.take_if(|_| *done == now);
                    let expected = if *done == now { Some(true) } else { (*due == now).then_some(false) };
                    assert_eq!(world.poll(wait).map(|ended| ended.is_some()), expected);
                    expected.is_none()
                });
                world.advance(SECOND);
            }
            prop_assert!(open.is_empty() && timeouts.0.board.lock().slots.is_empty());
        }
    }
}

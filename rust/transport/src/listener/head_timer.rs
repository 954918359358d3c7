//! The timer for a request's head. hyper puts it off with every request, and this tells tokio only when it has rung.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use hyper::rt::{Sleep, Timer};
use tokio::task::unconstrained;

pub(super) struct HeadTimer;

struct Deadline {
    due: Instant,
    /// Never set later than `due`.
    alarm: Pin<Box<tokio::time::Sleep>>,
    listening: Option<Waker>,
}

impl Timer for HeadTimer {
    fn sleep(&self, duration: Duration) -> Pin<Box<dyn Sleep>> {
        self.sleep_until(Instant::now() + duration)
    }

    fn sleep_until(&self, due: Instant) -> Pin<Box<dyn Sleep>> {
        Box::pin(Deadline { due, alarm: Box::pin(tokio::time::sleep_until(due.into())), listening: None })
    }

    fn reset(&self, sleep: &mut Pin<Box<dyn Sleep>>, due: Instant) {
        match sleep.as_mut().downcast_mut_pin::<Deadline>() {
            Some(mut deadline) if deadline.due <= due => deadline.due = due,
            _ => *sleep = self.sleep_until(due),
        }
    }
}

impl Sleep for Deadline {}

impl Future for Deadline {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<()> {
        let Self { due, alarm, listening } = &mut *self;
        if !alarm.is_elapsed() && listening.as_ref().is_some_and(|waker| waker.will_wake(task.waker())) {
            return Poll::Pending;
        }
        *listening = Some(task.waker().clone());
        if alarm.deadline() < (*due).into() {
            alarm.as_mut().reset((*due).into());
        }
        unconstrained(alarm).poll_unpin(task)
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::timeout;

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[tokio::test(start_paused = true)]
    async fn it_rings_at_the_deadline_that_was_set_last() {
        let now = || tokio::time::Instant::now().into_std();
        for later in [[10, 10, 10], [10, 30, 20], [10, 4, 5]] {
            let (mut sleep, mut due) = (HeadTimer.sleep_until(now() + 10 * SECOND), now());
            for seconds in later {
                due = now() + seconds * SECOND;
                HeadTimer.reset(&mut sleep, due);
                assert!(timeout(3 * SECOND, &mut sleep).await.is_err());
            }
            // In another task, as when a connection moves to another pool.
            timeout(60 * SECOND, tokio::spawn(sleep)).await.unwrap().unwrap();
            assert!((due..due + SECOND).contains(&now()), "{later:?}");
        }
    }
}

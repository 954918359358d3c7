//! Panics on order, for `tests/faults`. Without the feature `faults` this compiles to nothing.

/// Where a panic can be planted.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Stage {
    /// A request's payload is about to be read.
    Reading,
    /// A job has left the queue, and is not yet known to be running.
    HandingOut,
    /// A reply is about to reach the engine.
    Finishing,
    /// The engine is logging, from inside one of its futures or streams.
    Logging,
    /// An answer is about to be written.
    Answering,
}

#[cfg(not(feature = "faults"))]
pub(crate) fn reach(_: Stage, _: impl std::fmt::Debug) {}

#[cfg(feature = "faults")]
pub(crate) use planted::{plant, reach};

#[cfg(feature = "faults")]
mod planted {
    use std::fmt::Debug;

    use parking_lot::Mutex;

    use super::Stage;

    static PLANTED: Mutex<Option<String>> = Mutex::new(None);

    /// Makes the next arrival at a place panic. A place is a stage and the start of what it is reached with.
    pub(crate) fn plant(place: &[u8]) {
        *PLANTED.lock() = Some(String::from_utf8_lossy(place).into_owned());
    }

    pub(crate) fn reach(stage: Stage, with: impl Debug) {
        let here = format!("{stage:?} {with:?}");
        if let Some(place) = PLANTED.lock().take_if(|place| here.starts_with(place.as_str())) {
            panic!("planted at {place}");
        }
    }
}

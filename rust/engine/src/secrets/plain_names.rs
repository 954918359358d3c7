//! Remembers the names that are no secret's. Rows and audit records repeat a few, and judging them each time
//! was a fourteenth of a small audited call.

use std::hash::BuildHasher;

use arrayvec::ArrayString;
use foldhash::fast::FixedState;
use parking_lot::Mutex;

use super::names::{Held, Place, is_secret};

const SLOTS: usize = 512;

/// A name takes the slot of any other with its hash, and a longer one is judged each time.
static PLAIN: [Mutex<Option<(ArrayString<40>, Place)>>; SLOTS] = [const { Mutex::new(None) }; SLOTS];

/// False if this name marks no secret, whatever stands under it.
pub fn may_be_secret(name: &str, place: Place) -> bool {
    let slot = &PLAIN[FixedState::default().hash_one((name, place as u8)) as usize % SLOTS];
    if slot.try_lock().is_some_and(|known| known.as_ref().is_some_and(|it| (&*it.0, it.1) == (name, place))) {
        return false;
    }
    let may_be = is_secret(name, place, Held::Random) || is_secret(name, place, Held::LargeNumber);
    if !may_be && let (Ok(name), Some(mut known)) = (ArrayString::from(name), slot.try_lock()) {
        *known = Some((name, place));
    }
    may_be
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_plain_property_hides_nothing_however_often_it_is_asked(
            name in "(user|api|card|Card|pass|Pass|word|pin|Key|Token|token|s|Num|No|Count|For|session|Id|_|密码){1,4}",
        ) {
            let kinds = [Held::Text, Held::Random, Held::SmallNumber, Held::LargeNumber, Held::Structure];
            let hides = kinds.iter().any(|held| is_secret(&name, Place::Property, *held));
            prop_assert_eq!([(); 2].map(|()| may_be_secret(&name, Place::Property)), [hides; 2]);
        }
    }
}

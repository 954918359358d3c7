//! How the memory store's room is shared among kinds of state, and among callers.

use std::collections::HashMap;

use super::StoreError;

/// The most that the keys and values of one kind may take, so that tasks' results cannot crowd out confirmations.
pub(super) const CAPACITY: usize = 64 << 20;
/// The last part of it is kept for callers who hold no more than a modest amount.
const RESERVED: usize = CAPACITY / 4;
const MODEST: usize = 1 << 20;
/// Up to this size any record may grow into half of the reserve, so that a task can say that it has ended.
const BRIEF: usize = 4096;

#[derive(Default)]
pub(super) struct Room(HashMap<Box<str>, Kind>);

#[derive(Default)]
struct Kind {
    used: usize,
    by_owner: HashMap<Box<str>, usize>,
}

impl Room {
    /// Changes what a key takes from `old` bytes to `new`. Only growing can fail.
    pub(super) fn resize(&mut self, key: &str, old: usize, new: usize) -> Result<(), StoreError> {
        let (name, owner) = (key.split_once(':').map_or("other", |(kind, _)| kind), owner(key));
        let kind = self.0.entry(name.into()).or_default();
        let used = kind.used - old + new;
        let held = owner.map_or(0, |owner| kind.by_owner.get(owner).unwrap_or(&0) - old + new);
        let full =
            |whose| Err(StoreError(format!("{whose} room for {name} state is full. Try again later.")));
        if new > old && used > CAPACITY {
            return full("The server's");
        }
        let reserved = if old > 0 && new <= BRIEF { RESERVED / 2 } else { RESERVED };
        if new > old && used > CAPACITY - reserved && held > MODEST {
            return full("This caller's");
        }
        kind.used = used;
        match owner {
            Some(owner) if held == 0 => drop(kind.by_owner.remove(owner)),
            Some(owner) => drop(kind.by_owner.insert(owner.into(), held)),
            None => {}
        }
        Ok(())
    }
}

/// The caller in a key that is `kind:token:caller`, or `kind:token:` and a session's key.
fn owner(key: &str) -> Option<&str> {
    let rest = key.splitn(3, ':').nth(2)?;
    rest.strip_prefix("session:").map_or(Some(rest), |session| Some(session.split_once(':')?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_holders_task_can_still_record_that_its_result_was_refused() {
        let mut room = Room::default();
        room.resize("task:running:key:large", 0, 300).unwrap();
        room.resize("task:done:key:large", 0, CAPACITY - RESERVED - 300).unwrap();
        assert!(room.resize("task:running:key:large", 300, MODEST).is_err());
        assert_eq!(room.resize("task:running:key:large", 300, 500), Ok(()));
        assert!(room.resize("task:new:key:large", 0, 300).is_err());
    }

    #[test]
    fn a_caller_who_takes_all_that_it_can_leaves_room_for_the_others() {
        for pattern in ["session:N:key:WHO", "task:N:key:WHO", "replay:s:session:N:key:WHO"] {
            let key = |number: usize, who| pattern.replace('N', &number.to_string()).replace("WHO", who);
            let mut room = Room::default();
            let taken =
                (0..).take_while(|number| room.resize(&key(*number, "greedy"), 0, 4096).is_ok()).count();
            assert_eq!(taken * 4096, CAPACITY - RESERVED);
            assert_eq!(room.resize(&key(0, "modest"), 0, MODEST), Ok(()));
            assert!(room.resize(&key(1, "modest"), 0, 1).unwrap_err().0.starts_with("This caller's room"));

            assert_eq!(room.resize(&key(0, "modest"), MODEST, 0), Ok(()));
            (0..taken).for_each(|number| room.resize(&key(number, "greedy"), 4096, 0).unwrap());
            assert!(room.0.values().all(|kind| kind.used == 0 && kind.by_owner.is_empty()));
        }
    }
}

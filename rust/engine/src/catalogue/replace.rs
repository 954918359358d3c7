//! Replacing tools in one step, so that no call finds a gap.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;

use super::{Catalogue, Item, Snapshot};
use crate::context::OperationId;
use crate::item_kind::ItemKind;
use crate::policy::Entry;

type Replaced = HashMap<Arc<str>, Arc<Item>>;

/// The operations of replaced tools. A call that is queued, or waits for its user, still needs its own.
#[derive(Default)]
pub(super) struct Retired(Mutex<Vec<(Weak<Entry>, Vec<OperationId>)>>);

impl Retired {
    pub(super) fn add(&self, replaced: &Replaced, successors: &Snapshot) {
        let tools = &successors.by_kind[ItemKind::Tool as usize].by_key;
        self.0.lock().extend(replaced.iter().map(|(name, item)| {
            // A tool that was taken away must not run again, not even for a call that has waited.
            let needed_by = if tools.contains_key(name) { Arc::downgrade(&item.entry) } else { Weak::new() };
            (needed_by, operations(item))
        }));
    }
}

impl Catalogue {
    /// The operations that the host may now forget.
    pub(crate) fn take_retired(&self) -> Vec<OperationId> {
        let mut retired = self.retired.0.lock();
        retired.extract_if(.., |(entry, _)| entry.strong_count() == 0).flat_map(|(_, ids)| ids).collect()
    }
}

impl Snapshot {
    pub(super) fn take_tools(&mut self, names: &[String]) -> Replaced {
        let list = &mut self.by_kind[ItemKind::Tool as usize];
        let taken: Replaced =
            names.iter().filter_map(|name| list.by_key.remove_entry(name.as_str())).collect();
        if !taken.is_empty() {
            list.items.retain(|item| !taken.contains_key(item.key()));
        }
        taken
    }
}

/// A successor keeps the place in the list, so that a client between two pages meets it once.
pub(super) fn in_place_of(replaced: &Replaced, mut item: Item) -> Item {
    if let Some(old) = replaced.get(item.key()).filter(|old| old.kind == item.kind) {
        item.number = old.number;
    }
    item
}

pub(super) fn operations(item: &Item) -> Vec<OperationId> {
    item.completers
        .values()
        .copied()
        .chain([item.operation])
        .chain(item.rows_operation)
        .chain(item.entry.check())
        .collect()
}

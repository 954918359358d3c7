//! The first rows in some order, out of any number, in memory for twice as many.

use std::cmp::Ordering;

use super::value::Value;

/// What a list's slot, which may be half empty, and the allocator add to a row.
const ROW_BYTES: usize = 128;

pub(super) struct Shortlist {
    /// For each sort key, whether it descends.
    descending: Vec<bool>,
    size: usize,
    rows: Vec<(Vec<Option<Value>>, String)>,
    /// Whether the first `size` rows are sorted, so that a later one must beat the last of them.
    has_bar: bool,
    pub(super) bytes: usize,
}

impl Shortlist {
    pub(super) fn new(descending: Vec<bool>, size: usize) -> Self {
        Self { descending, size, rows: Vec::new(), has_bar: false, bytes: 0 }
    }

    pub(super) fn offer(&mut self, keys: Vec<Option<Value>>, json: impl FnOnce() -> String) {
        if self.size == 0
            || (self.has_bar && compare(&self.descending, &keys, &self.rows[self.size - 1].0).is_ge())
        {
            return;
        }
        let row = (keys, json());
        self.bytes += bytes_of(&row);
        self.rows.push(row);
        if self.rows.len() == if self.has_bar { 2 * self.size } else { self.size } {
            self.trim();
            self.has_bar = true;
        }
    }

    /// The sort is stable, so rows that tie stay in the tool's order.
    fn trim(&mut self) {
        self.rows.sort_by(|one, other| compare(&self.descending, &one.0, &other.0));
        self.bytes -=
            self.rows.drain(self.size.min(self.rows.len())..).map(|row| bytes_of(&row)).sum::<usize>();
    }

    pub(super) fn finish(&mut self) -> Vec<String> {
        self.trim();
        self.rows.drain(..).map(|(_, json)| json).collect()
    }
}

fn bytes_of((keys, json): &(Vec<Option<Value>>, String)) -> usize {
    ROW_BYTES
        + json.len()
        + keys.iter().map(|key| key.as_ref().map_or(size_of::<Value>(), Value::bytes)).sum::<usize>()
}

/// Missing values come last in either direction.
fn compare(descending: &[bool], one: &[Option<Value>], other: &[Option<Value>]) -> Ordering {
    let mut orderings = one.iter().zip(other).zip(descending).map(|(pair, descending)| match pair {
        (Some(one), Some(other)) if *descending => other.cmp(one),
        (Some(one), Some(other)) => one.cmp(other),
        (one, other) => one.is_none().cmp(&other.is_none()),
    });
    orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
}

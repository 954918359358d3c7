//! Lists, sets and maps.

use jiter::Peek;

use super::bean::CONFLICT;
use super::problems::{Step, Stop, must_be};
use super::source::Source;
use super::{Checker, Found, Span, heap};
use crate::canonical;
use crate::format::{put_count, tag};
use crate::model::{ListType, MapType, Size, Type};
use crate::scalar::{Misfit, Scalar, Token};
use crate::wording::counted;

/// A collection whose count is not yet known.
struct Open {
    count_at: usize,
    first_span: usize,
    known_problems: usize,
}

impl Checker<'_> {
    pub(super) fn list(&mut self, list: &ListType, json: &mut Source<'_>) -> Result<(), Stop> {
        let open = self.open()?;
        self.objects += heap::LIST;
        let mut count = 0;
        let mut next = self.parsed(json.known_array())?;
        while let Some(peek) = next {
            let start = self.out.len();
            self.item(&list.items, count, json, peek)?;
            if list.unique {
                self.objects += heap::ENTRY;
                self.spans.push(Span { start, key_end: self.out.len(), end: self.out.len() });
            }
            count += 1;
            next = self.parsed(json.array_step())?;
        }
        if list.unique {
            count = self.drop_repeats(&open, None)?;
        }
        self.close(&open, count, list.size, ("a list", "item"))
    }

    pub(super) fn list_of_one(
        &mut self,
        list: &ListType,
        json: &mut Source<'_>,
        peek: Peek,
    ) -> Result<(), Stop> {
        let open = self.open()?;
        self.objects += heap::LIST;
        self.item(&list.items, 0, json, peek)?;
        self.close(&open, 1, list.size, ("a list", "item"))
    }

    #[inline(always)]
    fn item(&mut self, of: &Type, index: usize, json: &mut Source<'_>, peek: Peek) -> Result<(), Stop> {
        let known = self.problems.len();
        let outcome = self.value(of, json, peek).and_then(|found| match found {
            Found::Value => self.keep_to_size(),
            _ => self.without_value(of, found),
        });
        self.problems.locate(known, || Step::Index(index));
        outcome
    }

    fn without_value(&mut self, of: &Type, found: Found) -> Result<(), Stop> {
        if matches!(of, Type::Any { .. }) {
            self.out.push(tag::NULL);
            return Ok(());
        }
        let shown = if found == Found::Null { "null" } else { "blank" };
        self.problems.add(None, must_be(&of.expected(), shown, Misfit(None)))
    }

    pub(super) fn map(&mut self, map: &MapType, json: &mut Source<'_>) -> Result<(), Stop> {
        let open = self.open()?;
        self.objects += heap::MAP;
        let mut next = self.parsed(json.known_object())?;
        while let Some(key) = next {
            self.objects += heap::ENTRY + heap::TEXT;
            let (start, key) = (self.out.len(), Token::Text(key));
            match map.keys.write(key, &mut self.out) {
                Ok(()) => self.entry(map, start, json)?,
                Err(misfit) => {
                    let rule = must_be(&map.keys.expected(), &key.shown(), misfit);
                    self.problems.add(None, format!("has a key that {rule}"))?;
                    self.parsed(json.next_skip())?;
                }
            }
            next = self.parsed(json.next_key())?;
        }
        let count = self.drop_repeats(&open, Some(&map.keys))?;
        self.close(&open, count, map.size, ("an object", "key"))
    }

    /// Reads the value for the key that was written from `start`.
    fn entry(&mut self, map: &MapType, start: usize, json: &mut Source<'_>) -> Result<(), Stop> {
        let (key_end, known) = (self.out.len(), self.problems.len());
        let found = self.parsed(json.peek()).and_then(|peek| self.value(&map.items, json, peek));
        self.problems.locate(known, || key_step(&map.keys, &self.out[start..key_end]));
        match (found?, &map.items) {
            (Found::Value, _) => {}
            (_, Type::Any { .. }) => self.out.push(tag::NULL),
            _ => {
                self.out.truncate(start);
                return Ok(());
            }
        }
        self.spans.push(Span { start, key_end, end: self.out.len() });
        self.keep_to_size()
    }

    /// Keeps the first of the spans that share a key, and gives how many are left. Sorting finds them
    /// without copying any key.
    fn drop_repeats(&mut self, open: &Open, keys: Option<&Scalar>) -> Result<usize, Stop> {
        let (out, spans) = (&mut self.out, &mut self.spans[open.first_span..]);
        if self.problems.len() > open.known_problems {
            return Ok(spans.len());
        }
        let key = |span: &Span| &out[span.start..span.key_end];
        let value = |span: &Span| &out[span.key_end..span.end];
        spans.sort_unstable_by_key(|span| (key(span), span.start));
        if spans.windows(2).all(|pair| key(&pair[0]) != key(&pair[1])) {
            return Ok(spans.len());
        }
        let mut kept = Vec::new();
        for same in spans.chunk_by(|left, right| key(left) == key(right)) {
            if same.iter().any(|span| value(span) != value(&same[0])) {
                self.problems.add(keys.map(|keys| key_step(keys, key(&same[0]))), CONFLICT.to_owned())?;
            }
            kept.push(same[0]);
        }
        kept.sort_unstable_by_key(|span| span.start);
        let mut end = open.count_at + 4;
        for span in &kept {
            out.copy_within(span.start..span.end, end);
            end += span.end - span.start;
        }
        out.truncate(end);
        Ok(kept.len())
    }

    fn open(&mut self) -> Result<Open, Stop> {
        self.descend()?;
        let open = Open {
            count_at: self.out.len(),
            first_span: self.spans.len(),
            known_problems: self.problems.len(),
        };
        put_count(&mut self.out, 0);
        Ok(open)
    }

    fn close(
        &mut self,
        open: &Open,
        count: usize,
        size: Size,
        (noun, unit): (&str, &str),
    ) -> Result<(), Stop> {
        self.depth -= 1;
        self.spans.truncate(open.first_span);
        self.out[open.count_at..][..4].copy_from_slice(&(count as u32).to_le_bytes());
        if size.admits(count) {
            return Ok(());
        }
        self.problems
            .add(None, format!("must be {noun}{}, but had {}.", size.phrase(unit), counted(count, unit)))
    }
}

#[cold]
fn key_step(keys: &Scalar, checked: &[u8]) -> Step {
    Step::key(&canonical::key_text(keys, checked).unwrap_or_default())
}

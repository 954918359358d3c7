//! Objects with declared properties.

use jiter::Peek;

use super::problems::{Step, Stop, must_be};
use super::source::Source;
use super::{Checker, Found, Span};
use crate::client_keys::{CALL_ID, is_client_key};
use crate::format::{END, NULL_FLAG};
use crate::model::{Bean, Property, Type};
use crate::names::nearest;
use crate::scalar::{Misfit, Scalar};
use crate::wording::{did_you_mean, listed};

pub(super) const CONFLICT: &str = "was given twice, with different values. Give it once.";

/// The member in which a structured result says what it lacks. It comes back with the result.
const WITHHELD_NOTE: &str = "_withheld";

/// The properties that one object has given so far.
struct Given {
    first_span: usize,
    /// Bit `index % 64` of each, so that the spans are seldom searched.
    filter: u64,
    needed: usize,
}

/// Which property came last time, where the next declared one did not. The items of a list mostly leave out and
/// reorder the same ones. It is only a guess, so beans may share a place.
#[derive(Default)]
pub(super) struct Detours([usize; 32]);

impl Detours {
    fn after(&mut self, bean: &Bean, expected: usize) -> &mut usize {
        &mut self.0[(expected + bean.properties.len()) % self.0.len()]
    }
}

#[inline(always)]
fn comes_next(bean: &Bean, index: usize, opener: u8, json: &mut Source<'_>) -> bool {
    bean.properties.get(index).is_some_and(|next| json.eat_key(opener, &next.name))
}

/// What is known only of the outermost object.
struct TopLevel<'j> {
    start: Source<'j>,
    has_call_id: Option<bool>,
}

impl TopLevel<'_> {
    fn has_call_id(&mut self) -> bool {
        let json = &mut self.start;
        *self.has_call_id.get_or_insert_with(|| {
            let mut key = json.known_object();
            while let Ok(Some(name)) = key {
                if name == CALL_ID {
                    return true;
                }
                key = json.next_skip().and_then(|()| json.next_key());
            }
            false
        })
    }
}

impl Checker<'_> {
    pub(super) fn root(&mut self, root: &Bean, json: &mut Source<'_>, peek: Peek) -> Result<(), Stop> {
        if peek == Peek::Object {
            let mut top = TopLevel { start: json.clone(), has_call_id: None };
            return self.properties(root, json, Some(&mut top));
        }
        let mut ahead = json.clone();
        match ahead.next_str() {
            Ok(text) if self.holds_json(text) => {
                self.embedded(text, |checker, json, peek| checker.root(root, json, peek))?;
                *json = ahead;
                Ok(())
            }
            _ => self.refuse("an object", json, peek),
        }
    }

    pub(super) fn bean(&mut self, bean: &Bean, json: &mut Source<'_>) -> Result<(), Stop> {
        self.properties(bean, json, None)
    }

    fn properties(
        &mut self,
        bean: &Bean,
        json: &mut Source<'_>,
        mut top: Option<&mut TopLevel<'_>>,
    ) -> Result<(), Stop> {
        self.descend()?;
        let mut given = Given { first_span: self.spans.len(), filter: 0, needed: 0 };
        let (mut opener, mut expected) = (b'{', 0);
        loop {
            let index = if comes_next(bean, expected, opener, json) {
                Some(expected)
            } else if comes_next(bean, *self.detours.after(bean, expected), opener, json) {
                Some(*self.detours.after(bean, expected))
            } else {
                let key = if opener == b'{' { json.known_object() } else { json.next_key() };
                let Some(key) = self.parsed(key)? else { break };
                match bean.find_exact(key, expected) {
                    None => self.other_key(bean, key, top.as_deref_mut())?,
                    Some(index) => {
                        *self.detours.after(bean, expected) = index;
                        Some(index)
                    }
                }
            };
            if let Some(index) = index {
                expected = index + 1;
                let known = self.problems.len();
                let outcome = self.property(bean, index, json, &mut given);
                self.problems.locate(known, || Step::key(&bean.properties[index].name));
                outcome?;
            } else {
                self.parsed(json.next_skip())?;
            }
            opener = b',';
        }
        if given.needed < bean.needed {
            self.supply_missing(bean, &given)?;
        }
        self.out.extend_from_slice(&END.to_le_bytes());
        self.spans.truncate(given.first_span);
        self.depth -= 1;
        Ok(())
    }

    #[inline(always)]
    fn property(
        &mut self,
        bean: &Bean,
        index: usize,
        json: &mut Source<'_>,
        given: &mut Given,
    ) -> Result<(), Stop> {
        let property = &bean.properties[index];
        let start = self.out.len();
        self.out.extend_from_slice(&number(index).to_le_bytes());
        let peek = self.parsed(json.peek())?;
        let found = self.value(&property.of, json, peek)?;
        if found != Found::Value && !self.stands_without_value(property, index, found, start)? {
            return Ok(());
        }
        if let Some(earlier) = self.span_of(index, given) {
            return self.repeated(earlier, start);
        }
        given.filter |= 1 << (index % 64);
        given.needed += usize::from(property.is_needed());
        self.spans.push(Span { start, key_end: start + 2, end: self.out.len() });
        Ok(())
    }

    /// Whether a null or a blank counts as given. If it does not, the property's number is taken back.
    fn stands_without_value(
        &mut self,
        property: &Property,
        index: usize,
        found: Found,
        start: usize,
    ) -> Result<bool, Stop> {
        // Blank is a value to any text, which its constraints forbid. Only a parsed form can do without it.
        let is_meant = match &property.of {
            Type::Scalar(Scalar::Text(rules)) => {
                property.nullable || !rules.as_ref().is_some_and(|rules| rules.is_parsed())
            }
            _ => false,
        };
        if found == Found::Blank && (property.required || is_meant) {
            self.problems.add(None, must_be(&property.of.expected(), "blank", Misfit(None)))?;
            return Ok(true);
        }
        self.out.truncate(start);
        let clears = found == Found::Null && property.nullable;
        if clears {
            self.out.extend_from_slice(&(number(index) | NULL_FLAG).to_le_bytes());
        }
        Ok(clears)
    }

    #[inline]
    fn span_of(&self, index: usize, given: &Given) -> Option<Span> {
        if given.filter & 1 << (index % 64) == 0 {
            return None;
        }
        self.spans[given.first_span..].iter().copied().find(|span| {
            u16::from_le_bytes([self.out[span.start], self.out[span.start + 1]]) & !NULL_FLAG == number(index)
        })
    }

    #[cold]
    fn repeated(&mut self, earlier: Span, start: usize) -> Result<(), Stop> {
        let agrees = self.out[earlier.start..earlier.end] == self.out[start..];
        self.out.truncate(start);
        if agrees { Ok(()) } else { self.problems.add(None, CONFLICT.to_owned()) }
    }

    /// A key that is not spelt as advertised. `None` means that its value is to be passed over.
    #[cold]
    fn other_key(
        &mut self,
        bean: &Bean,
        key: &str,
        top: Option<&mut TopLevel<'_>>,
    ) -> Result<Option<usize>, Stop> {
        if key == WITHHELD_NOTE || bean.ignored.iter().any(|ignored| ignored == key) {
            return Ok(None);
        }
        let noun = if top.is_some() { "argument" } else { "property" };
        let index = bean.find(key, 0);
        if let Some(top) = top {
            // Beside a call id the key is the client's, even if a declared name is spelt nearly the same.
            let is_clients =
                is_client_key(key, || top.has_call_id()) && (index.is_none() || top.has_call_id());
            if is_clients || self.withheld.is_some_and(|withheld| withheld.eq_ignore_ascii_case(key)) {
                return Ok(None);
            }
        }
        if index.is_none() {
            let names = || bean.properties.iter().map(|property| property.name.as_str());
            let advice = match nearest(key, names()) {
                Some(name) => did_you_mean(name),
                None if bean.properties.is_empty() => "There are none.".to_owned(),
                None => format!("Use only: {}.", listed(names().map(str::to_owned))),
            };
            self.problems.add([Step::key(key)], format!("is not a known {noun}. {advice}"))?;
        }
        Ok(index)
    }

    fn supply_missing(&mut self, bean: &Bean, given: &Given) -> Result<(), Stop> {
        for (index, property) in bean.properties.iter().enumerate() {
            if !property.is_needed() || self.span_of(index, given).is_some() {
                continue;
            }
            let known = self.problems.len();
            let outcome = match &property.default {
                Some(default) => self.write_default(index, &property.of, default),
                None => {
                    self.problems.add(None, format!("is required, and must be {}.", property.of.expected()))
                }
            };
            self.problems.locate(known, || Step::key(&property.name));
            outcome?;
        }
        Ok(())
    }

    /// A default is read anew each time, since a bean in it takes further defaults.
    fn write_default(&mut self, index: usize, of: &Type, default: &str) -> Result<(), Stop> {
        let start = self.out.len();
        self.out.extend_from_slice(&number(index).to_le_bytes());
        let embedding = std::mem::take(&mut self.embedding);
        if self.document(default, |checker, json, peek| checker.value(of, json, peek))? != Found::Value {
            self.out.truncate(start);
        }
        self.embedding = embedding;
        Ok(())
    }
}

/// A property's number in the checked format. The model holds no bean with too many.
fn number(index: usize) -> u16 {
    index as u16 + 1
}

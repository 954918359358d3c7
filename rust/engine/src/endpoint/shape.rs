//! Copies JSON in one pass, without what the rules take away, and within the budget. Numbers keep their digits.

use std::borrow::Cow;
use std::rc::Rc;

use foldhash::HashMap;
use jiter::{Jiter, JiterError, Peek};
use smallvec::SmallVec;

use super::envelope::Members;
use super::plan::{Class, Plan, Rule, Treatment, fold};
use crate::secrets::{self, Form, Held, Place};

/// Room for the sentence about a cut, and for the brackets still open.
pub(super) const RESERVE: usize = 1000;
const MAX_DEPTH: usize = 64;
const MOST_KEYS_KEPT: usize = 2048;
const MOST_NAMES: usize = 100;
const LONGEST_NAME: usize = 64;
const MASK: &str = "****";
/// From here up, JavaScript rounds whole numbers.
const FIRST_INEXACT: u64 = 1 << 53;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Whole,
    /// The budget ran out in it.
    Cut,
    /// Nothing was written.
    Omitted,
}

/// Where a value stands, and all that is said of it there.
#[derive(Clone, Default)]
pub(super) struct Slot<'p> {
    rules: SmallVec<[&'p Rule; 2]>,
    class: Option<&'p Class>,
    revealed: bool,
    hidden: bool,
    marked: bool,
    mask: Option<(usize, usize)>,
    labels: Option<&'p HashMap<String, String>>,
}

/// What is worked out once for each key.
struct Key {
    name: String,
    folded: String,
    /// The key as JSON, with its colon.
    written: String,
    place: Place,
    may_be_secret: bool,
}

pub(super) struct Shaper<'p> {
    plan: &'p Plan,
    limit: usize,
    keys: HashMap<String, Rc<Key>>,
    pub(super) out: String,
    /// The rows of the outermost list to show: how many to pass over, and how many to take.
    pub(super) window: Option<(u64, u64)>,
    /// What is missing for the budget's sake, from the innermost loss outwards.
    pub(super) shortfall: Vec<String>,
    pub(super) is_too_deep: bool,
    pub(super) watches_outputs: bool,
    /// Once a row has been met, the outputs that none has had.
    pub(super) unseen: Option<Vec<&'p str>>,
    pub(super) sensitive: Vec<String>,
    pub(super) marked: Vec<String>,
}

impl<'p> Slot<'p> {
    pub(super) fn new(plan: &'p Plan, rule: &'p Rule, class: Option<usize>) -> Self {
        let class = class.and_then(|class| plan.classes.get(class));
        Self { rules: [rule].into_iter().collect(), class, ..Self::default() }
    }

    /// Takes in a narrower rule, which wins where both speak.
    fn treat(&mut self, narrower: &'p Treatment) {
        self.revealed |= narrower.revealed;
        self.marked |= narrower.marked;
        self.hidden = narrower.hidden || (self.hidden && !narrower.revealed);
        self.mask = narrower.mask.or(self.mask);
        self.labels = narrower.labels.as_ref().or(self.labels);
    }

    fn is_closed(&self) -> bool {
        self.rules.iter().any(|rule| rule.closed)
    }
}

impl<'p> Shaper<'p> {
    pub(super) fn new(plan: &'p Plan, budget: usize, size: usize) -> Self {
        Self {
            plan,
            limit: budget.saturating_sub(RESERVE),
            keys: HashMap::default(),
            out: String::with_capacity(size.min(budget) + 64),
            window: None,
            shortfall: Vec::new(),
            is_too_deep: false,
            watches_outputs: false,
            unseen: None,
            sensitive: Vec::new(),
            marked: Vec::new(),
        }
    }

    pub(super) fn write(&mut self, json: &str, slot: &Slot<'p>) -> Result<Fit, JiterError> {
        let mut source = Source { json, reader: Jiter::new(json.as_bytes()).with_allow_inf_nan() };
        let first = source.reader.peek()?;
        let fit = self.value(&mut source, first, slot, "result", 0)?;
        source.reader.finish().map(|()| fit)
    }

    fn value(
        &mut self,
        source: &mut Source<'_>,
        first: Peek,
        slot: &Slot<'p>,
        name: &str,
        depth: usize,
    ) -> Result<Fit, JiterError> {
        match first {
            Peek::Array | Peek::Object if depth >= MAX_DEPTH => {
                self.is_too_deep = true;
                source.reader.known_skip(first).map(|()| Fit::Omitted)
            }
            Peek::Array => self.list(source, slot, name, depth + 1),
            Peek::Object if slot.mask.is_none() => self.object(source, slot, name, depth + 1),
            _ => source.token(first).map(|token| self.scalar(token, slot, name)),
        }
    }

    fn list(
        &mut self,
        source: &mut Source<'_>,
        slot: &Slot<'p>,
        name: &str,
        depth: usize,
    ) -> Result<Fit, JiterError> {
        let (passed, most) = self.window.take().unwrap_or((0, u64::MAX));
        let (mut seen, mut due, mut shown, mut fit) = (0, 0, 0, Fit::Whole);
        self.out.push('[');
        let mut next = source.reader.known_array()?;
        while let Some(first) = next {
            seen += 1;
            let is_due = seen > passed && due < most;
            due += u64::from(is_due);
            if is_due && fit == Fit::Whole {
                let mark = self.out.len();
                self.out.push_str(if shown == 0 { "" } else { "," });
                match self.value(source, first, slot, name, depth)? {
                    Fit::Omitted => self.out.truncate(mark),
                    Fit::Whole if self.out.len() <= self.limit => shown += 1,
                    // A part of the first item is better than none.
                    _ if shown == 0 => (shown, fit) = (1, Fit::Cut),
                    _ => {
                        self.out.truncate(mark);
                        self.shortfall.clear();
                        fit = Fit::Cut;
                    }
                }
            } else {
                source.reader.known_skip(first)?;
            }
            next = source.reader.array_step()?;
        }
        self.out.push(']');
        if fit == Fit::Cut && shown < due {
            self.note_cut(name, shown, due, "items");
        }
        Ok(fit)
    }

    fn object(
        &mut self,
        source: &mut Source<'_>,
        slot: &Slot<'p>,
        name: &str,
        depth: usize,
    ) -> Result<Fit, JiterError> {
        let mut slot = Cow::Borrowed(slot);
        let class = slot.class.or_else(|| self.recognise(source));
        if let Some(view) = class.and_then(|class| class.view.as_ref()).filter(|_| !slot.is_closed()) {
            slot.to_mut().rules.insert(0, view);
        }
        let outputs = &self.plan.rule;
        let is_row = self.watches_outputs && slot.rules.iter().any(|rule| std::ptr::eq(*rule, outputs));
        if is_row && self.unseen.is_none() {
            let mut names: Vec<_> =
                outputs.children.values().filter(|child| child.named).map(|child| &*child.name).collect();
            names.sort_unstable();
            self.unseen = Some(names);
        }
        let (mut shown, mut missing, mut fit) = (0, 0, Fit::Whole);
        self.out.push('{');
        let mut next = source.reader.known_object()?.map(|name| self.key(name));
        while let Some(key) = next {
            if let Some(unseen) = self.unseen.as_mut().filter(|unseen| is_row && !unseen.is_empty()) {
                unseen
                    .retain(|name| outputs.children.get(&key.folded).is_none_or(|child| child.name != *name));
            }
            let first = source.reader.peek()?;
            let inner =
                self.member(&slot, class, &key).filter(|inner| !self.withholds(source, first, &key, inner));
            match inner {
                Some(inner) if fit == Fit::Whole && self.out.len() + key.written.len() <= self.limit => {
                    let mark = self.out.len();
                    self.out.push_str(if shown == 0 { "" } else { "," });
                    self.out.push_str(&key.written);
                    match self.value(source, first, &inner, &key.name, depth)? {
                        Fit::Omitted => self.out.truncate(mark),
                        inner_fit => (shown, fit) = (shown + 1, inner_fit),
                    }
                }
                Some(_) => {
                    (missing, fit) = (missing + 1, Fit::Cut);
                    source.reader.known_skip(first)?;
                }
                None => source.reader.known_skip(first)?,
            }
            next = source.reader.next_key()?.map(|name| self.key(name));
        }
        self.out.push('}');
        if missing > 0 {
            self.note_cut(name, shown, shown + missing, "members");
        }
        Ok(fit)
    }

    /// The class with rules that the next object most resembles: one has all the keys of the other.
    fn recognise(&self, source: &Source<'_>) -> Option<&'p Class> {
        let mut ruled = self.plan.classes.iter().filter(|class| class.ruled).peekable();
        ruled.peek()?;
        let (mut ahead, mut keys) = (source.reader.clone(), Vec::new());
        let mut next = ahead.known_object().ok()?.map(str::to_owned);
        while let Some(key) = next.filter(|_| keys.len() < MOST_KEYS_KEPT) {
            keys.push(key);
            ahead.next_skip().ok()?;
            next = ahead.next_key().ok()?.map(str::to_owned);
        }
        let shared = |class: &Class| keys.iter().filter(|key| class.members.contains_key(*key)).count();
        let alike = ruled.map(|class| (shared(class), class));
        let alike =
            alike.filter(|(shared, class)| *shared > 1 && *shared == keys.len().min(class.members.len()));
        alike
            .max_by_key(|(shared, class)| (*shared, usize::MAX - class.members.len()))
            .map(|(_, class)| class)
    }

    fn key(&mut self, name: &str) -> Rc<Key> {
        if let Some(known) = self.keys.get(name) {
            return known.clone();
        }
        // A programmer's names have no spaces.
        let place = if name.contains(' ') { Place::Key } else { Place::Property };
        let may_be_secret =
            [Held::Text, Held::LargeNumber].iter().any(|held| secrets::is_secret(name, place, *held));
        let written = quoted(name) + ":";
        let key = Rc::new(Key { name: name.to_owned(), folded: fold(name), written, place, may_be_secret });
        if self.keys.len() < MOST_KEYS_KEPT && name.len() <= LONGEST_NAME {
            self.keys.insert(name.to_owned(), key.clone());
        }
        key
    }

    /// The slot of a member, unless the team leaves it out.
    fn member(&self, outer: &Slot<'p>, class: Option<&'p Class>, key: &Key) -> Option<Slot<'p>> {
        let plan = self.plan;
        let member = class.and_then(|class| class.members.get(&key.name));
        let held = member.map_or_else(|| class?.values, |member| member.class);
        let mut slot = Slot { class: held.and_then(|held| plan.classes.get(held)), ..Slot::default() };
        plan.anywhere.get(&key.folded).into_iter().for_each(|treatment| slot.treat(treatment));
        // A class that is only recognised may be the wrong one, so what any class conceals stays concealed.
        if member.is_none() || outer.class.is_none() {
            plan.concealed.get(&key.folded).into_iter().for_each(|treatment| slot.treat(treatment));
        }
        member.into_iter().for_each(|member| slot.treat(&member.treatment));
        for rule in &outer.rules {
            let child = rule.children.get(&key.folded).or_else(|| rule.children.get(&member?.java));
            if rule.closed && !child.is_some_and(|child| child.named) {
                return None;
            }
            if let Some(child) = child {
                slot.treat(&child.treatment);
                slot.rules.push(child);
            }
        }
        (!slot.hidden).then_some(slot)
    }

    fn withholds(&mut self, source: &Source<'_>, first: Peek, key: &Key, slot: &Slot<'p>) -> bool {
        let is_secret = key.may_be_secret && !slot.revealed && slot.mask.is_none() && {
            let held = match first {
                Peek::Array | Peek::Object => Held::Structure,
                Peek::Null => Held::Text,
                _ => source.clone().token(first).map_or(Held::Text, Held::of_json),
            };
            secrets::is_secret(&key.name, key.place, held)
        };
        let names = if is_secret { &mut self.sensitive } else { &mut self.marked };
        if (is_secret || slot.marked) && first != Peek::Null && names.len() < MOST_NAMES {
            let name = clipped(&key.name, LONGEST_NAME);
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        is_secret || slot.marked
    }

    fn scalar(&mut self, token: &str, slot: &Slot<'p>, name: &str) -> Fit {
        let is_string = token.starts_with('"');
        if token == "null" {
            self.out.push_str(token);
            return Fit::Whole;
        } else if slot.is_closed() {
            // Its paths name members, and text in an object's place may hold all of them.
            return Fit::Omitted;
        }
        let room = self.limit.saturating_sub(self.out.len());
        let is_plain = slot.mask.is_none() && slot.labels.is_none() && token.len() <= room.max(LONGEST_NAME);
        let mut fit = Fit::Whole;
        if is_plain && (if is_string { !token.contains("\\u") } else { is_exact(token) }) {
            self.out.push_str(token);
        } else {
            // Half of a surrogate pair cannot be decoded, and stays as its escape.
            let text = serde_json::from_str(token).unwrap_or_else(|_| token.trim_matches('"').to_owned());
            let label = slot.labels.and_then(|labels| labels.get(&text));
            if label.is_none() && slot.mask.is_none() && !is_string && is_exact(token) {
                self.out.push_str(token);
                return Fit::Whole;
            }
            let text = match slot.mask {
                Some(_) if token.starts_with('{') => MASK.to_owned(),
                Some(ends) => masked(label.unwrap_or(&text), ends),
                None => label.cloned().unwrap_or(text),
            };
            let mut written = quoted(&text);
            if written.len() > room.max(LONGEST_NAME) {
                (written, fit) = (self.shortened(&text, room, slot, name), Fit::Cut);
            }
            self.out.push_str(&written);
        }
        if is_string && slot.revealed && !self.plan.reveals_text {
            self.out.push('\t');
        }
        fit
    }

    fn shortened(&mut self, whole: &str, room: usize, slot: &Slot<'p>, name: &str) -> String {
        // A secret that is cut short may no longer be recognised, so it is looked for first.
        let head = clipped(whole, 2 * room + RESERVE);
        let head = if slot.revealed { head.into() } else { scrubbed(head, Form::Text, self.plan) };
        let mut size = 2;
        let fits = |letter: &char| {
            size += match letter {
                '"' | '\\' | '\n' | '\r' | '\t' => 2,
                '\0'..' ' => 6,
                _ => letter.len_utf8(),
            };
            size <= room
        };
        let kept: String = head.chars().take_while(fits).collect();
        let shown = kept.chars().count();
        self.note_cut(name, shown as u64, whole.chars().count().max(shown) as u64, "characters");
        quoted(&kept)
    }

    fn note_cut(&mut self, name: &str, shown: u64, total: u64, unit: &str) {
        if self.shortfall.len() == 3 {
            self.shortfall.remove(0);
        }
        let (name, missing) = (clipped(name, 24), total - shown);
        self.shortfall.push(format!("{name} has {shown} of its {total} {unit}, so {missing} are missing"));
    }
}

#[derive(Clone)]
struct Source<'a> {
    json: &'a str,
    reader: Jiter<'a>,
}

impl<'a> Source<'a> {
    /// The next value, as it is written.
    fn token(&mut self, first: Peek) -> Result<&'a str, JiterError> {
        let start = self.reader.current_index();
        match first {
            Peek::String => self.reader.known_bytes().map(drop)?,
            _ => self.reader.known_skip(first)?,
        }
        Ok(&self.json[start..self.reader.current_index()])
    }
}

/// Whether every client reads this number, or flag, as it is written.
fn is_exact(token: &str) -> bool {
    let digits = token.trim_start_matches('-');
    let is_whole = digits.bytes().all(|digit| digit.is_ascii_digit());
    !digits.starts_with(['N', 'I'])
        && (!is_whole || digits.parse().is_ok_and(|whole: u64| whole < FIRST_INEXACT))
}

fn masked(text: &str, (first, last): (usize, usize)) -> String {
    let count = text.chars().count();
    if count <= first.saturating_add(last) {
        return if text.is_empty() { "" } else { MASK }.to_owned();
    }
    text.chars().take(first).chain(MASK.chars()).chain(text.chars().skip(count - last)).collect()
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// The start of a text, in at most so many bytes.
pub(super) fn clipped(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|end| text.is_char_boundary(*end));
    &text[..end.unwrap_or(0)]
}

pub(super) fn scrubbed<'a>(text: &'a str, form: Form, plan: &Plan) -> Cow<'a, str> {
    if plan.reveals_text {
        return text.into();
    }
    secrets::scrub(text, form, &plan.revealed.iter().map(String::as_str).collect::<Vec<_>>())
}

/// An object of these members.
pub(super) fn joined(members: &Members<'_>) -> String {
    let written: Vec<_> = members.0.iter().map(|(key, json)| format!("{}:{json}", quoted(key))).collect();
    format!("{{{}}}", written.join(","))
}

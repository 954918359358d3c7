//! Finds the fields that a question names in each row, in whatever spelling they were named.

use foldhash::HashMap;
use graft_schema::{echo_quoted, fold, nearest};
use smallvec::SmallVec;

use super::dates::DateForm;
use super::json;

/// What a row is called that is a single value.
const WHOLE_ROW: &str = "value";
/// Rows that are maps may have any number of keys. Past this, only those that the question names are remembered.
const MOST_KEYS: usize = 1000;
const LONGEST_PATH: usize = 256;
const DEEPEST: usize = 16;
const NAMES_SHOWN: usize = 40;

/// A field's place among the question's fields.
pub(super) type FieldId = usize;

pub(super) struct Field {
    /// As the question spells it.
    pub(super) name: String,
    folded: String,
    pub(super) dates: DateForm,
    seen: bool,
    /// Whether its path has led through a list.
    pub(super) is_in_list: bool,
    /// Whether some row has a key of just this spelling, which then rules out the others.
    seen_exactly: bool,
}

/// What one row holds in one field.
#[derive(Default)]
pub(super) struct Found<'j> {
    values: SmallVec<[&'j str; 1]>,
    /// Whether the path led through a list.
    in_list: bool,
}

/// A key that some row has.
#[derive(Default)]
struct Key {
    path: String,
    fields: SmallVec<[FieldId; 1]>,
    leads_to_a_field: bool,
    inner: HashMap<Box<str>, usize>,
}

pub(super) struct Fields {
    pub(super) all: Vec<Field>,
    /// The first stands for the row.
    keys: Vec<Key>,
    /// The paths that the host declares. One that ends in `*` stands for anything.
    declared: Vec<String>,
    /// Whether every key is visited, to learn its name, and not only those on the way to a field.
    pub(super) explores: bool,
}

impl<'j> Found<'j> {
    /// The values that are not null, with lists opened.
    pub(super) fn scalars(&self) -> impl Iterator<Item = &'j str> {
        let opened = |json: &&'j str| json::items(json).chain((!json.starts_with('[')).then_some(*json));
        self.values.iter().flat_map(opened).filter(|json| *json != "null")
    }

    /// All of it as one JSON value.
    pub(super) fn json(&self) -> std::borrow::Cow<'j, str> {
        match &self.values[..] {
            [] => "null".into(),
            [only, ..] if !self.in_list => (*only).into(),
            values => format!("[{}]", values.join(",")).into(),
        }
    }
}

impl Fields {
    pub(super) fn new(declared: &[String]) -> Self {
        Self { all: Vec::new(), keys: vec![Key::default()], declared: declared.to_vec(), explores: false }
    }

    /// Adds a field, unless it is there. All must be added before the first row is read.
    pub(super) fn add(&mut self, name: &str) -> FieldId {
        let name = name.trim();
        self.all.iter().position(|field| field.name == name).unwrap_or_else(|| {
            let seen_exactly = self.declared.iter().any(|path| path == name);
            let (name, folded, dates) = (name.to_owned(), fold(name), DateForm::default());
            self.all.push(Field { name, folded, dates, seen: false, is_in_list: false, seen_exactly });
            self.all.len() - 1
        })
    }

    pub(super) fn named<'f>(&'f mut self, path: &str) -> impl Iterator<Item = &'f mut Field> {
        let folded = fold(path);
        self.all.iter_mut().filter(move |field| field.folded == folded)
    }

    /// Fills `found` with what the row holds in each field.
    pub(super) fn read<'j>(&mut self, row: &'j str, found: &mut Vec<Found<'j>>) {
        found.clear();
        found.resize_with(self.all.len(), Found::default);
        match row.as_bytes().first() {
            _ if self.all.is_empty() => {}
            Some(b'{') => self.walk(0, row, false, 0, found),
            // A row of columns with no names.
            Some(b'[') => {
                for (column, json) in json::items(row).enumerate() {
                    self.visit(0, &column.to_string(), json, false, 0, found);
                }
            }
            _ => self.visit(0, WHOLE_ROW, row, false, 0, found),
        }
    }

    fn walk<'j>(
        &mut self,
        owner: usize,
        json: &'j str,
        in_list: bool,
        depth: usize,
        found: &mut [Found<'j>],
    ) {
        if depth < DEEPEST {
            json::each_member(json, |name, value| self.visit(owner, name, value, in_list, depth, found));
            json::items(json).for_each(|item| self.walk(owner, item, true, depth + 1, found));
        }
    }

    fn visit<'j>(
        &mut self,
        owner: usize,
        name: &str,
        json: &'j str,
        in_list: bool,
        depth: usize,
        found: &mut [Found<'j>],
    ) {
        let Some(number) = self.keys[owner].inner.get(name).copied().or_else(|| self.learn(owner, name))
        else {
            return;
        };
        let key = &self.keys[number];
        for &id in &key.fields {
            if !self.all[id].seen_exactly || self.all[id].name == key.path {
                found[id].values.push(json);
                found[id].in_list |= in_list;
                self.all[id].is_in_list |= in_list;
            }
        }
        if key.leads_to_a_field || self.explores {
            self.walk(number, json, in_list, depth + 1, found);
        }
    }

    fn learn(&mut self, owner: usize, name: &str) -> Option<usize> {
        let path = if owner == 0 { name.to_owned() } else { format!("{}.{name}", self.keys[owner].path) };
        let (folded, mut key) = (fold(&path), Key::default());
        for (id, field) in self.all.iter_mut().enumerate() {
            if field.folded == folded {
                field.seen = true;
                field.seen_exactly |= field.name == path;
                key.fields.push(id);
            }
            key.leads_to_a_field |=
                field.folded.strip_prefix(&folded).is_some_and(|rest| rest.starts_with('.'));
        }
        let has_room = self.keys.len() < MOST_KEYS && path.len() <= LONGEST_PATH;
        if !has_room && key.fields.is_empty() && !key.leads_to_a_field {
            return None;
        }
        let number = self.keys.len();
        self.keys.push(Key { path, ..key });
        self.keys[owner].inner.insert(name.into(), number);
        Some(number)
    }

    /// Whether the rows so far have had no keys but the declared ones, so that later rows will not either.
    pub(super) fn are_as_declared(&self) -> bool {
        let mut seen = self.keys[0].inner.keys();
        !self.declared.is_empty() && seen.all(|name| self.declares(&fold(name), false))
    }

    fn declares(&self, folded: &str, or_allows: bool) -> bool {
        self.declared.iter().map(|path| fold(path)).any(|path| match path.strip_suffix('*') {
            Some(open) if folded.starts_with(open) => or_allows,
            _ => path.strip_prefix(folded).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
        })
    }

    /// Refuses a field that is neither declared nor in any row. Until the rows have `ended` it may still
    /// come, so only what looks like a slip for another is refused.
    pub(super) fn check(&self, tool: &str, ended: bool) -> Result<(), String> {
        let is_wrong = |field: &&Field| !field.seen && !self.declares(&field.folded, !ended);
        let Some(wrong) = self.all.iter().find(is_wrong) else { return Ok(()) };
        let is_column = wrong.name.contains('(') || wrong.folded == "count";
        if is_column && ended {
            return Err(format!(
                "No row of {tool} has a field {}. Only groupBy takes day(field), month(field) and year(field); in where, \
                 give a date field a value such as 2026-03. Conditions on count or sum(field) go in having.",
                echo_quoted(&wrong.name)
            ));
        }
        let mut paths: Vec<&str> =
            self.declared.iter().map(|path| path.trim_end_matches(['*', '.'])).collect();
        paths.extend(
            self.keys[1..]
                .iter()
                .map(|key| &*key.path)
                .filter(|path| !self.declared.iter().any(|it| it == path)),
        );
        paths.retain(|path| !path.is_empty());
        paths.sort_by_key(|path| path.matches('.').count());
        let last = |path: &str| fold(path.rsplit('.').next().unwrap_or_default());
        let moved = || paths.iter().copied().find(|path| last(path) == last(&wrong.name));
        let guess = moved().or_else(|| nearest(&wrong.name, paths.iter().copied()));
        if (guess.is_none() || is_column) && !ended {
            return Ok(());
        }
        let guess = guess.map_or(String::new(), |path| format!(" Did you mean {}?", echo_quoted(path)));
        let more = if paths.len() > NAMES_SHOWN { " and more" } else { "" };
        paths.truncate(NAMES_SHOWN);
        let known =
            if paths.is_empty() { String::new() } else { format!(" They have: {}{more}.", paths.join(", ")) };
        Err(format!("No row of {tool} has a field {}.{guess}{known}", echo_quoted(&wrong.name)))
    }
}

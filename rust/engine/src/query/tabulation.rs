//! Takes rows one at a time, and keeps only what the answer needs of them.

use graft_schema::{DateReader, fold};

use super::fields::{FieldId, Fields, Found};
use super::filter::Filter;
use super::groups::Groups;
use super::json;
use super::question::Question;
use super::shortlist::Shortlist;
use super::value::Value;
use crate::settings::Zone;

/// How many of the first rows are looked at ahead, for their keys and the form of their dates.
const SAMPLE: usize = 500;
/// How many of those are searched for keys that the question does not name.
const EXPLORED: usize = 20;

pub(super) struct Tabulation {
    pub(super) fields: Fields,
    /// The folded name of the list whose items become rows.
    unnest: Option<String>,
    filter: Filter,
    groups: Option<Groups>,
    /// The fields to show, by their quoted names; with none, rows are shown whole.
    shown: Vec<(String, FieldId)>,
    sorted_by: Vec<FieldId>,
    shortlist: Shortlist,
    /// How many rows or groups the answer skips, and where it ends.
    offset: usize,
    wanted: usize,
    /// How many more bytes of unsorted rows could be shown.
    room: usize,
    zone: Zone,
    pub(super) matched: usize,
}

/// What is left when the rows have ended.
pub(super) struct Table {
    /// From the offset on.
    pub(super) rows: Vec<String>,
    pub(super) groups: Option<usize>,
    pub(super) notes: Vec<String>,
}

impl Tabulation {
    /// No answer has more than `room` bytes.
    pub(super) fn new(
        question: &Question,
        declared: &[String],
        room: usize,
        zone: Zone,
    ) -> Result<Self, String> {
        let (mut fields, orders) = (Fields::new(declared), question.orders()?);
        let unnest = question.unnest.as_ref().inspect(|name| _ = fields.add(name)).map(|name| fold(name));
        let filter = Filter::new(&question.conditions, &mut fields, &zone)?;
        let mut descending: Vec<_> = orders.iter().map(|order| order.descending).collect();
        let (mut groups, mut shown, mut sorted_by) = (None, Vec::new(), Vec::new());
        if question.is_grouped() {
            groups = Some(Groups::new(question, &orders, &mut fields, &zone)?);
            descending.extend(question.group_by.iter().map(|_| false));
        } else {
            sorted_by.extend(orders.iter().map(|order| fields.add(&order.name)));
            for name in question.fields.iter().filter(|_| !question.fields.iter().any(|name| name == "*")) {
                let column = (json::quoted(name.trim()), fields.add(name));
                shown.extend((!shown.contains(&column)).then_some(column));
            }
        }
        let wanted = question.offset + question.limit.min(room / 2);
        let shortlist = Shortlist::new(descending, wanted);
        Ok(Self {
            fields,
            unnest,
            filter,
            groups,
            shown,
            sorted_by,
            shortlist,
            offset: question.offset,
            wanted,
            room,
            zone,
            matched: 0,
        })
    }

    /// Learns from the first rows, before any is judged.
    pub(super) fn prepare(&mut self, rows: &str, date_patterns: &str) {
        json::each_member(date_patterns, |path, pattern| {
            self.fields
                .named(path)
                .for_each(|field| field.dates.declared = Some(DateReader::new(&json::plain(pattern))));
        });
        let mut found = Vec::new();
        for (number, row) in json::items(rows).take(SAMPLE).enumerate() {
            self.fields.explores = number < EXPLORED;
            self.fields.read(row, &mut found);
            self.learn_dates(&found);
        }
        self.fields.explores = false;
        self.fields.all.iter_mut().for_each(|field| field.is_in_list = false);
        self.filter.read_dates(&self.fields, &self.zone);
    }

    fn learn_dates(&mut self, row: &[Found<'_>]) -> bool {
        let learnt = self.fields.all.iter_mut().zip(row).map(|(field, found)| {
            found
                .scalars()
                .next()
                .and_then(|json| json.strip_prefix('"'))
                .is_some_and(|text| field.dates.learn(text))
        });
        learnt.filter(|is_news| *is_news).count() > 0
    }

    /// `found` is room to work in.
    pub(super) fn add<'j>(&mut self, row: &'j str, found: &mut Vec<Found<'j>>) -> Result<(), String> {
        let Some(unnest) = &self.unnest else { return self.add_one(row, found) };
        let (mut others, mut list) = (Vec::new(), (String::new(), "null"));
        json::each_member(row, |key, value| match fold(key) == *unnest {
            true => list = (json::quoted(key), value),
            false => others.push((json::quoted(key), value)),
        });
        let single = (!list.1.starts_with('[') && list.1 != "null").then_some(list.1);
        json::items(list.1).chain(single).try_for_each(|item| {
            let members = others.iter().map(|(key, value)| (key, *value)).chain([(&list.0, item)]);
            self.add_one(&json::object(members), &mut Vec::new())
        })
    }

    fn add_one<'j>(&mut self, row: &'j str, found: &mut Vec<Found<'j>>) -> Result<(), String> {
        self.fields.read(row, found);
        if self.learn_dates(found) {
            self.filter.read_dates(&self.fields, &self.zone);
        }
        let (fields, zone) = (&self.fields, &self.zone);
        if !self.filter.admits(found, fields, zone)? {
            return Ok(());
        }
        self.matched += 1;
        if let Some(groups) = &mut self.groups {
            return groups.add(found, fields, zone);
        }
        if self.is_in_order() {
            if self.matched <= self.offset || self.matched > self.wanted {
                return Ok(());
            }
            let shown = match &self.shown[..] {
                [] => row.len(),
                shown => shown.iter().map(|(name, id)| name.len() + found[*id].json().len()).sum(),
            };
            match self.room.checked_sub(shown) {
                Some(left) => self.room = left,
                None => self.wanted = self.matched,
            }
        }
        let key = |id: &FieldId| {
            found[*id].scalars().next().map(|json| Value::of(json, &fields.all[*id], zone)).transpose()
        };
        self.shortlist.offer(self.sorted_by.iter().map(key).collect::<Result<_, _>>()?, || {
            match &self.shown[..] {
                [] => row.to_owned(),
                shown => json::object(shown.iter().map(|(name, id)| (name, found[*id].json()))),
            }
        });
        Ok(())
    }

    /// Whether the answer has rows as they come, so that those which it does not show need not be kept.
    fn is_in_order(&self) -> bool {
        self.groups.is_none() && self.sorted_by.is_empty()
    }

    /// Whether further rows could change nothing but the count of matches.
    pub(super) fn has_enough(&self) -> bool {
        self.is_in_order() && self.wanted > self.offset && self.matched > self.wanted
    }

    pub(super) fn bytes(&self) -> usize {
        self.shortlist.bytes + self.groups.as_ref().map_or(0, |groups| groups.bytes)
    }

    pub(super) fn finish(&mut self) -> Result<Table, String> {
        let (mut notes, mut groups) = (self.filter.conclude(&self.fields)?, None);
        if let Some(grouped) = &mut self.groups {
            let (count, of_having) = grouped.finish(&mut self.shortlist, &self.fields, &self.zone)?;
            let mut judged = self.filter.fields().chain(grouped.keys()).map(|id| &self.fields.all[id]);
            notes.extend(judged.find(|field| field.is_in_list).map(|field| {
                format!(
                    "{} is in a list, so whole rows were matched and grouped, with all their items. To take each \
                     item by itself, name that list in unnest.",
                    field.name
                )
            }));
            notes.extend(of_having);
            groups = Some(count);
        }
        let skipped = if self.is_in_order() { 0 } else { self.offset };
        Ok(Table { rows: self.shortlist.finish().into_iter().skip(skipped).collect(), groups, notes })
    }
}

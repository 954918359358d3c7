//! Counts, sums and extremes for each group of rows, which keep none of the rows.

use std::borrow::Cow;

use bigdecimal::{BigDecimal, RoundingMode, Zero};
use foldhash::HashMap;
use graft_schema::{echo_quoted, nearest};

use super::fields::{Field, FieldId, Fields, Found};
use super::filter::Filter;
use super::json;
use super::question::{Aggregate, Function, Order, Question};
use super::shortlist::Shortlist;
use super::value::{Value, number, parse};
use crate::settings::Zone;

/// How many more decimal places an average may have than its sum.
const AVERAGE_PLACES: i64 = 10;
/// What the map, the list and the allocator add to a group.
const GROUP_BYTES: usize = 256;
/// Periods that dates can be grouped by, and how much of `2026-03-25` names one.
const PERIODS: [(&str, usize); 3] = [("day(", 10), ("month(", 7), ("year(", 4)];

pub(super) struct Groups {
    keys: Vec<(FieldId, Option<usize>)>,
    measures: Vec<(Function, Option<FieldId>)>,
    /// The keys' names, and then the measures'.
    columns: Vec<String>,
    /// The column of each sort key.
    sorted_by: Vec<usize>,
    /// The conditions on groups, and the columns that they name.
    having: (Filter, Fields),
    numbers: HashMap<Box<str>, usize>,
    groups: Vec<Group>,
    identity: String,
    pub(super) bytes: usize,
}

struct Group {
    keys: Box<[Box<str>]>,
    tallies: Box<[Tally]>,
}

#[derive(Default, Clone)]
struct Tally {
    count: u64,
    sum: BigDecimal,
    /// The least or greatest value, and its JSON.
    extreme: Option<(Value, Box<str>)>,
}

impl Groups {
    pub(super) fn new(
        question: &Question,
        orders: &[Order],
        fields: &mut Fields,
        zone: &Zone,
    ) -> Result<Self, String> {
        let mut columns: Vec<String> = question.group_by.iter().map(|name| name.trim().to_owned()).collect();
        let keys =
            columns.iter().map(|name| period_of(name)).map(|(name, period)| (fields.add(name), period));
        let keys: Vec<_> = keys.collect();
        let count = [Aggregate { function: Function::Count, field: None, alias: None }];
        let mut measures = Vec::new();
        for Aggregate { function, field, alias } in
            if question.aggregate.is_empty() { &count[..] } else { &question.aggregate }
        {
            let word = format!("{function:?}").to_lowercase();
            let field = field.as_deref().map(str::trim).filter(|name| !matches!(*name, "" | "*"));
            if field.is_none() && *function != Function::Count {
                return Err(format!("{word} needs a field."));
            }
            let column = alias
                .clone()
                .unwrap_or_else(|| field.map_or(word.clone(), |field| format!("{word}({field})")));
            if alias.is_some() && columns.contains(&column) {
                return Err(format!("Two columns are called {}.", echo_quoted(&column)));
            }
            if !columns[keys.len()..].contains(&column) {
                // A field that is grouped by may be called count too.
                columns.push(if columns.contains(&column) { "count(*)".into() } else { column });
                measures.push((*function, field.map(|name| fields.add(name))));
            }
        }
        let is_stray = |name: &&String| *name != "*" && column_named(&columns, name).is_err();
        if let Some(stray) = question.fields.iter().find(is_stray) {
            return Err(format!(
                "A group has no one value of {}. Add it to groupBy or aggregate, or leave out fields.",
                echo_quoted(stray)
            ));
        }
        let sorted_by = orders.iter().map(|order| column_named(&columns, &order.name));
        // Groups that tie are in the order of their keys.
        let sorted_by = sorted_by.chain((0..keys.len()).map(Ok)).collect::<Result<_, _>>()?;
        let (mut conditions, mut named) = (question.having.clone(), Fields::new(&columns));
        for condition in &mut conditions {
            condition.field = columns[column_named(&columns, &condition.field)?].clone();
        }
        let having = (Filter::new(&conditions, &mut named, zone)?, named);
        // A total has its one row even if nothing matches.
        let whole = keys
            .is_empty()
            .then(|| Group { keys: [].into(), tallies: vec![Tally::default(); measures.len()].into() });
        let (numbers, identity) = (whole.iter().map(|_| ("".into(), 0)).collect(), String::new());
        Ok(Self {
            keys,
            measures,
            columns,
            sorted_by,
            having,
            numbers,
            groups: whole.into_iter().collect(),
            identity,
            bytes: 0,
        })
    }

    /// The fields that are grouped by.
    pub(super) fn keys(&self) -> impl Iterator<Item = FieldId> {
        self.keys.iter().map(|(id, _)| *id)
    }

    pub(super) fn add(&mut self, row: &[Found<'_>], fields: &Fields, zone: &Zone) -> Result<(), String> {
        let shown =
            || self.keys.iter().map(|(id, period)| key_of(&row[*id], *period, &fields.all[*id], zone));
        self.identity.clear();
        for key in shown() {
            // 2.50 and 2.5 are one group.
            let key = key?;
            let equal = key.contains(['.', 'e', 'E']).then(|| parse(&key)).flatten();
            match equal {
                Some(number) => self.identity += &number.normalized().to_plain_string(),
                None => self.identity += &key,
            }
            self.identity.push(',');
        }
        let number = match self.numbers.get(&*self.identity) {
            Some(number) => *number,
            None => {
                let keys = shown().map(|key| key.map(Box::from)).collect::<Result<_, _>>()?;
                self.groups.push(Group { keys, tallies: vec![Tally::default(); self.measures.len()].into() });
                self.numbers.insert(self.identity.as_str().into(), self.groups.len() - 1);
                self.bytes += GROUP_BYTES + 2 * self.identity.len() + size_of::<Tally>() * self.columns.len();
                self.groups.len() - 1
            }
        };
        for (tally, (function, field)) in self.groups[number].tallies.iter_mut().zip(&self.measures) {
            let before = tally.bytes();
            match field {
                None => tally.count += 1,
                Some(id) => row[*id]
                    .scalars()
                    .try_for_each(|json| tally.add(*function, json, &fields.all[*id], zone))?,
            }
            self.bytes = self.bytes + tally.bytes() - before;
        }
        Ok(())
    }

    /// Offers each group that the conditions admit as a row, and lets go of it. Gives their number, and any notes.
    pub(super) fn finish(
        &mut self,
        shortlist: &mut Shortlist,
        fields: &Fields,
        zone: &Zone,
    ) -> Result<(usize, Vec<String>), String> {
        self.numbers = HashMap::default();
        let (names, mut count): (Vec<_>, _) =
            (self.columns.iter().map(|name| json::quoted(name)).collect(), 0);
        let (having, named) = &mut self.having;
        for Group { keys, tallies } in std::mem::take(&mut self.groups) {
            let results =
                tallies.iter().zip(&self.measures).map(|(tally, (function, _))| tally.json(*function));
            let cells: Vec<String> = keys.into_iter().map(String::from).chain(results).collect();
            let row = || json::object(names.iter().zip(&cells));
            if !named.all.is_empty() {
                let (row, mut found) = (row(), Vec::new());
                named.read(&row, &mut found);
                if !having.admits(&found, named, zone)? {
                    continue;
                }
            }
            count += 1;
            let value = |column: &usize| {
                let json = &cells[*column];
                let as_text = || Value::Text(json::plain(json).into());
                match (self.keys.get(*column), column.checked_sub(self.keys.len())) {
                    _ if json == "null" => None,
                    (Some((id, None)), _) => {
                        Some(Value::of(json, &fields.all[*id], zone).unwrap_or_else(|_| as_text()))
                    }
                    (_, None) => Some(as_text()),
                    (_, Some(measure)) => tallies[measure]
                        .extreme
                        .as_ref()
                        .map(|it| it.0.clone())
                        .or_else(|| json.parse().ok().map(Value::Number)),
                }
            };
            shortlist.offer(self.sorted_by.iter().map(value).collect(), row);
        }
        Ok((count, having.conclude(named)?))
    }
}

impl Tally {
    fn add(&mut self, function: Function, json: &str, field: &Field, zone: &Zone) -> Result<(), String> {
        match function {
            Function::Count => {}
            Function::Sum | Function::Avg if json == "\"\"" => return Ok(()),
            Function::Sum | Function::Avg => {
                let term = number(json).ok_or_else(|| {
                    format!(
                        "{} holds {}, which is no number to add up.",
                        field.name,
                        echo_quoted(&json::plain(json))
                    )
                })?;
                // The sum has as many places as its longest term, even if that is zero.
                let places = self.sum.fractional_digit_count().max(term.fractional_digit_count());
                self.sum += term;
                if self.sum.fractional_digit_count() != places {
                    self.sum = self.sum.with_scale(places);
                }
            }
            Function::Min | Function::Max => {
                let value = Value::of(json, field, zone)?;
                let beats = |(best, _): &(Value, _)| {
                    if function == Function::Min { value < *best } else { value > *best }
                };
                if self.extreme.as_ref().is_none_or(beats) {
                    self.extreme = Some((value, json.into()));
                }
            }
        }
        self.count += 1;
        Ok(())
    }

    fn bytes(&self) -> usize {
        let digits = self.sum.as_bigint_and_scale().0.bits() as usize / 8;
        digits + self.extreme.as_ref().map_or(0, |(_, json)| 2 * json.len())
    }

    fn json(&self, function: Function) -> String {
        match function {
            Function::Count => self.count.to_string(),
            _ if self.count == 0 => "null".into(),
            Function::Min | Function::Max => self.extreme.iter().map(|(_, json)| &**json).collect(),
            Function::Sum => self.sum.to_plain_string(),
            Function::Avg => {
                // One more place than is shown is enough to round half up by.
                let places = self.sum.fractional_digit_count();
                let (digits, scale) =
                    self.sum.with_scale(places + AVERAGE_PLACES + 1).into_bigint_and_exponent();
                let average = BigDecimal::new(digits / self.count, scale)
                    .with_scale_round(scale - 1, RoundingMode::HalfUp);
                let needed =
                    if average.is_zero() { 0 } else { average.normalized().fractional_digit_count() };
                average.with_scale(needed.max(places)).to_plain_string()
            }
        }
    }
}

/// The field in `month(created)`, and the length of that period's name.
fn period_of(name: &str) -> (&str, Option<usize>) {
    let period = PERIODS.into_iter().find_map(|(opening, length)| {
        let (start, rest) = name.split_at_checked(opening.len())?;
        start.eq_ignore_ascii_case(opening).then_some((rest.strip_suffix(')')?, Some(length)))
    });
    period.unwrap_or((name, None))
}

fn key_of<'j>(
    found: &Found<'j>,
    period: Option<usize>,
    field: &Field,
    zone: &Zone,
) -> Result<Cow<'j, str>, String> {
    let json = found.json();
    let Some(length) = period.filter(|_| json != "null") else { return Ok(json) };
    let text = json::plain(&json);
    if text.trim().is_empty() {
        return Ok("null".into());
    }
    let moment = field.dates.read(&text).map_err(|why| {
        format!(
            "{} holds {}, which is no clear date.{}",
            field.name,
            echo_quoted(&text),
            why.map_or(String::new(), |why| format!(" {why}"))
        )
    })?;
    Ok(json::quoted(&moment.day(zone)[..length]).into())
}

/// The column that a name means: `sum(amount)` is also `sum_amount`, and `sum` or `amount` if there is no doubt.
fn column_named(columns: &[String], name: &str) -> Result<usize, String> {
    let letters =
        |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>().to_lowercase();
    let wanted = letters(name);
    let mut in_part =
        (0..columns.len()).filter(|column| columns[*column].split('(').any(|part| letters(part) == wanted));
    let exact = columns.iter().position(|column| column == name);
    let whole = || columns.iter().position(|column| letters(column) == wanted);
    exact.or_else(whole).or_else(|| in_part.next().filter(|_| in_part.next().is_none())).ok_or_else(|| {
        let guess = nearest(name, columns.iter().map(String::as_str));
        let guess = guess.map_or(String::new(), |column| format!(" Did you mean {}?", echo_quoted(column)));
        format!("Groups have no column {}.{guess} They have: {}.", echo_quoted(name), columns.join(", "))
    })
}

//! Which rows match. As in SQL, a missing value matches no comparison.

use std::cmp::Ordering;
use std::ops::Range;

use bigdecimal::BigDecimal;
use graft_schema::echo_quoted;

use super::dates::Instant;
use super::fields::{Field, FieldId, Fields, Found};
use super::json;
use super::question::{Condition, Op};
use super::value::{is_ambiguity, number, parse, unclear_date};
use crate::settings::Zone;

/// Each row may be compared with all of them.
const MOST_VALUES: usize = 1000;

pub(super) struct Filter(Vec<Test>);

struct Test {
    field: FieldId,
    op: Op,
    operands: Vec<Operand>,
    /// Whether some value could be compared.
    compared: bool,
    /// Why some value could not.
    misfit: Option<String>,
    matched: bool,
    /// A value that would have been equal but for its letter case.
    near_miss: Option<String>,
}

/// A value of the question, in each way that it can be read.
struct Operand {
    text: String,
    lower_case: String,
    is_string: bool,
    number: Option<BigDecimal>,
    span: Result<Range<Instant>, Option<String>>,
}

/// A value of a row, read only in the ways that its operands call for.
struct Cell<'j> {
    json: &'j str,
    text: std::borrow::Cow<'j, str>,
    number: Option<BigDecimal>,
    instant: Result<Instant, Option<String>>,
}

impl Filter {
    pub(super) fn new(conditions: &[Condition], fields: &mut Fields, zone: &Zone) -> Result<Self, String> {
        let mut room = MOST_VALUES;
        let tests = conditions.iter().map(|condition| Test::new(condition, fields, &mut room));
        let mut filter = Self(tests.collect::<Result<_, _>>()?);
        filter.read_dates(fields, zone);
        Ok(filter)
    }

    /// Reads the question's dates anew, since they may be written as their fields' are.
    pub(super) fn read_dates(&mut self, fields: &Fields, zone: &Zone) {
        for Test { field, operands, .. } in &mut self.0 {
            for operand in operands {
                operand.span = fields.all[*field].dates.read(&operand.text).map(|moment| moment.span(zone));
            }
        }
    }

    pub(super) fn admits(&mut self, row: &[Found<'_>], fields: &Fields, zone: &Zone) -> Result<bool, String> {
        for test in &mut self.0 {
            if !test.holds(&row[test.field], &fields.all[test.field], zone)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Refuses a condition that could be held against no row. Gives what else the caller should know.
    pub(super) fn conclude(&self, fields: &Fields) -> Result<Vec<String>, String> {
        let mut notes = Vec::new();
        for test in &self.0 {
            match (&test.misfit, &test.near_miss) {
                (Some(misfit), _) if !test.compared => return Err(misfit.clone()),
                (Some(misfit), _) => notes
                    .push(format!("{misfit} Such rows count as different, and as neither less nor more.")),
                (None, Some(value)) if !test.matched => notes.push(format!(
                    "Letter case counts, except for contains and startsWith: {} holds {}.",
                    fields.all[test.field].name,
                    echo_quoted(value)
                )),
                _ => {}
            }
        }
        Ok(notes)
    }
}

impl Test {
    fn new(condition: &Condition, fields: &mut Fields, room: &mut usize) -> Result<Self, String> {
        let (name, value) =
            (echo_quoted(&condition.field), condition.value.as_ref().map(|value| value.get()));
        let (op, values): (_, Vec<&str>) = match (condition.op, value) {
            (Op::IsNull, Some("false" | "\"false\"")) => (Op::NotNull, Vec::new()),
            (Op::NotNull, Some("false" | "\"false\"")) => (Op::IsNull, Vec::new()),
            (Op::IsNull, _) | (Op::Eq, Some("null")) => (Op::IsNull, Vec::new()),
            (Op::NotNull, _) | (Op::Ne, Some("null")) => (Op::NotNull, Vec::new()),
            (_, None | Some("null")) => {
                return Err(format!(
                    "The condition on {name} needs a value. For a missing one, use isNull or notNull."
                ));
            }
            (op @ (Op::In | Op::NotIn), Some(list)) if list.starts_with('[') => {
                (op, json::items(list).filter(|item| *item != "null").take(*room + 1).collect())
            }
            (Op::In | Op::NotIn, Some(text)) if text.contains([',', '，']) => {
                return Err(format!("The condition on {name} needs a list, such as [\"a\", \"b\"]."));
            }
            (Op::Contains | Op::StartsWith, Some(value)) => (condition.op, vec![value]),
            (_, Some(many)) if many.starts_with(['[', '{']) => {
                return Err(format!(
                    "The condition on {name} needs a single value. For any of several, use in."
                ));
            }
            (op, Some(value)) => (op, vec![value]),
        };
        *room =
            room.checked_sub(values.len()).ok_or(format!("where may hold {MOST_VALUES} values in all."))?;
        let operands = values.into_iter().map(Operand::new).collect();
        let field = fields.add(&condition.field);
        Ok(Self { field, op, operands, compared: false, misfit: None, matched: false, near_miss: None })
    }

    /// Of a list, any value may match; but for `ne` and `notIn`, none may be equal.
    fn holds(&mut self, found: &Found<'_>, field: &Field, zone: &Zone) -> Result<bool, String> {
        let is_negated = matches!(self.op, Op::Ne | Op::NotIn);
        let mut has_value = false;
        for json in found.scalars() {
            has_value = true;
            if self.matches(json, field, zone)? {
                self.matched = true;
                return Ok(!is_negated);
            }
        }
        Ok(if has_value { is_negated } else { self.op == Op::IsNull })
    }

    fn matches(&mut self, json: &str, field: &Field, zone: &Zone) -> Result<bool, String> {
        let (wanted, is_ordered): (fn(Ordering) -> bool, _) = match self.op {
            Op::IsNull => return Ok(false),
            Op::NotNull => return Ok(true),
            Op::Contains => {
                return Ok(json::plain(json).to_lowercase().contains(&self.operands[0].lower_case));
            }
            Op::StartsWith => {
                return Ok(json::plain(json).to_lowercase().starts_with(&self.operands[0].lower_case));
            }
            Op::Eq | Op::Ne | Op::In | Op::NotIn => (Ordering::is_eq, false),
            Op::Lt => (Ordering::is_lt, true),
            Op::Le => (Ordering::is_le, true),
            Op::Gt => (Ordering::is_gt, true),
            Op::Ge => (Ordering::is_ge, true),
        };
        let text = json::plain(json);
        let wants_number = self.operands.iter().any(|operand| operand.number.is_some());
        let wants_date = is_ordered || self.operands.iter().any(|operand| !matches!(operand.span, Err(None)));
        let instant =
            if wants_date { field.dates.read(&text).map(|moment| moment.instant(zone)) } else { Err(None) };
        let cell = Cell { json, number: wants_number.then(|| number(json)).flatten(), instant, text };
        for operand in &self.operands {
            let Some(ordering) = cell.compare(operand, is_ordered, field)? else {
                self.misfit.get_or_insert_with(|| operand.misfit(&cell, field));
                continue;
            };
            self.compared = true;
            if wanted(ordering) {
                return Ok(true);
            }
            if !is_ordered && self.near_miss.is_none() && cell.text.eq_ignore_ascii_case(&operand.text) {
                self.near_miss = Some(cell.text.to_string());
            }
        }
        Ok(false)
    }
}

impl Operand {
    fn new(json: &str) -> Self {
        let text = json::plain(json).into_owned();
        let (number, lower_case) = (parse(text.trim()), text.to_lowercase());
        Self { is_string: json.starts_with('"'), number, lower_case, text, span: Err(None) }
    }

    fn misfit(&self, cell: &Cell<'_>, field: &Field) -> String {
        let advice = match &self.span {
            Err(Some(why)) => format!(" {why}"),
            Err(None) if cell.instant.is_ok() => {
                " Write a date such as 2026-03-25 or 2026-03-25T09:30:00+08:00.".into()
            }
            _ => String::new(),
        };
        let (held, given) = (echo_quoted(&cell.text), echo_quoted(&self.text));
        format!("{} holds values such as {held}, which cannot be compared with {given}.{advice}", field.name)
    }
}

impl Cell<'_> {
    /// `None` if the two are of kinds that have no order.
    fn compare(
        &self,
        operand: &Operand,
        is_ordered: bool,
        field: &Field,
    ) -> Result<Option<Ordering>, String> {
        let is_string = self.json.starts_with('"');
        let numbers = self.number.as_ref().zip(operand.number.as_ref());
        let is_date = field.dates.declared.is_some() || numbers.is_none();
        Ok(match (&self.instant, &operand.span, numbers) {
            (Ok(instant), Ok(span), _) if is_date => {
                Some(if span.contains(instant) { Ordering::Equal } else { instant.cmp(&span.start) })
            }
            // Two strings may be codes or versions, among which 1.10 is not 1.1.
            (_, _, Some((held, given))) if is_ordered || !is_string || !operand.is_string => {
                Some(held.cmp(given))
            }
            _ if matches!(self.json, "true" | "false") => {
                let given =
                    ["false", "true", "0", "1"].iter().position(|word| *word == operand.lower_case.trim());
                given.map(|given| (self.json == "true").cmp(&(given % 2 == 1)))
            }
            _ if !is_string => None,
            (Err(Some(why)), Ok(_), _) if is_ambiguity(why) => {
                return Err(unclear_date(field, &self.text, why));
            }
            (Err(Some(why)), Err(Some(_)), _) if is_ambiguity(why) && is_ordered => {
                return Err(unclear_date(field, &self.text, why));
            }
            (Ok(_), Err(why), _) if self.number.is_none() && (is_ordered || why.is_some()) => None,
            (Err(_), Ok(_), _) if is_ordered && operand.number.is_none() => None,
            _ if is_ordered && !operand.is_string => None,
            _ => Some((*self.text).cmp(&operand.text)),
        })
    }
}

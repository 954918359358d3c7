//! Which rows match. As in SQL, a missing value matches no comparison.

use std::cmp::Ordering;
use std::ops::Range;

use bigdecimal::BigDecimal;
use graft_schema::{echo_quoted, nearest};
use serde_json::value::RawValue;

use super::dates::{Instant, period};
use super::fields::{Field, FieldId, Fields, Found};
use super::json;
use super::question::{Condition, Op};
use super::value::{is_ambiguity, number, parse, unclear_date};
use crate::settings::Zone;

/// Each row may be compared with all of them.
const MOST_VALUES: usize = 1000;
/// How many of a field's values are named when one of the question's equals none.
const VALUES_SHOWN: usize = 12;
const LONGEST_SHOWN: usize = 100;
/// From here on, a double lacks some whole numbers.
const LARGEST_EXACT: i64 = 1 << 53;

pub(super) struct Filter(Vec<Test>);

struct Test {
    field: FieldId,
    op: Op,
    operands: Vec<Operand>,
    /// Whether some value could be compared.
    compared: bool,
    /// Why some value could not.
    misfit: Option<String>,
    /// The first texts of the field, each once.
    samples: Vec<String>,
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
    /// A year or a month, which only a date can lie in.
    period: Option<Range<Instant>>,
    is_structure: bool,
    matched: bool,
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
        let conditions = conditions.iter().map(without_between).collect::<Result<Vec<_>, _>>()?;
        let tests = conditions.iter().flatten().map(|condition| Test::new(condition, fields, &mut room));
        let mut filter = Self(tests.collect::<Result<_, _>>()?);
        filter.read_dates(fields, zone);
        Ok(filter)
    }

    /// Reads the question's dates anew, since they may be written as their fields' are.
    pub(super) fn read_dates(&mut self, fields: &Fields, zone: &Zone) {
        for Test { field, operands, .. } in &mut self.0 {
            for operand in operands {
                operand.span = fields.all[*field].dates.read(&operand.text).map(|moment| moment.span(zone));
                operand.period = period(&operand.text, zone);
            }
        }
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.0.iter().map(|test| test.field)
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
            let name = &fields.all[test.field].name;
            match (&test.misfit, test.operands.iter().find(|operand| !operand.matched)) {
                (_, Some(operand)) if operand.is_structure => {
                    return Err(format!(
                        "The condition on {name} needs a single value. For any of several, use in."
                    ));
                }
                (Some(misfit), _) if !test.compared => return Err(misfit.clone()),
                (Some(misfit), _) => notes
                    .push(format!("{misfit} Such rows count as different, and as neither less nor more.")),
                (None, Some(operand)) => notes.extend(test.hint(name, operand)),
                (None, None) => {}
            }
        }
        Ok(notes)
    }
}

/// The conditions that one stands for.
fn without_between(condition: &Condition) -> Result<Vec<Condition>, String> {
    if condition.op != Op::Between {
        return Ok(vec![condition.clone()]);
    }
    let ends =
        condition.value.as_ref().and_then(|list| serde_json::from_str::<[Box<RawValue>; 2]>(list.get()).ok());
    let ends = ends.ok_or("between needs a list of the least value and the greatest.")?;
    let half = |(op, end)| Condition { field: condition.field.clone(), op, value: Some(end) };
    Ok([Op::Ge, Op::Le].into_iter().zip(ends).map(half).collect())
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
            (op, Some(value)) => (op, vec![value]),
        };
        *room =
            room.checked_sub(values.len()).ok_or(format!("where may hold {MOST_VALUES} values in all."))?;
        let operands: Vec<_> = values.into_iter().map(Operand::new).collect();
        let is_rounded = |it: &Operand| {
            !it.is_string
                && it.text.contains('e')
                && it.number.as_ref().is_some_and(|number| number.abs() >= LARGEST_EXACT)
        };
        if matches!(op, Op::Eq | Op::Ne | Op::In | Op::NotIn) && operands.iter().any(is_rounded) {
            return Err(format!("The value for {name} looks rounded. Send every digit, as a string."));
        }
        let field = fields.add(&condition.field);
        Ok(Self { field, op, operands, compared: false, misfit: None, samples: Vec::new(), near_miss: None })
    }

    /// Why a value may have matched no text, which a model would else take for "there is none".
    fn hint(&self, field: &str, operand: &Operand) -> Option<String> {
        let (first, given) = (self.samples.first()?, echo_quoted(&operand.text));
        let is_exact = !matches!(self.op, Op::Contains | Op::StartsWith);
        let why = if let Some(value) = &self.near_miss {
            format!("Letter case counts, and it holds {}.", echo_quoted(value))
        } else if let Some(masked) = self.samples.iter().find(|value| value.contains("****")) {
            format!("It is masked, as in {}, so nothing can be told of its real values.", echo_quoted(masked))
        } else if operand.text.contains(['%', '*']) {
            "There are no wildcards: use contains or startsWith with the bare text.".into()
        } else if is_exact && self.samples.len() <= VALUES_SHOWN {
            let guess = nearest(&operand.text, self.samples.iter().map(String::as_str));
            let guess = guess.map_or(String::new(), |value| format!(" Did you mean {}?", echo_quoted(value)));
            let values: Vec<_> = self.samples.iter().map(|value| echo_quoted(value)).collect();
            format!("It holds {}.{guess}", values.join(", "))
        } else if is_exact && !self.operands.iter().any(|operand| operand.matched) {
            format!("It holds values such as {}.", echo_quoted(first))
        } else {
            return None;
        };
        Some(format!("No {field} matched {given}. {why}"))
    }

    /// Of a list, any value may match; but for `ne` and `notIn`, none may be equal.
    fn holds(&mut self, found: &Found<'_>, field: &Field, zone: &Zone) -> Result<bool, String> {
        let is_negated = matches!(self.op, Op::Ne | Op::NotIn);
        let mut has_value = false;
        for json in found.scalars() {
            has_value = true;
            if self.matches(json, field, zone)? {
                return Ok(!is_negated);
            }
        }
        Ok(if has_value { is_negated } else { self.op == Op::IsNull })
    }

    fn matches(&mut self, json: &str, field: &Field, zone: &Zone) -> Result<bool, String> {
        let text = json::plain(json);
        let is_new = || text.len() <= LONGEST_SHOWN && !self.samples.iter().any(|value| *value == text);
        let compares_text = !matches!(self.op, Op::Lt | Op::Le | Op::Gt | Op::Ge) && json.starts_with('"');
        if compares_text && self.samples.len() <= VALUES_SHOWN && is_new() {
            self.samples.push(text.to_string());
        }
        let (wanted, is_ordered): (fn(Ordering) -> bool, _) = match self.op {
            Op::IsNull => return Ok(false),
            Op::NotNull => return Ok(true),
            Op::Contains | Op::StartsWith => {
                let (text, operand) = (text.to_lowercase(), &mut self.operands[0]);
                let found =
                    text.find(&operand.lower_case).is_some_and(|at| at == 0 || self.op == Op::Contains);
                operand.matched |= found;
                return Ok(found);
            }
            Op::Between => unreachable!("it has become two conditions"),
            Op::Eq | Op::Ne | Op::In | Op::NotIn => (Ordering::is_eq, false),
            Op::Lt => (Ordering::is_lt, true),
            Op::Le => (Ordering::is_le, true),
            Op::Gt => (Ordering::is_gt, true),
            Op::Ge => (Ordering::is_ge, true),
        };
        let wants_number = self.operands.iter().any(|operand| operand.number.is_some());
        let instant = field.dates.read(&text).map(|moment| moment.instant(zone));
        let cell = Cell { json, number: wants_number.then(|| number(json)).flatten(), instant, text };
        let mut found = false;
        for operand in &mut self.operands {
            let Some(ordering) = cell.compare(operand, is_ordered, field)? else {
                if self.misfit.is_none() && !cell.text.trim().is_empty() {
                    self.misfit = Some(operand.misfit(&cell, field));
                }
                continue;
            };
            self.compared = true;
            if wanted(ordering) {
                (found, operand.matched) = (true, true);
            } else if !is_ordered && self.near_miss.is_none() && cell.text.eq_ignore_ascii_case(&operand.text)
            {
                self.near_miss = Some(cell.text.to_string());
            }
        }
        Ok(found)
    }
}

impl Operand {
    fn new(json: &str) -> Self {
        let text = json::plain(json).into_owned();
        let (number, lower_case) = (parse(text.trim()), text.to_lowercase());
        Self {
            is_string: json.starts_with('"'),
            number,
            lower_case,
            text,
            span: Err(None),
            period: None,
            is_structure: json.starts_with(['[', '{']),
            matched: false,
        }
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
        let span = operand.span.as_ref().ok().or(operand.period.as_ref());
        if let (Ok(instant), Some(span), true) = (&self.instant, span, is_date) {
            return Ok(Some(if span.contains(instant) { Ordering::Equal } else { instant.cmp(&span.start) }));
        }
        Ok(match (&self.instant, &operand.span, numbers) {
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
            (Ok(_), Err(_), _) if number(self.json).is_none() => None,
            (Err(_), Ok(_), _) if is_ordered && operand.number.is_none() => None,
            _ if is_ordered && (!operand.is_string || number(&json::quoted(&operand.text)).is_some()) => None,
            _ => Some((*self.text).cmp(&operand.text)),
        })
    }
}

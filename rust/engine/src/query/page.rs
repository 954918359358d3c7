//! Finds the rows in one reply of a tool, and what it says of the rows that it lacks.

use std::borrow::Cow;

use graft_schema::{echo_quoted, fold};

use super::json;

/// What pages call their rows, their total, and the way on.
const ROWS: [&str; 7] = ["items", "rows", "records", "list", "content", "data", "results"];
const TOTAL: [&str; 6] = ["total", "totalcount", "totalelements", "totalrows", "totalrecords", "totalitems"];
const HAS_MORE: [&str; 3] = ["hasmore", "hasnext", "hasnextpage"];
pub(super) const NEXT_CURSOR: [&str; 3] = ["nextcursor", "nextpagetoken", "nexttoken"];
/// How many objects may lie around the rows.
const DEEPEST: usize = 3;
/// What stands for `[]` in a result, and for the null that old code returns in its place.
const NO_ROWS: [&str; 3] =
    ["The call returned an empty list", "The call returned null", "The call returned no value."];

#[derive(Default, Clone)]
pub(super) struct Page<'j> {
    /// A JSON list.
    pub(super) rows: &'j str,
    pub(super) total: Option<u64>,
    pub(super) has_more: Option<bool>,
    pub(super) next_cursor: Option<&'j str>,
    pub(super) is_cut: bool,
    pub(super) withheld: Option<Cow<'j, str>>,
    /// An object of the patterns in which fields write their dates.
    pub(super) date_patterns: &'j str,
}

impl<'j> Page<'j> {
    /// The error says what the reply has in place of rows, to follow the tool's name.
    pub(super) fn of(reply: &'j str, from: Option<&str>) -> Result<Self, String> {
        let reply = reply.trim_ascii();
        if NO_ROWS.iter().any(|sentence| reply.starts_with(sentence)) {
            return Ok(Self::default());
        }
        if reply.starts_with('[') {
            let is_sound = json::is_sound(reply);
            return is_sound.then(|| Self { rows: reply, ..Self::default() }).ok_or_else(|| no_rows(reply));
        }
        let mut lists = Vec::new();
        gather(reply, "", Self::default(), &mut lists).ok_or_else(|| no_rows(reply))?;
        let last = |path: &str| fold(path.rsplit('.').next().unwrap_or_default());
        let is_chosen = |(path, _): &&(String, Self)| match from {
            Some(from) => fold(path) == fold(from) || last(path) == fold(from),
            None => lists.len() == 1 || ROWS.contains(&&*last(path)),
        };
        match lists.iter().filter(is_chosen).collect::<Vec<_>>()[..] {
            // Beside an order's lines, a total is money.
            [(path, page)] => {
                Ok(Self { total: page.total.filter(|_| ROWS.contains(&&*last(path))), ..page.clone() })
            }
            _ if lists.is_empty() => Err(no_rows(reply)),
            _ => {
                let names: Vec<_> = lists.iter().take(20).map(|(path, _)| echo_quoted(path)).collect();
                Err(format!("gives the lists {}. Name one of them in from.", names.join(", ")))
            }
        }
    }
}

fn no_rows(reply: &str) -> String {
    format!("gives no list of rows, but {}. Call it directly.", echo_quoted(reply))
}

/// Adds each list in an object, by its path, with what the objects around it say.
fn gather<'j>(
    object: &'j str,
    path: &str,
    mut page: Page<'j>,
    lists: &mut Vec<(String, Page<'j>)>,
) -> Option<()> {
    let mut inner = Vec::new();
    json::each_member(object, |key, value| match (key, &*fold(key)) {
        ("_truncated", _) => page.is_cut = true,
        ("_withheld", _) => page.withheld = json::text(value),
        ("_dates", _) => page.date_patterns = value,
        _ if value.starts_with(['[', '{']) => inner.push((format!("{path}{key}"), value)),
        (_, name) if TOTAL.contains(&name) => page.total = json::plain(value).parse().ok(),
        (_, name) if HAS_MORE.contains(&name) => page.has_more = value.parse().ok(),
        (_, name) if NEXT_CURSOR.contains(&name) && !matches!(value, "null" | "\"\"") => {
            page.next_cursor = Some(value)
        }
        _ => {}
    })?;
    for (path, value) in inner {
        if value.starts_with('[') {
            lists.push((path, Page { rows: value, ..page.clone() }));
        } else if path.matches('.').count() + 1 < DEEPEST {
            gather(value, &(path + "."), page.clone(), lists)?;
        }
    }
    Some(())
}

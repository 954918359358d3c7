//! Tells the caller of a result that was cut how to get the rest.

use serde_json::Value;

use super::json;
use super::page::Page;
use super::paging::{Paging, Position};

/// How the note on a cut ends, until it is told better here.
const GENERAL_ADVICE: &str = "Ask for less at a time.";
/// A note has room for only so much.
const INPUT_BYTES_SHOWN: usize = 200;

/// Puts the way to the rest into a cut result. `can_query` is whether `query` can read this tool.
pub(crate) fn name_the_rest(
    result: &mut String,
    schema: &Value,
    arguments: &str,
    writes: bool,
    can_query: bool,
) {
    let Some(place) = result.rfind(GENERAL_ADVICE) else { return };
    let mut shown = &**result;
    if result.starts_with(r#"{"json":"#) {
        json::each_member(result, |key, value| shown = if key == "json" { value } else { shown });
    }
    let rows = Page::of(shown, None).map_or(0, |page| json::items(page.rows).count() as u64);
    let advice = if writes {
        "The call has run, so do not repeat it. Read the rest with a tool that only reads.".to_owned()
    } else {
        advice(schema, arguments, rows, can_query)
    };
    result.replace_range(place..place + GENERAL_ADVICE.len(), &advice);
}

/// It holds no character that JSON would escape.
fn advice(schema: &Value, arguments: &str, rows: u64, can_query: bool) -> String {
    let paging = Paging::of(schema);
    let mut ways = Vec::new();
    match (&paging.position, &paging.size, paging.size_in(arguments)) {
        _ if rows == 0 => {}
        (Some((Position::Number(Some(first)), number)), Some(size), Some(asked)) => {
            let before = paging
                .number_in(arguments, number)
                .unwrap_or(*first)
                .saturating_sub(*first)
                .saturating_mul(asked);
            let page = (before / rows).saturating_add(first + 1);
            ways.push(format!("call it with {} {rows} and {number} {page}, and go on from there", size.name));
        }
        (Some((Position::Offset, offset)), ..) => {
            let next = paging.number_in(arguments, offset).unwrap_or(0).saturating_add(rows);
            ways.push(format!("call it with {offset} {next}"));
        }
        (Some((_, position)), Some(size), _) => {
            ways.push(format!("call it with {} {rows}, and page through with {position}", size.name));
        }
        _ => {}
    }
    if can_query && rows > 0 {
        let offset = if paging.position.is_none() { format!(" and offset {rows}") } else { String::new() };
        ways.push(format!("call query with this tool, these arguments{offset}: it reads every row, and can filter and total them"));
    }
    let mut room = INPUT_BYTES_SHOWN;
    let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let plain = names.filter(|name| name.chars().all(|it| it.is_alphanumeric() || "_.-".contains(it)));
    let inputs: Vec<_> =
        plain.take_while(|name| room.checked_sub(name.len() + 2).map(|left| room = left).is_some()).collect();
    match (&ways[..], &inputs[..]) {
        ([], []) => "This tool has no way to give the rest, unless the server's owner adds paging or queryTool(), or raises maxResultBytes.".into(),
        ([], _) => format!("This tool has no pages for the rest, so ask for a part at a time through its inputs: {}.", inputs.join(", ")),
        _ => format!("For the rest, {}.", ways.join("; or ")),
    }
}

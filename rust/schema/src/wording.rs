//! Pieces of messages. Whatever a caller sent is cut short and escaped before it is repeated.

const MAX_ECHO: usize = 60;
const MAX_LISTED: usize = 30;

/// At most `limit` characters of the text, with controls and invisible characters escaped.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    let mut shown = String::new();
    let mut rest = text.chars();
    for c in rest.by_ref().take(limit) {
        if matches!(c, '\'' | '"' | '\\') { shown.push(c) } else { shown.extend(c.escape_debug()) }
    }
    if rest.next().is_some() {
        shown.push_str("...");
    }
    shown
}

pub(crate) fn echo(text: &str) -> String {
    clipped(text, MAX_ECHO)
}

/// The start of a caller's text, in quotes.
pub fn echo_quoted(text: &str) -> String {
    format!("\"{}\"", echo(text).replace('"', "\\\""))
}

/// `a, b, c`, with a count in place of a long tail.
pub(crate) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    listed_up_to(MAX_LISTED, items)
}

pub(crate) fn listed_up_to(limit: usize, items: impl ExactSizeIterator<Item = String>) -> String {
    let left_out = items.len().saturating_sub(limit);
    let shown = items.take(limit).collect::<Vec<_>>().join(", ");
    if left_out == 0 { shown } else { format!("{shown} and {left_out} more") }
}

pub(crate) fn counted(count: usize, unit: &str) -> String {
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("Did you mean {}?", echo_quoted(name))
}

//! The tool file: YAML in which each key stands for a call of one of the host's builders.
//!
//! The host describes its builders as a grammar. This crate knows no setting, so none can be missing from the file
//! or from its schema. `docs/reference/tool-file.md` has the format.

#![forbid(unsafe_code)]

mod calls;
mod grammar;
mod json_schema;
#[cfg(test)]
mod tests;
mod tree;

use serde::Serialize;
use serde_json::{Value, json};

use grammar::Grammar;
use tree::{Content, Node};

/// The newest format that this release reads. It reads every older one too.
const VERSION: &str = "1";

#[derive(Debug, Serialize)]
struct Problem {
    line: usize,
    text: String,
}

impl Problem {
    fn at(line: usize, text: impl Into<String>) -> Self {
        Self { line, text: text.into() }
    }
}

/// Gives `{calls, problems, whole}`. A call is `{key, overload, line, arguments}`, and a problem `{line, text}`.
/// Unless `whole`, the calls are those before a fault in the YAML itself.
pub fn read(grammar: &[u8], file: &[u8]) -> Result<Value, String> {
    let grammar = Grammar::parse(grammar)?;
    let mut problems = Vec::new();
    let (mut root, mut whole) = tree::parse(file, &mut problems);
    whole = whole && take_version(&mut root, &mut problems);
    let mut of_calls = Vec::new();
    let calls = calls::of_section(&grammar, grammar::ROOT, &root, &mut of_calls);
    problems.extend(of_calls.into_iter().filter(|_| whole));
    problems.sort_by_key(|problem| problem.line);
    Ok(Value::from_iter([("calls", calls.into()), ("problems", json!(problems)), ("whole", whole.into())]))
}

/// The JSON Schema of the files that a grammar allows.
pub fn schema(grammar: &[u8]) -> Result<Value, String> {
    Ok(json_schema::of(&Grammar::parse(grammar)?).to_value())
}

/// Tells whether the rest can be understood.
fn take_version(root: &mut Node, problems: &mut Vec<Problem>) -> bool {
    let Content::Map(entries) = &mut root.content else {
        let fault = format!(
            "The file holds no settings. Begin it with \"version: {VERSION}\", and name tools under \"tools:\"."
        );
        problems.push(Problem::at(root.line, fault));
        return false;
    };
    let Some(index) = entries.iter().position(|entry| entry.key.eq_ignore_ascii_case("version")) else {
        problems.push(Problem::at(
            1,
            format!("The file does not say its format. Begin it with \"version: {VERSION}\"."),
        ));
        return true;
    };
    let entry = entries.remove(index);
    let version = entry.value.text().unwrap_or_default();
    let is_known = version.strip_suffix(".0").unwrap_or(version) == VERSION;
    if !is_known {
        let fault = format!("The file has version {version:?}, and this release reads version {VERSION}.");
        problems.push(Problem::at(entry.line, fault));
    }
    is_known
}

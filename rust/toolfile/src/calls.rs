//! From the tree to calls of the builders' methods.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::Problem;
use crate::grammar::{Form, Grammar, Overload, Parameter, Section, fold, is_positional};
use crate::tree::{Content, Entry, Node};

const FLAGS: [&str; 6] = ["true", "false", "yes", "no", "on", "off"];

/// A method without parameters gets one argument: the text that says whether to call it.
pub(crate) struct Call {
    key: String,
    overload: usize,
    line: usize,
    arguments: Vec<Value>,
}

/// By hand, since `json!` would copy each level of a large file again.
impl From<Call> for Value {
    fn from(Call { key, overload, line, arguments }: Call) -> Self {
        let members = [("key", key.into()), ("overload", overload.into()), ("line", line.into())];
        members.into_iter().chain([("arguments", Self::Array(arguments))]).collect()
    }
}

/// The calls that one node stands for under one overload: each one's line and arguments.
#[derive(Default)]
struct Reading {
    calls: Vec<(usize, Vec<Value>)>,
    /// The lines of nodes that have the wrong shape for this overload.
    misfits: Vec<usize>,
    /// Faults inside a section, which no other overload would mend.
    problems: Vec<Problem>,
}

pub(crate) fn of_section(
    grammar: &Grammar,
    name: &str,
    node: &Node,
    problems: &mut Vec<Problem>,
) -> Vec<Call> {
    let section = &grammar.0[name];
    let Content::Map(entries) = &node.content else { return Vec::new() };
    let (mut calls, mut lines) = (Vec::new(), HashMap::new());
    for entry in entries {
        let Some((key, overloads)) = find(section, &entry.key) else {
            problems.push(Problem::at(entry.line, unknown(grammar, name, entry)));
            continue;
        };
        if let Some(first) = lines.insert(key, entry.line) {
            problems.push(Problem::at(entry.line, format!("{key} is on line {first} too. Merge the two.")));
            continue;
        }
        let read = |overload| {
            let mut reader =
                Reader { grammar, overload, has_rivals: overloads.len() > 1, reading: Reading::default() };
            reader.read(&overload.parameters, &entry.value, entry.line, Vec::new());
            reader.reading
        };
        // One that fits a part is nearer to what was meant than one that fits nothing.
        let rank = |reading: &Reading| {
            (!reading.misfits.is_empty(), reading.calls.is_empty(), reading.misfits.len())
        };
        let best = overloads.iter().map(read).enumerate().min_by_key(|(_, reading)| rank(reading));
        let (overload, reading) = best.unwrap_or_default();
        for &line in &reading.misfits {
            let lack = if entry.value.is_blank() { "has no value. Delete the line, or it " } else { "" };
            let forms: Vec<_> = overloads.iter().map(|overload| sample(&overload.parameters)).collect();
            problems.push(Problem::at(
                line,
                format!("{key} {lack}must be written as {}.", forms.join(", or as ")),
            ));
        }
        problems.extend(reading.problems);
        calls.extend(reading.calls.into_iter().map(|(line, arguments)| Call {
            key: key.clone(),
            overload,
            line,
            arguments,
        }));
    }
    calls
}

fn find<'s>(section: &'s Section, written: &str) -> Option<(&'s String, &'s Vec<Overload>)> {
    section.get_key_value(written).or_else(|| {
        let folded = fold(written);
        section.iter().find(|(key, _)| fold(key) == folded)
    })
}

fn unknown(grammar: &Grammar, name: &str, entry: &Entry) -> String {
    let folded = fold(&entry.key);
    let distances = grammar.0[name].keys().map(|key| (strsim::osa_distance(&folded, &fold(key)), key));
    let nearest = distances.min().filter(|(distance, _)| *distance <= (folded.len() / 4).max(1));
    let homes: Vec<_> =
        grammar.0.iter().filter(|(_, keys)| find(keys, &entry.key).is_some()).map(|it| &**it.0).collect();
    // What follows a colon may be a key.
    let (key, rest) = entry.key.split_once([':', '：', '=']).unwrap_or((&entry.key, ""));
    let advice = match nearest {
        _ if !rest.is_empty() => "Put an ASCII colon and a space between it and its value.".into(),
        Some((_, key)) => format!("Did you mean {key:?}?"),
        None if !homes.is_empty() => {
            format!("It belongs under {}, so check its indentation.", homes.join(" or "))
        }
        None if entry.value.is_blank() => {
            "If it is the rest of a text with a comma, put that text in quotes.".into()
        }
        None => "The reference of the tool file lists them.".into(),
    };
    format!("{key:?} is no {name} setting. {advice}")
}

/// How the arguments could be written, as `{PATH: [KEEP-FIRST, KEEP-LAST]}`.
fn sample(parameters: &[Parameter]) -> String {
    let one = |parameter: &Parameter| match (&parameter.form, parameter.name.to_uppercase()) {
        (Form::Flag, _) => "true or false".into(),
        (Form::Pairs, _) => "{CODE: LABEL, ...}".into(),
        (Form::Chain, _) => "BEAN.METHOD".into(),
        (Form::Section(_), _) => "{SETTING: VALUE, ...}".into(),
        (_, name) if parameter.many => format!("[{name}, ...]"),
        (_, name) => name,
    };
    match parameters {
        [] => "true or false".into(),
        [only] => one(only),
        [first, rest @ ..] if first.is_key() => format!("{{{}: {}}}", one(first), sample(rest)),
        _ => {
            let named: Vec<_> = parameters.iter().map(|it| format!("{}: {}", it.name, one(it))).collect();
            format!("{{{}}}", named.join(", "))
        }
    }
}

struct Reader<'g> {
    grammar: &'g Grammar,
    overload: &'g Overload,
    has_rivals: bool,
    reading: Reading,
}

impl Reader<'_> {
    /// Reads the arguments for `parameters`, which follow those that keys have `given`.
    fn read(&mut self, parameters: &[Parameter], node: &Node, line: usize, given: Vec<Value>) {
        let rest = match (parameters, &node.content) {
            ([], _) => {
                let is_flag = |text: &&str| {
                    !self.has_rivals || FLAGS.contains(&&*text.to_lowercase()) || text.contains("${")
                };
                node.text().filter(|_| !node.is_blank()).filter(is_flag).map(|text| vec![text.into()])
            }
            (_, Content::List(items)) if self.is_repetition(parameters, items) => {
                return items.iter().for_each(|item| self.read(parameters, item, item.line, given.clone()));
            }
            ([only], _) => self.argument(only, node).map(|argument| vec![argument]),
            (_, Content::Map(entries)) if are_named(parameters, entries) => {
                self.named(parameters, entries, line)
            }
            ([first, rest @ ..], Content::Map(entries)) if first.is_key() => {
                for entry in entries {
                    self.read(rest, &entry.value, entry.line, [&given[..], &[json!(entry.key)]].concat());
                }
                return;
            }
            (_, Content::List(items)) if is_positional(parameters) => self.positional(parameters, items),
            ([_, last], Content::Scalar { .. }) if last.many && !node.is_blank() => {
                self.positional(parameters, std::slice::from_ref(node))
            }
            // A heading whose entries are all commented out.
            ([first, ..], _) if node.is_blank() && first.is_key() && given.is_empty() => return,
            _ => None,
        };
        match rest {
            Some(rest) => self.reading.calls.push((line, given.into_iter().chain(rest).collect())),
            None => self.reading.misfits.push(line),
        }
    }

    fn is_repetition(&self, parameters: &[Parameter], items: &[Node]) -> bool {
        match parameters {
            [only] => self.overload.repeats && !only.many,
            _ => !items.is_empty() && items.iter().all(|item| matches!(item.content, Content::Map(_))),
        }
    }

    fn named(&mut self, parameters: &[Parameter], entries: &[Entry], line: usize) -> Option<Vec<Value>> {
        let argument = |parameter: &Parameter| match entry_for(parameter, entries) {
            Some(entry) => self.argument(parameter, &entry.value),
            None if parameter.many => Some(json!([])),
            None => self.argument(parameter, &Node::scalar(line, "")),
        };
        parameters.iter().map(argument).collect()
    }

    fn positional(&mut self, parameters: &[Parameter], items: &[Node]) -> Option<Vec<Value>> {
        let fixed = parameters.iter().filter(|parameter| !parameter.many).count();
        let (first, rest) =
            items.split_at_checked(fixed).filter(|(_, rest)| rest.is_empty() || fixed < parameters.len())?;
        let rest = Node { line: 0, content: Content::List(rest.to_vec()) };
        parameters
            .iter()
            .zip(first.iter().chain([&rest]))
            .map(|(parameter, item)| self.argument(parameter, item))
            .collect()
    }

    fn argument(&mut self, parameter: &Parameter, node: &Node) -> Option<Value> {
        match (&parameter.form, &node.content) {
            (Form::Pairs, Content::Map(entries)) => {
                Some(entries.iter().flat_map(|entry| [json!(entry.key), literal(&entry.value)]).collect())
            }
            (Form::Section(name), _) => self.section(name, node),
            (Form::Pairs, _) => None,
            _ if node.is_blank() => None,
            (Form::Chain, Content::List(steps)) if !steps.is_empty() => steps.iter().map(scalar).collect(),
            (Form::Chain, _) => scalar(node).map(|step| json!([step])),
            (Form::Literal, Content::List(_)) => Some(literal(node)),
            (Form::Literal, _) if parameter.many => Some(json!([literal(node)])),
            (Form::Literal, _) => Some(literal(node)),
            (_, Content::List(items)) if parameter.many => items.iter().map(scalar).collect(),
            // For several values, the host splits the text at commas once its variables are filled in.
            _ => scalar(node),
        }
    }

    /// The name of a setting alone, as in `run-as: spring-security`, turns that on.
    fn section(&mut self, name: &str, node: &Node) -> Option<Value> {
        let problems = &mut self.reading.problems;
        let calls = match &node.content {
            Content::List(_) => return None,
            Content::Scalar { text, .. } if !node.is_blank() => {
                let entry =
                    Entry { key: text.clone(), line: node.line, value: Node::scalar(node.line, "true") };
                of_section(
                    self.grammar,
                    name,
                    &Node { line: node.line, content: Content::Map(vec![entry]) },
                    problems,
                )
            }
            _ => of_section(self.grammar, name, node, problems),
        };
        Some(calls.into())
    }
}

fn entry_for<'e>(parameter: &Parameter, entries: &'e [Entry]) -> Option<&'e Entry> {
    let name = fold(&parameter.name);
    entries.iter().find(|entry| fold(&entry.key) == name)
}

fn are_named(parameters: &[Parameter], entries: &[Entry]) -> bool {
    let found = parameters.iter().filter(|parameter| entry_for(parameter, entries).is_some()).count();
    // A lone entry could be a key that happens to be a parameter's name, such as the input "path".
    found == entries.len()
        && (found > 1 || !parameters[0].is_key())
        && parameters
            .iter()
            .all(|parameter| parameter.is_optional() || entry_for(parameter, entries).is_some())
}

fn scalar(node: &Node) -> Option<Value> {
    node.text().filter(|_| !node.is_blank()).map(Value::from)
}

/// A bare scalar is a number or a flag only if JSON would write that the same way, so 007, 1.10 and NO stay text.
fn literal(node: &Node) -> Value {
    match &node.content {
        Content::Scalar { text, quoted } => serde_json::from_str::<Value>(text)
            .ok()
            .filter(|value| {
                !quoted && !value.is_string() && *value.to_string() == **text && !text.contains(['E', '+'])
            })
            .unwrap_or_else(|| json!(text)),
        Content::List(items) => items.iter().map(literal).collect(),
        Content::Map(entries) => entries.iter().map(|entry| (&*entry.key, literal(&entry.value))).collect(),
    }
}

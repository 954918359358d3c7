//! The tools as search sees them.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::Item;
use crate::search::{Document, Index, subjects};

/// The most bytes that the overview of subjects takes in a list.
const OVERVIEW_BYTES: usize = 700;

/// The tools of one moment, indexed.
pub(crate) struct Searchable {
    tools: Vec<Arc<Item>>,
    index: Index,
}

impl Searchable {
    pub(super) fn new(tools: Vec<Arc<Item>>) -> Self {
        Self { index: Index::new(tools.iter().map(|tool| document(tool))), tools }
    }

    /// The tools that have anything to do with the query, best first, whoever may call them.
    pub(crate) fn rank(&self, query: &str) -> impl Iterator<Item = &Arc<Item>> {
        self.index.rank(query).map(|number| &self.tools[number])
    }
}

fn document(tool: &Item) -> Document {
    let description =
        tool.title.iter().chain(&tool.description).map(String::as_str).collect::<Vec<_>>().join(" ");
    let mut document = Document {
        name: tool.name.clone(),
        description,
        is_read_only: tool.is_read_only(),
        ..Document::default()
    };
    let schema = tool.schema();
    let mut open = vec![&schema];
    while let Some(schema) = open.pop() {
        let choices = schema["enum"].as_array().into_iter().flatten();
        for text in choices.chain([&schema["description"]]).filter_map(Value::as_str) {
            document.parameter_descriptions.extend([text, " "]);
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            document.parameter_names.extend([name, " "]);
            open.push(property);
        }
        open.extend(schema.get("items"));
    }
    document
}

/// What these tools' names speak of most, such as `user (14), role (9)`.
pub(crate) fn overview(tools: &[Arc<Item>]) -> String {
    let mut counts = HashMap::<&str, (usize, &str)>::default();
    for (stem, word) in tools.iter().flat_map(|tool| tool.subjects.get_or_init(|| subjects(&tool.name))) {
        counts.entry(stem).or_insert((0, word)).0 += 1;
    }
    let mut counted: Vec<_> = counts.into_values().collect();
    counted.sort_unstable_by_key(|(count, word)| (!count, *word));
    let mut text = String::new();
    for (count, word) in counted {
        if text.len() + word.len() > OVERVIEW_BYTES {
            return text + ", and more";
        }
        text += &format!("{}{word} ({count})", if text.is_empty() { "" } else { ", " });
    }
    text
}

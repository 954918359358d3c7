//! The tools that the server adds by itself, and runs without the host.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Item;
use crate::item_kind::ItemKind;
use crate::policy::{Effect, Policy};
use crate::query::Question;
use crate::settings::ProtocolSettings;

/// In milliseconds. These tools end by themselves, so the server's deadline for methods is not theirs.
const DEADLINE: u64 = 86_400_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OwnTool {
    Search,
    CallRead,
    CallWrite,
    Query,
}

impl OwnTool {
    pub(crate) fn name(self) -> &'static str {
        ["search_tools", "call_read_tool", "call_write_tool", "query"][self as usize]
    }

    /// The builder's method that adds it.
    pub(super) fn setting(self) -> &'static str {
        if self == Self::Query { "queryTool()" } else { "toolSearch()" }
    }

    /// Those that the settings ask for.
    pub(super) fn items(settings: &ProtocolSettings, policy: &Policy) -> Vec<Arc<Item>> {
        let all = [Self::Search, Self::CallRead, Self::CallWrite, Self::Query].into_iter();
        let wanted =
            all.filter(|own| if *own == Self::Query { settings.query.on } else { settings.tool_search });
        wanted.map(|own| Arc::new(own.item(policy))).collect()
    }

    fn item(self, policy: &Policy) -> Item {
        // To the policy all are read-only: what counts is the effect of the tool that they reach.
        let definition = json!({
            "name": self.name(),
            "description": self.description(),
            "inputModel": self.input_model(),
            "policy": {"effect": "readOnly", "own": true, "timeout": DEADLINE},
        });
        let definition = serde_json::from_str(&definition.to_string()).expect("it has a definition's form");
        let mut item = Item::new(ItemKind::Tool, definition, 0, policy).expect("its definition is sound");
        item.own = Some(self);
        item.marked_schema = (self == Self::Query).then(|| Question::listed_schema().to_string());
        item.effect = Some(if self == Self::CallWrite { Effect::Destructive } else { Effect::ReadOnly });
        item
    }

    fn description(self) -> &'static str {
        match self {
            Self::Search => {
                "Finds this server's other tools, with their input schemas. Search before saying that something \
                 cannot be done."
            }
            Self::CallRead => {
                "Calls a read-only tool that search_tools has found, with its inputs inside arguments."
            }
            Self::CallWrite => "Calls a tool that search_tools has found, and that may change data.",
            Self::Query => {
                "Filters, sorts, groups, counts and sums the rows of a read-only tool, exactly and across all its \
                 pages. Use it instead of paging or counting yourself. Fields may be dotted; limit 1 shows a row."
            }
        }
    }

    fn input_model(self) -> Value {
        let text = json!({"kind": "string"});
        match self {
            Self::Search => json!({"properties": [
                {"name": "query", "required": true, "type": text, "aliases": ["q", "keywords"],
                 "description": "A few words for the task, such as: list users"},
                {"name": "limit", "default": 5, "type": {"kind": "integer", "bits": 32, "min": 1}},
            ]}),
            Self::CallRead | Self::CallWrite => json!({"properties": [
                {"name": "name", "required": true, "type": text, "aliases": ["tool", "toolName"]},
                {"name": "arguments", "type": {"kind": "map", "items": {"kind": "any"}}, "aliases": ["args"]},
            ]}),
            Self::Query => Question::input_model(),
        }
    }
}

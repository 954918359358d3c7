//! The kinds of thing that a server offers.

use serde::Serialize;

use crate::changes::Change;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ItemKind {
    Tool,
    Resource,
    /// Only the catalogue tells these from resources.
    Template,
    Prompt,
}

impl ItemKind {
    pub(crate) fn noun(self) -> &'static str {
        ["tool", "resource", "resource", "prompt"][self as usize]
    }

    /// The member of a list's result that holds the items.
    pub(crate) fn plural(self) -> &'static str {
        ["tools", "resources", "resourceTemplates", "prompts"][self as usize]
    }

    pub(crate) fn change(self) -> Change {
        match self {
            Self::Tool => Change::Tools,
            Self::Resource | Self::Template => Change::Resources,
            Self::Prompt => Change::Prompts,
        }
    }
}

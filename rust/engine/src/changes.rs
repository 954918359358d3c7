//! Change notices, which every open stream on every replica hears and filters for itself.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) const CHANNEL: &str = "changes";

/// A list that has changed, or the resource at a URI.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Change {
    Tools,
    Resources,
    Prompts,
    Resource(String),
}

impl Change {
    pub(crate) fn method(&self) -> &'static str {
        match self {
            Self::Tools => "notifications/tools/list_changed",
            Self::Resources => "notifications/resources/list_changed",
            Self::Prompts => "notifications/prompts/list_changed",
            Self::Resource(_) => "notifications/resources/updated",
        }
    }

    pub(crate) fn params(&self) -> Value {
        match self {
            Self::Resource(uri) => json!({"uri": uri}),
            Self::Tools | Self::Resources | Self::Prompts => json!({}),
        }
    }
}

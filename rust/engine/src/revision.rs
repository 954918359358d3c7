//! The revisions of MCP, and all that differs between them.

use serde::{Deserialize, Serialize};

/// A revision of the protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub(crate) enum Revision {
    Nov2024,
    Mar2025,
    Jun2025,
    Nov2025,
    Jul2026,
}

impl Revision {
    pub(crate) const ALL: [Self; 5] =
        [Self::Nov2024, Self::Mar2025, Self::Jun2025, Self::Nov2025, Self::Jul2026];

    pub(crate) fn name(self) -> &'static str {
        ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"][self as usize]
    }

    pub(crate) fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().rfind(|revision| revision.name() == name)
    }

    /// No handshake and no session: each request says who sends it.
    pub(crate) fn is_stateless(self) -> bool {
        self >= Self::Jul2026
    }

    pub(crate) fn allows_batches(self) -> bool {
        self == Self::Mar2025
    }

    pub(crate) fn has_audio(self) -> bool {
        self >= Self::Mar2025
    }

    pub(crate) fn has_tool_hints(self) -> bool {
        self >= Self::Mar2025
    }

    pub(crate) fn has_progress_messages(self) -> bool {
        self >= Self::Mar2025
    }

    pub(crate) fn declares_completions(self) -> bool {
        self >= Self::Mar2025
    }

    pub(crate) fn has_titles(self) -> bool {
        self >= Self::Jun2025
    }

    pub(crate) fn has_meta_on_items(self) -> bool {
        self >= Self::Jun2025
    }

    pub(crate) fn has_structured_content(self) -> bool {
        self >= Self::Jun2025
    }

    pub(crate) fn has_resource_links(self) -> bool {
        self >= Self::Jun2025
    }

    pub(crate) fn has_forms(self) -> bool {
        self >= Self::Jun2025
    }

    /// Defaults of every type, titled choices and multiple choice.
    pub(crate) fn has_rich_forms(self) -> bool {
        self >= Self::Nov2025
    }

    pub(crate) fn has_url_questions(self) -> bool {
        self >= Self::Nov2025
    }

    pub(crate) fn has_icons(self) -> bool {
        self >= Self::Nov2025
    }

    /// Whether the client expects an event with no data, and comes back when a stream ends early.
    pub(crate) fn polls_streams(self) -> bool {
        self == Self::Nov2025
    }
}

impl TryFrom<String> for Revision {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known = || Self::ALL.map(Self::name).join(", ");
        Self::parse(&name)
            .ok_or_else(|| format!("\"{name}\" is not a revision of MCP. Choose from {}.", known()))
    }
}

impl From<Revision> for &str {
    fn from(revision: Revision) -> Self {
        revision.name()
    }
}

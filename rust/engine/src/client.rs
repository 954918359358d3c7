//! The program at the other end, and what it can do.

use arrayvec::ArrayString;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::revision::Revision;

pub(crate) const TASKS_EXTENSION: &str = "io.modelcontextprotocol/tasks";

/// The name travels in every session id and audit record.
pub(crate) const LONGEST_NAME: usize = 48;

/// Something that a client may declare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Ability {
    Forms,
    Urls,
    Sampling,
    Roots,
    Tasks,
}

impl Ability {
    /// The capabilities that declare it.
    pub(crate) fn declaration(self) -> Value {
        match self {
            Self::Forms => json!({"elicitation": {"form": {}}}),
            Self::Urls => json!({"elicitation": {"url": {}}}),
            Self::Sampling => json!({"sampling": {}}),
            Self::Roots => json!({"roots": {}}),
            Self::Tasks => json!({"extensions": {TASKS_EXTENSION: {}}}),
        }
    }

    /// Completes "a client that can ...".
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Forms => "put questions to its user (elicitation)",
            Self::Urls => "send its user to a web page (URL elicitation)",
            Self::Sampling => "ask its model (sampling)",
            Self::Roots => "list its roots",
            Self::Tasks => "follow tasks (the extension io.modelcontextprotocol/tasks)",
        }
    }
}

/// The severity of a log message.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Debug,
    #[default]
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Client {
    pub(crate) revision: Revision,
    /// One bit for each [`Ability`].
    pub(crate) abilities: u8,
    pub(crate) name: Option<ArrayString<LONGEST_NAME>>,
}

#[derive(Default, Deserialize)]
struct Declared {
    elicitation: Option<Modes>,
    sampling: Option<IgnoredAny>,
    roots: Option<IgnoredAny>,
    extensions: Option<Extensions>,
}

#[derive(Deserialize)]
struct Modes {
    form: Option<IgnoredAny>,
    url: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Extensions {
    #[serde(rename = "io.modelcontextprotocol/tasks")]
    tasks: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Info {
    name: String,
}

impl Client {
    /// A client that has declared nothing.
    pub(crate) fn unknown(revision: Revision) -> Self {
        Self { revision, abilities: 0, name: None }
    }

    /// What cannot be read counts as not declared, and so does what the revision lacks.
    pub(crate) fn declared(
        revision: Revision,
        capabilities: Option<&RawValue>,
        info: Option<&RawValue>,
    ) -> Self {
        let declared: Declared =
            capabilities.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default();
        let (forms, urls) = declared.elicitation.map_or((false, false), |modes| {
            (modes.form.is_some() || modes.url.is_none(), modes.url.is_some())
        });
        let tasks = declared.extensions.is_some_and(|extensions| extensions.tasks.is_some());
        let abilities = [
            (Ability::Forms, forms && revision.has_forms()),
            (Ability::Urls, urls && revision.has_url_questions()),
            (Ability::Sampling, declared.sampling.is_some()),
            (Ability::Roots, declared.roots.is_some()),
            (Ability::Tasks, tasks && revision.is_stateless()),
        ];
        let name = info.and_then(|json| {
            let Info { name } = serde_json::from_str(json.get()).ok()?;
            (0..=LONGEST_NAME).rev().find_map(|end| ArrayString::from(name.get(..end)?).ok())
        });
        let abilities = abilities.into_iter().map(|(ability, has)| u8::from(has) << ability as u8).sum();
        Self { revision, abilities, name }
    }

    pub(crate) fn can(&self, ability: Ability) -> bool {
        self.abilities & (1 << ability as u8) != 0
    }
}

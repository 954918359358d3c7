//! What a file may say, as the host describes it.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The section at the top of the file.
pub(crate) const ROOT: &str = "server";

/// Each section's keys, and each key's overloads, fewest parameters first.
#[derive(Deserialize)]
pub(crate) struct Grammar(pub(crate) BTreeMap<String, Section>);

pub(crate) type Section = BTreeMap<String, Vec<Overload>>;

#[derive(Deserialize)]
pub(crate) struct Overload {
    pub(crate) parameters: Vec<Parameter>,
    /// Each call adds to the last, so a list stands for several.
    #[serde(default)]
    pub(crate) repeats: bool,
    pub(crate) description: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) form: Form,
    /// It takes any number of values.
    #[serde(default)]
    pub(crate) many: bool,
}

/// How an argument is written. The host turns the text of a scalar into its value, since that may name a variable.
#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Form {
    Text,
    Flag,
    Number,
    /// Any scalar, list or map.
    Literal,
    /// A map of codes to labels.
    Pairs,
    /// A bean's method, or a list of them that are called in turn.
    Chain,
    Section(String),
}

impl Grammar {
    pub(crate) fn parse(json: &[u8]) -> Result<Self, String> {
        let grammar: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        let parameters = grammar.0.values().flat_map(Section::values).flatten().flat_map(|it| &it.parameters);
        let is_known = |parameter: &Parameter| match &parameter.form {
            Form::Section(name) => grammar.0.contains_key(name),
            _ => true,
        };
        let is_closed = grammar.0.contains_key(ROOT) && parameters.into_iter().all(is_known);
        if is_closed { Ok(grammar) } else { Err("The grammar names a section that it lacks.".into()) }
    }
}

impl Parameter {
    /// Whether its value can be a map's key, as a caller's name or a class can.
    pub(crate) fn is_key(&self) -> bool {
        self.form == Form::Text && !self.many
    }

    /// Whether a map of named arguments may leave it out.
    pub(crate) fn is_optional(&self) -> bool {
        self.many || matches!(self.form, Form::Section(_))
    }
}

/// Whether a list can give the arguments in order. A list of texts cannot: a second key would become a scope.
pub(crate) fn is_positional(parameters: &[Parameter]) -> bool {
    parameters.iter().all(|parameter| !parameter.many || parameter.form == Form::Literal)
}

/// One spelling for `read-only`, `readOnly` and `READ_ONLY`.
pub(crate) fn fold(key: &str) -> String {
    key.chars().filter(|letter| !"-_ ".contains(*letter)).flat_map(char::to_lowercase).collect()
}

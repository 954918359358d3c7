//! What the host has said of one endpoint's answers.

use foldhash::HashMap;
use serde::Deserialize;

/// How an endpoint's answer becomes a reply.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Plan {
    /// The tool's name, after which a file is called that has none.
    pub(super) name: String,
    /// The tool's own paths, from one row.
    pub(super) rule: Rule,
    pub(super) classes: Vec<Class>,
    /// The classes of the whole body and of one row, where the handler declares them.
    pub(super) whole: Option<usize>,
    pub(super) row: Option<usize>,
    /// What holds for every member of a folded name.
    pub(super) anywhere: HashMap<String, Treatment>,
    /// What some class conceals, which then holds wherever an object's class is not known.
    pub(super) concealed: HashMap<String, Treatment>,
    pub(super) envelopes: Vec<Envelope>,
    /// The keys of the handler's own result, if that is a bean and no envelope.
    pub(super) own_keys: Vec<String>,
    /// That bean lies inside an envelope.
    pub(super) enveloped: bool,
    /// Whether envelopes and pages that nobody declared are opened too.
    pub(super) opens: bool,
    /// The handler writes data, so a web page in its place is a failure.
    pub(super) writes_data: bool,
    /// The handler writes a string, which need not be JSON whatever its type says.
    pub(super) writes_text: bool,
    /// No class was known to hold the paths against, so one may be misspelt.
    pub(super) has_unchecked_outputs: bool,
    pub(super) read_only: bool,
    pub(super) structured: bool,
    /// The answer is a record's present state, for the host alone: nothing is taken out of it.
    pub(super) unshaped: bool,
    pub(super) reveals_text: bool,
    pub(super) revealed: Vec<String>,
    pub(super) budget: usize,
}

impl Plan {
    /// Whether a rule for some class keeps a member, or part of one, from callers.
    pub(super) fn conceals_members(&self) -> bool {
        !self.concealed.is_empty()
            || self.anywhere.values().any(|treatment| treatment.hidden || treatment.mask.is_some())
            || self.classes.iter().any(|class| class.view.is_some())
    }
}

/// What is said of a value and of the members below it, by their folded names.
#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    /// As the team spells it.
    pub(super) name: String,
    /// Only children that are named are shown.
    pub(super) closed: bool,
    pub(super) named: bool,
    pub(super) treatment: Treatment,
    pub(super) children: HashMap<String, Rule>,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Treatment {
    pub(super) revealed: bool,
    pub(super) hidden: bool,
    /// One of the host's annotations hides it, and callers are told that it is missing.
    pub(super) marked: bool,
    /// How many characters stay at each end.
    pub(super) mask: Option<(usize, usize)>,
    pub(super) labels: Option<HashMap<String, String>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Class {
    /// By their names in JSON.
    pub(super) members: HashMap<String, Member>,
    /// For a map, the class of every value.
    pub(super) values: Option<usize>,
    pub(super) view: Option<Rule>,
    /// The team has rules for it, so an object of no declared class is compared with it.
    pub(super) ruled: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Member {
    /// Its folded name in Java.
    pub(super) java: String,
    pub(super) class: Option<usize>,
    pub(super) treatment: Treatment,
}

/// A declared envelope, by the names of its members in JSON.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Envelope {
    pub(super) code: Option<String>,
    pub(super) ok_codes: Vec<String>,
    pub(super) message: Option<String>,
    pub(super) data: Option<String>,
    pub(super) total: Option<String>,
    /// All its members; none for a map, which may have any.
    pub(super) keys: Vec<String>,
    /// The handler says that it returns this one.
    pub(super) returned: bool,
}

/// The form in which `userName`, `user_name` and `USER_NAME` are one name.
pub(super) fn fold(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '_' | '-')).flat_map(char::to_lowercase).collect()
}

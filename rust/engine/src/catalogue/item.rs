//! One tool, resource, template or prompt, from the host's definition of it.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use graft_schema::{Input, output_schema};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::mirror::{Mirror, find_mirrors, mark_mirrors};
use super::own::OwnTool;
use super::template::Template;
use crate::context::OperationId;
use crate::item_kind::ItemKind;
use crate::policy::{Effect, Entry, Policy, PolicySpec};
use crate::revision::Revision;

/// Whether a tool starts as a task.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum TaskMode {
    #[default]
    Never,
    /// For clients that support tasks.
    Optional,
    Required,
}

/// With neither `inputModel` nor `inputSchema`, the operation receives its arguments as they came.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Definition {
    name: String,
    operation: OperationId,
    policy: PolicySpec,
    input_model: Option<Box<RawValue>>,
    input_schema: Option<Box<RawValue>>,
    output_model: Option<Box<RawValue>>,
    /// A resource's URI or URI template.
    uri: Option<String>,
    mime_type: Option<String>,
    cache_millis: u64,
    asks: bool,
    task: TaskMode,
    /// Arguments that clients repeat in a header, with the end of the header's name.
    mirrors: BTreeMap<String, String>,
    /// Operations that suggest values, by argument.
    completers: BTreeMap<String, OperationId>,
    title: Option<String>,
    description: Option<String>,
    idempotent: bool,
    closed_world: bool,
    pinned: bool,
    rows_operation: Option<OperationId>,
    row_fields: Vec<String>,
    icons: Vec<Value>,
    meta: Option<Map<String, Value>>,
}

pub(crate) struct Item {
    pub(crate) kind: ItemKind,
    pub(crate) name: String,
    pub(crate) operation: OperationId,
    pub(crate) entry: Arc<Entry>,
    pub(crate) input: Option<Input>,
    pub(crate) asks: bool,
    pub(crate) task: TaskMode,
    /// The size of its tasks' larger results of late; 0 before the first.
    pub(crate) task_result_bytes: AtomicUsize,
    pub(crate) mirrors: Vec<Mirror>,
    pub(crate) completers: BTreeMap<String, OperationId>,
    pub(crate) description: Option<String>,
    pub(crate) mime_type: Option<String>,
    pub(crate) cache_millis: u64,
    pub(crate) meta: Option<Map<String, Value>>,
    /// Listed even where tools are searched for.
    pub(crate) pinned: bool,
    pub(crate) own: Option<OwnTool>,
    /// Whether its input schema is generated.
    pub(super) is_modelled: bool,
    /// Runs the tool for a query, which takes all the rows that its method returns.
    pub(crate) rows_operation: Option<OperationId>,
    /// The paths that its rows are declared to have.
    pub(crate) row_fields: Vec<String>,
    /// What its name says that it is about, once an overview has asked.
    pub(super) subjects: OnceLock<Vec<(String, String)>>,
    /// Its place in the order of adding, which cursors name.
    pub(super) number: u64,
    pub(super) uri: Option<String>,
    pub(super) template: Option<Template>,
    pub(crate) title: Option<String>,
    pub(super) icons: Vec<Value>,
    pub(super) effect: Option<Effect>,
    pub(super) idempotent: bool,
    pub(super) closed_world: bool,
    /// The schema to list, if that is not the input's own, as when arguments are mirrored.
    pub(super) marked_schema: Option<String>,
    pub(super) output_schema: Option<Box<RawValue>>,
    /// Its entry in a list, for each revision that has asked.
    pub(super) listed: [OnceLock<Vec<u8>>; Revision::ALL.len()],
}

impl Item {
    pub(super) fn new(
        kind: ItemKind,
        mut definition: Definition,
        number: u64,
        policy: &Policy,
    ) -> Result<Self, Vec<String>> {
        let (name, effect) = (definition.name.clone(), definition.policy.effect);
        let named = |problem: String| format!("{name}: {problem}");
        let entry = policy.enrol(kind, &name, std::mem::take(&mut definition.policy));
        let wants_reason = entry.as_ref().is_ok_and(|entry| entry.wants_reason());
        match (entry, read_input(&definition, wants_reason).map_err(named)) {
            (Ok(entry), Ok(input)) => Self::assemble(kind, definition, number, entry, effect, input)
                .map_err(|problem| vec![named(problem)]),
            (entry, input) => Err(entry.err().into_iter().chain(input.err()).collect()),
        }
    }

    fn assemble(
        kind: ItemKind,
        definition: Definition,
        number: u64,
        entry: Arc<Entry>,
        effect: Option<Effect>,
        input: Option<Input>,
    ) -> Result<Self, String> {
        let template =
            definition.uri.as_deref().map(Template::parse).transpose()?.filter(Template::has_variables);
        let schema = input.as_ref().map_or("{}", |input| input.schema().get());
        let marked_schema = mark_mirrors(schema, &definition.mirrors)?;
        let item = Self {
            kind: if template.is_some() { ItemKind::Template } else { kind },
            mirrors: find_mirrors(marked_schema.as_deref().unwrap_or(schema))?,
            output_schema: definition.output_model.as_deref().map(output_schema).transpose()?,
            name: definition.name,
            operation: definition.operation,
            asks: definition.asks,
            task: definition.task,
            completers: definition.completers,
            description: definition.description,
            mime_type: definition.mime_type,
            cache_millis: definition.cache_millis,
            meta: definition.meta,
            uri: definition.uri,
            title: definition.title,
            icons: definition.icons,
            idempotent: definition.idempotent,
            closed_world: definition.closed_world,
            pinned: definition.pinned,
            own: None,
            is_modelled: definition.input_model.is_some(),
            rows_operation: definition.rows_operation,
            row_fields: definition.row_fields,
            subjects: OnceLock::new(),
            listed: Default::default(),
            task_result_bytes: 0.into(),
            entry,
            effect,
            input,
            number,
            template,
            marked_schema,
        };
        if kind != ItemKind::Tool {
            item.check_arguments()?;
        }
        Ok(item)
    }

    /// A resource's parameters must be its variables, and each completer must have an argument to complete.
    fn check_arguments(&self) -> Result<(), String> {
        let schema = self.schema();
        let parameters: Vec<&str> =
            schema["properties"].as_object().into_iter().flatten().map(|(name, _)| &**name).collect();
        let variables: Vec<&str> = self.template.iter().flat_map(Template::variables).collect();
        if let (Some(uri), Some(_)) = (&self.uri, &self.input) {
            if let Some(variable) = variables.iter().find(|variable| !parameters.contains(variable)) {
                return Err(format!(
                    "{uri} has the variable \"{variable}\", but the method has no such parameter."
                ));
            }
            let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
            if let Some(parameter) = required.find(|parameter| !variables.contains(parameter)) {
                return Err(format!(
                    "nothing fills the parameter \"{parameter}\". Add {{{parameter}}} to {uri}."
                ));
            }
        }
        let is_argument =
            |name: &&String| parameters.contains(&name.as_str()) || variables.contains(&name.as_str());
        match self.completers.keys().find(|name| !is_argument(name)) {
            Some(name) => Err(format!("there is a completer for \"{name}\", but no such argument.")),
            None => Ok(()),
        }
    }

    /// What requests call it by.
    pub(crate) fn key(&self) -> &str {
        self.uri.as_deref().unwrap_or(&self.name)
    }

    pub(crate) fn is_read_only(&self) -> bool {
        self.effect == Some(Effect::ReadOnly)
    }

    /// Whether it is declared to change something.
    pub(crate) fn writes(&self) -> bool {
        self.effect.is_some() && !self.is_read_only()
    }

    /// The input schema as a tree, or null.
    pub(crate) fn schema(&self) -> Value {
        self.input
            .as_ref()
            .and_then(|input| serde_json::from_str(input.schema().get()).ok())
            .unwrap_or_default()
    }
}

fn read_input(definition: &Definition, wants_reason: bool) -> Result<Option<Input>, String> {
    let input = match (&definition.input_model, &definition.input_schema) {
        (Some(model), _) => Input::from_model(model)?,
        (None, Some(schema)) => Input::from_schema(schema)?,
        (None, None) => return Ok(None),
    };
    if wants_reason { input.with_reason().map(Some) } else { Ok(Some(input)) }
}

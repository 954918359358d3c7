//! Shortens a long list of tools by saying each thing once. What a tool accepts does not change.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use bytes::Bytes;
use foldhash::HashMap;
use graft_schema::fold;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Item;
use crate::revision::Revision;

/// Callers with the same rights get the same list, so few are kept.
const LISTS_KEPT: usize = 8;
/// A description up to this long that holds no digit only names its input.
const LONGEST_LABEL: usize = 40;
/// A schema past this size is a whole entity with its relations.
const LARGE_SCHEMA: usize = 2000;
/// What applications fill in by themselves, and entities inherit.
const BOOKKEEPING: &str = "createby createdby updateby updatedby modifiedby lastmodifiedby createtime updatetime \
    modifytime createdat updatedat createdate createddate updatedate lastmodifieddate gmtcreate gmtmodified";
/// Such an input is taken for inherited if so many tools have it.
const INHERITED_BY: usize = 10;

/// Each step includes those before it. The least loss comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    LabelsOnce,
    RelationsByName,
    NoBookkeeping,
    DescriptionsOnce,
}

struct Kept {
    tools: Vec<Weak<Item>>,
    revision: Revision,
    entries: Bytes,
}

/// The lists that were condensed last.
#[derive(Default)]
pub(crate) struct CondensedLists(Mutex<VecDeque<Kept>>);

impl CondensedLists {
    pub(crate) fn find(&self, tools: &[Arc<Item>], revision: Revision) -> Option<Bytes> {
        let is_same = |kept: &&Kept| {
            kept.revision == revision && kept.tools.iter().map(Weak::as_ptr).eq(tools.iter().map(Arc::as_ptr))
        };
        self.0.lock().iter().find(is_same).map(|kept| kept.entries.clone())
    }

    /// The tools' entries with commas between them, after as few steps as bring them within `budget`, or all.
    pub(crate) fn make(&self, tools: &[Arc<Item>], revision: Revision, budget: usize) -> Bytes {
        let mut entries = Bytes::new();
        for step in [Step::LabelsOnce, Step::RelationsByName, Step::NoBookkeeping, Step::DescriptionsOnce] {
            entries = condensed(tools, revision, step).into();
            if entries.len() <= budget {
                break;
            }
        }
        let mut kept = self.0.lock();
        kept.truncate(LISTS_KEPT - 1);
        kept.push_front(Kept {
            tools: tools.iter().map(Arc::downgrade).collect(),
            revision,
            entries: entries.clone(),
        });
        entries
    }
}

fn condensed(tools: &[Arc<Item>], revision: Revision, step: Step) -> Vec<u8> {
    // A hand-written schema is listed as it was written.
    let generated =
        |tool: &Arc<Item>| tool.is_modelled.then(|| serde_json::from_str(tool.listed_schema()).ok())?;
    let mut schemas: Vec<Option<Value>> = tools.iter().map(generated).collect();
    let mut takers = HashMap::<String, usize>::default();
    for name in schemas
        .iter()
        .flatten()
        .filter_map(|schema| schema["properties"].as_object())
        .flat_map(|all| all.keys())
    {
        *takers.entry(name.clone()).or_default() += 1;
    }
    takers.retain(|name, count| {
        *count >= INHERITED_BY && BOOKKEEPING.split(' ').any(|known| known == fold(name))
    });
    let mut said = HashMap::default();
    let entries = tools.iter().zip(&mut schemas).map(|(tool, schema)| {
        let Some(schema) = schema.as_mut() else { return tool.listed(revision).to_vec() };
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let is_large = tool.listed_schema().len() > LARGE_SCHEMA;
        if let Some(inputs) = schema["properties"].as_object_mut() {
            inputs.retain(|name, input| {
                // Clients must see an input that they are to repeat in a header.
                if required.contains(&json!(name)) || !tool.mirrors.is_empty() {
                    return true;
                }
                if step >= Step::RelationsByName && is_large {
                    name_only(input);
                }
                step < Step::NoBookkeeping || !takers.contains_key(name)
            });
        }
        say_once(schema, &mut said, step);
        tool.entry_with(revision, tool.description.as_deref(), &schema.to_string())
    });
    entries.collect::<Vec<_>>().join(&b',')
}

/// Puts the names of a bean's properties, or of a list's beans', in place of their schemas.
fn name_only(input: &mut Value) {
    let bean = if input.get("items").is_some() { &mut input["items"] } else { input };
    let Some(properties) =
        bean.get_mut("properties").and_then(Value::as_object_mut).filter(|all| !all.is_empty())
    else {
        return;
    };
    let names: Vec<_> = std::mem::take(properties).into_iter().map(|(name, _)| name).collect();
    let own = bean["description"]
        .as_str()
        .map_or(String::new(), |text| format!("{}. ", text.trim_end_matches('.')));
    bean["description"] = json!(format!("{own}Has the properties {}.", names.join(", ")));
    bean.as_object_mut().map(|keywords| keywords.shift_remove("required"));
}

/// Leaves out a description if it is what was last said of that name, so that no input takes on another's meaning.
fn say_once(schema: &mut Value, said: &mut HashMap<String, String>, step: Step) {
    for (name, input) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if let Some(text) = input["description"].as_str() {
            let is_label =
                text.len() <= LONGEST_LABEL && !text.contains(|letter: char| letter.is_ascii_digit());
            let is_repeat = said.insert(name.clone(), text.to_owned()).is_some_and(|last| last == text);
            if is_repeat && (is_label || step == Step::DescriptionsOnce) {
                input.as_object_mut().map(|keywords| keywords.shift_remove("description"));
            }
        }
        say_once(input, said, step);
    }
    if let Some(items) = schema.get_mut("items") {
        say_once(items, said, step);
    }
}

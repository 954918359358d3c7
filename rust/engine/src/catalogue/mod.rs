//! The tools, resources and prompts on offer. Readers see a snapshot and take no lock.

mod item;
mod listing;
mod mirror;
mod template;

use std::sync::Arc;

use arc_swap::ArcSwap;
use foldhash::HashMap;
use parking_lot::Mutex;
use serde::Deserialize;

use crate::changes::Change;
use crate::guard::Guard;
use crate::host::OperationId;

use item::Definition;
pub(crate) use item::{Item, Kind, TaskMode};
pub(crate) use mirror::header_text;

/// The arguments of the `add` and `check` commands.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Additions {
    tools: Vec<Definition>,
    resources: Vec<Definition>,
    prompts: Vec<Definition>,
}

/// The arguments of the `remove` command.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Removal {
    Tool(String),
    /// A URI, or a template as it was written.
    Resource(String),
    Prompt(String),
}

/// The items of one kind, in the order in which they were added.
#[derive(Clone, Default)]
struct Shelf {
    items: Vec<Arc<Item>>,
    by_key: HashMap<Arc<str>, Arc<Item>>,
}

#[derive(Clone, Default)]
struct Shelves {
    by_kind: [Shelf; 4],
    /// How many items there have ever been.
    added: u64,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    shelves: ArcSwap<Shelves>,
    changing: Mutex<()>,
}

/// Some items of a list, and where the rest starts.
pub(crate) struct Page {
    pub(crate) items: Vec<Arc<Item>>,
    pub(crate) next: Option<u64>,
}

impl Catalogue {
    pub(crate) fn find(&self, kind: Kind, key: &str) -> Option<Arc<Item>> {
        self.shelves.load().by_kind[kind as usize].by_key.get(key).cloned()
    }

    /// A resource or a template, by its URI as it was written.
    pub(crate) fn find_resource(&self, uri: &str) -> Option<Arc<Item>> {
        self.find(Kind::Resource, uri).or_else(|| self.find(Kind::Template, uri))
    }

    /// The resource at a URI, or else the first template that matches it, with its variables as JSON.
    pub(crate) fn locate(&self, uri: &str) -> Option<(Arc<Item>, Option<String>)> {
        if let Some(resource) = self.find(Kind::Resource, uri) {
            return Some((resource, None));
        }
        let shelves = self.shelves.load();
        shelves.by_kind[Kind::Template as usize].items.iter().find_map(|item| {
            let variables = item.template.as_ref()?.match_uri(uri)?;
            Some((item.clone(), Some(variables.to_string())))
        })
    }

    /// Up to `size` items after the one numbered `after`; `None` if no item ever had that number.
    pub(crate) fn page(&self, kind: Kind, after: u64, size: usize) -> Option<Page> {
        let shelves = self.shelves.load();
        let items = &shelves.by_kind[kind as usize].items;
        let rest = &items[items.partition_point(|item| item.number <= after)..];
        let next = (rest.len() > size).then(|| rest[size - 1].number);
        (after <= shelves.added).then(|| Page { items: rest.iter().take(size).cloned().collect(), next })
    }

    /// Adds everything or, if there is any problem or `commit` is false, nothing. Gives the lists that grow.
    pub(crate) fn add(
        &self,
        additions: Additions,
        guard: &Guard,
        commit: bool,
    ) -> Result<Vec<Change>, Vec<String>> {
        let _changing = self.changing.lock();
        let mut shelves = Shelves::clone(&self.shelves.load());
        let (mut problems, mut changes) = (Vec::new(), Vec::new());
        let Additions { tools, resources, prompts } = additions;
        for (kind, definitions) in [(Kind::Tool, tools), (Kind::Resource, resources), (Kind::Prompt, prompts)]
        {
            changes.extend((!definitions.is_empty()).then(|| kind.change()));
            for definition in definitions {
                shelves.added += 1;
                let item = Item::new(kind, definition, shelves.added, guard);
                problems.extend(item.and_then(|item| shelves.insert(item)).err().into_iter().flatten());
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        if commit {
            self.shelves.store(Arc::new(shelves));
        }
        Ok(changes)
    }

    /// Gives the list that shrank and the operations that are no longer needed, if the item was there.
    pub(crate) fn remove(&self, removal: &Removal) -> Option<(Change, Vec<OperationId>)> {
        let _changing = self.changing.lock();
        let item = match removal {
            Removal::Tool(name) => self.find(Kind::Tool, name),
            Removal::Resource(uri) => self.find_resource(uri),
            Removal::Prompt(name) => self.find(Kind::Prompt, name),
        }?;
        let mut shelves = Shelves::clone(&self.shelves.load());
        let shelf = &mut shelves.by_kind[item.kind as usize];
        shelf.by_key.remove(item.key());
        shelf.items.retain(|kept| kept.number != item.number);
        self.shelves.store(Arc::new(shelves));
        let operations = item.completers.values().copied().chain([item.operation]).chain(item.entry.check());
        Some((item.kind.change(), operations.collect()))
    }
}

impl Shelves {
    fn insert(&mut self, item: Item) -> Result<(), Vec<String>> {
        let shelf = &mut self.by_kind[item.kind as usize];
        let key = Arc::<str>::from(item.key());
        if shelf.by_key.contains_key(&key) {
            let (noun, identity) = (item.kind.noun(), if item.uri.is_some() { "URI" } else { "name" });
            return Err(vec![format!(
                "Two {noun}s have the {identity} \"{key}\". Give one of them another."
            )]);
        }
        let item = Arc::new(item);
        shelf.items.push(item.clone());
        shelf.by_key.insert(key, item);
        Ok(())
    }
}

//! The tools, resources and prompts on offer. Readers see a snapshot and take no lock.

mod condense;
mod item;
mod listing;
mod mirror;
mod own;
mod replace;
mod searchable;
mod template;

use std::sync::{Arc, OnceLock};

use arc_swap::ArcSwap;
use foldhash::HashMap;
use parking_lot::Mutex;
use serde::Deserialize;

use crate::changes::Change;
use crate::context::OperationId;
use crate::item_kind::ItemKind;
use crate::policy::{Policy, PolicySettings};
use crate::settings::ProtocolSettings;
use condense::CondensedLists;
use item::Definition;
use replace::Retired;
use searchable::Searchable;

pub(crate) use item::{Item, TaskMode};
pub(crate) use mirror::header_text;
pub(crate) use own::OwnTool;
pub(crate) use searchable::overview;

/// The most tools that every well-known client takes.
const PORTABLE_TOOLS: usize = 40;

/// The arguments of the `add` and `check` commands.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Additions {
    tools: Vec<Definition>,
    resources: Vec<Definition>,
    prompts: Vec<Definition>,
    /// Tools that go in the same step.
    replaces: Vec<String>,
    /// The keys and writers that hold from that step on.
    callers: Option<PolicySettings>,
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
struct ItemList {
    items: Vec<Arc<Item>>,
    by_key: HashMap<Arc<str>, Arc<Item>>,
}

#[derive(Clone, Default)]
struct Snapshot {
    by_kind: [ItemList; 4],
    /// How many items there have ever been.
    added: u64,
    /// Made for the first search, and dropped with any change.
    searchable: OnceLock<Arc<Searchable>>,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    snapshot: ArcSwap<Snapshot>,
    changing: Mutex<()>,
    retired: Retired,
    own: Vec<Arc<Item>>,
    pub(crate) condensed: CondensedLists,
}

/// Some items of a list, and where the rest starts.
pub(crate) struct Page {
    pub(crate) items: Vec<Arc<Item>>,
    pub(crate) next: Option<u64>,
}

impl Catalogue {
    /// It starts with none but the server's own tools.
    pub(crate) fn new(settings: &ProtocolSettings, policy: &Policy) -> Self {
        Self { own: OwnTool::items(settings, policy), ..Self::default() }
    }

    /// The server's own tools, which `find`, `page` and `tools` leave out.
    pub(crate) fn own_tools(&self) -> &[Arc<Item>] {
        &self.own
    }

    pub(crate) fn own(&self, name: &str) -> Option<Arc<Item>> {
        self.own.iter().find(|tool| tool.name == name).cloned()
    }

    pub(crate) fn tools(&self) -> Vec<Arc<Item>> {
        self.snapshot.load().by_kind[ItemKind::Tool as usize].items.clone()
    }

    /// The tools for search, if they have been indexed since their last change.
    pub(crate) fn indexed(&self) -> Option<Arc<Searchable>> {
        self.snapshot.load().searchable.get().cloned()
    }

    /// The same, in any case. It may take a while.
    pub(crate) fn index(&self) -> Arc<Searchable> {
        let snapshot = self.snapshot.load_full();
        let tools = || snapshot.by_kind[ItemKind::Tool as usize].items.clone();
        snapshot.searchable.get_or_init(|| Arc::new(Searchable::new(tools()))).clone()
    }

    pub(crate) fn find(&self, kind: ItemKind, key: &str) -> Option<Arc<Item>> {
        self.snapshot.load().by_kind[kind as usize].by_key.get(key).cloned()
    }

    /// A resource or a template, by its URI as it was written.
    pub(crate) fn find_resource(&self, uri: &str) -> Option<Arc<Item>> {
        self.find(ItemKind::Resource, uri).or_else(|| self.find(ItemKind::Template, uri))
    }

    /// The resource at a URI, or else the first template that matches it, with its variables as JSON.
    pub(crate) fn locate(&self, uri: &str) -> Option<(Arc<Item>, Option<String>)> {
        if let Some(resource) = self.find(ItemKind::Resource, uri) {
            return Some((resource, None));
        }
        let snapshot = self.snapshot.load();
        snapshot.by_kind[ItemKind::Template as usize].items.iter().find_map(|item| {
            let variables = item.template.as_ref()?.match_uri(uri)?;
            Some((item.clone(), Some(variables.to_string())))
        })
    }

    /// Up to `size` items after the one numbered `after`; `None` if no item ever had that number.
    pub(crate) fn page(&self, kind: ItemKind, after: u64, size: usize) -> Option<Page> {
        let snapshot = self.snapshot.load();
        let items = &snapshot.by_kind[kind as usize].items;
        let rest = &items[items.partition_point(|item| item.number <= after)..];
        let next = (rest.len() > size).then(|| rest[size - 1].number);
        (after <= snapshot.added).then(|| Page { items: rest.iter().take(size).cloned().collect(), next })
    }

    /// Adds everything or, if there is any problem or `commit` is false, nothing. Gives the lists that grow.
    pub(crate) fn add(
        &self,
        additions: Additions,
        policy: &Policy,
        commit: bool,
    ) -> Result<Vec<Change>, Vec<String>> {
        let _changing = self.changing.lock();
        let mut snapshot = self.snapshot.load().to_change();
        let (mut problems, mut changes) = (Vec::new(), Vec::new());
        let Additions { tools, resources, prompts, replaces, callers } = additions;
        let callers = callers.map(|callers| policy.propose_callers(&callers, &mut problems));
        let replaced = snapshot.take_tools(&replaces);
        changes.extend(
            (tools.is_empty() && (!replaced.is_empty() || callers.is_some())).then_some(Change::Tools),
        );
        for (kind, definitions) in
            [(ItemKind::Tool, tools), (ItemKind::Resource, resources), (ItemKind::Prompt, prompts)]
        {
            changes.extend((!definitions.is_empty()).then(|| kind.change()));
            for definition in definitions {
                snapshot.added += 1;
                let item = Item::new(kind, definition, snapshot.added, policy);
                let item = item.map(|item| replace::in_place_of(&replaced, item));
                problems.extend(item.and_then(|item| snapshot.insert(item)).err().into_iter().flatten());
            }
        }
        let tools = &snapshot.by_kind[ItemKind::Tool as usize];
        for own in
            self.own.iter().filter_map(|tool| tool.own).filter(|own| tools.by_key.contains_key(own.name()))
        {
            problems.push(format!(
                "{} adds a tool named {}. Give yours another name.",
                own.setting(),
                own.name()
            ));
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        if commit {
            let had_few = self.snapshot.load().by_kind[ItemKind::Tool as usize].items.len() <= PORTABLE_TOOLS;
            if had_few && tools.items.len() > PORTABLE_TOOLS && self.own(OwnTool::Search.name()).is_none() {
                tracing::info!(
                    "The server has {} tools. Some clients take only {PORTABLE_TOOLS}, and each takes up the model's \
                     context. With toolSearch() (tool-search: true), the model finds them as it needs them.",
                    tools.items.len()
                );
            }
            self.retired.add(&replaced, &snapshot);
            callers.into_iter().for_each(|callers| callers.accept());
            self.snapshot.store(Arc::new(snapshot));
        }
        Ok(changes)
    }

    /// Gives the list that shrank and the operations that are no longer needed, if the item was there.
    pub(crate) fn remove(&self, removal: &Removal) -> Option<(Change, Vec<OperationId>)> {
        let _changing = self.changing.lock();
        let item = match removal {
            Removal::Tool(name) => self.find(ItemKind::Tool, name),
            Removal::Resource(uri) => self.find_resource(uri),
            Removal::Prompt(name) => self.find(ItemKind::Prompt, name),
        }?;
        let mut snapshot = self.snapshot.load().to_change();
        let list = &mut snapshot.by_kind[item.kind as usize];
        list.by_key.remove(item.key());
        list.items.retain(|kept| kept.number != item.number);
        self.snapshot.store(Arc::new(snapshot));
        Some((item.kind.change(), replace::operations(&item)))
    }
}

impl Snapshot {
    fn to_change(&self) -> Self {
        Self { searchable: OnceLock::new(), ..self.clone() }
    }

    fn insert(&mut self, item: Item) -> Result<(), Vec<String>> {
        let list = &mut self.by_kind[item.kind as usize];
        let key = Arc::<str>::from(item.key());
        if list.by_key.contains_key(&key) {
            let (noun, identity) = (item.kind.noun(), if item.uri.is_some() { "URI" } else { "name" });
            return Err(vec![format!(
                "Two {noun}s have the {identity} \"{key}\". Give one of them another."
            )]);
        }
        let item = Arc::new(item);
        list.items.insert(list.items.partition_point(|other| other.number < item.number), item.clone());
        list.by_key.insert(key, item);
        Ok(())
    }
}

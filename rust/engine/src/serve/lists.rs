//! The four lists, a page at a time, with only what the caller may use.

use std::sync::Arc;

use bytes::Bytes;

use super::{Request, own};
use crate::catalogue::{Item, OwnTool};
use crate::item_kind::ItemKind;
use crate::rpc::{Fault, ResultWriter};

impl Request<'_> {
    pub(super) async fn visible(&self, items: Vec<Arc<Item>>) -> Vec<Arc<Item>> {
        let (permissions, host) = (&self.engine.policy.permissions, &self.peer.host);
        let mut items = permissions.visible(&self.peer.caller, items, |item| &item.entry, host).await;
        permissions.drop_refused(&mut items, |item| &item.entry, || self.context(false), host).await;
        items
    }
}

pub(super) async fn list(request: &Request<'_>, kind: ItemKind) -> Result<ResultWriter, Fault> {
    let (engine, revision) = (request.engine, request.client.revision);
    // Some clients start with an empty cursor.
    let cursor = request.params.cursor.as_deref().filter(|cursor| !cursor.is_empty());
    let after = cursor.map_or(Some(0), |cursor| cursor.parse().ok());
    let searches = kind == ItemKind::Tool && engine.settings.tool_search;
    let size = if searches { usize::MAX } else { engine.settings.page_size };
    let page = after.and_then(|after| engine.catalogue.page(kind, after, size));
    let page =
        page.ok_or_else(|| Fault::invalid_params("The cursor is not one of ours. List again without it."))?;
    let (mut items, mut unlisted) = (request.visible(page.items).await, Vec::new());
    if searches {
        (items, unlisted) = items.into_iter().partition(|item| item.pinned);
    }
    let bytes = items.iter().map(|item| item.listed(revision).len() + 1).sum();
    let mut result = request.result(bytes);
    result.key(kind.plural()).syntax("[");
    if kind == ItemKind::Tool && bytes > engine.settings.list_bytes {
        result.syntax(condensed(request, items).await?);
    } else {
        items.iter().for_each(|item| _ = result.syntax(item.listed(revision)));
    }
    let own = engine.catalogue.own_tools().iter().filter(|_| kind == ItemKind::Tool && page.next.is_none());
    for tool in own.filter(|tool| engine.policy.permissions.may_see(&request.peer.caller, &tool.entry)) {
        match tool.own {
            Some(OwnTool::Search) => result.syntax(own::search_entry(request, tool, &unlisted)),
            _ => result.syntax(tool.listed(revision)),
        };
    }
    result.syntax("]").optional("nextCursor", page.next.map(|number| number.to_string()));
    request.add_cache_hint(&mut result, engine.settings.list_cache_millis);
    Ok(result)
}

async fn condensed(request: &Request<'_>, tools: Vec<Arc<Item>>) -> Result<Bytes, Fault> {
    let (engine, revision) = (request.engine.clone(), request.client.revision);
    match engine.catalogue.condensed.find(&tools, revision) {
        Some(entries) => Ok(entries),
        None => {
            request
                .compute(move || {
                    engine.catalogue.condensed.make(&tools, revision, engine.settings.list_bytes)
                })
                .await
        }
    }
}

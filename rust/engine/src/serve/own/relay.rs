//! `call_read_tool` and `call_write_tool`, which only name the tool that a call is for.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::read_only_tool;
use crate::catalogue::{Item, OwnTool};
use crate::item_kind::ItemKind;
use crate::serve::{Call, Request};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Relay<'a> {
    name: String,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

/// The tool that a call to `relay` reaches, and its arguments. If there is none, the relay runs, to say why.
pub(in crate::serve) fn relayed<'a>(
    request: &Request<'a>,
    relay: &Item,
) -> Option<(Arc<Item>, Option<Cow<'a, str>>)> {
    let (engine, caller) = (request.engine, &request.peer.caller);
    let reads_only = match relay.own? {
        OwnTool::Search | OwnTool::Query => return None,
        own => own == OwnTool::CallRead,
    };
    let sent =
        request.params.arguments.filter(|_| engine.policy.permissions.may_see(caller, &relay.entry))?;
    let (name, arguments) = match serde_json::from_str(sent) {
        Ok(Relay { name, arguments }) => (name, arguments.map(|json| Cow::Borrowed(json.get()))),
        // Clients add keys of their own, and models spell ours in their own way.
        Err(_) => {
            let (input, mut memory) =
                (relay.input.as_ref()?, engine.services.budget.of(caller.holder).nothing());
            let tidy =
                input.to_json(&input.check_within(Some(sent), &mut |bytes| memory.resize(bytes)).ok()?);
            let Relay { name, arguments } = serde_json::from_str(&tidy).ok()?;
            (name, arguments.map(|json| Cow::Owned(json.get().to_owned())))
        }
    };
    let own = || {
        engine
            .catalogue
            .own(name.trim())
            .filter(|it| matches!(it.own, Some(OwnTool::Search | OwnTool::Query)))
    };
    let tool = engine.catalogue.find(ItemKind::Tool, name.trim()).or_else(own)?;
    (tool.is_read_only() || !reads_only).then_some((tool, arguments))
}

/// Why a call with these checked arguments reached no tool.
pub(super) async fn refusal(request: &Request<'_>, call: &Call, arguments: &str) -> String {
    let name = serde_json::from_str(arguments).map_or(String::new(), |relay: Relay<'_>| relay.name);
    let found = read_only_tool(request, call, &name).await;
    found.map_or_else(|why| why, |tool| format!("{} did not run. Try again.", tool.name))
}

//! An item's entry in a list, with only what a revision allows.

use serde_json::{Value, json};

use super::item::Item;
use crate::item_kind::ItemKind;
use crate::policy::Effect;
use crate::revision::Revision;
use crate::rpc::Writer;

const NO_ARGUMENTS: &str = r#"{"type":"object","properties":{}}"#;

impl Item {
    pub(crate) fn listed(&self, revision: Revision) -> &[u8] {
        self.listed[revision as usize].get_or_init(|| {
            let mut entry = Writer::opening("{");
            entry.key("name").string(&self.name);
            entry.optional("title", self.title.as_ref().filter(|_| revision.has_titles()));
            entry.optional("description", self.description.as_ref());
            match self.kind {
                ItemKind::Tool => self.list_tool(&mut entry, revision),
                ItemKind::Resource => entry.key("uri").string(self.key()),
                ItemKind::Template => entry.key("uriTemplate").string(self.key()),
                ItemKind::Prompt => entry.key("arguments").value(&self.prompt_arguments()),
            };
            entry.optional("mimeType", self.mime_type.as_ref());
            entry.optional(
                "icons",
                Some(&self.icons).filter(|icons| revision.has_icons() && !icons.is_empty()),
            );
            entry.optional("_meta", self.meta.as_ref().filter(|_| revision.has_meta_on_items())).syntax("}");
            entry.into_bytes()
        })
    }

    fn list_tool<'a>(&self, entry: &'a mut Writer, revision: Revision) -> &'a mut Writer {
        let own_schema = self.input.as_ref().map_or(NO_ARGUMENTS, |input| input.schema().get());
        entry.key("inputSchema").raw(self.marked_schema.as_deref().unwrap_or(own_schema));
        entry.optional(
            "outputSchema",
            self.output_schema.as_ref().filter(|_| revision.has_structured_content()),
        );
        entry.optional("annotations", revision.has_tool_hints().then(|| self.hints()))
    }

    // A tool that declares nothing gets the protocol's cautious defaults, so that clients ask before calling it.
    fn hints(&self) -> Value {
        let read_only = self.effect == Some(Effect::ReadOnly);
        let mut hints = json!({
            "readOnlyHint": read_only,
            "destructiveHint": matches!(self.effect, None | Some(Effect::Destructive)),
            "idempotentHint": read_only || self.idempotent,
            "openWorldHint": !self.closed_world,
        });
        if let Some(title) = &self.title {
            hints["title"] = json!(title);
        }
        hints
    }

    fn prompt_arguments(&self) -> Vec<Value> {
        let schema = self.schema();
        let is_required =
            |name: &str| schema["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name));
        let describe = |(name, property): (&String, &Value)| {
            let mut argument = json!({"name": name, "required": is_required(name)});
            if let Some(description) = property.get("description") {
                argument["description"] = description.clone();
            }
            argument
        };
        schema["properties"].as_object().into_iter().flatten().map(describe).collect()
    }
}

//! An item's entry in a list, with only what a revision allows.

use serde_json::{Map, Value, json};

use super::item::Item;
use crate::item_kind::ItemKind;
use crate::policy::Effect;
use crate::revision::Revision;
use crate::rpc::Writer;

const NO_ARGUMENTS: &str = r#"{"type":"object","properties":{}}"#;

impl Item {
    pub(crate) fn listed(&self, revision: Revision) -> &[u8] {
        self.listed[revision as usize]
            .get_or_init(|| self.entry_with(revision, self.description.as_deref(), self.listed_schema()))
    }

    pub(crate) fn entry_with(&self, revision: Revision, description: Option<&str>, schema: &str) -> Vec<u8> {
        let mut entry = Writer::opening("{");
        entry.key("name").string(&self.name);
        entry.optional("title", self.title.as_ref().filter(|_| revision.has_titles()));
        entry.optional("description", description);
        match self.kind {
            ItemKind::Tool => self.list_tool(&mut entry, revision, schema),
            ItemKind::Resource => entry.key("uri").string(self.key()),
            ItemKind::Template => entry.key("uriTemplate").string(self.key()),
            ItemKind::Prompt => entry.key("arguments").value(&self.prompt_arguments()),
        };
        entry.optional("mimeType", self.mime_type.as_ref());
        entry.optional("icons", Some(&self.icons).filter(|icons| revision.has_icons() && !icons.is_empty()));
        entry.optional("_meta", self.meta.as_ref().filter(|_| revision.has_meta_on_items())).syntax("}");
        entry.into_bytes()
    }

    pub(crate) fn input_schema(&self) -> &str {
        self.input.as_ref().map_or(NO_ARGUMENTS, |input| input.schema().get())
    }

    pub(crate) fn listed_schema(&self) -> &str {
        self.marked_schema.as_deref().unwrap_or(self.input_schema())
    }

    fn list_tool<'a>(&self, entry: &'a mut Writer, revision: Revision, schema: &str) -> &'a mut Writer {
        entry.key("inputSchema").raw(schema);
        entry.optional(
            "outputSchema",
            self.output_schema.as_ref().filter(|_| revision.has_structured_content()),
        );
        entry.optional(
            "annotations",
            Some(self.hints(revision)).filter(|hints| revision.has_tool_hints() && !hints.is_empty()),
        )
    }

    /// Only what was declared. The protocol's defaults are cautious, so clients ask before calling any other tool.
    fn hints(&self, revision: Revision) -> Map<String, Value> {
        let (reads, writes) = (self.is_read_only(), self.writes());
        let hints = [
            ("readOnlyHint", reads.then_some(json!(true))),
            ("destructiveHint", writes.then_some(json!(self.effect == Some(Effect::Destructive)))),
            ("idempotentHint", (self.idempotent && !reads).then_some(json!(true))),
            ("openWorldHint", self.closed_world.then_some(json!(false))),
            ("title", self.title.as_ref().filter(|_| !revision.has_titles()).map(|title| json!(title))),
        ];
        hints.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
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

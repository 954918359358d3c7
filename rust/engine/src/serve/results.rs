//! The host's reply as a result, with only what the client's revision allows.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::Call;
use crate::host::Reply;
use crate::item_kind::ItemKind;
use crate::revision::Revision;
use crate::rpc::{Fault, ResultWriter, Writer};

/// The key in a resource's `_meta` for the note on what it lacks.
pub(super) const WITHHELD: &str = "io.github.mcpgraft/withheld";

/// A tool's `Reply::Json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult<'a> {
    #[serde(borrow)]
    content: Vec<&'a RawValue>,
    structured_content: Option<&'a RawValue>,
    meta: Option<Box<Map<String, Value>>>,
}

/// A `Reply::Json` of any kind of item that is a text, and a note on what it lacks.
#[derive(Deserialize)]
struct Noted<'a> {
    #[serde(borrow)]
    json: &'a RawValue,
    note: String,
}

/// A prompt's `Reply::Json` is a list of these.
#[derive(Deserialize)]
struct PromptMessage<'a> {
    role: &'a RawValue,
    #[serde(borrow)]
    content: &'a RawValue,
}

/// A resource's `Reply::Json` is a list of these. An empty one means that there is no such resource.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Contents<'a> {
    uri: Option<String>,
    mime_type: Option<String>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    blob: Option<&'a RawValue>,
}

impl Call {
    /// `name` is the URI for a resource.
    pub(crate) fn write_result(
        &self,
        id: Option<&RawValue>,
        name: &str,
        reply: &Reply,
    ) -> Result<ResultWriter, Fault> {
        let (Reply::Text(text)
        | Reply::Structured(text)
        | Reply::Json(text)
        | Reply::Failed(text)
        | Reply::Asked(text)
        | Reply::Error(text)) = reply;
        // JSON inside a string grows by the backslashes before its quotes.
        let mut result = ResultWriter::new(id, text.len() + text.len() / 4);
        let revision = self.context.client.revision;
        match (self.item.kind, reply) {
            (_, Reply::Json(json)) if json.starts_with(r#"{"json":"#) => {
                let Noted { json, note } = parse(json)?;
                self.write_text(&mut result, name, json.get(), Some(&note));
            }
            (ItemKind::Tool, Reply::Json(json)) => write_tool_result(&mut result, parse(json)?, revision),
            (ItemKind::Tool, _) => {
                write_text_block(result.key("content").syntax("["), text).syntax("]");
                result.key("isError").syntax(if matches!(reply, Reply::Failed(_)) {
                    "true"
                } else {
                    "false"
                });
                if matches!(reply, Reply::Structured(_)) && revision.has_structured_content() {
                    result.key("structuredContent").raw(text);
                }
            }
            (_, Reply::Failed(reason)) => return Err(Fault::internal(reason)),
            (ItemKind::Prompt, Reply::Json(json)) => {
                self.open_messages(&mut result);
                for PromptMessage { role, content } in parse::<Vec<_>>(json)? {
                    let message = result.syntax("{").key("role").raw(role.get()).key("content");
                    write_block(message, content, revision).syntax("}");
                }
                result.syntax("]");
            }
            (ItemKind::Resource | ItemKind::Template, Reply::Json(json)) => {
                self.write_contents(&mut result, name, parse(json)?)?
            }
            _ => self.write_text(&mut result, name, text, None),
        }
        Ok(result)
    }

    fn open_messages(&self, result: &mut Writer) {
        result.optional("description", self.item.description.as_ref()).key("messages").syntax("[");
    }

    /// A successful result that is one text, and perhaps a note on what that lacks.
    fn write_text(&self, result: &mut ResultWriter, uri: &str, text: &str, note: Option<&str>) {
        let texts = [text].into_iter().chain(note);
        match self.item.kind {
            ItemKind::Tool => {
                result.key("isError").syntax("false").key("content").syntax("[");
                texts.for_each(|text| _ = write_text_block(result, text));
            }
            ItemKind::Prompt => {
                self.open_messages(result);
                for text in texts {
                    write_text_block(result.syntax(r#"{"role":"user","content":"#), text).syntax("}");
                }
            }
            ItemKind::Resource | ItemKind::Template => {
                // Clients join a resource's contents into one document.
                result.meta = note.map(|note| Box::new(Map::from_iter([(WITHHELD.to_owned(), note.into())])));
                result.key("contents").syntax("[");
                self.open_contents(result, uri, None, "text/plain").key("text").string(text).syntax("}");
            }
        }
        result.syntax("]");
    }

    fn write_contents(&self, result: &mut Writer, uri: &str, all: Vec<Contents<'_>>) -> Result<(), Fault> {
        if all.is_empty() {
            return Err(Fault::resource_not_found(uri, self.context.client.revision));
        }
        result.key("contents").syntax("[");
        for contents in all {
            let (key, value, usual_type) = match contents.blob {
                Some(blob) => ("blob", blob.get(), "application/octet-stream"),
                None => ("text", contents.text.map_or("\"\"", RawValue::get), "text/plain"),
            };
            let uri = contents.uri.as_deref().unwrap_or(uri);
            self.open_contents(result, uri, contents.mime_type.as_deref(), usual_type)
                .key(key)
                .syntax(value)
                .syntax("}");
        }
        result.syntax("]");
        Ok(())
    }

    fn open_contents<'a>(
        &self,
        result: &'a mut Writer,
        uri: &str,
        own_type: Option<&str>,
        usual_type: &str,
    ) -> &'a mut Writer {
        let mime_type = own_type.or(self.item.mime_type.as_deref()).unwrap_or(usual_type);
        // MCP Apps reads a page's security policy from here.
        let meta = self.item.meta.as_ref().filter(|_| self.context.client.revision.has_meta_on_items());
        result.syntax("{").key("uri").string(uri).key("mimeType").string(mime_type).optional("_meta", meta)
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Fault> {
    serde_json::from_str(json)
        .map_err(|cause| Fault::internal(format!("It ran, but its result cannot be sent: {cause}.")))
}

fn write_tool_result(result: &mut ResultWriter, whole: ToolResult<'_>, revision: Revision) {
    result.key("content").syntax("[");
    for block in whole.content {
        write_block(result, block, revision);
    }
    result.syntax("]").key("isError").syntax("false");
    result.optional(
        "structuredContent",
        whole.structured_content.filter(|_| revision.has_structured_content()),
    );
    result.meta = whole.meta;
}

fn write_text_block<'a>(writer: &'a mut Writer, text: &str) -> &'a mut Writer {
    writer.syntax(r#"{"type":"text","text":"#).string(text).syntax("}")
}

/// A block that the revision lacks becomes the nearest that it has.
fn write_block<'a>(writer: &'a mut Writer, json: &RawValue, revision: Revision) -> &'a mut Writer {
    if revision.has_resource_links() {
        return writer.raw(json.get());
    }
    let block: Value = serde_json::from_str(json.get()).unwrap_or_default();
    let text = |member: &str| block[member].as_str().unwrap_or_default();
    match text("type") {
        "resource_link" => write_text_block(writer, &format!("{}: {}", text("name"), text("uri"))),
        "audio" if !revision.has_audio() => {
            let resource = json!({"uri": "audio:result", "mimeType": text("mimeType"), "blob": text("data")});
            writer.value(&json!({"type": "resource", "resource": resource}))
        }
        _ => writer.raw(json.get()),
    }
}

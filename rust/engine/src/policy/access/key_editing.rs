//! The `key` command's changes to a key file. What it writes has passed the server's own reader.

use std::collections::{BTreeMap, HashSet};

use data_encoding::HEXLOWER;
use ring::rand::SystemRandom;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::keys::{FORMAT_VERSION, KeyTable, add_set, expiry, text_of};
use crate::caller::{Caller, KEY};
use crate::policy::digest::Digest;
use crate::policy::scopes::{ScopeTree, is_scope};

/// So many digits of a key's hash tell it from its holder's others.
const ID_LENGTH: usize = 8;
/// What spreadsheets put above a column of names.
const HEADINGS: [&str; 8] = ["name", "names", "user", "users", "username", "login", "用户名", "账号"];

type Key = Map<String, Value>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Action {
    Add,
    List,
    Revoke,
}

#[derive(Deserialize)]
struct Edit {
    action: Action,
    #[serde(default)]
    names: Vec<String>,
    /// A file of further names, in Base64.
    list: Option<String>,
    #[serde(default)]
    scopes: Vec<String>,
    expires: Option<String>,
    note: Option<String>,
    /// Revokes only the key that has this id.
    id: Option<String>,
}

/// Gives `{file, keys}`: the file's new text, and the keys that were added, listed or revoked. No bytes are no keys.
pub fn edit_key_file(arguments: &[u8], file: &[u8]) -> Result<Value, String> {
    let edit: Edit = serde_json::from_slice(arguments).map_err(|error| error.to_string())?;
    let mut keys = read(file).map_err(|fault| format!("The key file cannot be used: {fault}"))?;
    let shown = match edit.action {
        Action::List => keys.iter().map(shown).collect(),
        Action::Add => edit.add(&mut keys)?,
        Action::Revoke => edit.revoke(&mut keys)?,
    };
    let lines: Vec<_> = keys.iter().map(|key| format!("\n  {}", json!(key))).collect();
    let file = format!("{{\"version\": {FORMAT_VERSION}, \"keys\": [{}\n]}}\n", lines.join(","));
    Ok(json!({"file": file, "keys": shown}))
}

fn read(file: &[u8]) -> Result<Vec<Key>, String> {
    #[derive(Deserialize)]
    struct Keys {
        keys: Vec<Key>,
    }
    let text = text_of(file);
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    add_set(&mut KeyTable::default(), file, &ScopeTree(BTreeMap::new()))?;
    serde_json::from_str(&text).map(|Keys { keys }| keys).map_err(|error| error.to_string())
}

fn text<'k>(key: &'k Key, field: &str) -> &'k str {
    key.get(field).and_then(Value::as_str).unwrap_or_default()
}

fn id_of(key: &Key) -> String {
    text(key, "sha256")[..ID_LENGTH].to_lowercase()
}

fn shown(key: &Key) -> Key {
    let mut shown = key.clone();
    shown.remove("sha256");
    shown.insert("id".into(), id_of(key).into());
    shown
}

impl Edit {
    fn add(&self, keys: &mut Vec<Key>) -> Result<Vec<Key>, String> {
        self.expires.as_deref().map(expiry).transpose()?;
        if let Some(scope) = self.scopes.iter().find(|scope| !is_scope(scope)) {
            return Err(format!(
                "The scope {scope:?} must be printable ASCII with no space, quote or backslash."
            ));
        }
        let add = |name: String| {
            Caller::named(KEY, &name).map_err(|fault| format!("{name:?}: {fault}"))?;
            let random = ring::rand::generate::<[u8; 32]>(&SystemRandom::new());
            let secret =
                HEXLOWER.encode(&random.map_err(|_| "The system gives no random numbers.")?.expose());
            let fields = [
                ("name", Some(json!(name))),
                ("sha256", Some(json!(HEXLOWER.encode(&Digest::of(secret.as_bytes()).0)))),
                ("scopes", (!self.scopes.is_empty()).then(|| json!(self.scopes))),
                ("expires", self.expires.as_deref().map(Value::from)),
                ("note", self.note.as_deref().map(Value::from)),
            ];
            let key: Key =
                fields.into_iter().filter_map(|(field, value)| Some((field.into(), value?))).collect();
            let mut added = shown(&key);
            added.insert("key".into(), secret.into());
            keys.push(key);
            Ok(added)
        };
        self.all_names()?.into_iter().map(add).collect()
    }

    fn revoke(&self, keys: &mut Vec<Key>) -> Result<Vec<Key>, String> {
        let names = self.all_names()?;
        let wanted: HashSet<&str> = names.iter().map(String::as_str).collect();
        let has_id = |key: &Key| self.id.as_ref().is_none_or(|id| id.eq_ignore_ascii_case(&id_of(key)));
        let revoked: Vec<_> =
            keys.extract_if(.., |key| wanted.contains(text(key, "name")) && has_id(key)).collect();
        let found: HashSet<&str> = revoked.iter().map(|key| text(key, "name")).collect();
        let missing: Vec<_> = names.iter().filter(|name| !found.contains(name.as_str())).collect();
        if missing.is_empty() {
            return Ok(revoked.iter().map(shown).collect());
        }
        let which = self.id.as_ref().map_or(String::new(), |id| format!(" with the id {id}"));
        Err(format!(
            "No key{which} belongs to {missing:?}, so nothing was revoked. \"key list\" shows the names."
        ))
    }

    /// Each once, in order.
    fn all_names(&self) -> Result<Vec<String>, String> {
        let list = data_encoding::BASE64.decode(self.list.as_deref().unwrap_or_default().as_bytes());
        let mut names: Vec<_> = self.names.iter().map(|name| name.trim().to_owned()).collect();
        names.extend(names_in(&text_of(&list.map_err(|error| error.to_string())?))?);
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        if names.is_empty() { Err("Name a user, or a list of them with --from.".into()) } else { Ok(names) }
    }
}

/// The first column of each line.
fn names_in(list: &str) -> Result<Vec<String>, String> {
    if list.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        return Err("The list of names is not UTF-8. Save it as that.".into());
    }
    let lines = list.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
    let cells = lines.map(|line| match line.trim_start_matches(' ').strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => line.split([',', ';', '\t']).next(),
    });
    let mut names = cells.flatten().map(str::trim).filter(|name| !name.is_empty()).peekable();
    // "user" is also a common account, so a heading is neither taken nor dropped in silence.
    match names.peek() {
        Some(first) if HEADINGS.contains(&&*first.to_lowercase().replace([' ', '_'], "")) => Err(format!(
            "The list begins with {first:?}, which looks like a heading. Delete that line or put # before it; \
             if it is a user, name it on the command line."
        )),
        _ => Ok(names.map(str::to_owned).collect()),
    }
}

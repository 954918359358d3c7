//! API keys, from settings and from a file, held only as digests.

use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;
use futures_util::FutureExt;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::reloaded::Reloaded;
use super::scopes::ScopeTree;
use crate::guard::caller::KEY;
use crate::guard::digest::Digest;
use crate::guard::settings::PlainKey;
use crate::guard::{Caller, GuardSettings, Source};
use crate::services::Services;

const FORMAT_VERSION: u32 = 1;
const FILE_MAX_AGE: Duration = Duration::from_secs(1);

type KeyTable = HashMap<Digest, Arc<Caller>>;

pub(super) struct Keys {
    fixed: KeyTable,
    file: Option<KeyFile>,
    scopes: Arc<ScopeTree>,
}

struct KeyFile {
    path: String,
    source: Arc<dyn Source>,
    table: Reloaded<KeyTable>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Unknown fields are refused: a misspelt `expires` must not make a key last for ever.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeySet {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    keys: Vec<HashedKey>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HashedKey {
    name: String,
    sha256: String,
    #[serde(default)]
    scopes: Vec<String>,
    expires: Option<String>,
    #[serde(default, rename = "note")]
    _note: IgnoredAny,
}

impl Keys {
    pub(super) fn new(
        settings: &GuardSettings,
        file: Option<(Vec<u8>, Arc<dyn Source>)>,
        scopes: Arc<ScopeTree>,
        services: &Services,
        problems: &mut Vec<String>,
    ) -> Self {
        let mut fixed = KeyTable::default();
        for key in &settings.keys {
            let added = plain_digest(key).and_then(|digest| {
                insert(&mut fixed, digest, &key.name, scopes.expand(key.scopes.clone()), None)
            });
            problems.extend(added.err().map(|fault| format!("apiKey({:?}, ...): {fault}", key.name)));
        }
        for (origin, text) in &settings.key_sets {
            let added = add_set(&mut fixed, text.as_bytes(), &scopes);
            problems.extend(added.err().map(|fault| format!("The keys in {origin} cannot be used: {fault}")));
        }
        let file = settings.key_file.as_ref().zip(file).map(|(path, (contents, source))| {
            let path = path.to_string_lossy().into_owned();
            let table = parse_file(&path, Ok(contents), &scopes).map_err(|fault| problems.push(fault)).ok();
            KeyFile { path, source, table: Reloaded::new(table, services.clock.clone()) }
        });
        Self { fixed, file, scopes }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fixed.is_empty() && self.file.is_none()
    }

    /// `None` if a file may bring in more.
    pub(super) fn fixed_callers(&self) -> Option<impl Iterator<Item = &Arc<Caller>>> {
        self.file.is_none().then(|| self.fixed.values())
    }

    pub(super) async fn find(&self, digest: &Digest) -> Option<Arc<Caller>> {
        if let Some(caller) = self.fixed.get(digest) {
            return Some(caller.clone());
        }
        let file = self.file.as_ref()?;
        let parse = |contents| {
            parse_file(&file.path, contents, &self.scopes)
                .map_err(|fault| fault + " The keys read earlier stay in force.")
        };
        file.table
            .get(FILE_MAX_AGE, || file.source.read(&file.path).map(parse).boxed())
            .await?
            .get(digest)
            .cloned()
    }
}

fn plain_digest(spec: &PlainKey) -> Result<Digest, String> {
    // A key read from a file or a secret store often ends in a line break.
    let key = spec.key.trim_ascii();
    if key.is_empty() {
        return Err("the key is null or empty. Is its environment variable set?".into());
    }
    if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err("the key must be printable ASCII with no spaces, since it travels in a header.".into());
    }
    if key.len() < 16 {
        tracing::warn!(
            "The API key of {:?} is short enough to guess. Make one with: openssl rand -hex 32",
            spec.name
        );
    }
    Ok(Digest::of(key.as_bytes()))
}

fn parse_file(path: &str, contents: Result<Vec<u8>, String>, scopes: &ScopeTree) -> Result<KeyTable, String> {
    let mut table = KeyTable::default();
    let added = contents.and_then(|contents| add_set(&mut table, &contents, scopes));
    added.map(|()| table).map_err(|fault| format!("The key file {path} cannot be used: {fault}"))
}

fn add_set(table: &mut KeyTable, text: &[u8], scopes: &ScopeTree) -> Result<(), String> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    // The parser's own message may quote a key that was pasted in the wrong place.
    let misshapen = |error: serde_json::Error| {
        format!(
            "at line {}, column {} it is not of the form \
             {{\"version\":1,\"keys\":[{{\"name\":...,\"sha256\":...,\"scopes\":[...],\"expires\":...,\"note\":...}}]}}.",
            error.line(),
            error.column()
        )
    };
    let Versioned { version } = serde_json::from_slice(text).map_err(misshapen)?;
    if version != FORMAT_VERSION {
        return Err(format!("it has version {version}, and this release reads version {FORMAT_VERSION}."));
    }
    for (index, key) in
        serde_json::from_slice::<KeySet>(text).map_err(misshapen)?.keys.into_iter().enumerate()
    {
        let add = || {
            let digest = Digest::from_hex(&key.sha256).ok_or("sha256 must be 64 hexadecimal digits.")?;
            let expires = key.expires.as_deref().map(expiry).transpose()?;
            insert(table, digest, &key.name, scopes.expand(key.scopes), expires)
        };
        add().map_err(|fault| format!("key {} ({:?}): {fault}", index + 1, key.name))?;
    }
    Ok(())
}

fn expiry(text: &str) -> Result<u64, &'static str> {
    let start_of_day = || {
        let day: Date = text.parse().ok().filter(|_| text.len() == "2030-01-31".len())?;
        day.to_zoned(TimeZone::UTC).ok().map(|start| start.timestamp())
    };
    let instant = text.parse::<Timestamp>().ok().or_else(start_of_day);
    let instant = instant.ok_or("expires must look like 2030-01-31 or 2030-01-31T18:00:00+08:00.")?;
    Ok(instant.as_second().max(0).unsigned_abs())
}

fn insert(
    table: &mut KeyTable,
    digest: Digest,
    name: &str,
    scopes: Vec<String>,
    expires: Option<u64>,
) -> Result<(), String> {
    let caller = Caller { scopes, expires, key: Some(digest.0), ..Caller::named(KEY, name)? };
    match table.insert(digest, Arc::new(caller)) {
        Some(other) => Err(format!("{:?} has the same key. Give each caller its own.", other.name)),
        None => Ok(()),
    }
}

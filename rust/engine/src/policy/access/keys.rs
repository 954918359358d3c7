//! API keys, from settings and from a file, held only as digests.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use arc_swap::ArcSwap;
use foldhash::HashMap;
use futures_util::FutureExt;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::reloaded::Reloaded;
use crate::caller::{Caller, KEY};
use crate::clock::Clock;
use crate::policy::digest::Digest;
use crate::policy::io::Source;
use crate::policy::scopes::ScopeTree;
use crate::policy::settings::{PlainKey, PolicySettings};
use crate::services::Services;

pub(super) const FORMAT_VERSION: u32 = 1;
const FILE_MAX_AGE: Duration = Duration::from_secs(1);
/// For how long after the last good reading a broken file may be one that is being saved. After that it may be one
/// that was meant to revoke a key.
const SAVING_TIME: Duration = Duration::from_secs(5);

pub(in crate::policy) type KeyTable = HashMap<Digest, Arc<Caller>>;

pub(in crate::policy) struct Keys {
    /// Those of the settings, which only a tool file replaces.
    fixed: ArcSwap<KeyTable>,
    file: Option<KeyFile>,
    scopes: Arc<ScopeTree>,
}

struct KeyFile {
    path: String,
    source: Arc<dyn Source>,
    table: Reloaded<KeyTable>,
    /// When the table's keys stop working unless the file is read again, in milliseconds on the clock.
    good_until: AtomicU64,
    /// Whether the last reading left no key working.
    is_void: AtomicBool,
    clock: Arc<dyn Clock>,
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
        settings: &PolicySettings,
        file: Option<(Vec<u8>, Arc<dyn Source>)>,
        scopes: Arc<ScopeTree>,
        services: &Services,
        problems: &mut Vec<String>,
    ) -> Self {
        let fixed = ArcSwap::from_pointee(fixed_table(settings, &scopes, problems));
        let file = settings.key_file.as_ref().zip(file).map(|(path, (contents, source))| {
            let path = path.to_string_lossy().into_owned();
            let table = parse_file(&path, Ok(contents), &scopes).map_err(|fault| problems.push(fault)).ok();
            let clock = services.clock.clone();
            let (table, good_until) =
                (Reloaded::new(table, clock.clone()), millis(clock.elapsed() + SAVING_TIME).into());
            KeyFile { path, source, table, good_until, is_void: false.into(), clock }
        });
        Self { fixed, file, scopes }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.file.is_none() && self.fixed.load().is_empty()
    }

    pub(super) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    pub(in crate::policy) fn fixed(&self) -> Arc<KeyTable> {
        self.fixed.load_full()
    }

    /// The keys that other settings would give.
    pub(in crate::policy) fn fixed_in(
        &self,
        settings: &PolicySettings,
        problems: &mut Vec<String>,
    ) -> Arc<KeyTable> {
        Arc::new(fixed_table(settings, &self.scopes, problems))
    }

    pub(in crate::policy) fn set_fixed(&self, table: Arc<KeyTable>) {
        self.fixed.store(table);
    }

    pub(super) async fn find(&self, digest: &Digest) -> Option<Arc<Caller>> {
        if let Some(caller) = self.fixed.load().get(digest).cloned() {
            return Some(caller);
        }
        self.file.as_ref()?.table(&self.scopes).await?.get(digest).cloned()
    }

    /// Reads the file again if it is due.
    pub(super) async fn refresh(&self) {
        if let Some(file) = &self.file {
            file.table(&self.scopes).await;
        }
    }

    /// Whether all keys come from a file that cannot be used.
    pub(super) fn are_void(&self) -> bool {
        self.fixed.load().is_empty()
            && self.file.as_ref().is_some_and(|file| file.is_void.load(Ordering::SeqCst))
    }
}

impl KeyFile {
    async fn table(&self, scopes: &ScopeTree) -> Option<Arc<KeyTable>> {
        let load = || self.source.read(&self.path).map(|contents| self.take_in(contents, scopes)).boxed();
        self.table.get(FILE_MAX_AGE, load).await.filter(|_| !self.is_void.load(Ordering::SeqCst))
    }

    fn take_in(&self, contents: Result<Vec<u8>, String>, scopes: &ScopeTree) -> Result<KeyTable, String> {
        let now = self.clock.elapsed();
        if contents.as_deref().is_ok_and(|contents| text_of(contents).trim().is_empty()) {
            self.good_until.store(0, Ordering::SeqCst);
        }
        let table = parse_file(&self.path, contents, scopes);
        if table.is_ok() {
            self.good_until.store(millis(now + SAVING_TIME), Ordering::SeqCst);
        }
        let is_void = millis(now) >= self.good_until.load(Ordering::SeqCst);
        self.is_void.store(is_void, Ordering::SeqCst);
        table.map_err(|fault| match is_void {
            true => fault + " None of its keys works until it is mended.",
            false => format!("{fault} Its keys stop working within {SAVING_TIME:?} unless it is mended."),
        })
    }
}

fn fixed_table(settings: &PolicySettings, scopes: &ScopeTree, problems: &mut Vec<String>) -> KeyTable {
    let mut fixed = KeyTable::default();
    for key in &settings.keys {
        let added = plain_digest(key).and_then(|digest| {
            insert(&mut fixed, digest, &key.name, scopes.expand(key.scopes.clone()), None)
        });
        problems.extend(added.err().map(|fault| format!("apiKey({:?}, ...): {fault}", key.name)));
    }
    for (origin, text) in &settings.key_sets {
        let added = add_set(&mut fixed, text.as_bytes(), scopes);
        problems.extend(added.err().map(|fault| format!("The keys in {origin} cannot be used: {fault}")));
    }
    fixed
}

fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}

/// UTF-8, or the UTF-16 that a byte order mark announces, as Windows' tools write it.
pub(super) fn text_of(contents: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(contents).0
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

pub(super) fn add_set(table: &mut KeyTable, text: &[u8], scopes: &ScopeTree) -> Result<(), String> {
    let text = text_of(text);
    if text.trim().is_empty() {
        return Err("it is empty or missing.".into());
    }
    // The parser's own message may quote a key that was pasted in the wrong place.
    let misshapen = |error: serde_json::Error| {
        format!(
            "at line {}, column {} it is not of the form \
             {{\"version\":1,\"keys\":[{{\"name\":...,\"sha256\":...,\"scopes\":[...],\"expires\":...,\"note\":...}}]}}.",
            error.line(),
            error.column()
        )
    };
    let Versioned { version } = serde_json::from_str(&text).map_err(misshapen)?;
    if version != FORMAT_VERSION {
        return Err(format!("it has version {version}, and this release reads version {FORMAT_VERSION}."));
    }
    for (index, key) in serde_json::from_str::<KeySet>(&text).map_err(misshapen)?.keys.into_iter().enumerate()
    {
        let add = || {
            if key.name.contains(char::REPLACEMENT_CHARACTER) {
                return Err("its name is not valid text. Save the file as UTF-8.".into());
            }
            let digest = Digest::from_hex(&key.sha256).ok_or("sha256 must be 64 hexadecimal digits.")?;
            let expires = key.expires.as_deref().map(expiry).transpose()?;
            insert(table, digest, &key.name, scopes.expand(key.scopes), expires)
        };
        add().map_err(|fault| format!("key {} ({:?}): {fault}", index + 1, key.name))?;
    }
    Ok(())
}

pub(super) fn expiry(text: &str) -> Result<u64, &'static str> {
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

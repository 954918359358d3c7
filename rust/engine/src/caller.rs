//! Who is calling.

use std::collections::BTreeMap;
use std::sync::Arc;

use data_encoding::HEXLOWER;
use serde::Serialize;

use crate::shares::{Holder, network_of};

pub(crate) const ANONYMOUS: &str = "anonymous";
pub(crate) const STDIO: &str = "stdio";
pub(crate) const KEY: &str = "key";
pub(crate) const OAUTH: &str = "oauth";
pub(crate) const HOST: &str = "host";
const AUTHENTICATORS: [&str; 5] = [ANONYMOUS, STDIO, KEY, OAUTH, HOST];

/// A caller is an authenticator and a name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Caller {
    /// What vouched for the name: `key`, `oauth`, `host`, `anonymous` or `stdio`.
    pub authenticator: &'static str,
    /// The caller's name.
    pub name: String,
    /// What the caller has been granted.
    pub scopes: Vec<String>,
    /// What else the authenticator knows, such as a token's claims. Never logged.
    pub attributes: BTreeMap<String, String>,
    /// The digest of the caller's API key.
    #[serde(skip)]
    pub(crate) key: Option<[u8; 32]>,
    /// When the credential ends, in seconds since 1970.
    #[serde(skip)]
    pub(crate) expires: Option<u64>,
    /// Whose share of each limit this caller draws on.
    #[serde(skip)]
    pub(crate) holder: Holder,
    /// What tells an anonymous caller from the others.
    #[serde(skip)]
    pub(crate) address: Option<Arc<str>>,
}

impl Caller {
    /// A caller with no scopes.
    pub fn new(authenticator: &'static str, name: &str) -> Self {
        Self {
            authenticator,
            name: name.to_owned(),
            scopes: Vec::new(),
            attributes: BTreeMap::new(),
            key: None,
            expires: None,
            holder: Holder::of((authenticator, name)),
            address: None,
        }
    }

    pub(crate) fn anonymous(peer: &Arc<str>) -> Self {
        Self { holder: Holder::at(peer), address: Some(network_of(peer)), ..Self::new(ANONYMOUS, ANONYMOUS) }
    }

    /// A caller whose name came from settings, a token or the host.
    pub(crate) fn named(authenticator: &'static str, name: &str) -> Result<Self, String> {
        if name.trim().is_empty() || name.len() > 256 || name.contains(char::is_control) {
            return Err("A caller's name must be 1 to 256 bytes of printable text.".into());
        }
        // Old code that sees only the name must not mistake anybody for these two.
        if name == ANONYMOUS || name == STDIO {
            return Err(format!("The caller name \"{name}\" is reserved."));
        }
        Ok(Self::new(authenticator, name))
    }

    /// What any replica can look a key's holder up by, for the store alone. A token or a login has none.
    pub(crate) fn voucher(&self) -> Option<String> {
        self.key.map(|key| HEXLOWER.encode(&key))
    }

    pub(crate) fn holds(&self, scope: &str) -> bool {
        self.scopes.iter().any(|held| held == scope)
    }
}

/// Callers named in a setting: `alice` from any authenticator, or `key:alice` from that one.
/// `*` stands for every caller who has a name.
pub(crate) struct CallerList(Vec<(Option<&'static str>, String)>);

impl CallerList {
    pub(crate) fn new(names: &[String]) -> Self {
        let parse = |written: &String| {
            let qualified = written.split_once(':').and_then(|(prefix, name)| {
                AUTHENTICATORS
                    .into_iter()
                    .find(|known| *known == prefix)
                    .map(|by| (Some(by), name.to_owned()))
            });
            qualified.unwrap_or_else(|| (None, written.clone()))
        };
        Self(names.iter().map(parse).collect())
    }

    pub(crate) fn has(&self, caller: &Caller) -> bool {
        self.0.iter().any(|(by, name)| {
            (*name == caller.name || (name == "*" && caller.authenticator != ANONYMOUS))
                && by.is_none_or(|by| by == caller.authenticator)
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

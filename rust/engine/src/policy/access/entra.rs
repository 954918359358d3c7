//! Microsoft Entra's scopes. A client must ask for `api://app/read`, and the token then says `read`. A role is
//! assigned, not asked for, and has a claim of its own.

use serde_json::{Map, Value};

use super::oauth::texts;
use super::public::WebUrl;
use crate::caller::Caller;
use crate::policy::settings::OAuthSettings;
use crate::shared::decode;

const HOSTS: [&str; 6] = [
    "login.microsoftonline.com",
    "sts.windows.net",
    "ciamlogin.com",
    "login.microsoftonline.us",
    "login.partner.microsoftonline.cn",
    "sts.chinacloudapi.cn",
];

/// The application's URI with a closing slash, if its scopes are asked for under it.
pub(super) struct ScopePrefix(Option<String>);

impl ScopePrefix {
    /// That of a scope for signing in, or else the one that Entra gives this audience unless told otherwise.
    pub(super) fn new(settings: &OAuthSettings, audience: &str) -> Self {
        let written = settings.sign_in_scopes.iter().flatten().find_map(|scope| {
            let (application, _) = scope.rsplit_once('/')?;
            is_uri(application).then(|| format!("{application}/"))
        });
        let scheme = if is_uri(audience) { "" } else { "api://" };
        let usual =
            || is_entra(&settings.issuer).then(|| format!("{scheme}{}/", audience.trim_end_matches('/')));
        Self(written.or_else(usual))
    }

    /// The names by which a client asks for `scopes`, where the server's tools need those `in_use`.
    pub(super) fn qualify(&self, scopes: Vec<String>, in_use: &[String]) -> Vec<String> {
        // Where tools name a scope in full, a short name is some other scope.
        match self.0.as_ref().filter(|prefix| !in_use.iter().any(|scope| scope.starts_with(*prefix))) {
            Some(prefix) => scopes
                .into_iter()
                .map(|scope| if is_uri(&scope) { scope } else { format!("{prefix}{scope}") })
                .collect(),
            None => scopes,
        }
    }

    /// The full names of the scopes that a token gives in short.
    pub(super) fn full_names(&self, claims: &Map<String, Value>) -> Vec<String> {
        let Some(prefix) = &self.0 else { return Vec::new() };
        let short = texts(claims.get("scp")).flat_map(str::split_whitespace).filter(|scope| !is_uri(scope));
        short.map(|scope| format!("{prefix}{scope}")).collect()
    }
}

/// The roles that count as scopes. Entra's, known by the tenant claim, are defined for this application. Another
/// issuer's are the user's own, and must not widen the scopes that the user gave the client.
pub(super) fn granted_roles(claims: &Map<String, Value>) -> impl Iterator<Item = &str> {
    let has = |name| claims.contains_key(name);
    texts(claims.get("roles").filter(|_| has("tid") || !(has("scope") || has("scp"))))
}

/// Whether the caller's token has a role of this name.
pub(super) fn has_role(caller: &Caller, name: &str) -> bool {
    let roles = caller.attributes.get("roles").and_then(|roles| decode::<Vec<String>>(roles.as_bytes()));
    roles.is_some_and(|roles| roles.iter().any(|role| role == name))
}

fn is_uri(name: &str) -> bool {
    name.contains("://")
}

fn is_entra(issuer: &str) -> bool {
    let is_under = |host: &str, domain| {
        host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    WebUrl::parse(issuer).is_some_and(|url| HOSTS.into_iter().any(|domain| is_under(&url.host, domain)))
}

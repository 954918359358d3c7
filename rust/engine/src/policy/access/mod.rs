//! Whether an HTTP request comes in, and as whom.

mod credentials;
mod entra;
mod identity;
mod jwks;
mod key_editing;
mod keys;
mod oauth;
mod public;
mod reloaded;
mod sites;
mod token_kind;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use http::header::WWW_AUTHENTICATE;
use http::{HeaderValue, StatusCode};
use serde_json::Value;

use super::entry::{Entries, Entry};
use super::hooks::Hooks;
use super::io::PolicyIo;
use super::recorder::Recorder;
use super::settings::PolicySettings;
use crate::caller::{ANONYMOUS, Caller, STDIO};
use crate::clock::Clock;
use crate::context::OperationId;
use crate::exchange::{RequestHead, Response};
use crate::metrics::Rejection;
use crate::policy::scopes::ScopeTree;
use crate::rpc::Fault;
use crate::services::Services;
use identity::AuthError;
use keys::Keys;
use oauth::OAuth;
use public::PublicAddress;
use sites::Sites;

pub use key_editing::edit_key_file;
pub(super) use keys::KeyTable;
pub(crate) use sites::preflight;

pub(crate) struct Access {
    sites: Sites,
    public: PublicAddress,
    pub(super) keys: Keys,
    oauth: Option<OAuth>,
    authenticator: Option<OperationId>,
    anonymous: Option<Arc<Caller>>,
    scopes: Arc<ScopeTree>,
    keys_in_query: bool,
    warned_of_query: AtomicBool,
    over_http: bool,
    pub(crate) has_console: bool,
    hooks: Arc<Hooks>,
    recorder: Arc<Recorder>,
    clock: Arc<dyn Clock>,
}

impl Access {
    pub(super) fn new(
        settings: &PolicySettings,
        over_http: bool,
        PolicyIo { key_file, web, .. }: PolicyIo,
        hooks: Arc<Hooks>,
        recorder: Arc<Recorder>,
        services: &Services,
        problems: &mut Vec<String>,
    ) -> Self {
        let scopes = Arc::new(ScopeTree(settings.implied_scopes.clone()));
        let public = PublicAddress::new(settings, problems);
        let oauth = settings.oauth.clone().zip(web).and_then(|(oauth, web)| {
            OAuth::new(oauth, &public, web, scopes.clone(), services)
                .map_err(|fault| problems.push(fault))
                .ok()
        });
        let has_keys =
            !settings.keys.is_empty() || !settings.key_sets.is_empty() || settings.key_file.is_some();
        let has_others =
            settings.allow_anonymous || settings.oauth.is_some() || settings.authenticator.is_some();
        if over_http && !has_keys && !has_others {
            problems.push(
                "An HTTP server must say who may call it. Add apiKey(name, key), apiKeyFile(path), oauth(...) or \
                 authenticator(...); or allowAnonymous(), to serve everybody who can reach it."
                    .into(),
            );
        }
        Self {
            sites: Sites::new(settings, public.url.as_ref(), problems),
            keys: Keys::new(settings, key_file, scopes.clone(), services, problems),
            anonymous: settings.allow_anonymous.then(|| Arc::new(Caller::new(ANONYMOUS, ANONYMOUS))),
            authenticator: settings.authenticator,
            has_console: settings.console,
            clock: services.clock.clone(),
            hooks,
            recorder,
            keys_in_query: !settings.no_keys_in_query,
            warned_of_query: AtomicBool::new(false),
            public,
            oauth,
            scopes,
            over_http,
        }
    }

    /// Everybody who can ever call, unless a file, a token or the host may bring in others.
    pub(super) fn fixed_callers(&self, keys: &KeyTable) -> Option<Vec<Arc<Caller>>> {
        if !self.over_http {
            return Some(vec![Arc::new(Caller::new(STDIO, STDIO))]);
        }
        let is_closed = !self.keys.has_file() && self.oauth.is_none() && self.authenticator.is_none();
        is_closed.then(|| keys.values().chain(&self.anonymous).cloned().collect())
    }

    /// Reads the key file again, if it is due.
    pub(crate) async fn refresh_keys(&self) {
        self.keys.refresh().await;
    }

    /// Checks `Host` and `Origin` alone.
    pub(crate) fn check_site(&self, head: &RequestHead) -> Result<(), Fault> {
        self.sites
            .check(head)
            .map_err(|why| self.recorder.reject(head, None, Rejection::Site, StatusCode::FORBIDDEN, &why))
    }

    /// Adds the CORS headers.
    pub(crate) fn add_cors_headers(&self, head: &RequestHead, response: &mut Response) {
        self.sites.share(head, response);
    }

    /// The path of the endpoint as clients see it.
    pub(crate) fn public_endpoint(&self, head: &RequestHead) -> String {
        self.public.endpoint(&head.mount)
    }

    /// The endpoint's whole URL, as this request's client sees it.
    pub(crate) fn public_url(&self, head: &RequestHead, is_secure: bool) -> String {
        self.public.origin(head, is_secure) + &self.public_endpoint(head)
    }

    /// What a proxy puts in front of this server's paths; often empty.
    pub(crate) fn public_prefix(&self, head: &RequestHead) -> String {
        self.public_endpoint(head).strip_suffix(&head.mount.endpoint).unwrap_or_default().to_owned()
    }

    /// What is published under `/.well-known/`.
    pub(crate) fn document(&self, name: &str, head: &RequestHead, entries: &Entries) -> Result<Value, Fault> {
        match &self.oauth {
            Some(oauth) if name.split('/').next() == Some("oauth-protected-resource") => {
                Ok(oauth.metadata(head, entries))
            }
            // A 401 here would send clients that hold a key into an OAuth flow.
            _ => Err(Fault::refused(StatusCode::NOT_FOUND, "This server publishes no such document.")),
        }
    }

    /// Records and refuses a request that has no caller.
    pub(crate) fn refuse(&self, head: &RequestHead, cause: &AuthError, entries: &Entries) -> Fault {
        let (error, why) = match cause {
            AuthError::Unavailable(why) => {
                return self.recorder.reject(
                    head,
                    None,
                    Rejection::Busy,
                    StatusCode::SERVICE_UNAVAILABLE,
                    why,
                );
            }
            AuthError::Missing => (None, self.what_is_missing()),
            AuthError::Invalid(why) => (Some("invalid_token"), why.as_str()),
        };
        let refusal = self.recorder.reject(head, None, Rejection::Credentials, StatusCode::UNAUTHORIZED, why);
        let scopes = self.oauth.as_ref().map(|oauth| oauth.sign_in_scopes(entries));
        self.challenge(refusal, Some(head), error, &scopes.unwrap_or_default())
    }

    /// Tells an OAuth client to come back with more scopes, keeping those of ours that it has.
    pub(super) fn step_up(&self, caller: &Caller, entry: &Entry, entries: &Entries, why: &str) -> Fault {
        let scopes = self.oauth.as_ref().map(|oauth| oauth.step_up_scopes(caller, entry, entries));
        let refusal = Fault::refused(StatusCode::FORBIDDEN, why);
        // Only Streamable HTTP can answer a call with a challenge, so the resource is the endpoint.
        self.challenge(refusal, None, Some("insufficient_scope"), &scopes.unwrap_or_default())
    }

    fn challenge(
        &self,
        refusal: Fault,
        head: Option<&RequestHead>,
        error: Option<&str>,
        scopes: &[String],
    ) -> Fault {
        let scopes = scopes.join(" ");
        let metadata_url = self.oauth.as_ref().map(|oauth| oauth.metadata_url(head));
        let parameters = [
            ("error", error),
            ("scope", Some(scopes.as_str()).filter(|scopes| !scopes.is_empty())),
            ("resource_metadata", metadata_url.as_deref()),
        ];
        let mut challenge = String::from("Bearer realm=\"mcp\"");
        for (name, value) in parameters.iter().filter_map(|(name, value)| Some((name, (*value)?))) {
            challenge += &format!(", {name}=\"{value}\"");
        }
        match HeaderValue::try_from(challenge) {
            Ok(challenge) => refusal.with_header(WWW_AUTHENTICATE, challenge),
            Err(_) => refusal,
        }
    }
}

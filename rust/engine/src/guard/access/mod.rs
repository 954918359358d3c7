//! Whether an HTTP request comes in, and as whom.

mod credentials;
mod entra;
mod identity;
mod jwks;
mod keys;
mod oauth;
mod public;
mod reloaded;
mod scopes;
mod sites;
mod token_kind;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use http::header::WWW_AUTHENTICATE;
use http::{HeaderValue, Method, StatusCode};

pub(super) use scopes::is_scope;

use super::caller::{ANONYMOUS, STDIO};
use super::refusal::{answer_json, refuse};
use super::watch::Rejection;
use super::{Caller, Entry, Guard, GuardSettings, Source};
use crate::exchange::{RequestHead, Response};
use crate::host::{Host, OperationId};
use crate::services::Services;
use identity::Stranger;
use keys::Keys;
use oauth::OAuth;
use public::PublicAddress;
use scopes::ScopeTree;
use sites::Sites;

/// What becomes of a request before its body is read.
pub enum Admission {
    /// It goes on, as this caller.
    Admitted(Arc<Caller>),
    /// The guard has answered it.
    Answered(Response),
}

pub(super) struct Access {
    sites: Sites,
    public: PublicAddress,
    keys: Keys,
    oauth: Option<OAuth>,
    authenticator: Option<OperationId>,
    anonymous: Option<Arc<Caller>>,
    scopes: Arc<ScopeTree>,
    keys_in_query: bool,
    warned_of_query: AtomicBool,
    over_http: bool,
    console: bool,
}

impl Access {
    pub(super) fn new(
        settings: &GuardSettings,
        over_http: bool,
        key_file: Option<(Vec<u8>, Arc<dyn Source>)>,
        web: Option<Arc<dyn Source>>,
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
            console: settings.console,
            keys_in_query: !settings.no_keys_in_query,
            warned_of_query: AtomicBool::new(false),
            public,
            oauth,
            scopes,
            over_http,
        }
    }

    /// Everybody who can ever call, unless a file, a token or the host may bring in others.
    pub(super) fn fixed_callers(&self) -> Option<Vec<Arc<Caller>>> {
        if !self.over_http {
            return Some(vec![Arc::new(Caller::new(STDIO, STDIO))]);
        }
        let keys =
            self.keys.fixed_callers().filter(|_| self.oauth.is_none() && self.authenticator.is_none())?;
        Some(keys.chain(&self.anonymous).cloned().collect())
    }
}

impl Guard {
    /// Checks where a request comes from and who sends it, and answers those that are the guard's own.
    pub async fn admit(&self, head: &Arc<RequestHead>, host: &Arc<dyn Host>) -> Admission {
        // Health follows the key file, and a balancer that has seen DOWN sends no key to make us read it.
        if head.method != Method::POST && head.route() == "/health" {
            Box::pin(self.access.keys.refresh()).await;
        }
        let mut response = match self.screen(head).err().or_else(|| self.open_route(head)) {
            Some(response) => response,
            None => match self.identify(head, host).await {
                Ok(caller) if head.method == Method::GET && head.route() == "/metrics" => {
                    self.metrics(&caller)
                }
                Ok(caller) if self.is_for_console(head, "/console/activity") => {
                    self.activity(&caller, host).await
                }
                Ok(caller) => return Admission::Admitted(caller),
                Err(stranger) => self.turn_away(head, stranger),
            },
        };
        self.decorate(head, &mut response);
        Admission::Answered(response)
    }

    /// Checks `Host` and `Origin` alone.
    #[allow(clippy::result_large_err, reason = "the refusal is sent at once")]
    pub fn screen(&self, head: &RequestHead) -> Result<(), Response> {
        self.access
            .sites
            .check(head)
            .map_err(|why| self.reject(head, Rejection::Site, StatusCode::FORBIDDEN, &why))
    }

    /// Adds the CORS headers.
    pub fn decorate(&self, head: &RequestHead, response: &mut Response) {
        self.access.sites.share(head, response);
    }

    /// The path of the endpoint as clients see it.
    pub fn public_endpoint(&self, head: &RequestHead) -> String {
        self.access.public.endpoint(&head.mount)
    }

    /// What a proxy puts in front of this server's paths; often empty.
    pub fn public_prefix(&self, head: &RequestHead) -> String {
        self.public_endpoint(head).strip_suffix(&head.mount.endpoint).unwrap_or_default().to_owned()
    }

    /// The answers that need no credentials.
    fn open_route(&self, head: &RequestHead) -> Option<Response> {
        if head.method == Method::OPTIONS {
            return Some(sites::preflight(head));
        }
        if !matches!(head.method, Method::GET | Method::HEAD) {
            return None;
        }
        let route = head.route();
        if route == "/health" {
            return Some(self.health());
        }
        // A browser cannot send a key when it navigates, and the page holds no data.
        if self.is_for_console(head, "/console") {
            return Some(crate::console::page());
        }
        let (_, document) = route.split_once("/.well-known/")?;
        Some(match &self.access.oauth {
            Some(oauth) if document.split('/').next() == Some("oauth-protected-resource") => {
                answer_json(StatusCode::OK, &oauth.metadata(head, &self.entries))
            }
            // A 401 here would send clients that hold a key into an OAuth flow.
            _ => refuse(StatusCode::NOT_FOUND, "This server publishes no such document."),
        })
    }

    fn is_for_console(&self, head: &RequestHead, route: &str) -> bool {
        self.access.console && head.method == Method::GET && head.route() == route
    }

    fn turn_away(&self, head: &RequestHead, stranger: Stranger) -> Response {
        let (error, why) = match &stranger {
            Stranger::Unchecked(why) => {
                return self.reject(head, Rejection::Busy, StatusCode::SERVICE_UNAVAILABLE, why);
            }
            Stranger::Unnamed => (None, self.access.what_is_missing()),
            Stranger::Invalid(why) => (Some("invalid_token"), why.as_str()),
        };
        let mut response = self.reject(head, Rejection::Credentials, StatusCode::UNAUTHORIZED, why);
        let scopes = self.access.oauth.as_ref().map(|oauth| oauth.sign_in_scopes(&self.entries));
        self.challenge(&mut response, Some(head), error, &scopes.unwrap_or_default());
        response
    }

    /// Tells an OAuth client to come back with more scopes, keeping those of ours that it has.
    pub(super) fn step_up(&self, caller: &Caller, entry: &Entry, why: &str) -> Response {
        let scopes =
            self.access.oauth.as_ref().map(|oauth| oauth.step_up_scopes(caller, entry, &self.entries));
        let mut response = refuse(StatusCode::FORBIDDEN, why);
        // Only Streamable HTTP can answer a call with a challenge, so the resource is the endpoint.
        self.challenge(&mut response, None, Some("insufficient_scope"), &scopes.unwrap_or_default());
        response
    }

    fn challenge(
        &self,
        response: &mut Response,
        head: Option<&RequestHead>,
        error: Option<&str>,
        scopes: &[String],
    ) {
        let scopes = scopes.join(" ");
        let metadata_url = self.access.oauth.as_ref().map(|oauth| oauth.metadata_url(head));
        let parameters = [
            ("error", error),
            ("scope", Some(scopes.as_str()).filter(|scopes| !scopes.is_empty())),
            ("resource_metadata", metadata_url.as_deref()),
        ];
        let mut challenge = String::from("Bearer realm=\"mcp\"");
        for (name, value) in parameters.iter().filter_map(|(name, value)| Some((name, (*value)?))) {
            challenge += &format!(", {name}=\"{value}\"");
        }
        if let Ok(challenge) = HeaderValue::try_from(challenge) {
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
        }
    }

    /// Refuses a request whose body has not been understood, and records that.
    pub(super) fn reject(
        &self,
        head: &RequestHead,
        kind: Rejection,
        status: StatusCode,
        why: &str,
    ) -> Response {
        self.recorder.rejected(head, kind, why);
        refuse(status, why)
    }
}

//! The OAuth resource server: JWT access tokens, and the metadata that leads clients to their issuer.

use std::sync::Arc;
use std::time::Duration;

use data_encoding::HEXLOWER;
use futures_util::{FutureExt, TryFutureExt};
use serde_json::{Map, Value, json};

use super::entra::{ScopePrefix, granted_roles, has_role};
use super::identity::{AuthError, Identified};
use super::jwks::{SigningKeys, is_protected};
use super::public::PublicAddress;
use super::reloaded::Reloaded;
use super::token_kind::check_is_access_token;
use crate::caller::{Caller, OAUTH};
use crate::clock::Clock;
use crate::exchange::{RequestHead, SSE_ROUTE};
use crate::policy::digest::Digest;
use crate::policy::entry::{Entries, Entry};
use crate::policy::io::Source;
use crate::policy::scopes::{ScopeTree, is_scope};
use crate::policy::settings::OAuthSettings;
use crate::services::Services;

const METADATA: &str = "/.well-known/oauth-protected-resource";
const KEYS_MAX_AGE: Duration = Duration::from_secs(600);
/// Forged tokens can make us fetch the keys no more often than this.
const REFETCH_PAUSE: Duration = Duration::from_secs(5);
const CLOCK_SKEW_SECONDS: u64 = 30;

pub(super) struct OAuth {
    origin: String,
    /// The endpoint's public URL.
    resource: String,
    scope_prefix: ScopePrefix,
    settings: OAuthSettings,
    keys: Reloaded<SigningKeys>,
    web: Arc<dyn Source>,
    scopes: Arc<ScopeTree>,
    clock: Arc<dyn Clock>,
}

impl OAuth {
    pub(super) fn new(
        settings: OAuthSettings,
        public: &PublicAddress,
        web: Arc<dyn Source>,
        scopes: Arc<ScopeTree>,
        services: &Services,
    ) -> Result<Self, String> {
        let url = public.url.as_ref().ok_or(
            "oauth(...) needs publicUrl(...), the endpoint's URL as clients write it: tokens are issued for that URL.",
        )?;
        if let Some(url) = settings.jwks_url.iter().chain([&settings.issuer]).find(|url| !is_protected(url)) {
            return Err(format!("oauth(...): {url:?} must be an https URL, unless it is on this machine."));
        }
        if let Some(scope) = settings.sign_in_scopes.iter().flatten().find(|scope| !is_scope(scope)) {
            return Err(format!("oauth(...): {scope:?} is not one scope."));
        }
        let resource = format!("{}{}", url.origin, url.path);
        let clock = services.clock.clone();
        Ok(Self {
            origin: url.origin.clone(),
            scope_prefix: ScopePrefix::new(&settings, settings.audience.as_ref().unwrap_or(&resource)),
            resource,
            settings,
            keys: Reloaded::new(None, clock.clone()),
            web,
            scopes,
            clock,
        })
    }

    /// The public URL of the HTTP+SSE stream that a request opens, posts to or asks about. To its client that URL is
    /// the resource (RFC 9728, section 3.3).
    fn stream_url(&self, head: &RequestHead) -> Option<String> {
        let route = Some(head.route()).filter(|route| !route.is_empty())?;
        let rest = route.strip_prefix(SSE_ROUTE).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        if rest.is_none() {
            // The place at the host's root, where the resource's path follows.
            let named = format!("{}{}", self.origin, route.split_once(METADATA)?.1);
            return [true, false]
                .map(|is_below| self.stream_at(head, is_below))
                .into_iter()
                .find(|url| *url == named);
        }
        Some(self.stream_at(head, head.uri.path().trim_end_matches('/') != route))
    }

    /// The stream is below the endpoint, and on the own listener also beside it.
    fn stream_at(&self, head: &RequestHead, is_below: bool) -> String {
        let root = || self.resource.strip_suffix(&head.mount.endpoint).unwrap_or(&self.origin);
        format!("{}{SSE_ROUTE}", if is_below { &self.resource } else { root() })
    }

    /// Below the resource, since a proxy or a context path may keep the host's root from us.
    pub(super) fn metadata_url(&self, head: Option<&RequestHead>) -> String {
        let stream = head.and_then(|head| self.stream_url(head));
        format!("{}{METADATA}", stream.as_ref().unwrap_or(&self.resource))
    }

    /// RFC 9728's document.
    pub(super) fn metadata(&self, head: &RequestHead, entries: &Entries) -> Value {
        let mut metadata = json!({
            "resource": self.stream_url(head).as_ref().unwrap_or(&self.resource),
            "authorization_servers": [self.settings.issuer],
            "bearer_methods_supported": ["header"],
        });
        let scopes = self.sign_in_scopes(entries);
        if !scopes.is_empty() {
            metadata["scopes_supported"] = scopes.into();
        }
        metadata
    }

    /// All that are in use unless set, since a model never calls a tool that its list leaves out.
    pub(super) fn sign_in_scopes(&self, entries: &Entries) -> Vec<String> {
        self.settings.sign_in_scopes.clone().unwrap_or_else(|| {
            let in_use = entries.scopes_in_use();
            self.scope_prefix.qualify(in_use.clone(), &in_use)
        })
    }

    /// The scopes that an entry needs, and those of ours that the caller was granted.
    pub(super) fn step_up_scopes(&self, caller: &Caller, entry: &Entry, entries: &Entries) -> Vec<String> {
        let in_use = entries.scopes_in_use();
        let is_wanted = |scope: &&String| {
            if caller.holds(scope) { !has_role(caller, scope) } else { entry.policy.scopes.contains(scope) }
        };
        self.scope_prefix.qualify(in_use.iter().filter(is_wanted).cloned().collect(), &in_use)
    }

    /// The caller of a token, whose expiry is still to be checked.
    pub(super) async fn verify(&self, head: &RequestHead, token: &[u8], digest: Digest) -> Identified {
        // A token that was issued for a stream's URL holds only there, so it is remembered for that URL alone.
        let stream = self.stream_url(head);
        let digest =
            stream.as_ref().map_or(digest, |url| Digest::of_parts(&[url, &HEXLOWER.encode(&digest.0)]));
        let keys = self.keys(KEYS_MAX_AGE).await;
        match keys.as_ref().and_then(|keys| keys.recall(&digest)) {
            Some(caller) => Ok(caller),
            None => Box::pin(self.verify_new(token, digest, keys, stream)).await,
        }
    }

    async fn verify_new(
        &self,
        token: &[u8],
        digest: Digest,
        keys: Option<Arc<SigningKeys>>,
        stream: Option<String>,
    ) -> Identified {
        let token = str::from_utf8(token).unwrap_or_default();
        let header = jsonwebtoken::decode_header(token).map_err(|_| {
            AuthError::Invalid("The credential is neither a valid API key nor a signed JWT.".into())
        })?;
        let open = |keys: Arc<SigningKeys>| keys.open(token, &header).map(|claims| (claims, keys));
        let (claims, keys) = match keys.and_then(open) {
            Some(opened) => opened,
            None => {
                let unreachable =
                    "The authorization server's keys cannot be fetched. The server's log has the cause.";
                let keys =
                    self.keys(REFETCH_PAUSE).await.ok_or(AuthError::Unavailable(unreachable.into()))?;
                open(keys).ok_or(AuthError::Invalid(
                    "The access token is not signed by its issuer's keys.".into(),
                ))?
            }
        };
        check_is_access_token(token, &claims).map_err(AuthError::Invalid)?;
        let caller = Arc::new(self.caller(&claims, stream).map_err(AuthError::Invalid)?);
        keys.remember(digest, caller.clone());
        Ok(caller)
    }

    async fn keys(&self, max_age: Duration) -> Option<Arc<SigningKeys>> {
        let OAuthSettings { issuer, jwks_url, .. } = &self.settings;
        let explain = |cause| format!("The signing keys of {issuer} cannot be fetched: {cause}.");
        self.keys
            .get(max_age, || {
                SigningKeys::fetch(&*self.web, issuer, jwks_url.as_deref()).map_err(explain).boxed()
            })
            .await
    }

    fn caller(&self, claims: &Map<String, Value>, stream: Option<String>) -> Result<Caller, String> {
        let text = |name: &str| claims.get(name).and_then(Value::as_str);
        let time = |name: &str| claims.get(name).and_then(Value::as_f64).map(|seconds| seconds as u64);
        if text("iss") != Some(&self.settings.issuer) {
            return Err(format!("The access token's issuer is not {}.", self.settings.issuer));
        }
        let audience = self.settings.audience.as_ref().unwrap_or(&self.resource);
        let stream = stream.filter(|_| self.settings.audience.is_none());
        if !texts(claims.get("aud"))
            .map(|named| named.trim_end_matches('/'))
            .any(|named| named == audience.trim_end_matches('/') || Some(named) == stream.as_deref())
        {
            return Err(format!("The access token's audience is not {audience}."));
        }
        if time("nbf").is_some_and(|start| start > self.clock.since_1970().as_secs() + CLOCK_SKEW_SECONDS) {
            return Err("The access token is not valid yet.".into());
        }
        // Such a token is meant to be useless to whoever copies it, which we cannot ensure.
        if claims.contains_key("cnf") {
            return Err(
                "The access token is bound to a key of the client's, which this server cannot check.".into(),
            );
        }
        let expires =
            time("exp").ok_or("The access token has no expiry.")?.saturating_add(CLOCK_SKEW_SECONDS);
        let name_claim = self.settings.name_claim.as_deref().unwrap_or("sub");
        let name = text(name_claim).ok_or_else(|| format!("The access token has no {name_claim} claim."))?;
        let granted = texts(claims.get("scope").or(claims.get("scp"))).flat_map(str::split_whitespace);
        let granted = granted
            .chain(granted_roles(claims))
            .map(str::to_owned)
            .chain(self.scope_prefix.full_names(claims));
        let attribute = |(name, value): (&String, &Value)| {
            (name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        Ok(Caller {
            scopes: self.scopes.expand(granted.collect()),
            attributes: claims.iter().map(attribute).collect(),
            expires: Some(expires),
            ..Caller::named(OAUTH, name)?
        })
    }
}

/// A claim that is one string or a list of them.
pub(super) fn texts(claim: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = claim.map(|claim| claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice));
    items.into_iter().flatten().filter_map(Value::as_str)
}

//! The OAuth resource server: JWT access tokens, and the metadata that leads clients to their issuer.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, TryFutureExt};
use serde_json::{Map, Value, json};

use super::identity::{Identified, Stranger, seconds};
use super::jwks::{SigningKeys, is_protected};
use super::public::PublicAddress;
use super::reloaded::Reloaded;
use super::scopes::{ScopeTree, is_scope};
use crate::guard::caller::OAUTH;
use crate::guard::digest::Digest;
use crate::guard::entry::Entries;
use crate::guard::settings::OAuthSettings;
use crate::guard::{Caller, Source};
use crate::services::{Clock, Services};

const KEYS_MAX_AGE: Duration = Duration::from_secs(600);
/// Forged tokens can make us fetch the keys no more often than this.
const REFETCH_PAUSE: Duration = Duration::from_secs(5);
const CLOCK_SKEW_SECONDS: u64 = 30;

pub(super) struct OAuth {
    /// Below the endpoint, since a proxy or a context path may keep the host's root from us.
    pub(super) metadata_url: String,
    resource: String,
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
        let metadata_url = format!("{resource}/.well-known/oauth-protected-resource");
        Ok(Self {
            metadata_url,
            resource,
            settings,
            keys: Reloaded::new(None, clock.clone()),
            web,
            scopes,
            clock,
        })
    }

    /// RFC 9728's document.
    pub(super) fn metadata(&self, entries: &Entries) -> Value {
        let mut metadata = json!({
            "resource": self.resource,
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
        self.settings.sign_in_scopes.clone().unwrap_or_else(|| entries.scopes_in_use())
    }

    /// The caller of a token, whose expiry is still to be checked.
    pub(super) async fn verify(&self, token: &[u8], digest: Digest) -> Identified {
        let keys = self.keys(KEYS_MAX_AGE).await;
        match keys.as_ref().and_then(|keys| keys.recall(&digest)) {
            Some(caller) => Ok(caller),
            None => Box::pin(self.verify_new(token, digest, keys)).await,
        }
    }

    async fn verify_new(&self, token: &[u8], digest: Digest, keys: Option<Arc<SigningKeys>>) -> Identified {
        let token = str::from_utf8(token).unwrap_or_default();
        let header = jsonwebtoken::decode_header(token).map_err(|_| {
            Stranger::Invalid("The credential is neither a valid API key nor a signed JWT.".into())
        })?;
        let open = |keys: Arc<SigningKeys>| keys.open(token, &header).map(|claims| (claims, keys));
        let (claims, keys) = match keys.and_then(open) {
            Some(opened) => opened,
            None => {
                let unreachable =
                    "The authorization server's keys cannot be fetched. The server's log has the cause.";
                let keys = self.keys(REFETCH_PAUSE).await.ok_or(Stranger::Unchecked(unreachable.into()))?;
                open(keys)
                    .ok_or(Stranger::Invalid("The access token is not signed by its issuer's keys.".into()))?
            }
        };
        let caller = Arc::new(self.caller(&claims).map_err(Stranger::Invalid)?);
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

    fn caller(&self, claims: &Map<String, Value>) -> Result<Caller, String> {
        let text = |name: &str| claims.get(name).and_then(Value::as_str);
        let time = |name: &str| claims.get(name).and_then(Value::as_f64).map(|seconds| seconds as u64);
        if text("iss") != Some(&self.settings.issuer) {
            return Err(format!("The access token's issuer is not {}.", self.settings.issuer));
        }
        let audience = self.settings.audience.as_ref().unwrap_or(&self.resource);
        if !texts(claims.get("aud"))
            .any(|named| named.trim_end_matches('/') == audience.trim_end_matches('/'))
        {
            return Err(format!("The access token's audience is not {audience}."));
        }
        if time("nbf").is_some_and(|start| start > seconds(self.clock.now()) + CLOCK_SKEW_SECONDS) {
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
        let attribute = |(name, value): (&String, &Value)| {
            (name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
        };
        Ok(Caller {
            scopes: self.scopes.expand(granted.map(str::to_owned).collect()),
            attributes: claims.iter().map(attribute).collect(),
            expires: Some(expires),
            ..Caller::named(OAUTH, name)?
        })
    }
}

/// A claim that is one string or a list of them.
fn texts(claim: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = claim.map(|claim| claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice));
    items.into_iter().flatten().filter_map(Value::as_str)
}

//! An authorization server's signing keys.

use std::sync::Arc;

use foldhash::HashMap;
use jsonwebtoken::jwk::{AlgorithmParameters, Jwk, PublicKeyUse};
use jsonwebtoken::{DecodingKey, Header, Validation};
use parking_lot::RwLock;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::public::WebUrl;
use super::sites::is_loopback;
use crate::caller::Caller;
use crate::policy::digest::Digest;
use crate::policy::io::Source;

const MAX_VERIFIED: usize = 4_096;

/// The keys as fetched at one time, with the tokens that they verified: those go when the keys do.
pub(super) struct SigningKeys {
    keys: Vec<(Option<String>, DecodingKey)>,
    verified: RwLock<HashMap<Digest, Arc<Caller>>>,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    jwks_uri: String,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

impl SigningKeys {
    pub(super) async fn fetch(
        web: &dyn Source,
        issuer: &str,
        jwks_url: Option<&str>,
    ) -> Result<Self, String> {
        let url = match jwks_url {
            Some(url) => url.to_owned(),
            None => discover(web, issuer).await?,
        };
        let keys: Vec<_> =
            read::<KeySet>(web, &url).await?.keys.into_iter().filter_map(signing_key).collect();
        if keys.is_empty() {
            return Err(format!("{url} holds no RSA, P-256, P-384 or Ed25519 signing key"));
        }
        Ok(Self { keys, verified: RwLock::default() })
    }

    /// The claims of a token that one of these keys signed.
    pub(super) fn open(&self, token: &str, header: &Header) -> Option<Map<String, Value>> {
        // The library refuses an algorithm of another family than the key's. Claims are the caller's to check.
        let mut validation = Validation::new(header.alg);
        validation.required_spec_claims.clear();
        validation.validate_exp = false;
        validation.validate_aud = false;
        let mut candidates =
            self.keys.iter().filter(|(id, _)| id.is_none() || header.kid.is_none() || *id == header.kid);
        candidates
            .find_map(|(_, key)| jsonwebtoken::decode(token, key, &validation).ok())
            .map(|token| token.claims)
    }

    pub(super) fn recall(&self, token: &Digest) -> Option<Arc<Caller>> {
        self.verified.read().get(token).cloned()
    }

    pub(super) fn remember(&self, token: Digest, caller: Arc<Caller>) {
        let mut verified = self.verified.write();
        if verified.len() >= MAX_VERIFIED {
            verified.clear();
        }
        verified.insert(token, caller);
    }
}

/// Keys of other kinds may share the set. A symmetric one there is public, so it proves nothing.
fn signing_key(key: Value) -> Option<(Option<String>, DecodingKey)> {
    let key: Jwk = serde_json::from_value(key).ok()?;
    let signs = key.common.public_key_use.as_ref().is_none_or(|usage| *usage == PublicKeyUse::Signature);
    let decoding = DecodingKey::from_jwk(&key).ok()?;
    (signs && !matches!(key.algorithm, AlgorithmParameters::OctetKey(_)))
        .then_some((key.common.key_id, decoding))
}

/// Tries OpenID Connect's place for metadata, then RFC 8414's.
async fn discover(web: &dyn Source, issuer: &str) -> Result<String, String> {
    let WebUrl { origin, path, .. } = WebUrl::parse(issuer).ok_or("the issuer is not a URL")?;
    let mut failures = Vec::new();
    for url in [
        format!("{origin}{path}/.well-known/openid-configuration"),
        format!("{origin}/.well-known/oauth-authorization-server{path}"),
    ] {
        match read::<Metadata>(web, &url).await {
            Ok(metadata) if metadata.issuer != issuer => {
                return Err(format!(
                    "{url} names the issuer {:?}; oauth(...) must give exactly that",
                    metadata.issuer
                ));
            }
            Ok(metadata) => return Ok(metadata.jwks_uri),
            Err(failure) => failures.push(failure),
        }
    }
    Err(failures.join("; "))
}

async fn read<T: DeserializeOwned>(web: &dyn Source, url: &str) -> Result<T, String> {
    if !is_protected(url) {
        return Err(format!("{url:?} is not an https URL"));
    }
    let document = web.read(url).await.map_err(|cause| format!("{url}: {cause}"))?;
    serde_json::from_slice(&document).map_err(|error| format!("{url}: {error}"))
}

/// Whoever can change the keys on their way here can become any caller.
pub(super) fn is_protected(url: &str) -> bool {
    let parsed = url.split('?').next().and_then(WebUrl::parse);
    parsed.is_some_and(|url| url.origin.starts_with("https:") || is_loopback(&url.host))
}

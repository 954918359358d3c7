//! From a request's credentials to its caller.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::json;

use super::Access;
use super::credentials::{Location, presented};
use crate::caller::{Caller, HOST};
use crate::clock::Clock;
use crate::context::OperationId;
use crate::exchange::RequestHead;
use crate::host::Host;
use crate::policy::digest::Digest;

/// Why a request has no caller. The texts never hold a credential.
pub(crate) enum AuthError {
    /// It carries no credential.
    Missing,
    /// Its credential is not accepted.
    Invalid(String),
    /// Its credential cannot be checked just now.
    Unavailable(String),
}

pub(super) type Identified = Result<Arc<Caller>, AuthError>;

#[derive(Deserialize)]
#[serde(untagged)]
enum HostAnswer {
    Known { name: String, scopes: Vec<String>, attributes: BTreeMap<String, String> },
    Refused(String),
}

impl Access {
    pub(crate) async fn identify(&self, head: &RequestHead, host: &Arc<dyn Host>) -> Identified {
        let own = self.check_credentials(head).await;
        let found = match (own, self.authenticator) {
            (Err(own), Some(hook)) => Box::pin(self.ask_host(hook, head, host)).await.unwrap_or(Err(own)),
            (own, _) => own,
        };
        match (found, &self.anonymous) {
            (Err(AuthError::Missing), Some(_)) => Ok(Arc::new(Caller::anonymous(&head.peer))),
            (found, _) => found,
        }
    }

    /// `None` if the host does not recognise the request.
    async fn ask_host(
        &self,
        hook: OperationId,
        head: &RequestHead,
        host: &Arc<dyn Host>,
    ) -> Option<Identified> {
        let headers: Vec<_> = head
            .headers
            .iter()
            .map(|(name, value)| (name.as_str(), String::from_utf8_lossy(value.as_bytes())))
            .collect();
        let request = json!({"method": head.method.as_str(), "peer": *head.peer, "headers": headers});
        let answer = self.hooks.ask_about_request::<Option<HostAnswer>>(head, host, hook, &request).await;
        Some(match answer.transpose()? {
            Ok(HostAnswer::Known { name, scopes, attributes }) => Caller::named(HOST, &name)
                .map(|caller| Arc::new(Caller { scopes: self.scopes.expand(scopes), attributes, ..caller }))
                .map_err(AuthError::Invalid),
            Ok(HostAnswer::Refused(why)) => Err(AuthError::Invalid(why)),
            Err(failure) => Err(AuthError::Unavailable(failure.explain().into())),
        })
    }

    /// Whether the request carries a key or a token, right or wrong.
    pub(crate) fn has_credentials(&self, head: &RequestHead) -> bool {
        presented(head).next().is_some()
    }

    /// The holder of a key as the keys stand now, or why the call may not run. `None` for any other caller.
    pub(in crate::policy) async fn current_key_holder(
        &self,
        caller: &Caller,
    ) -> Result<Option<Arc<Caller>>, &'static str> {
        let Some(key) = caller.key else { return Ok(None) };
        let holder = self.keys.find(&Digest(key)).await.filter(|holder| holder.name == caller.name);
        let holder = holder.and_then(|holder| unexpired(holder, &*self.clock).ok());
        holder.map(Some).ok_or("The API key has been revoked or has expired, so this call did not run.")
    }

    /// The caller who was vouched for, unless their key has gone or expired.
    pub(crate) async fn recall(&self, voucher: &str) -> Option<Arc<Caller>> {
        unexpired(self.keys.find(&Digest::from_hex(voucher)?).await?, &*self.clock).ok()
    }

    /// Whether nobody can come in, for want of a key file.
    pub(in crate::policy) fn is_locked(&self) -> bool {
        self.keys.are_void()
            && self.oauth.is_none()
            && self.authenticator.is_none()
            && self.anonymous.is_none()
    }

    async fn check_credentials(&self, head: &RequestHead) -> Identified {
        if self.keys.is_empty() && self.oauth.is_none() {
            return Err(AuthError::Missing);
        }
        let mut first = None;
        for (place, secret) in presented(head) {
            if place == Location::Query {
                self.allow_query()?;
            }
            let digest = Digest::of(&secret);
            if first.get_or_insert((digest, place, secret)).0 != digest {
                return Err(AuthError::Invalid(
                    "The request carries two different credentials. Send only one.".into(),
                ));
            }
        }
        let (digest, place, secret) = first.ok_or(AuthError::Missing)?;
        let caller = match (self.keys.find(&digest).await, &self.oauth) {
            (Some(caller), _) => caller,
            (None, Some(oauth)) if place == Location::Bearer => oauth.verify(head, &secret, digest).await?,
            (None, Some(_)) if self.keys.is_empty() => {
                return Err(AuthError::Invalid(
                    "An access token is accepted only as Authorization: Bearer.".into(),
                ));
            }
            (None, _) => return Err(AuthError::Invalid("The API key is not valid.".into())),
        };
        unexpired(caller, &*self.clock)
    }

    fn allow_query(&self) -> Result<(), AuthError> {
        if !self.keys_in_query {
            let why = "This server takes no key in the URL. Send it as X-API-Key or Authorization: Bearer.";
            return Err(AuthError::Invalid(why.into()));
        }
        if !self.warned_of_query.swap(true, Ordering::Relaxed) {
            tracing::warn!(
                "A client sent its API key in the URL, where proxies log it. Have it use the X-API-Key header, \
                 then close that place with noKeysInQuery()."
            );
        }
        Ok(())
    }

    pub(super) fn what_is_missing(&self) -> &'static str {
        match (self.keys.is_empty(), &self.oauth) {
            (false, None) => {
                "An API key is missing. Send it as X-API-Key: <key> or Authorization: Bearer <key>."
            }
            (false, Some(_)) => {
                "An API key or access token is missing. Send it as Authorization: Bearer <value>."
            }
            (true, Some(_)) => {
                "An access token is missing. Sign in, and send it as Authorization: Bearer <token>."
            }
            (true, None) => "The request carries no credentials that this server accepts.",
        }
    }
}

fn unexpired(caller: Arc<Caller>, clock: &dyn Clock) -> Identified {
    if caller.expires.is_none_or(|end| clock.since_1970().as_secs() < end) {
        return Ok(caller);
    }
    let credential = if caller.key.is_some() { "API key" } else { "access token" };
    Err(AuthError::Invalid(format!("The {credential} has expired.")))
}

//! A destructive call runs only after its user has confirmed these very arguments, and then once.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use data_encoding::HEXLOWER;
use serde_json::value::RawValue;

use super::attempt::{Attempt, Outcome, Stop};
use super::digest::Digest;
use super::hooks::Hooks;
use super::settings::ConfirmationSettings;
use crate::context::CallContext;
use crate::host::Reply;
use crate::metrics::Ending;
use crate::shared::random_token;
use crate::store::{Store, StoreError};

pub(super) struct Confirmations {
    settings: ConfirmationSettings,
    hooks: Arc<Hooks>,
    store: Arc<dyn Store>,
}

impl Confirmations {
    pub(super) fn new(settings: ConfirmationSettings, hooks: Arc<Hooks>, store: Arc<dyn Store>) -> Self {
        Self { settings, hooks, store }
    }

    /// Uses up the user's confirmation and returns its key in the store; `None` if the tool may go without.
    pub(super) async fn confirm(
        &self,
        attempt: &Attempt<'_>,
        checked: &[u8],
    ) -> Result<Option<String>, Stop> {
        let Attempt { entry, context, .. } = *attempt;
        let (name, arguments) = (&*entry.name, attempt.canonical(checked));
        // Another caller, tool or argument looks under another key, and finds nothing.
        let stored_as = |question: &str| {
            let parts = [context.caller.authenticator, &context.caller.name, name, &arguments, question];
            format!("confirmation:{}", HEXLOWER.encode(&Digest::of_parts(&parts).0))
        };
        let unavailable = |StoreError(cause)| {
            Stop::refused(
                Ending::Busy,
                format!("{name} did not run, since it cannot be confirmed just now. {cause}"),
            )
        };
        if let Some((question, accepted)) = context.confirmation() {
            let key = stored_as(&question);
            let pending = self.store.take(&key).await;
            if !accepted {
                let why = format!(
                    "The user did not confirm this call, so {name} did not run. It runs only if the user sets \
                     \"Yes, go ahead\" in the form and accepts it."
                );
                return Err(Stop::refused(Ending::Declined, why));
            }
            if pending.map_err(unavailable)?.is_some() {
                return Ok(Some(key));
            }
        }
        if !context.can_confirm() {
            let why = format!(
                "{name} is destructive and runs only after the user confirms it, but this client cannot ask its user \
                 (it does not offer elicitation). Use a client that can, or have the server's owner add \
                 confirmationOptional() to the tool."
            );
            return if entry.policy.confirmation_optional {
                Ok(None)
            } else {
                Err(Stop::refused(Ending::Denied, why))
            };
        }
        let found = self.precheck(attempt, checked).await?;
        let key = format!("confirm-{}", random_token());
        self.expect_answer(context, &stored_as(&key)).await.map_err(unavailable)?;
        let wording = entry.policy.confirmation.as_ref().unwrap_or(&self.settings.wording);
        Err(Stop(
            Ending::Asked,
            Box::new(Outcome::Confirm { key, message: word(wording, name, &arguments, found.as_deref()) }),
        ))
    }

    /// Spares the user a question about a call that the host's guards refuse. They run again with the call,
    /// so anything but a refusal lets the question go ahead. A question that quotes what is looked up needs that.
    async fn precheck(&self, attempt: &Attempt<'_>, checked: &[u8]) -> Result<Option<String>, Stop> {
        let Attempt { entry, context, host, .. } = *attempt;
        let Some(operation) = entry.policy.precheck else { return Ok(None) };
        let (holder, input) = (context.caller.holder, checked.to_vec());
        match self.hooks.run(holder, None, host, operation, input, Some(context.clone())).await {
            Ok(Reply::Failed(why)) if context.is_denied() => Err(Stop::refused(Ending::Denied, why)),
            _ if !entry.policy.looks_up => Ok(None),
            Ok(Reply::Structured(found)) => Ok(Some(found)),
            Ok(Reply::Failed(why)) => {
                Err(Stop::refused(Ending::Failed, format!("{} did not run. {why}", entry.name)))
            }
            _ => Err(Stop::refused(
                Ending::Busy,
                format!("{} did not run, since its look-up gave no answer.", entry.name),
            )),
        }
    }

    pub(super) async fn expect_answer(&self, context: &CallContext, key: &str) -> Result<(), StoreError> {
        let expiry = Duration::from_millis(self.settings.expiry);
        self.store.put_for(context.caller.holder, key, Bytes::from_static(b"1"), expiry).await
    }
}

/// Fills `{tool}`, `{arguments}`, each argument's name and each path in what was `found`.
/// Values appear as JSON, so that none can pose as wording,
/// and whatever the wording leaves out is added.
fn word(wording: &str, tool: &str, arguments: &str, found: Option<&str>) -> String {
    let values: HashMap<String, &RawValue> = serde_json::from_str(arguments).unwrap_or_default();
    let mut pieces = wording.split('{');
    let mut message = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(name, rest)| match name {
            "tool" => Some((tool.into(), rest)),
            "arguments" => Some((arguments.into(), rest)),
            _ => values
                .get(name)
                .map(|value| value.get())
                .map(Cow::from)
                .or_else(|| Some(looked_up(found?, name)))
                .map(|value| (value, rest)),
        });
        let (value, rest) = filled.unwrap_or(("{".into(), piece));
        push_visibly(&mut message, &value);
        message.push_str(rest);
    }
    let shows = |name: &str| wording.contains(&format!("{{{name}}}"));
    if !shows("arguments") && !values.keys().all(|name| name != "tool" && shows(name)) {
        message.push('\n');
        push_visibly(&mut message, arguments);
    }
    message
}

/// Of several records, each one's value.
fn looked_up<'a>(found: &'a str, path: &str) -> Cow<'a, str> {
    match serde_json::from_str::<Vec<&RawValue>>(found) {
        Ok(all) => all.iter().map(|one| at_path(one.get(), path)).collect::<Vec<_>>().join(", ").into(),
        Err(_) => at_path(found, path).into(),
    }
}

fn at_path<'a>(json: &'a str, path: &str) -> &'a str {
    let step = |json: &'a str, name: &str| {
        serde_json::from_str::<HashMap<String, &RawValue>>(json).ok()?.remove(name).map(RawValue::get)
    };
    path.split('.').try_fold(json, step).unwrap_or("(not set)")
}

/// Escapes the characters that hide or reorder text.
fn push_visibly(message: &mut String, text: &str) {
    for character in text.chars() {
        let hides = matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{feff}' | '\u{e0000}'..='\u{e007f}');
        if hides || character.is_control() {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(message, "\\u{unit:04x}");
            }
        } else {
            message.push(character);
        }
    }
}

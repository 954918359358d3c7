//! The dialogue of a stateless call, which the client carries from round to round.

use std::collections::BTreeMap;
use std::time::Duration;

use data_encoding::{BASE64URL_NOPAD, HEXLOWER};
use ring::hmac;
use serde_json::value::RawValue;

use super::Request;
use crate::asking::{Dialogue, Origin, Questions, Responses};
use crate::context::CallContext;
use crate::rpc::{Fault, ResultWriter, parse_field};
use crate::shared::{decode, encode, now_millis, random_token};

/// With no secret in the settings, the store holds one for each day on which some state expires.
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// Deeper values are signed as they are written.
const DEEPEST_SORTED: usize = 8;

/// Signs state for one caller, method, name and set of arguments. Its form is `expiry.dialogue.signature`.
pub(crate) struct SignedState<'a> {
    pub(crate) request: &'a Request<'a>,
    pub(crate) name: &'a str,
    pub(crate) arguments: Option<&'a str>,
}

impl SignedState<'_> {
    /// The `input_required` result.
    pub(crate) async fn ask(
        &self,
        context: &CallContext,
        questions: &Questions,
    ) -> Result<ResultWriter, Fault> {
        let engine = self.request.engine;
        let timeout = engine.settings.answer_timeout();
        let (now, lifetime) = (now_millis(&*engine.services.clock), timeout.as_millis() as u64);
        let expiry = now.saturating_add(lifetime);
        let dialogue = context.with_dialogue(|dialogue| {
            dialogue.origin.get_or_insert_with(|| Origin {
                id: random_token(),
                signer: Some(engine.policy.repeats.signer().into()),
                began: now,
                lifetime,
            });
            encode(dialogue)
        });
        let signed = format!("{expiry}.{}", BASE64URL_NOPAD.encode(&dialogue));
        if engine.settings.shared_secret.is_none() {
            let lifetime = timeout.saturating_add(DAY);
            engine.services.store.swap(&secret_key(expiry), None, random_token().into(), lifetime).await?;
        }
        let signature = hmac::sign(&self.secret(expiry).await?, &self.covered(&signed));
        let mut result = self.request.result(signed.len());
        result.kind = "input_required";
        result.key("inputRequests").value(questions);
        result
            .key("requestState")
            .string(&format!("{signed}.{}", BASE64URL_NOPAD.encode(signature.as_ref())));
        Ok(result)
    }

    /// Takes up the dialogue where the request says that it stood.
    pub(crate) async fn resume(&self, context: &CallContext) -> Result<(), Fault> {
        let params = self.request.params;
        let responses: Responses = match params.input_responses {
            Some(_) => parse_field("inputResponses", params.input_responses)?,
            None => Responses::new(),
        };
        let mut resumed = Dialogue::default();
        match params.request_state.as_deref() {
            Some(state) => {
                resumed = self.open(state).await?;
                resumed.receive(responses);
            }
            None => resumed.volunteered = responses,
        }
        context.with_dialogue(|dialogue| *dialogue = resumed);
        Ok(())
    }

    async fn open(&self, state: &str) -> Result<Dialogue, Fault> {
        let (signed, signature) = state.rsplit_once('.').ok_or_else(not_ours)?;
        let (expiry, dialogue) = signed.split_once('.').ok_or_else(not_ours)?;
        let expiry: u64 = expiry.parse().map_err(|_| not_ours())?;
        if expiry <= now_millis(&*self.request.engine.services.clock) {
            return Err(Fault::invalid_params("requestState has expired. Start the call again without it."));
        }
        let signature = BASE64URL_NOPAD.decode(signature.as_bytes()).map_err(|_| not_ours())?;
        hmac::verify(&self.secret(expiry).await?, &self.covered(signed), &signature)
            .map_err(|_| not_ours())?;
        let dialogue = BASE64URL_NOPAD.decode(dialogue.as_bytes()).ok().and_then(|json| decode(&json));
        let mut dialogue: Dialogue = dialogue.ok_or_else(not_ours)?;
        // Release 0.1.0 signed no origin.
        dialogue.origin.get_or_insert_with(|| {
            let lifetime = self.request.engine.settings.answer_timeout().as_millis() as u64;
            Origin {
                id: HEXLOWER.encode(&signature),
                signer: None,
                began: expiry.saturating_sub(lifetime),
                lifetime,
            }
        });
        Ok(dialogue)
    }

    async fn secret(&self, expiry: u64) -> Result<hmac::Key, Fault> {
        let engine = self.request.engine;
        let key = |secret: &[u8]| hmac::Key::new(hmac::HMAC_SHA256, secret);
        match &engine.settings.shared_secret {
            Some(secret) => Ok(key(secret.as_bytes())),
            None => {
                engine.services.store.get(&secret_key(expiry)).await?.as_deref().map(key).ok_or_else(not_ours)
            }
        }
    }

    fn covered(&self, signed: &str) -> Vec<u8> {
        let caller = &self.request.peer.caller;
        let mut covered =
            encode(&[signed, caller.authenticator, &caller.name, self.request.method, self.name]).to_vec();
        write_sorted(&mut covered, self.arguments.unwrap_or("{}"), DEEPEST_SORTED);
        covered
    }
}

fn secret_key(expiry: u64) -> String {
    format!("secret:{}", expiry / DAY.as_millis() as u64)
}

fn not_ours() -> Fault {
    Fault::invalid_params(
        "requestState was not issued for this caller and these arguments, or was issued before a restart or by a \
         replica that shares no secret with this one (see sharedSecret). Start the call again without it.",
    )
}

/// Writes JSON so that spacing and the order of keys do not count, since a client writes it anew for each round.
fn write_sorted(out: &mut Vec<u8>, json: &str, depth: usize) {
    if depth > 0
        && let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(json)
    {
        out.push(b'{');
        for (key, value) in members {
            out.extend(encode(&key));
            write_sorted(out, value.get(), depth - 1);
        }
        out.push(b'}');
    } else if depth > 0
        && let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(json)
    {
        out.push(b'[');
        items.into_iter().for_each(|item| write_sorted(out, item.get(), depth - 1));
        out.push(b']');
    } else {
        out.extend(json.bytes().chain([b',']));
    }
}

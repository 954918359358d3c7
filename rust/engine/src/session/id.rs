//! Session ids of Streamable HTTP. An id grants nothing. It carries what the handshake said, so that any replica
//! can serve it, also after a restart: revision (1), abilities (2), caller's hash (16), nonce, client's name.

use arrayvec::ArrayString;
use data_encoding::BASE64URL_NOPAD;

use super::Session;
use crate::caller::Caller;
use crate::client::{Client, LONGEST_NAME};
use crate::revision::Revision;
use crate::shared::{TOKEN_LENGTH, is_token, owned_key, random_token};

pub(crate) fn issue_id(client: &Client, caller: &Caller) -> String {
    let name = BASE64URL_NOPAD.encode(client.name.as_deref().unwrap_or_default().as_bytes());
    format!("{}{:02x}{:016x}{}{name}", client.revision as u8, client.abilities, hash(caller), random_token())
}

/// `None` for an id that we did not issue to this caller.
pub(crate) fn read_id(id: &str, caller: &Caller) -> Option<(Session, Client)> {
    let number = |digits| u64::from_str_radix(id.get(digits)?, 16).ok();
    let revision = *Revision::ALL.get(number(0..1)? as usize)?;
    let (nonce, name) = id.get(19..)?.split_at_checked(TOKEN_LENGTH)?;
    if revision.is_stateless() || number(3..19)? != hash(caller) || !is_token(nonce) {
        return None;
    }
    let mut decoded = [0; LONGEST_NAME];
    let decoded = decoded.get_mut(..BASE64URL_NOPAD.decode_len(name.len()).ok()?)?;
    BASE64URL_NOPAD.decode_mut(name.as_bytes(), decoded).ok()?;
    let name = ArrayString::from(str::from_utf8(decoded).ok()?).ok()?;
    let client =
        Client { revision, abilities: number(1..3)? as u8, name: Some(name).filter(|name| !name.is_empty()) };
    Some((Session::expiring(owned_key("session", nonce, caller)).held_by(caller), client))
}

/// FNV-1a, the same in every process. A collision gains nothing: state is keyed by the caller's whole name.
fn hash(caller: &Caller) -> u64 {
    let bytes = caller.authenticator.bytes().chain([0]).chain(caller.name.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

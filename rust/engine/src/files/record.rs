//! A file's record and its id.
//!
//! A URL holds a random token, and the file's id is that token's digest. So an id, which is of use to its caller
//! alone, may go into logs and records without giving the URL away.

use data_encoding::HEXLOWER;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::Label;
use crate::caller::{ANONYMOUS, Caller, HOST, KEY, OAUTH, STDIO};
use crate::exchange::FILE_ROUTE;
use crate::shared::is_token;

/// How a file's id starts where callers see it.
pub(crate) const SCHEME: &str = "mcp-file:";

/// What is known of a file besides its bytes.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileRecord {
    pub(crate) id: String,
    pub(super) authenticator: String,
    pub(super) caller: String,
    pub(super) address: Option<String>,
    /// Lets the URL end with the caller's key.
    pub(crate) voucher: Option<String>,
    /// In milliseconds since 1970.
    pub(super) expires: u64,
    pub(crate) is_upload: bool,
    pub(crate) label: Label,
    /// `None` until all of it is there.
    pub(crate) size: Option<u64>,
    /// The names whose values its text may show; `None` if it is not scanned at all.
    pub(super) revealed: Option<Vec<String>>,
}

impl FileRecord {
    /// Its caller, as far as limits and the audit record need one.
    pub(crate) fn owner(&self) -> Caller {
        if let Some(address) = &self.address {
            return Caller::anonymous(&address.as_str().into());
        }
        let authenticator = [KEY, OAUTH, HOST, STDIO].into_iter().find(|known| *known == self.authenticator);
        Caller::new(authenticator.unwrap_or(ANONYMOUS), &self.caller)
    }

    pub(super) fn belongs_to(&self, caller: &Caller) -> bool {
        self.authenticator == caller.authenticator && self.caller == caller.name
    }

    pub(crate) fn uri(&self) -> String {
        format!("{SCHEME}{}", self.id)
    }
}

pub(super) fn id_of(token: &str) -> String {
    HEXLOWER.encode(&digest(&SHA256, token.as_bytes()).as_ref()[..16])
}

/// The id that a caller means: with its scheme or without, or by the file's URL.
pub(super) fn id_in(written: &str) -> Option<String> {
    let in_url = written.rsplit_once(FILE_ROUTE).and_then(|(_, rest)| rest.trim().split('/').next());
    let lower = || written.trim().to_ascii_lowercase().trim_start_matches(SCHEME).to_owned();
    Some(in_url.filter(|token| is_token(token)).map_or_else(lower, id_of)).filter(|id| is_id(id))
}

/// Whether a text has the form of a file's id, without its scheme.
pub fn is_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

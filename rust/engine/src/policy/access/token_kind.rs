//! Telling an access token from the other tokens that its issuer signs with the same keys.
//!
//! Only RFC 9068's issuers mark an access token as one, so the others are known by the marks of their kinds.

use data_encoding::BASE64URL_NOPAD;
use serde_json::{Map, Value};

use super::oauth::texts;
use crate::shared::decode;

/// Refuses a verified token that was not made to grant access, or whose header asks more than we understand.
pub(super) fn check_is_access_token(token: &str, claims: &Map<String, Value>) -> Result<(), String> {
    let header = token.split('.').next().and_then(|header| BASE64URL_NOPAD.decode(header.as_bytes()).ok());
    let header: Map<String, Value> =
        header.and_then(|header| decode(&header)).ok_or("The access token's header cannot be read.")?;
    // RFC 7515, section 4.1.11. We understand no extension.
    if header.contains_key("crit") {
        return Err("The access token has a crit header, whose extensions this server does not know.".into());
    }
    let media_type = header.get("typ").and_then(Value::as_str).unwrap_or_default().to_ascii_lowercase();
    match other_kind(media_type.trim_start_matches("application/"), claims) {
        Some(kind) => Err(format!("The token is {kind}. Send the access token.")),
        None => Ok(()),
    }
}

fn other_kind(media_type: &str, claims: &Map<String, Value>) -> Option<&'static str> {
    let has_any = |names: &[&str]| names.iter().any(|name| claims.contains_key(*name));
    // Keycloak's claim, and Cognito's.
    let labels = ["typ", "token_use"].map(|name| claims.get(name).and_then(Value::as_str));
    let is_labelled = |kinds: &[&str]| {
        labels.iter().flatten().any(|label| kinds.iter().any(|kind| label.eq_ignore_ascii_case(kind)))
    };
    let grants_access =
        media_type == "at+jwt" || is_labelled(&["bearer", "access"]) || has_any(&["scope", "scp"]);

    if claims.get("events").is_some_and(Value::is_object) || is_labelled(&["logout"]) {
        Some("a logout token or a security event")
    } else if is_labelled(&["refresh", "offline"]) {
        Some("a refresh token")
    } else if is_labelled(&["id"])
        || has_any(&["at_hash", "c_hash", "s_hash"])
        // Some issuers copy the nonce into access tokens too.
        || has_any(&["nonce"]) && !grants_access
        // Entra's ID tokens may have no mark, but each of its access tokens names the client.
        || has_any(&["tid"]) && has_any(&["uti"]) && !grants_access && !has_any(&["azp", "appid"])
    {
        Some("an ID token")
    } else if media_type.ends_with("+jwt") && media_type != "at+jwt" {
        Some("of another kind, by its typ header")
    } else if !grants_access && could_be_for_a_client(claims) {
        Some("an ID token, as it seems: it has no scope, roles, client_id or typ at+jwt")
    } else {
        None
    }
}

/// An ID token need have no mark at all. Its audience is a client's id, which unlike a resource is seldom a URI.
fn could_be_for_a_client(claims: &Map<String, Value>) -> bool {
    let audiences = || texts(claims.get("aud"));
    let is_for_another =
        texts(claims.get("azp")).any(|client| audiences().all(|audience| audience != client));
    claims.contains_key("iat")
        && audiences().all(|audience| !audience.contains(':'))
        && !is_for_another
        && !["client_id", "cid", "appid", "azpacr", "roles"].iter().any(|name| claims.contains_key(*name))
}

//! The four places in which a request may carry a credential.

use std::borrow::Cow;

use http::HeaderName;
use http::header::AUTHORIZATION;
use percent_encoding::percent_decode_str;

use crate::exchange::RequestHead;

const API_KEY: HeaderName = HeaderName::from_static("x-api-key");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Bearer,
    KeyHeader,
    Query,
}

/// Each credential that the request carries, bearer tokens first.
pub(super) fn presented(head: &RequestHead) -> impl Iterator<Item = (Location, Cow<'_, [u8]>)> {
    let bearers = head.headers.get_all(AUTHORIZATION).into_iter().filter_map(|value| {
        let (scheme, token) = value.as_bytes().split_at_checked("Bearer ".len())?;
        scheme.eq_ignore_ascii_case(b"Bearer ").then(|| (Location::Bearer, token.trim_ascii().into()))
    });
    let keys = head.headers.get_all(API_KEY).into_iter();
    // Not form decoding: a key holds no space, so a "+" pasted into a URL is a plus.
    let queried = head.uri.query().into_iter().flat_map(|query| query.split('&')).filter_map(|pair| {
        let (name, value) = pair.split_once('=')?;
        matches!(name, "api_key" | "apiKey").then(|| (Location::Query, Cow::from(percent_decode_str(value))))
    });
    bearers
        .chain(keys.map(|value| (Location::KeyHeader, value.as_bytes().trim_ascii().into())))
        .chain(queried)
        .filter(|(_, secret)| !secret.is_empty())
}

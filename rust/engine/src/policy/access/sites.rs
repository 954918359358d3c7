//! `Host`, `Origin` and CORS: what keeps a web page from using its visitor's network position.

use std::net::IpAddr;

use bytes::Bytes;
use http::header::{self, HeaderValue};
use http::{StatusCode, Uri};

use super::public::WebUrl;
use crate::exchange::{MountKind, RequestHead, Response, respond};
use crate::policy::settings::PolicySettings;

pub(super) struct Sites {
    hosts: Vec<String>,
    origins: Vec<String>,
    /// Whether the host names were listed on purpose, and so are the only ones.
    hosts_are_closed: bool,
    /// Whether the console may be used under any name: a rebound page has no key, and nothing else would let it in.
    trusts_own_origin: bool,
}

impl Sites {
    pub(super) fn new(
        settings: &PolicySettings,
        public: Option<&WebUrl>,
        problems: &mut Vec<String>,
    ) -> Self {
        let mut hosts = Vec::from_iter(public.map(|url| url.host.clone()));
        for written in &settings.hosts {
            if written.is_empty() || written.contains(['/', ' ']) {
                problems.push(format!(
                    "allowHosts takes names such as shop.example.com, but was given {written:?}."
                ));
            }
            hosts.push(without_port(written).to_ascii_lowercase());
        }
        let mut origins = Vec::from_iter(public.map(|url| url.origin.clone()));
        for written in &settings.origins {
            match WebUrl::parse(written) {
                Some(url) if url.path.is_empty() => origins.push(url.origin),
                // Desktop clients and browser extensions have schemes of their own.
                None if written == "*" || has_own_scheme(written) => {
                    origins.push(written.trim_end_matches('/').to_owned());
                }
                _ => problems.push(format!(
                    "allowOrigins takes origins such as https://chat.example.com, with no path, but was given {written:?}."
                )),
            }
        }
        let trusts_own_origin =
            settings.console && !settings.allow_anonymous && settings.authenticator.is_none();
        Self { hosts, origins, hosts_are_closed: !settings.hosts.is_empty(), trusts_own_origin }
    }

    pub(super) fn check(&self, head: &RequestHead) -> Result<(), String> {
        let authority = head.headers.get(header::HOST).map(text);
        let host = authority.map(without_port);
        let known = host.is_some_and(|host| self.knows(host));
        // Elsewhere we cannot know our own names, and the origin rule below stops a rebound page.
        let must_know = self.hosts_are_closed || head.mount.kind == MountKind::Loopback;
        if let Some(host) = host.filter(|_| must_know && !known) {
            return Err(format!(
                "The Host \"{host:.100}\" is not allowed. Add it to the server's allowHosts(...)."
            ));
        }
        for origin in head.headers.get_all(header::ORIGIN).iter().map(text) {
            // A rebound page's origin equals its Host, so that proves something only for a name that we know.
            let is_own = (known || self.trusts_own_origin)
                && authority.is_some_and(|authority| is_same_site(origin, authority));
            if !is_own
                && !self.origins.iter().any(|allowed| allowed == "*" || allowed.eq_ignore_ascii_case(origin))
            {
                return Err(format!(
                    "The Origin \"{origin:.100}\" is not allowed. Add it to the server's allowOrigins(...)."
                ));
            }
        }
        Ok(())
    }

    /// An address cannot be rebound, as a name can.
    fn knows(&self, host: &str) -> bool {
        is_loopback(host)
            || address(host).is_some()
            || self.hosts.iter().any(|allowed| match allowed.strip_prefix('*') {
                Some(suffix) => (suffix.is_empty() || suffix.starts_with('.')) && ends_with(host, suffix),
                None => allowed.eq_ignore_ascii_case(host),
            })
    }

    /// Lets an allowed page read the response. Cookies are never invited.
    pub(super) fn share(&self, head: &RequestHead, response: &mut Response) {
        let Some(origin) = head.headers.get(header::ORIGIN).filter(|_| self.check(head).is_ok()) else {
            return;
        };
        let exposed = "Mcp-Session-Id, Mcp-Protocol-Version, WWW-Authenticate, Retry-After";
        let headers = response.headers_mut();
        if headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone()).is_none() {
            headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(exposed));
            headers.append(header::VARY, HeaderValue::from_static("Origin"));
        }
    }
}

/// The answer to an `OPTIONS` request whose origin has passed.
pub(crate) fn preflight(head: &RequestHead) -> Response {
    let methods = "GET, POST, DELETE, OPTIONS";
    let fixed = [
        (header::ALLOW, methods),
        (header::ACCESS_CONTROL_ALLOW_METHODS, methods),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    let mut response = respond(StatusCode::NO_CONTENT, &fixed, Bytes::new());
    // Tools may read any header, and `Mcp-Param-*` has no fixed list.
    for asked in head.headers.get_all(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.headers_mut().append(header::ACCESS_CONTROL_ALLOW_HEADERS, asked.clone());
    }
    response
}

fn has_own_scheme(origin: &str) -> bool {
    origin.parse::<Uri>().is_ok_and(|uri| uri.scheme_str().is_some_and(|scheme| !scheme.starts_with("http")))
}

fn text(value: &HeaderValue) -> &str {
    value.to_str().unwrap_or("(not ASCII)")
}

/// The same authority, or any two ports of this machine, as with a local inspector.
fn is_same_site(origin: &str, authority: &str) -> bool {
    let Some(("http" | "https", from)) = origin.split_once("://") else { return false };
    from.eq_ignore_ascii_case(authority)
        || is_loopback(without_port(from)) && is_loopback(without_port(authority))
}

fn without_port(authority: &str) -> &str {
    match authority.rsplit_once(':') {
        Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => host,
        _ => authority,
    }
}

fn address(host: &str) -> Option<IpAddr> {
    host.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(host).parse().ok()
}

pub(super) fn is_loopback(host: &str) -> bool {
    host == "127.0.0.1"
        || host.eq_ignore_ascii_case("localhost")
        || address(host).is_some_and(|ip| ip.is_loopback())
}

fn ends_with(host: &str, suffix: &str) -> bool {
    let tail = host.len().checked_sub(suffix.len()).and_then(|start| host.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(suffix))
}

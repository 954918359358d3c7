//! The address at which clients see this server.

use http::Uri;

use crate::exchange::{Mount, RequestHead};
use crate::policy::settings::PolicySettings;

pub(super) struct PublicAddress {
    pub(super) url: Option<WebUrl>,
    prefix: String,
}

/// An absolute http or https URL with no user, query or fragment.
#[derive(Clone)]
pub(super) struct WebUrl {
    /// Scheme, host and any port that is not the scheme's own, in lower case, as browsers send it.
    pub(super) origin: String,
    pub(super) host: String,
    /// With no closing slash.
    pub(super) path: String,
}

impl WebUrl {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let uri: Uri =
            text.parse().ok().filter(|_| text.is_ascii() && !text.contains(['#', '?', '@', '"', '\\']))?;
        let usual_port = match uri.scheme_str()? {
            "http" => 80,
            "https" => 443,
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.is_empty())?.to_ascii_lowercase();
        let port = uri.port_u16().filter(|port| *port != usual_port).map(|port| format!(":{port}"));
        let origin = format!("{}://{host}{}", uri.scheme_str()?, port.unwrap_or_default());
        Some(Self { origin, host, path: uri.path().trim_end_matches('/').to_owned() })
    }
}

impl PublicAddress {
    pub(super) fn new(settings: &PolicySettings, problems: &mut Vec<String>) -> Self {
        let url = settings.public_url.as_deref().and_then(WebUrl::parse);
        if settings.public_url.is_some() && url.is_none() {
            problems.push(
                "publicUrl must be the endpoint's whole URL with no query, such as https://shop.example.com/mcp.".into(),
            );
        }
        let prefix = settings.public_prefix.as_deref().unwrap_or_default().trim_end_matches('/');
        let is_path = prefix.starts_with('/') && !prefix.starts_with("//");
        if !(prefix.is_empty() || is_path && WebUrl::parse(&format!("http://host{prefix}")).is_some()) {
            problems.push(format!("publicPrefix must be a path such as /gateway, but is {prefix:?}."));
        }
        Self { url, prefix: prefix.to_owned() }
    }

    /// The headers need not be trusted: what is made of them goes back to their sender alone.
    pub(super) fn origin(&self, head: &RequestHead, is_secure: bool) -> String {
        let first = |name| Some(head.headers.get(name)?.to_str().ok()?.split(',').next()?.trim());
        let is_secure =
            first("x-forwarded-proto").map_or(is_secure, |said| said.eq_ignore_ascii_case("https"));
        let scheme = if is_secure { "https" } else { "http" };
        let seen =
            || WebUrl::parse(&format!("{scheme}://{}", first("x-forwarded-host").or_else(|| first("host"))?));
        self.url.clone().or_else(seen).map_or_else(|| format!("{scheme}://localhost"), |url| url.origin)
    }

    pub(super) fn endpoint(&self, mount: &Mount) -> String {
        self.url.as_ref().map_or_else(|| format!("{}{}", self.prefix, mount.endpoint), |url| url.path.clone())
    }
}

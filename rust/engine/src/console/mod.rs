//! The console: one static page. It holds no data, and gets all it shows with the key that its user types.

mod data;

use data_encoding::BASE64;
use http::HeaderValue;
use http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use ring::digest::{SHA256, digest};

use crate::exchange::{Response, ResponseBody};

pub(crate) use data::data;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Each after those that it imports. They become one script, so no two may declare the same name.
const MODULES: &str = concat!(
    include_str!("page/json.js"),
    include_str!("page/dom.js"),
    include_str!("page/client.js"),
    include_str!("page/call.js"),
    include_str!("page/schema.js"),
    include_str!("page/controls.js"),
    include_str!("page/form.js"),
    include_str!("page/arguments.js"),
    include_str!("page/question.js"),
    include_str!("page/values.js"),
    include_str!("page/result.js"),
    include_str!("page/catalogue.js"),
    include_str!("page/panel.js"),
    include_str!("page/workbench.js"),
    include_str!("page/traffic.js"),
    include_str!("page/audit.js"),
    include_str!("page/toolfile.js"),
    include_str!("page/page.js"),
);

/// The page, under a policy that lets nothing run or load but what is in it.
pub(crate) fn page() -> Response {
    // A browser hashes the text after dropping the carriage returns of a Windows checkout.
    let (style, script) = (STYLE.replace('\r', ""), without_imports(MODULES).replace('\r', ""));
    let policy = format!(
        "default-src 'none'; script-src '{}'; style-src '{}'; connect-src 'self'; img-src data:; media-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
        source_hash(&script),
        source_hash(&style),
    );
    let html = PAGE.replace("/*style*/", &style).replace("/*script*/", &script);
    let mut response = Response::new(ResponseBody::Whole(html.into()));
    let headers = response.headers_mut();
    let nothing = HeaderValue::from_static("default-src 'none'");
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::try_from(policy).unwrap_or(nothing));
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8"));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    // Under no-referrer a browser may send "Origin: null", which the policy refuses.
    headers.insert(REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn without_imports(modules: &str) -> String {
    let mut pieces = modules.split("\nimport ");
    let start = pieces.next().into_iter();
    start.chain(pieces.filter_map(|piece| Some(piece.split_once(';')?.1))).collect()
}

fn source_hash(text: &str) -> String {
    format!("sha256-{}", BASE64.encode(digest(&SHA256, text.as_bytes()).as_ref()))
}

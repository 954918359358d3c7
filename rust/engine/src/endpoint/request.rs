//! An endpoint's request. A caller's value is only ever encoded text in it.

use std::borrow::Cow;

use http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, COOKIE, HOST};
use http::{HeaderMap, HeaderName, HeaderValue, Method, Request};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::answer::Expected;
use super::upload::{FileBody, Part};
use crate::exchange::RequestHead;
use crate::files::CallerFiles;

const TICKET: HeaderName = HeaderName::from_static("mcp-graft-ticket");
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// Containers refuse a longer one, along with the headers, at 8 KiB.
const LONGEST_TARGET: usize = 6_000;
/// The address of a caller who has none. It is not loopback, which old code tends to trust.
const NO_PEER: &str = "0.0.0.0";

/// These say where a caller is and what it speaks, and nothing of who it is. Without a proxy's, a request that
/// came through one would look like the proxy's own.
const ALWAYS_PASSED: [&str; 10] = [
    "accept-language",
    "forwarded",
    "traceparent",
    "tracestate",
    "user-agent",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-forwarded-port",
    "x-forwarded-proto",
    "x-real-ip",
];

/// The starts of the names that belong to the MCP request itself, or would send ours to another handler.
const NEVER_PASSED: [&str; 21] = [
    "accept",
    "connection",
    "content-",
    "expect",
    "host",
    "http2-",
    "if-",
    "keep-alive",
    "last-event-id",
    "mcp-",
    "origin",
    "range",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "x-forwarded-prefix",
    "x-http-method",
    "x-method-override",
    "x-original-ur",
    "x-rewrite-url",
];

type Pairs<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

/// One request, as the host describes it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Outgoing<'a> {
    /// Where the container listens, with the context path: `http://127.0.0.1:40123/shop`.
    base: String,
    host: String,
    ticket: String,
    method: String,
    path: Vec<Piece>,
    query: Pairs<'a>,
    form: Option<Pairs<'a>>,
    #[serde(borrow)]
    json: Option<&'a RawValue>,
    text: Option<String>,
    /// What the caller wrote for a file that is the whole body.
    file: Option<String>,
    /// With these, the form goes in parts.
    parts: Option<Vec<Part>>,
    content_type: Option<String>,
    accept: Option<String>,
    headers: Pairs<'a>,
    cookies: Pairs<'a>,
    /// The application signed the caller in, so the caller's own credentials go along.
    passes_credentials: bool,
    /// What this call expects of the answer.
    pub expected: Expected,
}

/// The endpoint's own text, or a variable's name and its values.
#[derive(Deserialize)]
#[serde(untagged)]
enum Piece {
    Literal(String),
    Variable(String, Vec<String>),
}

impl Outgoing<'_> {
    /// The request, or why it cannot be made, in words for the caller. `outer` is the MCP request.
    pub fn request(&self, outer: Option<&RequestHead>) -> Result<Request<Vec<u8>>, String> {
        let (usual_type, body) = match (&self.form, self.json, &self.text) {
            (Some(form), ..) => (Some("application/x-www-form-urlencoded;charset=UTF-8"), encode(form)),
            (_, Some(json), _) => (Some("application/json;charset=UTF-8"), json.get().to_owned()),
            (.., Some(text)) => (Some("text/plain;charset=UTF-8"), text.clone()),
            _ => (None, String::new()),
        };
        let mut request = Request::new(body.into_bytes());
        *request.method_mut() = Method::from_bytes(self.method.as_bytes()).map_err(unsendable)?;
        *request.uri_mut() = self.url()?.try_into().map_err(unsendable)?;
        let headers = request.headers_mut();
        self.add_headers(headers, outer)?;
        if let Some(usual_type) = usual_type {
            headers.insert(CONTENT_TYPE, value(self.content_type.as_deref().unwrap_or(usual_type))?);
        }
        Ok(request)
    }

    /// Whether its body is a [`file_body`](Self::file_body), in place of the request's own.
    pub fn sends_files(&self) -> bool {
        self.file.is_some() || self.parts.is_some()
    }

    /// Opens the caller's files, and describes their body in the request's headers.
    pub fn file_body(&self, owner: &CallerFiles, headers: &mut HeaderMap) -> Result<FileBody, String> {
        let fields = self.form.iter().flatten().map(|(name, value)| (&**name, &**value));
        let body = match &self.file {
            Some(file) => FileBody::whole(owner, file)?,
            None => FileBody::form(owner, fields, self.parts.as_deref().unwrap_or_default())?,
        };
        headers.insert(CONTENT_TYPE, value(self.content_type.as_ref().unwrap_or(&body.content_type))?);
        headers.insert(CONTENT_LENGTH, body.length.into());
        Ok(body)
    }

    fn url(&self) -> Result<String, String> {
        let mut url = self.base.clone();
        for piece in &self.path {
            match piece {
                Piece::Literal(text) => url.extend(utf8_percent_encode(text, LITERAL_RESERVED)),
                Piece::Variable(name, values) => push_variable(&mut url, name, values)?,
            }
        }
        if !self.query.is_empty() {
            url.push('?');
            url += &encode(&self.query);
        }
        if url.len() > self.base.len() + LONGEST_TARGET {
            return Err(format!(
                "These arguments go in the endpoint's URL, which has room for {LONGEST_TARGET} bytes, so the call \
                 did not run. Send less at a time."
            ));
        }
        Ok(url)
    }

    fn add_headers(&self, headers: &mut HeaderMap, outer: Option<&RequestHead>) -> Result<(), String> {
        for (name, given) in outer.iter().flat_map(|outer| &outer.headers) {
            let text = name.as_str();
            let is_ours = |start: &&str| if *start == "te" { text == "te" } else { text.starts_with(start) };
            if ALWAYS_PASSED.contains(&text) || (self.passes_credentials && !NEVER_PASSED.iter().any(is_ours))
            {
                headers.append(name, given.clone());
            }
        }
        headers.insert(HOST, value(&self.host)?);
        headers.insert(ACCEPT, value(self.accept.as_deref().unwrap_or("application/json, text/plain, */*"))?);
        for (name, text) in &self.headers {
            headers.insert(HeaderName::from_bytes(name.as_bytes()).map_err(unsendable)?, value(text)?);
        }
        if !self.cookies.is_empty() {
            let mut all = Vec::new();
            for (name, text) in &self.cookies {
                if text.contains(';') {
                    return Err(unsendable("a cookie's value holds a semicolon"));
                }
                all.push(format!("{name}={text}"));
            }
            // Of two cookies with one name, some applications take the last.
            let is_issued = |cookie: &str| {
                self.cookies.iter().any(|(name, _)| cookie.split('=').next().is_some_and(|own| own == name))
            };
            let passed = headers.get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
            let passed = passed.flat_map(|line| line.split(';')).map(str::trim);
            all.extend(passed.filter(|cookie| !is_issued(cookie)).map(str::to_owned));
            headers.insert(COOKIE, value(&all.join("; "))?);
        }
        let peer = outer.map_or(NO_PEER, |outer| &outer.peer);
        headers.insert(TICKET, value(&format!("{} {peer}", self.ticket))?);
        Ok(())
    }
}

const LITERAL_RESERVED: &AsciiSet =
    &RESERVED.remove(b'/').remove(b'!').remove(b':').remove(b'@').remove(b',').remove(b'$').remove(b'=');

/// Containers and frameworks decode a path at different times, some of them twice, so what would mean something
/// to any of them is refused and not merely encoded.
fn push_variable(url: &mut String, name: &str, values: &[String]) -> Result<(), String> {
    let refuse = |rule: &str| Err(format!("{name} is part of the endpoint's path, so it {rule}."));
    if values.is_empty() {
        return refuse("cannot be empty");
    }
    for (index, text) in values.iter().enumerate() {
        let is_escape = |three: &[u8]| three[0] == b'%' && three[1..].iter().all(u8::is_ascii_hexdigit);
        if text.trim_matches(|letter: char| letter == '.' || letter.is_whitespace()).is_empty() {
            return refuse("cannot be empty, or only dots");
        } else if text.trim() != text {
            return refuse("cannot start or end with a space");
        } else if text.contains(|letter: char| "/\\;".contains(letter) || letter.is_control())
            || text.as_bytes().windows(3).any(is_escape)
        {
            return refuse("cannot hold /, \\, ;, a control character or an escape such as %2F");
        }
        url.push_str(if index == 0 { "" } else { "," });
        url.extend(utf8_percent_encode(text, RESERVED));
    }
    Ok(())
}

fn encode(pairs: &Pairs<'_>) -> String {
    let mut text = String::new();
    for (name, value) in pairs {
        text.push_str(if text.is_empty() { "" } else { "&" });
        text.extend(utf8_percent_encode(name, RESERVED).chain(["="]));
        text.extend(utf8_percent_encode(value, RESERVED));
    }
    text
}

fn value(text: &str) -> Result<HeaderValue, String> {
    HeaderValue::from_bytes(text.as_bytes()).map_err(unsendable)
}

fn unsendable(cause: impl std::fmt::Display) -> String {
    format!("The call did not run, since the server cannot make the endpoint's request: {cause}.")
}

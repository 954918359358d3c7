//! Arguments that a client repeats in `Mcp-Param-*` headers, for proxies to route by.

use std::borrow::Cow;
use std::collections::BTreeMap;

use data_encoding::BASE64;
use http::{HeaderMap, HeaderName};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::rpc::Fault;

const KEYWORD: &str = "x-mcp-header";

pub(crate) struct Mirror {
    path: Vec<String>,
    header: HeaderName,
}

/// The schema with these arguments marked; `None` if there are none.
pub(super) fn mark_mirrors(
    schema: &str,
    headers: &BTreeMap<String, String>,
) -> Result<Option<String>, String> {
    if headers.is_empty() {
        return Ok(None);
    }
    let mut schema: Value = serde_json::from_str(schema).map_err(|cause| cause.to_string())?;
    for (argument, header) in headers {
        let property = schema.get_mut("properties").and_then(|all| all.get_mut(argument)?.as_object_mut());
        let property =
            property.ok_or_else(|| format!("mirror names \"{argument}\", but there is no such argument."))?;
        property.insert(KEYWORD.into(), header.as_str().into());
    }
    Ok(Some(schema.to_string()))
}

pub(super) fn find_mirrors(schema: &str) -> Result<Vec<Mirror>, String> {
    let mut mirrors: Vec<Mirror> = Vec::new();
    if !schema.contains(KEYWORD) {
        return Ok(mirrors);
    }
    let schema: Value = serde_json::from_str(schema).map_err(|cause| cause.to_string())?;
    let mut open = vec![(Vec::new(), &schema)];
    while let Some((path, node)) = open.pop() {
        for (name, property) in node["properties"].as_object().into_iter().flatten() {
            open.push(([&path[..], std::slice::from_ref(name)].concat(), property));
        }
        let Some(suffix) = node.get(KEYWORD) else { continue };
        let header = suffix.as_str().filter(|suffix| !suffix.is_empty());
        let header = header.and_then(|suffix| HeaderName::try_from(format!("mcp-param-{suffix}")).ok());
        let is_simple = matches!(node["type"].as_str(), Some("string" | "integer" | "boolean"));
        match header.filter(|header| is_simple && mirrors.iter().all(|other| other.header != *header)) {
            Some(header) => mirrors.push(Mirror { path, header }),
            None => {
                return Err(format!(
                    "\"{}\" cannot be mirrored as {suffix}. It must be text, a whole number or a boolean, and the \
                     name must be fit for a header and used once.",
                    path.join(".")
                ));
            }
        }
    }
    Ok(mirrors)
}

/// The text of a header, decoded if it is wrapped. The error is for one that is repeated or unreadable.
pub(crate) fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<Cow<'a, str>>, ()> {
    let mut values = headers.get_all(name).into_iter();
    let Some(value) = values.next() else { return Ok(None) };
    let text = value.to_str().ok().filter(|_| values.next().is_none()).ok_or(())?.trim_ascii();
    match text.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
        Some(encoded) => {
            // The decoder alone would take padding in the middle, which a proxy might read differently.
            let bytes = BASE64.decode(encoded.as_bytes()).ok().filter(|it| BASE64.encode(it) == encoded);
            Ok(Some(String::from_utf8(bytes.ok_or(())?).map_err(drop)?.into()))
        }
        None => Ok(Some(text.into())),
    }
}

impl Mirror {
    pub(crate) fn check(&self, headers: &HeaderMap, arguments: Option<&str>) -> Result<(), Fault> {
        let argument =
            self.path.iter().try_fold(arguments.map(str::to_owned), |object, name| member(object, name));
        // A list or an object agrees with no header, and reading a large one would take much memory.
        let argument =
            argument.filter(|json| !json.as_ref().is_some_and(|json| json.starts_with(['[', '{'])));
        let argument = argument.and_then(|json| serde_json::from_str(json.as_deref().unwrap_or("null")).ok());
        let agrees = match (header_text(headers, self.header.as_str()), argument) {
            (Ok(None), Some(Value::Null)) => true,
            (Ok(Some(header)), Some(Value::String(text))) => header == text,
            (Ok(Some(header)), Some(Value::Bool(flag))) => header.parse() == Ok(flag),
            (Ok(Some(header)), Some(Value::Number(number))) => {
                match (header.parse::<i128>(), number.as_i128()) {
                    // Neighbouring ids above 2^53 are one double.
                    (Ok(mirrored), Some(given)) => mirrored == given,
                    _ => header.parse().ok() == number.as_f64(),
                }
            }
            _ => false,
        };
        let source = || format!("the argument {}", self.path.join("."));
        if agrees { Ok(()) } else { Err(Fault::header_mismatch(self.header.as_str(), &source())) }
    }
}

/// A member under any spelling that the checker accepts, so that none slips past the comparison. `None` if
/// `object` is something else, which the checker might still read as one.
fn member(object: Option<String>, name: &str) -> Option<Option<String>> {
    let letters = |key: &str| key.replace(['_', '-'], "").to_lowercase();
    let members: Option<BTreeMap<String, &RawValue>> =
        serde_json::from_str(object.as_deref().unwrap_or("null")).ok()?;
    let members = members.unwrap_or_default();
    let respelt = || members.iter().find(|(key, _)| letters(key) == letters(name)).map(|(_, value)| value);
    Some(members.get(name).or_else(respelt).map(|value| value.get().to_owned()))
}

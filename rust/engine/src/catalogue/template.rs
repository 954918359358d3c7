//! Matching URIs against the part of RFC 6570 that can be read back: `{name}`, `{+name}` and a final `{?a,b}`.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

pub(super) struct Template {
    prefix: String,
    segments: Vec<Segment>,
    query: Vec<String>,
}

/// A variable, and the text that follows it.
struct Segment {
    name: String,
    spans_slashes: bool,
    literal: String,
}

impl Template {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut pieces = text.split('{');
        let prefix = pieces.next().unwrap_or_default().to_owned();
        let scheme = prefix.split_once(':').map_or("", |(scheme, _)| scheme);
        if !scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            || text.contains(char::is_whitespace)
        {
            return Err(format!(
                "\"{text}\" is not a URI. Give it a scheme, as in orders://{{orderNo}}, and no spaces."
            ));
        }
        let mut template = Self { prefix, segments: Vec::new(), query: Vec::new() };
        if pieces.try_for_each(|piece| template.push(piece)).is_none() || template.prefix.contains('}') {
            return Err(format!(
                "\"{text}\" cannot be matched. Use {{name}}, {{+name}} for a value with slashes, and at the end \
                 {{?name,name}}, with text between any two variables and each name once."
            ));
        }
        Ok(template)
    }

    /// Takes what follows one opening brace.
    fn push(&mut self, piece: &str) -> Option<()> {
        let (expression, literal) = piece.split_once('}').filter(|_| self.query.is_empty())?;
        if let Some(names) = expression.strip_prefix('?').filter(|_| literal.is_empty()) {
            return names
                .split(',')
                .try_for_each(|name| self.new_name(name).map(|name| self.query.push(name)));
        }
        let spanning = expression.strip_prefix('+');
        let name = self.new_name(spanning.unwrap_or(expression))?;
        let is_apart = self.segments.last().is_none_or(|last| !last.literal.is_empty());
        self.segments.push(Segment { name, spans_slashes: spanning.is_some(), literal: literal.into() });
        (is_apart && !literal.contains('}')).then_some(())
    }

    fn new_name(&self, name: &str) -> Option<String> {
        let is_name =
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (is_name && self.variables().all(|known| known != name)).then(|| name.into())
    }

    pub(super) fn has_variables(&self) -> bool {
        self.variables().next().is_some()
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().map(|segment| &segment.name).chain(&self.query).map(String::as_str)
    }

    /// The decoded variables. It never backtracks, so time is linear in the URI's length.
    pub(super) fn match_uri(&self, uri: &str) -> Option<Value> {
        let (path, query) = uri.split_once('?').filter(|_| !self.query.is_empty()).unwrap_or((uri, ""));
        let mut variables = Map::new();
        let mut keep = |name: &str, value: &str| {
            let value = percent_decode_str(value).decode_utf8().ok()?;
            // Hosts make file names of these, and an escape can smuggle a slash into any of them.
            let climbs = value.split(['/', '\\']).any(|step| step == "..");
            (!climbs && variables.insert(name.into(), value.into()).is_none()).then_some(())
        };
        let mut rest = path.strip_prefix(&self.prefix)?;
        for (index, segment) in self.segments.iter().enumerate() {
            let value;
            (value, rest) = if index + 1 == self.segments.len() {
                (rest.strip_suffix(&segment.literal)?, "")
            } else if segment.spans_slashes {
                rest.rsplit_once(&segment.literal)?
            } else {
                rest.split_once(&segment.literal)?
            };
            let is_rooted = matches!(percent_decode_str(value).next(), Some(b'/' | b'\\'));
            if value.is_empty() || (!segment.spans_slashes && (is_rooted || value.contains(['/', '?', '#'])))
            {
                return None;
            }
            keep(&segment.name, value)?;
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) =
                pair.split_once('=').filter(|(name, _)| self.query.iter().any(|known| known == name))?;
            keep(name, value)?;
        }
        rest.is_empty().then(|| variables.into())
    }
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn uris_match_as_the_template_would_have_written_them() {
        for (template, uri, variables) in [
            ("o://{id}/data", "o://12/data", json!({"id": "12"})),
            ("o://{id}/data", "o://1/2/data", json!(null)),
            ("o://{id}/data", "o:///data", json!(null)),
            ("o://{id}", "o://%E8%AE%A2%20x", json!({"id": "订 x"})),
            ("o://{id}", "o://%FF", json!(null)),
            ("o://{id}", "o://a%2Fb..c", json!({"id": "a/b..c"})),
            ("o://{id}", "o://..%2Fsecret", json!(null)),
            ("o://{id}", "o://%2Fsecret", json!(null)),
            ("o://{id}", "o://%2E%2E%5Csecret", json!(null)),
            ("o://{+path}", "o://a/../../secret", json!(null)),
            ("o://{name}.json", "o://a.json.json", json!({"name": "a.json"})),
            ("o://{+dir}/{file}", "o://a/b/c", json!({"dir": "a/b", "file": "c"})),
            ("o://{host}/{+path}", "o://a/b/c", json!({"host": "a", "path": "b/c"})),
            ("o://all{?from,to}", "o://all?to=2", json!({"to": "2"})),
            ("o://all{?from,to}", "o://all", json!({})),
            ("o://all{?from,to}", "o://allx", json!(null)),
            ("o://all{?from,to}", "o://all?other=1", json!(null)),
            ("o://all{?from,to}", "o://all?to=1&to=2", json!(null)),
        ] {
            assert_eq!(
                json!(Template::parse(template).unwrap().match_uri(uri)),
                variables,
                "{template} {uri}"
            );
        }
    }

    #[test]
    fn what_cannot_be_read_back_is_refused() {
        for template in [
            "{id}",
            "/a/{id}",
            "o://a b",
            "o://{a}{b}",
            "o://{a",
            "o://a}",
            "o://{a}/{a}",
            "o://{/a}",
            "o://{?a}/b",
        ] {
            assert!(Template::parse(template).is_err(), "{template}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn expanding_and_matching_gives_the_values_back(a in r"[^/\\].{0,11}", b in r"[^/\\].{0,11}", c in ".{0,12}") {
            prop_assume!([&a, &b, &c].iter().all(|value| !value.contains("..")));
            let [x, y, z] = [&a, &b, &c].map(|value| utf8_percent_encode(value, NON_ALPHANUMERIC).to_string());
            let matched = Template::parse("o://{a}/x/{b}{?c}").unwrap().match_uri(&format!("o://{x}/x/{y}?c={z}"));
            prop_assert_eq!(matched, Some(json!({"a": a, "b": b, "c": c})));
        }
    }
}

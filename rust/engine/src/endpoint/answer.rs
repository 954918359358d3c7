//! The reply for an endpoint's answer. A redirect, a login page and a reported error are failures, never data.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use http::header::{CONTENT_TYPE, LOCATION};
use http::response::Parts;
use jiter::Jiter;
use serde::Deserialize;

use super::envelope::{self, Members, Opened, Reported};
use super::page::Asked;
use super::plan::{Plan, Rule, fold};
use super::shape::{Fit, RESERVE, Shaper, Slot, clipped, joined, quoted, scrubbed};
use crate::context::CallContext;
use crate::host::Reply;
use crate::secrets::{self, Form};

const LONGEST_MESSAGE: usize = 2000;
/// Where an answer is cut that goes to a query.
const QUERIED_BYTES: usize = 32 << 20;
const CHECK_FIRST: &str = " Check the current state before repeating the call.";

/// What one call expects of its answer.
#[derive(Debug, Default, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    pub(super) page: Option<Asked>,
}

/// The reply for an answer. A refusal by the application is noted in the call's context.
pub fn reply(
    plan: &Plan,
    expected: Expected,
    head: &Parts,
    body: &[u8],
    context: Option<&CallContext>,
) -> Reply {
    let budget = if context.is_some_and(CallContext::reads_rows) {
        plan.budget.max(QUERIED_BYTES)
    } else {
        plan.budget
    };
    let answer = Answer { plan, expected, budget, head, context };
    answer.read(body).unwrap_or_else(|Reported { words, is_refusal }| {
        context.filter(|_| is_refusal).into_iter().for_each(CallContext::set_denied);
        Reply::Failed(secrets::scrub(clipped(&words, LONGEST_MESSAGE), Form::Message, &[]).into_owned())
    })
}

struct Answer<'a> {
    plan: &'a Plan,
    expected: Expected,
    budget: usize,
    head: &'a Parts,
    context: Option<&'a CallContext>,
}

impl Answer<'_> {
    fn header(&self, name: http::HeaderName) -> &str {
        self.head.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    fn failure(&self, words: &str) -> Reported {
        let warning = if self.plan.read_only { "" } else { CHECK_FIRST };
        Reported { words: format!("{words}{warning}"), is_refusal: false }
    }

    fn read(&self, body: &[u8]) -> Result<Reply, Reported> {
        let media = self.header(CONTENT_TYPE).to_ascii_lowercase();
        let label = media.split_once("charset=").and_then(|(_, rest)| rest.split(';').next());
        let charset = label.and_then(|label| Encoding::for_label(label.trim_matches(['"', ' ']).as_bytes()));
        let (whole, _, is_malformed) = charset.unwrap_or(UTF_8).decode(body);
        let text = whole.trim();
        let is_page = media.contains("html") && text.starts_with('<');
        if !self.head.status.is_success() {
            return Err(self.bad_status(text, is_page));
        } else if text.is_empty() {
            return Ok(self.nothing(None));
        } else if is_page && has_password_field(text) {
            let words = "The application answered with its login page, so it has not signed this caller in.";
            return Err(Reported { words: words.into(), is_refusal: true });
        } else if is_page && self.plan.writes_data {
            return Err(
                self.failure("The application answered with a web page in place of the endpoint's data.")
            );
        } else if is_malformed && charset.is_none() && body.contains(&0) {
            return Err(self.failure("The endpoint ran, but its answer is neither text nor JSON."));
        }
        // Old code often sends JSON as plain text or as HTML.
        let is_structure = text.starts_with(['{', '[']);
        let claims_json = media.contains("json") && !self.plan.writes_text;
        let is_table = media.contains("csv") || media.contains("separated-values");
        match (is_structure || claims_json).then(|| self.json(text)).transpose()?.flatten() {
            Some(reply) => Ok(reply),
            None if is_structure && claims_json => Err(self.failure(
                "The endpoint ran, but its answer is broken JSON. The application's log may say why.",
            )),
            None if is_table && !self.plan.reveals_text => {
                let revealed: Vec<_> = self.plan.revealed.iter().map(String::as_str).collect();
                self.text(&secrets::scrub_table(&whole, &revealed))
            }
            None => self.text(&whole),
        }
    }

    fn bad_status(&self, text: &str, is_page: bool) -> Reported {
        let status = self.head.status.as_u16();
        let place = self.location();
        if self.head.status.is_redirection() && !place.is_empty() {
            let folded = fold(place);
            let is_login = ["login", "signin", "logon", "authorize"].iter().any(|word| folded.contains(word));
            let words =
                format!("The application gave no data, and redirects to {place} (HTTP status {status}).");
            return match is_login {
                true => Reported { words: words + " It has not signed this caller in.", is_refusal: true },
                false => self.failure(&words),
            };
        }
        let opening = match status {
            401 => "The application has not signed this caller in",
            403 => "Access is denied",
            404 => "Not found",
            _ => "The call failed",
        };
        let reason = match Members::of(text) {
            Some(members) => members.explanation(self.plan),
            None if text.starts_with('[') => {
                Members::of(&format!("{{\"errors\":{text}}}")).and_then(|list| list.explanation(self.plan))
            }
            None => (!is_page && !text.is_empty() && !text.starts_with('{')).then(|| text.to_owned()),
        };
        let ending = reason.map_or(".".into(), |reason| format!(": {}", clipped(&reason, LONGEST_MESSAGE)));
        Reported {
            words: format!("{opening} (HTTP status {status}){ending}"),
            is_refusal: matches!(status, 401 | 403),
        }
    }

    /// Without its query, and the session's id that containers put after a semicolon.
    fn location(&self) -> &str {
        self.header(LOCATION).split(['?', ';', '#']).next().unwrap_or_default()
    }

    fn nothing(&self, message: Option<&str>) -> Reply {
        let mut sentence = match self.plan.read_only {
            true if message.is_some() => "The answer has no data, only a message.".to_owned(),
            true => "The answer is empty.".to_owned(),
            false => "The call succeeded. It returns no value.".to_owned(),
        };
        for (label, text) in [("Message", message.unwrap_or_default()), ("Location", self.location())] {
            if !text.is_empty() {
                sentence +=
                    &format!(" {label}: {}", scrubbed(clipped(text, LONGEST_MESSAGE), Form::Text, self.plan));
            }
        }
        match self.plan {
            Plan { unshaped: true, .. } => Reply::Json("null".into()),
            Plan { structured: true, .. } => {
                Reply::Structured(format!("{{\"_note\":{}}}", quoted(&sentence)))
            }
            _ => Reply::Text(sentence),
        }
    }

    fn text(&self, whole: &str) -> Result<Reply, Reported> {
        let conceals = |rule: &Rule| rule.closed || !rule.children.is_empty();
        // XML, or a library's dialect of JSON, may hold what a class's rule hides.
        let is_data = self.plan.writes_data || whole.trim_start().starts_with(['{', '[']);
        if conceals(&self.plan.rule) || self.plan.unshaped || (is_data && self.plan.conceals_members()) {
            return Err(
                self.failure("The endpoint ran, but its answer is not the JSON that this tool is made for.")
            );
        } else if self.plan.structured {
            return self.json(&quoted(whole)).map(|reply| reply.unwrap_or_else(|| self.nothing(None)));
        }
        // A secret that is cut short may no longer be recognised, so it is looked for first.
        let head = clipped(whole, self.budget.saturating_mul(2));
        let text = scrubbed(head, Form::Text, self.plan);
        if text.len() <= self.budget && head.len() == whole.len() {
            return Ok(Reply::Text(text.into_owned()));
        }
        let kept = clipped(&text, self.budget.saturating_sub(RESERVE));
        let (shown, total) = (kept.chars().count(), whole.chars().count());
        let clause = format!("result has {shown} of its {total} characters");
        Ok(Reply::Text(format!("{kept}\n\n{}", self.truncation(&[clause]))))
    }

    fn truncation(&self, clauses: &[String]) -> String {
        self.context.into_iter().for_each(CallContext::set_cut);
        format!("Truncated at {} bytes: {}. Ask for less at a time.", self.budget, clauses.join("; "))
    }

    /// `None` if it is not JSON.
    fn json(&self, json: &str) -> Result<Option<Reply>, Reported> {
        let plan = self.plan;
        let mut opened = envelope::open(json, plan)?;
        if plan.unshaped {
            let (data, beside) = (opened.data.unwrap_or("null"), joined(&opened.beside));
            return Ok(Some(Reply::Json(format!("[{data},{beside}]"))));
        }
        let (data, rule) = with_beside(&mut opened, plan);
        let Some(data) = data.filter(|data| data != "null") else {
            return Ok(Some(self.nothing(opened.message.as_deref())));
        };
        if data.starts_with('"') && !plan.structured {
            return serde_json::from_str::<String>(&data).ok().map(|text| self.inner_text(&text)).transpose();
        }
        let mut shaper = Shaper::new(plan, self.budget, data.len());
        let is_paged = data.starts_with('[') && (opened.page.is_some() || self.expected.page.is_some());
        if is_paged {
            let mut page = opened.page.unwrap_or_default();
            shaper.window = page.settle(count_items(&data), self.expected.page, opened.page.is_some());
            // A query takes all the rows at once, so that the handler need not give them again for each page.
            if self.context.is_some_and(CallContext::reads_rows)
                && shaper.window.take_if(|(passed, most)| *passed == 0 && *most > 0).is_some()
            {
                page.widen();
            }
            page.open(&mut shaper.out);
        }
        let class = match data {
            Cow::Owned(_) => None,
            _ if opened.is_inner => plan.row,
            _ => plan.whole,
        };
        shaper.watches_outputs = plan.has_unchecked_outputs && matches!(rule, Cow::Borrowed(_));
        let Ok(fit) = shaper.write(&data, &Slot::new(plan, &rule, class)) else { return Ok(None) };
        if fit == Fit::Omitted {
            return Err(
                self.failure("The endpoint ran, but its answer is not the JSON that this tool is made for.")
            );
        }
        shaper.out.push_str(if is_paged { "}" } else { "" });
        Ok(Some(self.finish(shaper)))
    }

    /// A string that is the whole of the data.
    fn inner_text(&self, text: &str) -> Result<Reply, Reported> {
        let is_json = text.starts_with(['{', '[']);
        match is_json.then(|| self.json(text)).transpose()?.flatten() {
            Some(reply) => Ok(reply),
            None if text.is_empty() => Ok(self.nothing(None)),
            None => self.text(text),
        }
    }

    fn finish(&self, shaper: Shaper<'_>) -> Reply {
        let plan = self.plan;
        let Shaper { out, shortfall, is_too_deep, sensitive, marked, unseen, .. } = shaper;
        let mut json = match scrubbed(&out, Form::Json, plan) {
            Cow::Owned(clean) => clean,
            Cow::Borrowed(_) => out,
        };
        if plan.structured {
            make_object(&mut json);
        }
        if !shortfall.is_empty() {
            annotate(&mut json, "_truncated", &scrubbed(&self.truncation(&shortfall), Form::Text, plan));
        } else if is_too_deep {
            annotate(&mut json, "_truncated", "What is nested more than 64 levels deep is missing.");
        }
        let clauses: Vec<_> = [(sensitive, "sensitive"), (marked, "not for callers")]
            .iter()
            .filter(|(names, _)| !names.is_empty())
            // A map's key may be a secret itself.
            .map(|(names, why)| format!("{} ({why})", secrets::scrub(&names.join(", "), Form::Text, &[])))
            .collect();
        let note =
            (!clauses.is_empty()).then(|| format!("Withheld from this result: {}.", clauses.join("; ")));
        let unseen = unseen.filter(|names| !names.is_empty()).map(|names| {
            format!("The tool's outputs name what no row of this answer has: {}.", names.join(", "))
        });
        let note = note.into_iter().chain(unseen).reduce(|one, other| format!("{one} {other}"));
        match note {
            // Some clients show a model nothing but the structured content.
            _ if plan.structured => {
                note.iter().for_each(|note| annotate(&mut json, "_withheld", note));
                Reply::Structured(json)
            }
            Some(note) => Reply::Json(format!("{{\"json\":{json},\"note\":{}}}", quoted(&note))),
            None => Reply::Text(json),
        }
    }
}

/// The data and its rule. Where what lies beside the data is wanted too, the envelope keeps its shape.
fn with_beside<'a, 'p>(opened: &mut Opened<'a>, plan: &'p Plan) -> (Option<Cow<'a, str>>, Cow<'p, Rule>) {
    let rule = &plan.rule;
    let is_named = |key: &str| rule.children.get(&fold(key)).is_some_and(|child| child.named);
    let is_wanted = match rule.closed {
        true => opened.beside.0.iter().any(|(key, _)| is_named(key)),
        false => opened.keeps_beside && !opened.beside.0.is_empty(),
    };
    if !is_wanted {
        return (opened.data.map(Cow::Borrowed), Cow::Borrowed(rule));
    }
    let mut whole = rule.clone();
    if let Some(data) = opened.data {
        let spelt_out = rule.children.get(&fold(&opened.data_key)).filter(|inner| inner.closed);
        whole
            .children
            .insert(fold(&opened.data_key), Rule { named: true, ..spelt_out.unwrap_or(rule).clone() });
        opened.beside.0.insert(0, (opened.data_key.clone(), data));
    }
    (Some(joined(&opened.beside).into()), Cow::Owned(whole))
}

fn count_items(list: &str) -> u64 {
    let (mut reader, mut count) = (Jiter::new(list.as_bytes()).with_allow_inf_nan(), 0);
    let mut next = reader.next_array();
    while let Ok(Some(first)) = next {
        count += 1;
        next = reader.known_skip(first).and_then(|()| reader.array_step());
    }
    count
}

fn make_object(json: &mut String) {
    if !json.starts_with('{') {
        *json = format!("{{\"{}\":{json}}}", if json.starts_with('[') { "items" } else { "result" });
    }
}

/// Adds a sentence inside the JSON, so that the whole text still parses.
fn annotate(json: &mut String, key: &str, sentence: &str) {
    make_object(json);
    json.pop();
    *json += &format!("{}\"{key}\":{}}}", if json.len() == 1 { "" } else { "," }, quoted(sentence));
}

fn has_password_field(page: &str) -> bool {
    let bytes = page.as_bytes();
    memchr::memchr_iter(b'=', bytes).any(|at| {
        let (name, value) = (bytes[..at].trim_ascii_end(), bytes[at + 1..].trim_ascii_start());
        let value = value.strip_prefix(b"\"").or(value.strip_prefix(b"'")).unwrap_or(value);
        name.last_chunk::<4>().is_some_and(|name| name.eq_ignore_ascii_case(b"type"))
            && value.first_chunk::<8>().is_some_and(|value| value.eq_ignore_ascii_case(b"password"))
    })
}

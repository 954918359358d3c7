//! The envelopes around an answer's data, declared or recognised, and the failures that they report.

use jiter::Jiter;

use super::page::Page;
use super::plan::{Envelope, Plan, fold};

/// An object with more members than this is data.
const MOST_MEMBERS: usize = 64;
const MOST_LAYERS: usize = 4;
const MOST_DETAILS: usize = 10;

// Folded names, the most telling first.
const CODES: &str = "success ok code errcode errorcode errno resultcode retcode statuscode status";
const MESSAGES: &str = "msg message errmsg errormsg errormessage resultmsg retmsg";
const PAYLOADS: &str = "data result content rows obj payload body";
const ERRORS: &str = "errordescription detail error title";
const EXTRAS: &str = "total count timestamp time path traceid requestid errors exception trace";

/// An object's members, each with its JSON.
pub(super) struct Members<'a>(pub(super) Vec<(String, &'a str)>);

/// A failure that the application reported.
pub(super) struct Reported {
    pub(super) words: String,
    pub(super) is_refusal: bool,
}

/// What is inside the envelopes.
pub(super) struct Opened<'a> {
    /// `None` if they hold nothing.
    pub(super) data: Option<&'a str>,
    /// Whether any was opened.
    pub(super) is_inner: bool,
    /// The name of the data, and the members that lie beside it.
    pub(super) data_key: String,
    pub(super) beside: Members<'a>,
    /// Those members are payload too, as in an envelope that is a map.
    pub(super) keeps_beside: bool,
    pub(super) page: Option<Page>,
    pub(super) message: Option<String>,
}

/// The members that make an object a successful envelope, by their places.
#[derive(Default)]
struct Found {
    code: Option<usize>,
    message: Option<usize>,
    data: Option<usize>,
    total: Option<usize>,
    is_declared: bool,
    is_open_ended: bool,
}

impl<'a> Members<'a> {
    /// `None` for anything but a small object.
    pub(super) fn of(json: &'a str) -> Option<Self> {
        let (mut reader, mut members) = (Jiter::new(json.as_bytes()).with_allow_inf_nan(), Vec::new());
        let mut key = reader.next_object().ok()?.map(str::to_owned);
        while let Some(name) = key.filter(|_| members.len() <= MOST_MEMBERS) {
            let first = reader.peek().ok()?;
            let start = reader.current_index();
            reader.known_skip(first).ok()?;
            members.push((name, &json[start..reader.current_index()]));
            key = reader.next_key().ok()?.map(str::to_owned);
        }
        (members.len() <= MOST_MEMBERS && reader.finish().is_ok()).then_some(Self(members))
    }

    fn place(&self, key: Option<&String>) -> Option<usize> {
        self.0.iter().position(|(name, _)| Some(name) == key)
    }

    /// The place of the first of these folded names that is there, and whose JSON passes a test.
    pub(super) fn find(&self, names: &str, test: impl Fn(&str) -> bool) -> Option<usize> {
        let spells = |key: &str, name: &str| {
            let letters = key.bytes().filter(|letter| !matches!(letter, b'_' | b'-'));
            letters.map(|letter| letter.to_ascii_lowercase()).eq(name.bytes())
        };
        names
            .split(' ')
            .find_map(|name| self.0.iter().position(|(key, json)| spells(key, name) && test(json)))
    }

    /// The text of a string that is not empty.
    fn text(&self, place: Option<usize>) -> Option<String> {
        serde_json::from_str(self.0[place?].1).ok().filter(|text: &String| !text.trim().is_empty())
    }

    pub(super) fn are_among(&self, keys: &[String]) -> bool {
        self.0.iter().all(|(key, _)| keys.contains(key))
    }

    /// What an error's body says, with the messages of a failed validation.
    pub(super) fn explanation(&self, plan: &Plan) -> Option<String> {
        let declared =
            plan.envelopes.iter().find_map(|envelope| self.text(self.place(envelope.message.as_ref())));
        let is_text = |json: &str| json.starts_with('"') && json != "\"\"";
        let nested = || Members::of(self.0[self.find("error", |_| true)?].1)?.explanation(plan);
        let main = declared
            .or_else(|| self.text(self.find(MESSAGES, is_text)))
            .or_else(|| self.text(self.find(ERRORS, is_text)))
            .or_else(nested);
        let lines: Vec<_> = main.into_iter().chain(self.details().into_iter().flatten()).collect();
        (!lines.is_empty()).then(|| lines.join("; "))
    }

    /// Rejected values are left out, since they may be secrets.
    fn details(&self) -> Option<Vec<String>> {
        let list = self.0[self.find("errors violations fielderrors", |json| json.starts_with('['))?].1;
        let items: Vec<&serde_json::value::RawValue> = serde_json::from_str(list).ok()?;
        let detail = |item: &str| {
            let Some(item) = Members::of(item) else { return serde_json::from_str(item).ok() };
            let message = item.text(item.find("defaultmessage message msg detail", |_| true))?;
            let field = item.text(item.find("field path", |_| true));
            Some(field.map_or_else(|| message.clone(), |field| format!("{field}: {message}")))
        };
        Some(items.iter().take(MOST_DETAILS).filter_map(|item| detail(item.get())).collect())
    }

    fn failure(&self, code: usize, plan: &Plan, advice: &str) -> Reported {
        let (key, json) = &self.0[code];
        let value = if json.starts_with(['{', '[']) || json.len() > 64 { "" } else { bare(json) };
        let reason = self.explanation(plan).unwrap_or_else(|| "The call failed".into());
        Reported {
            words: format!("{reason} ({key} {value}){advice}"),
            is_refusal: matches!(value, "401" | "403"),
        }
    }
}

fn bare(json: &str) -> &str {
    json.trim_matches('"')
}

/// Opens the envelopes, or gives the failure that one reports.
pub(super) fn open<'a>(json: &'a str, plan: &Plan) -> Result<Opened<'a>, Reported> {
    let mut opened = Opened {
        data: Some(json),
        is_inner: false,
        data_key: String::new(),
        beside: Members(Vec::new()),
        keeps_beside: false,
        page: None,
        message: None,
    };
    for _ in 0..MOST_LAYERS {
        let Some(members) = opened.data.filter(|json| json.starts_with('{')).and_then(Members::of) else {
            break;
        };
        if (opened.is_inner || !plan.enveloped) && is_own(&members, plan) {
            break;
        }
        let found = match declared(&members, plan, opened.is_inner)? {
            None if !opened.is_inner => recognised(&members, plan)?,
            found => found,
        };
        if !plan.opens && !found.as_ref().is_some_and(|found| found.is_declared) {
            break;
        }
        let page = match &found {
            Some(Found { data: Some(rows), total: Some(total), .. }) => {
                Some((members.0[*rows].1, Page::counted(bare(members.0[*total].1).parse().ok())))
            }
            Some(Found { is_declared: true, .. }) => None,
            _ => Page::recognised(&members, plan),
        };
        if let Some((rows, page)) = page {
            (opened.data, opened.page) = (Some(if rows == "null" { "[]" } else { rows }), Some(page));
            (opened.is_inner, opened.beside) = (true, Members(Vec::new()));
            break;
        }
        let Some(found) = found else { break };
        opened.is_inner = true;
        opened.message = members.text(found.message);
        opened.data = found.data.map(|place| members.0[place].1).filter(|json| *json != "null");
        opened.data_key = found.data.map(|place| members.0[place].0.clone()).unwrap_or_default();
        opened.keeps_beside = found.is_open_ended;
        let is_beside = |place: &usize| ![found.code, found.message, found.data].contains(&Some(*place));
        let beside = members.0.into_iter().enumerate().filter(|(place, _)| is_beside(place));
        opened.beside = Members(beside.map(|(_, member)| member).collect());
        if !found.is_declared {
            opened.beside.0.retain(|(key, _)| !is_among(key, &[CODES, MESSAGES, EXTRAS]));
        }
    }
    Ok(opened)
}

/// Whether an object is the handler's own bean. A part of that which has only an error's members is not.
fn is_own(members: &Members<'_>, plan: &Plan) -> bool {
    let is_telling = |(key, _): &(String, _)| !is_among(key, &[CODES, MESSAGES, ERRORS, EXTRAS]);
    members.are_among(&plan.own_keys)
        && (members.0.len() == plan.own_keys.len() || members.0.iter().any(is_telling))
}

/// An exception handler or a login filter may answer in another envelope than the handler's, so all are tried.
fn declared(members: &Members<'_>, plan: &Plan, is_inner: bool) -> Result<Option<Found>, Reported> {
    let place = |key: &Option<String>| members.place(key.as_ref());
    let fits = |envelope: &&Envelope| {
        let has_code = place(&envelope.code).is_some();
        let has_rows = place(&envelope.total).and(place(&envelope.data)).is_some();
        let has_more = place(&envelope.message).or(place(&envelope.data)).is_some();
        let has_no_others = members.are_among(&envelope.keys) || (envelope.keys.is_empty() && !is_inner);
        match envelope.code {
            None => has_rows && (envelope.returned || has_no_others),
            Some(_) if envelope.returned && !is_inner => has_code,
            Some(_) => has_code && has_more && has_no_others && (!is_inner || has_rows),
        }
    };
    let succeeds = |envelope: &Envelope| {
        place(&envelope.code)
            .is_none_or(|code| envelope.ok_codes.iter().any(|ok| ok == bare(members.0[code].1)))
    };
    let rank = |envelope: &&Envelope| {
        (envelope.returned, succeeds(envelope), place(&envelope.total).is_some(), envelope.total.is_none())
    };
    let Some(envelope) = plan.envelopes.iter().filter(fits).max_by_key(rank) else { return Ok(None) };
    match place(&envelope.code) {
        Some(code) if !succeeds(envelope) => Err(members.failure(code, plan, "")),
        code => Ok(Some(Found {
            code,
            message: place(&envelope.message),
            data: place(&envelope.data),
            total: place(&envelope.total),
            is_declared: true,
            is_open_ended: envelope.keys.is_empty() || envelope.data.is_none(),
        })),
    }
}

fn is_among(key: &str, lists: &[&str]) -> bool {
    let folded = fold(key);
    lists.iter().flat_map(|names| names.split(' ')).any(|name| name == folded)
}

fn recognised(members: &Members<'_>, plan: &Plan) -> Result<Option<Found>, Reported> {
    let has_only = |lists: &[&str]| members.0.iter().all(|(key, _)| is_among(key, lists));
    let is_set = |json: &str| !matches!(json, "null" | "false" | "0" | "\"\"" | "[]" | "{}");
    let Some(code) = members.find(CODES, |json| json != "null" && !json.starts_with(['{', '['])) else {
        if members.find("error errors", is_set).is_some() && has_only(&[MESSAGES, ERRORS, EXTRAS]) {
            let words = members.explanation(plan).unwrap_or_else(|| "The call failed.".into());
            return Err(Reported { words, is_refusal: false });
        }
        return Ok(None);
    };
    let (message, data) = (members.find(MESSAGES, |_| true), members.find(PAYLOADS, |_| true));
    let (key, value) = (fold(&members.0[code].0), bare(members.0[code].1).to_ascii_lowercase());
    let is_bare = has_only(&[CODES, MESSAGES, PAYLOADS, ERRORS, EXTRAS]);
    // Many records have a status, and some a code and a message too.
    let may_hold_more = key != "status"
        && (plan.enveloped || plan.own_keys.is_empty())
        && members.find("id", |_| true).is_none();
    if !(is_bare || (may_hold_more && message.is_some())) {
        return Ok(None);
    }
    let praises = || {
        let text = members.text(message).unwrap_or_default().to_lowercase();
        matches!(
            text.trim_end_matches(['!', '！', '.', '。']),
            "ok" | "success" | "成功" | "操作成功" | "请求成功" | "查询成功"
        )
    };
    match (value.as_str(), value.parse::<i64>()) {
        ("true" | "ok" | "success", _) | (_, Ok(0 | 200..300 | 20_000)) => {}
        ("false" | "error" | "fail" | "failed" | "failure", _) | (_, Ok(..0 | 400..600)) => {
            return Err(members.failure(code, plan, ""));
        }
        _ if praises() => {}
        _ if message.is_none() || key == "status" => return Ok(None),
        _ => {
            let advice = ". If that code means success here, the call did run, and the server must declare its envelope.";
            return Err(members.failure(code, plan, advice));
        }
    }
    let is_envelope = message.is_some() || data.is_some();
    Ok(is_envelope.then_some(Found {
        code: Some(code),
        message,
        data,
        is_open_ended: true,
        ..Found::default()
    }))
}

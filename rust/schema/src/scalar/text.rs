//! Constraints on a string.

use std::sync::Arc;

use super::{Misfit, Pattern, one_of, position_by_spelling};
use crate::model::Size;
use crate::wording::{counted, echo_quoted};

#[derive(Debug)]
pub(crate) struct TextRules {
    /// In UTF-16 units, as Java counts.
    pub(crate) size: Size,
    pub(crate) not_blank: bool,
    pub(crate) pattern: Option<Arc<Pattern>>,
    pub(crate) mask: Option<String>,
    /// Names text that Java parses.
    pub(crate) format: Option<String>,
    pub(crate) allowed: Vec<String>,
}

impl TextRules {
    pub(crate) fn is_empty(&self) -> bool {
        self.size == Size::ANY
            && !self.not_blank
            && self.pattern.is_none()
            && self.mask.is_none()
            && self.format.is_none()
            && self.allowed.is_empty()
    }

    /// Nothing that Java parses is blank or "null", so these mean "no value". An address may be emptied.
    pub(crate) fn is_parsed(&self) -> bool {
        self.format.as_deref().is_some_and(|format| format != "email")
    }

    /// The text to pass on: an allowed value comes out in its declared spelling.
    pub(super) fn accept<'t>(&'t self, text: &'t str) -> Result<&'t str, Misfit> {
        let text = self.allowed_spelling(text)?;
        if self.mask.as_ref().is_some_and(|mask| text.contains(mask)) {
            return Err(Misfit::because(
                "That is a masked value, not the real one. Send the whole value, or leave it out.",
            ));
        }
        let is_blank = || text.chars().all(|c| c <= ' ' || c.is_whitespace());
        let is_parsed = self.is_parsed();
        if ((self.not_blank || is_parsed) && is_blank()) || (is_parsed && text == "null") {
            return Err(Misfit(None));
        }
        // A UTF-16 unit takes one to three bytes, so most texts need no counting.
        if !(self.size.admits(text.len()) && self.size.admits(text.len().div_ceil(3))) {
            let length = text.encode_utf16().count();
            if !self.size.admits(length) {
                return Err(Misfit::because(format!("That is {}.", counted(length, "character"))));
            }
        }
        if let Some(pattern) = &self.pattern {
            pattern.check(text)?;
        }
        Ok(text)
    }

    fn allowed_spelling<'t>(&'t self, text: &'t str) -> Result<&'t str, Misfit> {
        let allowed = || self.allowed.iter().map(String::as_str);
        if self.allowed.is_empty() || allowed().any(|value| value == text) {
            return Ok(text);
        }
        let index = position_by_spelling(allowed(), text).ok_or_else(|| Misfit::near(text, allowed()))?;
        Ok(&self.allowed[index])
    }

    pub(super) fn expected(&self) -> String {
        if !self.allowed.is_empty() {
            return one_of(self.allowed.iter().map(|value| echo_quoted(value)));
        }
        let plain = if self.not_blank { "non-blank text" } else { "text" };
        let mut phrase = self.format_phrase().unwrap_or_else(|| plain.to_owned());
        phrase += &self.size.phrase("character");
        if let Some(pattern) = &self.pattern {
            phrase += &format!(" that matches {}", pattern.source());
        }
        phrase
    }

    pub(crate) fn format_phrase(&self) -> Option<String> {
        let phrase = match self.format.as_deref()? {
            "duration" => "an ISO 8601 duration such as PT1H30M",
            "period" => "an ISO 8601 period such as P1Y2M3D",
            "year-month" => "a year and month such as 2026-03",
            "month-day" => "a month and day such as --03-25",
            "offset-time" => "a time with its offset such as 09:30:00+08:00",
            "zone-id" => "a time zone such as Asia/Shanghai",
            "binary" => {
                "a file: the id from create_upload or of an earlier result's file, or for a small one \
                         data:TYPE;name=NAME;base64,DATA"
            }
            "uri" => "a URI",
            "email" => "an email address",
            other => return Some(format!("text in the {other} format")),
        };
        Some(phrase.to_owned())
    }
}

//! Values that come in another shape than the advertised one.

use std::borrow::Cow;

use jiter::{Jiter, Peek};

use super::problems::{Stop, must_be};
use super::source::Source;
use super::{Checker, Found};
use crate::client_keys::{CALL_ID, is_client_key};
use crate::members::Members;
use crate::model::{Model, Type};
use crate::names::{fold, only};
use crate::scalar::Misfit;

/// Each level of JSON inside a string is read once more.
const MAX_EMBEDDING: usize = 3;

/// The inner object of `{"user": {...}}`, where `user` is the parameter that the arguments were lifted out of.
pub(super) fn unwrapped<'t>(model: &Model, text: &'t str, withheld: Option<&str>) -> Option<Cow<'t, str>> {
    let wrapper = model.wrapper.as_deref().filter(|wrapper| model.root().find(wrapper, 0).is_none())?;
    let members = Members::split(text).ok()?;
    let has_call_id = members.get(CALL_ID).is_some();
    let is_extra = |key: &str| {
        withheld == Some(key)
            || (is_client_key(key, || has_call_id) && model.root().find_exact(key, 0).is_none())
    };
    let (key, inner) = only(members.0.into_iter().filter(|(key, _)| !is_extra(key)))?;
    (fold(&key) == fold(wrapper)).then_some(inner)
}

impl Checker<'_> {
    /// A value that is not of the advertised shape: JSON in a string, one item for a list, or a mistake.
    #[cold]
    pub(super) fn other_shape(
        &mut self,
        of: &Type,
        json: &mut Source<'_>,
        peek: Peek,
    ) -> Result<Found, Stop> {
        // {} could be an empty list or one empty item.
        let mut may_be_one_item = peek != Peek::Object || !matches!(json.clone().known_object(), Ok(None));
        if peek == Peek::String {
            let mut ahead = json.clone();
            let text = self.parsed(ahead.known_str())?;
            let mut found = Found::in_text(text);
            if found.is_none() && self.holds_json(text) {
                found = Some(self.embedded(text, |checker, json, peek| checker.value(of, json, peek))?);
            }
            // "a, b" could be one item or two, and "[a]" is a list gone wrong.
            may_be_one_item = !text.contains([',', '，', '、', ';', '\n']) && !looks_like_json(text);
            if let Some(found) = found {
                *json = ahead;
                return Ok(found);
            }
        }
        match of {
            Type::List(list) if may_be_one_item => self.list_of_one(list, json, peek)?,
            _ => self.refuse(&of.expected(), json, peek)?,
        }
        Ok(Found::Value)
    }

    /// Whether a string holds a JSON object or list that may be read in its place.
    pub(super) fn holds_json(&self, text: &str) -> bool {
        let mut json = Jiter::new(text.as_bytes());
        self.embedding < MAX_EMBEDDING && looks_like_json(text) && json.next_skip().and(json.finish()).is_ok()
    }

    pub(super) fn embedded<T>(
        &mut self,
        text: &str,
        check: impl FnOnce(&mut Self, &mut Source<'_>, Peek) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.embedding += 1;
        let found = self.document(text, check);
        self.embedding -= 1;
        found
    }

    /// Notes that the next value is not what was expected, and passes over it.
    pub(super) fn refuse(&mut self, expected: &str, json: &mut Source<'_>, peek: Peek) -> Result<(), Stop> {
        let (shown, misfit) = match peek {
            Peek::Array | Peek::Object | Peek::Null => {
                self.parsed(json.known_skip(peek))?;
                let shapes = [(Peek::Array, "a list"), (Peek::Object, "an object")];
                let shape = shapes.iter().find(|(shape, _)| *shape == peek);
                (shape.map_or("null", |(_, name)| name).to_owned(), Misfit(None))
            }
            _ => {
                let token = self.token(json, peek)?;
                let is_broken = looks_like_json(token.text());
                (token.shown(), Misfit(is_broken.then(|| "Send the JSON itself, not a string.".into())))
            }
        };
        self.problems.add(None, must_be(expected, &shown, misfit))
    }
}

fn looks_like_json(text: &str) -> bool {
    text.trim_ascii_start().starts_with(['{', '['])
}

//! A Java regular expression that a whole value must match.

mod translate;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use fancy_regex::{Regex, RegexBuilder};

use self::translate::{Traits, translate};
use super::Misfit;

/// Look-arounds and back-references need backtracking, whose cost is not linear. These two bound it.
pub(crate) const BACKTRACK_LIMIT: usize = 100_000;
const MAX_BACKTRACKED_BYTES: usize = 4096;

/// Unicode folds these two onto `k` and `s`, which Java's `(?i)` does not.
const FOLDED_ONTO_ASCII: [char; 2] = ['\u{212a}', '\u{17f}'];

/// One entity's patterns recur in every tool that takes it, and compiling is the slow part of registering.
static COMPILED: Mutex<BTreeMap<String, Weak<Pattern>>> = Mutex::new(BTreeMap::new());

#[derive(Debug)]
pub(crate) struct Pattern {
    source: String,
    regex: Regex,
    traits: Traits,
}

impl Pattern {
    pub(crate) fn shared(source: &str) -> Result<Arc<Self>, String> {
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = compiled().get(source).and_then(Weak::upgrade);
        if let Some(pattern) = known {
            return Ok(pattern);
        }
        let pattern = Arc::new(Self::compile(source).map_err(|cause| {
            format!("the pattern {source} cannot be checked: {cause}. Give the input a simpler pattern.")
        })?);
        compiled().insert(source.to_owned(), Arc::downgrade(&pattern));
        Ok(pattern)
    }

    fn compile(source: &str) -> Result<Self, String> {
        let (translated, traits) = translate(source)?;
        let regex = RegexBuilder::new(&format!(r"\A(?:{translated})\z"))
            .backtrack_limit(BACKTRACK_LIMIT)
            .build()
            .map_err(|error| error.to_string())?;
        Ok(Self { source: source.to_owned(), regex, traits })
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    /// The pattern for a JSON Schema, if JavaScript reads it as Java does.
    pub(crate) fn portable(&self) -> Option<String> {
        let source = &self.source;
        let is_anchored = source.starts_with('^')
            && source.ends_with('$')
            && !source.ends_with("\\$")
            && !source.contains('|');
        (!self.traits.java_only).then(|| if is_anchored { source.clone() } else { format!("^(?:{source})$") })
    }

    pub(super) fn check(&self, text: &str) -> Result<(), Misfit> {
        let too_costly = || Misfit::because("It is too long to check against that pattern.");
        if self.traits.backtracks && text.len() > MAX_BACKTRACKED_BYTES {
            return Err(too_costly());
        }
        let folds_wrongly = self.traits.ignores_ascii_case && text.contains(FOLDED_ONTO_ASCII);
        match self.regex.is_match(text) {
            Ok(true) if !folds_wrongly => Ok(()),
            Ok(_) => Err(Misfit(None)),
            Err(_) => Err(too_costly()),
        }
    }
}

impl Drop for Pattern {
    fn drop(&mut self) {
        COMPILED.lock().unwrap_or_else(PoisonError::into_inner).remove(&self.source);
    }
}

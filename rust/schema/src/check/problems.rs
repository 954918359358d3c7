//! What is wrong with a call's arguments, and where.

use jiter::{JiterError, JiterErrorType, JsonErrorType};

use crate::MAX_DEPTH;
use crate::scalar::Misfit;
use crate::wording::{echo, echo_quoted};

/// More would crowd out the model's context, and each costs time.
const MAX_PROBLEMS: usize = 8;
const STEPS_SHOWN_AT_EACH_END: usize = 6;

/// Checking has been given up; the reason is among the problems.
pub(crate) struct Stop;

pub(crate) enum Step {
    Key(String),
    Index(usize),
}

impl Step {
    pub(crate) fn key(key: &str) -> Self {
        let is_plain = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.$".contains(c));
        Self::Key(if is_plain { echo(key) } else { echo_quoted(key) })
    }
}

struct Problem {
    /// Innermost first. Steps are added on the way out, so that arguments that pass never pay for a path.
    path: Vec<Step>,
    /// The rest of a sentence whose subject is the path.
    predicate: String,
}

#[derive(Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Notes a problem with the current value, or with the one that `path` leads to from it.
    #[cold]
    pub(crate) fn add(
        &mut self,
        path: impl IntoIterator<Item = Step>,
        predicate: String,
    ) -> Result<(), Stop> {
        let mut path: Vec<_> = path.into_iter().collect();
        path.reverse();
        self.0.push(Problem { path, predicate });
        if self.len() > MAX_PROBLEMS { Err(Stop) } else { Ok(()) }
    }

    /// Notes a problem that nothing can be read past.
    #[cold]
    pub(crate) fn stop(&mut self, predicate: String) -> Stop {
        self.0.push(Problem { path: Vec::new(), predicate });
        Stop
    }

    /// Says that the problems after the first `known` lie under `step`.
    #[inline]
    pub(crate) fn locate(&mut self, known: usize, step: impl Fn() -> Step) {
        if self.len() > known {
            self.0[known..].iter_mut().for_each(|problem| problem.path.push(step()));
        }
    }

    /// One problem a line. `whole` is the subject for a problem that has no path.
    pub(crate) fn message(&self, whole: &str) -> String {
        let mut lines: Vec<_> =
            self.0.iter().take(MAX_PROBLEMS).map(|problem| problem.sentence(whole)).collect();
        if self.len() > MAX_PROBLEMS {
            lines.push("There are more problems than these.".to_owned());
        }
        lines.join("\n")
    }
}

impl Problem {
    fn sentence(&self, whole: &str) -> String {
        let skipped = STEPS_SHOWN_AT_EACH_END..self.path.len().saturating_sub(STEPS_SHOWN_AT_EACH_END);
        let mut subject = String::new();
        for (position, step) in self.path.iter().rev().enumerate() {
            match step {
                _ if skipped.contains(&position) => {
                    subject += if position == skipped.start { "..." } else { "" }
                }
                Step::Index(index) => subject += &format!("[{index}]"),
                Step::Key(key) if subject.is_empty() || subject.ends_with("...") => subject += key,
                Step::Key(key) => subject += &format!(".{key}"),
            }
        }
        format!("{} {}", if subject.is_empty() { whole } else { &subject }, self.predicate)
    }
}

pub(super) fn must_be(expected: &str, shown: &str, misfit: Misfit) -> String {
    let why = misfit.0.map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("must be {expected}, but was {shown}.{why}")
}

pub(super) fn too_deep() -> String {
    format!("is nested more than {MAX_DEPTH} levels deep.")
}

#[cold]
pub(super) fn unreadable(error: &JiterError) -> String {
    use JsonErrorType::{
        LoneLeadingSurrogateInHexEscape, NumberOutOfRange, RecursionLimitExceeded, UnexpectedEndOfHexEscape,
    };
    match &error.error_type {
        JiterErrorType::JsonError(RecursionLimitExceeded) => too_deep(),
        JiterErrorType::JsonError(NumberOutOfRange) => "holds a number with too many digits.".to_owned(),
        JiterErrorType::JsonError(LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape) => {
            "holds half of a surrogate pair, which is not a character.".to_owned()
        }
        other => format!("is not valid JSON: {other}."),
    }
}

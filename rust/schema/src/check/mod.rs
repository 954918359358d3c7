//! Checks JSON text against a model in one pass, and writes the checked format as it goes.

mod any;
mod bean;
mod collection;
pub(crate) mod problems;
mod reshape;
mod source;

use jiter::{JiterError, Peek};

use self::bean::Detours;
use self::problems::{Problems, Stop, must_be, too_deep, unreadable};
use self::reshape::unwrapped;
use self::source::Source;
use crate::MAX_DEPTH;
use crate::model::{Bean, Model, Property, Type};
use crate::scalar::{Misfit, Scalar, Token};

/// The subject of a sentence about the arguments as a whole.
pub(crate) const WHOLE: &str = "The input";
/// Defaults and exponents make the checked form larger than its text, but only so much.
const MAX_GROWTH: usize = 16;
const FREE_GROWTH: usize = 1 << 20;
/// Keeps every length within the format's 30 bits.
const MAX_CHECKED_BYTES: usize = 1 << 29;

/// What a host keeps beside a value's own bytes, going by a 64-bit JVM: headers, references and tables.
mod heap {
    pub(super) const TEXT: usize = 56;
    pub(super) const NUMBER: usize = 32;
    pub(super) const BEAN: usize = 24;
    pub(super) const PROPERTY: usize = 8;
    pub(super) const LIST: usize = 80;
    pub(super) const MAP: usize = 136;
    /// In a map or a set.
    pub(super) const ENTRY: usize = 48;
}

/// The checked format, and what the objects that a host makes of it will take.
pub(crate) struct Checked {
    pub(crate) bytes: Vec<u8>,
    pub(crate) objects: usize,
}

/// Checks a call's arguments. `withheld` names a top-level key to drop.
pub(crate) fn arguments(model: &Model, text: &str, withheld: Option<&str>) -> Result<Checked, String> {
    let check = |text: &str| {
        let mut checker = Checker::new(&model.beans, text.len());
        checker.withheld = withheld;
        checker.run(text, WHOLE, |checker, json, peek| checker.root(model.root(), json, peek))
    };
    check(text)
        .or_else(|message| unwrapped(model, text, withheld).map_or(Err(message), |inner| check(&inner)))
}

/// Checks that any JSON keeps to the limits and has no conflicting keys, and gives it as a tagged value.
pub(crate) fn any(json: &str) -> Result<Vec<u8>, String> {
    any_weighed(json).map(|checked| checked.bytes)
}

pub(crate) fn any_weighed(json: &str) -> Result<Checked, String> {
    Checker::new(&[], json.len())
        .run(json, WHOLE, |checker, json, peek| checker.any(false, json, peek).map(drop))
}

/// The checked form of a property's default; empty if it has none, or one that means "no value".
pub(crate) fn default_of(model: &Model, property: &Property) -> Result<Vec<u8>, String> {
    let Some(default) = &property.default else { return Ok(Vec::new()) };
    Checker::new(&model.beans, default.len())
        .run(default, "it", |checker, json, peek| checker.value(&property.of, json, peek).map(drop))
        .map(|checked| checked.bytes)
}

/// Refuses a model with a default that would fail a call.
pub(crate) fn verify_defaults(model: &Model) -> Result<(), String> {
    for bean in model.beans.iter().chain([model.root()]) {
        for property in &bean.properties {
            default_of(model, property).map_err(|problem| {
                format!("the default of {} does not fit: {problem}", bean.path_to(property.declared_name()))
            })?;
        }
    }
    Ok(())
}

/// What stood where a value was due.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Found {
    /// It has been written, or a problem has been noted.
    Value,
    /// `null`, or the text "null" where that does not fit.
    Null,
    /// Blank text, where that does not fit.
    Blank,
}

impl Found {
    fn in_text(text: &str) -> Option<Self> {
        match text.trim() {
            "" => Some(Self::Blank),
            "null" => Some(Self::Null),
            _ => None,
        }
    }
}

/// Where a property, an entry or a set's item lies in the output. Its key comes first.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    key_end: usize,
    end: usize,
}

struct Checker<'m> {
    beans: &'m [Bean],
    withheld: Option<&'m str>,
    out: Vec<u8>,
    max_bytes: usize,
    objects: usize,
    /// A stack: each open bean, map or set owns the spans from where it began.
    spans: Vec<Span>,
    detours: Detours,
    problems: Problems,
    depth: usize,
    embedding: usize,
}

impl<'m> Checker<'m> {
    fn new(beans: &'m [Bean], text_length: usize) -> Self {
        Self {
            beans,
            withheld: None,
            out: Vec::with_capacity(text_length + 32),
            max_bytes: text_length
                .saturating_mul(MAX_GROWTH)
                .saturating_add(FREE_GROWTH)
                .min(MAX_CHECKED_BYTES),
            objects: 0,
            spans: Vec::with_capacity(16),
            detours: Detours::default(),
            problems: Problems::default(),
            depth: 0,
            embedding: 0,
        }
    }

    fn run(
        mut self,
        text: &str,
        whole: &str,
        check: impl FnOnce(&mut Self, &mut Source<'_>, Peek) -> Result<(), Stop>,
    ) -> Result<Checked, String> {
        match self.document(text, check).and_then(|()| self.keep_to_size()) {
            Ok(()) if self.problems.len() == 0 => Ok(Checked { bytes: self.out, objects: self.objects }),
            _ => Err(self.problems.message(whole)),
        }
    }

    fn document<T>(
        &mut self,
        text: &str,
        check: impl FnOnce(&mut Self, &mut Source<'_>, Peek) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let mut json = Source::new(text);
        let peek = self.parsed(json.peek())?;
        let found = check(self, &mut json, peek)?;
        self.parsed(json.finish())?;
        Ok(found)
    }

    #[inline(always)]
    fn value(&mut self, of: &Type, json: &mut Source<'_>, peek: Peek) -> Result<Found, Stop> {
        match of {
            Type::Scalar(scalar) if !matches!(peek, Peek::Null | Peek::Array | Peek::Object) => {
                let token = self.token(json, peek)?;
                match scalar.write(token, &mut self.out) {
                    Ok(()) => Ok(Found::Value),
                    Err(misfit) => self.misfit(scalar, token, misfit),
                }
            }
            _ => self.structure(of, json, peek),
        }
    }

    fn structure(&mut self, of: &Type, json: &mut Source<'_>, peek: Peek) -> Result<Found, Stop> {
        match (of, peek) {
            (Type::Bean(index), Peek::Object) => {
                self.objects += heap::BEAN + heap::PROPERTY * self.beans[*index].properties.len();
                self.bean(&self.beans[*index], json)?;
            }
            (Type::List(list), Peek::Array) => self.list(list, json)?,
            (Type::Map(map), Peek::Object) => self.map(map, json)?,
            (_, Peek::Null) => return self.parsed(json.known_null()).map(|()| Found::Null),
            (Type::Any { as_text }, _) => return self.any(*as_text, json, peek),
            _ => return self.other_shape(of, json, peek),
        }
        Ok(Found::Value)
    }

    #[cold]
    fn misfit(&mut self, scalar: &Scalar, token: Token<'_>, misfit: Misfit) -> Result<Found, Stop> {
        if let Some(found) = Found::in_text(token.text()) {
            return Ok(found);
        }
        self.problems.add(None, must_be(&scalar.expected(), &token.shown(), misfit)).map(|()| Found::Value)
    }

    #[inline(always)]
    fn token<'t>(&mut self, json: &'t mut Source<'_>, peek: Peek) -> Result<Token<'t>, Stop> {
        self.objects += if peek == Peek::String { heap::TEXT } else { heap::NUMBER };
        match peek {
            Peek::String => self.parsed(json.string()).map(Token::Text),
            Peek::True | Peek::False => self.parsed(json.known_bool(peek)).map(Token::Boolean),
            _ => self.parsed(json.known_number_bytes(peek)).map(Token::Number),
        }
    }

    /// Steps into a list or an object. Whoever calls this lowers `depth` again, unless checking stops.
    #[inline]
    fn descend(&mut self) -> Result<(), Stop> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.problems.stop(too_deep()));
        }
        self.keep_to_size()
    }

    #[inline]
    fn keep_to_size(&mut self) -> Result<(), Stop> {
        if self.out.len() > self.max_bytes {
            return Err(self
                .problems
                .stop("makes the input too large. Send fewer items at a time.".to_owned()));
        }
        Ok(())
    }

    #[inline(always)]
    fn parsed<T>(&mut self, result: Result<T, JiterError>) -> Result<T, Stop> {
        result.map_err(|error| self.problems.stop(unreadable(&error)))
    }
}

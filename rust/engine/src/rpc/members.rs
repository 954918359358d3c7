//! Reads an object's members straight into their fields, and passes over a call's arguments with [`extent`], for
//! which serde offers no way.
//!
//! A message of the `arguments` workload takes 5 µs, and 71 µs with derived `Deserialize`: this saves 65% of a call.
//! A small call gains only 2%.

use std::borrow::Cow;
use std::ops::Deref;

use jiter::{Jiter, JiterError, Peek};
use serde::Deserialize;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::extent::extent;

/// A string that is copied only if it holds escapes.
#[derive(Deserialize)]
pub(crate) struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Any JSON value, `null` too.
#[derive(Default)]
pub(super) struct Present<'a>(pub(super) Option<&'a RawValue>);

/// Why JSON could not be read.
pub(super) struct Misfit {
    /// The keys that lead to the value, innermost first.
    path: Vec<String>,
    problem: String,
}

impl Misfit {
    #[cold]
    fn new(problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { path: Vec::new(), problem: problem.into() })
    }

    pub(super) fn in_words(mut self) -> String {
        self.path.reverse();
        let subject = if self.path.is_empty() { "it".to_owned() } else { self.path.join(".") };
        format!("{subject} {}", self.problem)
    }
}

impl From<JiterError> for Box<Misfit> {
    fn from(cause: JiterError) -> Self {
        Misfit::new(format!("cannot be read: {}", cause.error_type))
    }
}

type Read<T = ()> = Result<T, Box<Misfit>>;

pub(super) struct Reader<'a> {
    /// What `jiter` was last started on.
    text: &'a str,
    jiter: Jiter<'a>,
}

/// Where a value is read to. For all but [`Present`], `null` leaves it empty.
pub(super) trait Field<'a> {
    fn read(&mut self, json: &mut Reader<'a>, peek: Peek) -> Read;
}

/// An object whose other members are passed over.
pub(super) trait Members<'a> {
    fn field(&mut self, key: &str) -> Option<&mut dyn Field<'a>>;
}

/// Reads a whole text into `object`.
pub(super) fn read<'a>(text: &'a str, object: &mut impl Members<'a>) -> Read {
    let mut json = Reader { text, jiter: Jiter::new(text.as_bytes()) };
    json.members(object)?;
    Ok(json.jiter.finish()?)
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.jiter.current_index()..]
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(length);
        *self = Self { text: rest, jiter: Jiter::new(rest.as_bytes()) };
        taken
    }

    /// Unlike jiter, serde_json passes over a value of any depth.
    fn raw(&mut self) -> Read<&'a RawValue> {
        let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(self.rest()));
        let value = value.map_err(|_| Misfit::new("is not JSON"))?;
        self.take(value.get().len());
        Ok(value)
    }

    fn members(&mut self, object: &mut impl Members<'a>) -> Read {
        let mut filled = SmallVec::<[*const (); 8]>::new();
        let mut next = self.jiter.next_object()?.map(|key| object.field(key));
        while let Some(field) = next {
            let up_to_key = &self.text[..self.jiter.current_index()];
            let peek = self.jiter.peek()?;
            let read = match field.map(|field| (std::ptr::from_ref(field).cast(), field)) {
                None => self.raw().map(drop),
                // A proxy and we might each take a different one.
                Some((place, _)) if filled.contains(&place) => Err(Misfit::new("is given twice")),
                Some((place, field)) => {
                    filled.push(place);
                    field.read(self, peek)
                }
            };
            if let Err(mut misfit) = read {
                misfit.path.extend(up_to_key.rsplit('"').nth(1).map(str::to_owned));
                return Err(misfit);
            }
            next = self.jiter.next_key()?.map(|key| object.field(key));
        }
        Ok(())
    }
}

impl<'a, T: Members<'a>> Field<'a> for T {
    fn read(&mut self, json: &mut Reader<'a>, peek: Peek) -> Read {
        match peek {
            Peek::Object => json.members(self),
            Peek::Null => Ok(json.jiter.known_null()?),
            // PHP and Lua write an empty object so.
            Peek::Array if json.jiter.known_array()?.is_none() => Ok(()),
            _ => Err(Misfit::new("must be an object")),
        }
    }
}

impl<'a> Field<'a> for Option<Text<'a>> {
    fn read(&mut self, json: &mut Reader<'a>, peek: Peek) -> Read {
        match peek {
            Peek::String => {
                let written = &json.rest()[1..];
                let text = json.jiter.known_str()?;
                let plain = written.get(..text.len()).filter(|plain| std::ptr::eq(*plain, text));
                *self = Some(Text(plain.map_or_else(|| text.to_owned().into(), Cow::Borrowed)));
                Ok(())
            }
            Peek::Null => Ok(json.jiter.known_null()?),
            _ => Err(Misfit::new("must be a string")),
        }
    }
}

impl<'a> Field<'a> for Present<'a> {
    fn read(&mut self, json: &mut Reader<'a>, _: Peek) -> Read {
        json.raw().map(|value| self.0 = Some(value))
    }
}

impl<'a> Field<'a> for Option<&'a RawValue> {
    fn read(&mut self, json: &mut Reader<'a>, peek: Peek) -> Read {
        json.raw().map(|value| *self = Some(value).filter(|_| peek != Peek::Null))
    }
}

/// JSON as it was written. Of an object, only the brackets and quotes are checked.
impl<'a> Field<'a> for Option<&'a str> {
    fn read(&mut self, json: &mut Reader<'a>, peek: Peek) -> Read {
        *self = match peek {
            Peek::Object => {
                Some(json.take(extent(json.rest().as_bytes()).ok_or_else(|| Misfit::new("is not JSON"))?))
            }
            _ => Some(json.raw()?.get()).filter(|_| peek != Peek::Null),
        };
        Ok(())
    }
}

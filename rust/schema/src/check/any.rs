//! Values of no declared type.

use jiter::Peek;

use super::problems::{Stop, must_be};
use super::source::Source;
use super::{Checker, Found};
use crate::format::{put_string, tag};
use crate::model::{ANY_LIST, ANY_MAP};
use crate::scalar::{Decimal, Token};

impl Checker<'_> {
    /// Writes a tagged value. With `as_text`, a string that holds an object or a list stands for it.
    pub(super) fn any(&mut self, as_text: bool, json: &mut Source<'_>, peek: Peek) -> Result<Found, Stop> {
        match peek {
            Peek::Null => {
                self.parsed(json.known_null())?;
                self.out.push(tag::NULL);
            }
            Peek::Array => {
                self.out.push(tag::LIST);
                self.list(&ANY_LIST, json)?;
            }
            Peek::Object => {
                self.out.push(tag::OBJECT);
                self.map(&ANY_MAP, json)?;
            }
            _ => match self.token(json, peek)? {
                Token::Text(text) if as_text && self.holds_json(text) => {
                    return self.embedded(text, |checker, json, peek| checker.any(false, json, peek));
                }
                Token::Text(text) => {
                    self.out.push(tag::STRING);
                    put_string(&mut self.out, text);
                }
                Token::Boolean(value) => self.out.push(if value { tag::TRUE } else { tag::FALSE }),
                Token::Number(digits) => self.any_number(digits)?,
            },
        }
        Ok(Found::Value)
    }

    fn any_number(&mut self, digits: &[u8]) -> Result<(), Stop> {
        let number = match Decimal::parse(digits) {
            Ok(number) => number,
            Err(misfit) => {
                return self
                    .problems
                    .add(None, must_be("a shorter number", &Token::Number(digits).shown(), misfit));
            }
        };
        if let Some(long) = number.as_i64() {
            self.out.push(tag::LONG);
            self.out.extend_from_slice(&long.to_le_bytes());
        } else {
            self.out.push(if number.scale() == 0 { tag::BIG_INTEGER } else { tag::DECIMAL });
            number.write(&mut self.out);
        }
        Ok(())
    }
}

//! JSON text whose syntax has been checked, read through jiter.
//!
//! Most of a call is keys in their declared order and strings with no escape. Both can be taken straight
//! from the text, which spares jiter decoding them and validating their UTF-8 a second time.

use std::ops::{Deref, DerefMut};

use jiter::{Jiter, JiterResult};

#[derive(Clone)]
pub(super) struct Source<'j> {
    /// What `jiter` was last started on.
    text: &'j str,
    jiter: Jiter<'j>,
}

impl<'j> Source<'j> {
    pub(super) fn new(text: &'j str) -> Self {
        Self { text, jiter: Jiter::new(text.as_bytes()) }
    }

    /// Consumes `{"name":` or `,"name":` if that comes next. The name must need no escapes.
    ///
    /// With jiter's `next_key`, checking the `arguments` workload takes 95 µs instead of 56: 39% of a call more.
    #[inline(always)]
    pub(super) fn eat_key(&mut self, opener: u8, name: &str) -> bool {
        let after_name = match self.rest() {
            [first, b'"', key @ ..] | [first, b' ', b'"', key @ ..] if *first == opener => key
                .split_at_checked(name.len())
                .filter(|(key, _)| is_same(key, name.as_bytes()))
                .map(|(_, after)| after),
            _ => None,
        };
        let Some([b'"', b':', value @ ..]) = after_name else { return false };
        self.restart(self.text.len() - value.len());
        true
    }

    /// The string that has been peeked at.
    ///
    /// With jiter's `known_str`, checking `entities-in` takes 83 µs instead of 69: 13% of a call more.
    #[inline(always)]
    pub(super) fn string(&mut self) -> JiterResult<&str> {
        let (text, start) = (self.text, self.jiter.current_index() + 1);
        match quote_or_backslash(&self.rest()[1..]).map(|length| start + length) {
            Some(end) if text.as_bytes()[end] == b'"' => {
                self.restart(end + 1);
                Ok(&text[start..end])
            }
            _ => self.jiter.known_str(),
        }
    }

    #[inline(always)]
    fn rest(&self) -> &'j [u8] {
        &self.text.as_bytes()[self.jiter.current_index()..]
    }

    /// `at` follows an ASCII character. The buffer for decoded escapes is kept.
    #[inline(always)]
    fn restart(&mut self, at: usize) {
        self.text = &self.text[at..];
        let tape = std::mem::replace(&mut self.jiter, Jiter::new(&[])).into_tape();
        self.jiter = Jiter::with_tape(self.text.as_bytes(), tape);
    }
}

/// Whether two names of one length are equal. Most are short, and `==` calls `memcmp` for each, which costs
/// the `entities-in` workload 3 µs: 3% of a call.
#[inline(always)]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    match left.len() {
        4..=8 => {
            left.first_chunk::<4>() == right.first_chunk() && left.last_chunk::<4>() == right.last_chunk()
        }
        9..=16 => {
            left.first_chunk::<8>() == right.first_chunk() && left.last_chunk::<8>() == right.last_chunk()
        }
        _ => left == right,
    }
}

/// Most strings end within a word or two, sooner than `memchr` gets going. With `memchr2` alone, a profile of the
/// `arguments` workload shows 7 µs in it: 6% of a call.
#[inline(always)]
fn quote_or_backslash(text: &[u8]) -> Option<usize> {
    const ONES: u128 = u128::MAX / 0xff;
    let near = text.first_chunk().map_or(0, |start| {
        let [quotes, backslashes] =
            [b'"', b'\\'].map(|byte| u128::from_le_bytes(*start) ^ (ONES * u128::from(byte)));
        // The lowest bit that this sets is in the first byte that is zero.
        (quotes.wrapping_sub(ONES) & !quotes | backslashes.wrapping_sub(ONES) & !backslashes) & ONES << 7
    });
    if near == 0 { memchr::memchr2(b'"', b'\\', text) } else { Some(near.trailing_zeros() as usize / 8) }
}

impl<'j> Deref for Source<'j> {
    type Target = Jiter<'j>;

    fn deref(&self) -> &Jiter<'j> {
        &self.jiter
    }
}

impl DerefMut for Source<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.jiter
    }
}

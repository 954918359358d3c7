//! Finds the few places in a text where a secret could be, many bytes at a time.
//!
//! 54 KB of entities take 7 µs, and 97 µs with one pattern of the `regex` crate, which would double the CPU for a
//! call of the `entities-out` workload.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const BLOCK: usize = 64;
/// How many bytes before a place decide whether it is an anchor.
const BEHIND: usize = 2;
/// The fewest letters and digits that a token has in a row.
const LONG_WORD: usize = 16;
const STRIDE: usize = BLOCK - BEHIND - (LONG_WORD - 1);

/// The last byte of the full-width colon, and of some other characters.
pub(super) const WIDE_COLON_END: u8 = 0x9A;

/// The places of `=`, `:`, `：`, `$`, `{` or `<` before a letter, the start of `-B` or `\u`, and of each long word.
pub(super) struct Anchors<'a> {
    text: &'a [u8],
    /// The colons after its names are passed over.
    is_json: bool,
    level: Level,
    start: usize,
    end: usize,
    /// A bit for each anchor in `start..end`.
    found: u64,
}

impl<'a> Anchors<'a> {
    pub(super) fn new(text: &'a str, is_json: bool) -> Self {
        Self { text: text.as_bytes(), is_json, level: Level::new(), start: 0, end: 0, found: 0 }
    }

    /// The first anchor at or after a place, which must not lie before one that was given earlier.
    pub(super) fn first_from(&mut self, from: usize) -> Option<usize> {
        let left = if from < self.end { self.found >> (from - self.start) } else { 0 };
        if left != 0 {
            return Some(from + left.trailing_zeros() as usize);
        }
        let (text, from, is_json) = (self.text, from.max(self.end), self.is_json);
        (self.start, self.found) = dispatch!(self.level, simd => search(simd, text, from, is_json))?;
        self.end = self.start + STRIDE;
        self.first_from(self.start)
    }
}

#[inline(always)]
fn search<S: Simd>(simd: S, text: &[u8], from: usize, is_json: bool) -> Option<(usize, u64)> {
    let mut start = from;
    let mut padded = [0; BLOCK];
    while start < text.len() {
        let whole = start.checked_sub(BEHIND).and_then(|first| text[first..].first_chunk::<BLOCK>());
        let block = match whole {
            Some(block) => block,
            None => {
                let (first, last) = (start.saturating_sub(BEHIND), text.len().min(start + BLOCK - BEHIND));
                padded.fill(b' ');
                padded[first + BEHIND - start..][..last - first].copy_from_slice(&text[first..last]);
                &padded
            }
        };
        let found = (anchors_in(simd, block, is_json) >> BEHIND) & ((1 << STRIDE) - 1);
        if found != 0 {
            return Some((start, found));
        }
        start += STRIDE;
    }
    None
}

#[inline(always)]
fn anchors_in<S: Simd>(simd: S, block: &[u8; BLOCK], is_json: bool) -> u64 {
    let bytes = u8x64::from_slice(simd, block);
    let letter = ((bytes | 0x20) - b'a').simd_lt(26);
    let dash = bytes.simd_eq(b'-');
    let digit = (bytes - b'0').simd_lt(10);
    let word = (letter | digit | dash | bytes.simd_eq(b'_')).to_bitmask();
    let mut long = word;
    for shift in [1, 2, 4, 8] {
        long &= long >> shift;
    }
    let mut colon = bytes.simd_eq(b':').to_bitmask();
    if colon != 0 {
        // The colons of a time of day.
        let digit = digit.to_bitmask();
        colon &= !(digit << 2 & digit << 1 & digit >> 1);
        if is_json {
            colon &= !(bytes.simd_eq(b'"').to_bitmask() << 1) | bytes.simd_eq(b'\\').to_bitmask() << 2;
        }
    }
    let (bracket, backslash) = (bytes.simd_eq(b'{') | bytes.simd_eq(b'<'), bytes.simd_eq(b'\\'));
    let mut lead = 0;
    if (bracket | dash | backslash).any_true() {
        lead = (bracket.to_bitmask() & letter.to_bitmask() >> 1)
            | (dash.to_bitmask() & bytes.simd_eq(b'B').to_bitmask() >> 1)
            | (backslash.to_bitmask() & bytes.simd_eq(b'u').to_bitmask() >> 1);
    }
    let mark = bytes.simd_eq(b'=') | bytes.simd_eq(b'$') | bytes.simd_eq(WIDE_COLON_END);
    mark.to_bitmask() | colon | lead | (long & !(word << 1))
}

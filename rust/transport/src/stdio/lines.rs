//! Cuts a byte stream into lines of bounded length.

use bytes::{Buf, Bytes, BytesMut};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line {
    Whole(Bytes),
    /// Reported once, as soon as the limit is passed. The rest of the line is dropped.
    TooLong,
}

pub(super) struct Lines {
    limit: usize,
    unread: Bytes,
    /// The start of a line that earlier chunks left open.
    open: BytesMut,
    dropping: bool,
}

impl Lines {
    pub(super) fn new(limit: usize) -> Self {
        Self { limit, unread: Bytes::new(), open: BytesMut::new(), dropping: false }
    }

    /// Takes the next chunk, once the iterator has run dry.
    pub(super) fn feed(&mut self, chunk: Bytes) {
        self.unread = chunk;
    }
}

impl Iterator for Lines {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        while !self.unread.is_empty() {
            let end = memchr::memchr(b'\n', &self.unread);
            let mut part = self.unread.split_to(end.unwrap_or(self.unread.len()));
            self.unread.advance(usize::from(end.is_some()));
            if self.dropping {
                self.dropping = end.is_none();
                continue;
            }
            if self.open.len() + part.len() > self.limit {
                (self.open, self.dropping) = (BytesMut::new(), end.is_none());
                return Some(Line::TooLong);
            }
            if end.is_none() || !self.open.is_empty() {
                self.open.extend_from_slice(&part);
                part = if end.is_some() { std::mem::take(&mut self.open).freeze() } else { Bytes::new() };
            }
            if !part.trim_ascii().is_empty() {
                return Some(Line::Whole(part));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_are_the_same_wherever_the_input_is_cut(text in "([ab \r]{0,12}\n){0,8}", cut in 1..20usize) {
            let expected: Vec<Line> = text
                .split('\n')
                .filter(|line| line.len() > 8 || !line.trim().is_empty())
                .map(|line| if line.len() > 8 { Line::TooLong } else { Line::Whole(line.to_owned().into()) })
                .collect();
            let mut lines = Lines::new(8);
            let mut found = Vec::new();
            for chunk in text.as_bytes().chunks(cut) {
                lines.feed(Bytes::copy_from_slice(chunk));
                found.extend(&mut lines);
            }
            prop_assert_eq!(found, expected);
        }
    }
}

//! Escaping of JSON strings.
//!
//! A result is mostly JSON inside a string, with a quote every few bytes. Escapers that search for the next
//! special byte start afresh at each one; this finds a block's at once, and moves text in pieces of fixed size.

use super::block::{Block, WIDTH, window};

/// A power of two, so that a mask can stand in for bounds checks. Half of it holds a block of six-byte escapes.
const SCRATCH: usize = 1024;
const SHORT: usize = 16;

/// Appends `text` as a JSON string.
pub(super) fn write_string(out: &mut Vec<u8>, text: &str) {
    let (text, mut spare) = (text.as_bytes(), [0; 2 * WIDTH]);
    let (mut scratch, mut filled) = ([0; SCRATCH + WIDTH], 0);
    out.push(b'"');
    for start in (0..text.len()).step_by(WIDTH) {
        let source = window(&text[start..], &mut spare);
        let block = Block::of(source);
        let (mut specials, mut from) = (block.equal(b'"') | block.equal(b'\\') | block.controls(), 0);
        loop {
            // More than the piece is copied, and the next piece overwrites the excess.
            let (at, piece) = (specials.trailing_zeros() as usize, &source[from % WIDTH..]);
            let target = &mut scratch[filled % SCRATCH..];
            target[..SHORT].copy_from_slice(&piece[..SHORT]);
            if at - from > SHORT {
                target[..WIDTH].copy_from_slice(&piece[..WIDTH]);
            }
            if specials == 0 {
                filled += WIDTH.min(text.len() - start) - from;
                break;
            }
            filled += at - from;
            scratch[filled % SCRATCH] = b'\\';
            (filled, from) = (filled + 1, at);
            if source[at] < b' ' {
                filled += spell_control(source[at], &mut scratch[filled..]);
                from += 1;
            }
            specials &= specials - 1;
        }
        if filled > SCRATCH / 2 {
            out.extend_from_slice(&scratch[..std::mem::take(&mut filled)]);
        }
    }
    out.extend_from_slice(&scratch[..filled]);
    out.push(b'"');
}

/// Writes what follows the backslash, and gives its length.
#[cold]
fn spell_control(control: u8, target: &mut [u8]) -> usize {
    let spelling: &[u8] = match control {
        b'\n' => b"n",
        b'\r' => b"r",
        b'\t' => b"t",
        _ => &[b'u', b'0', b'0', b'0' + control / 16, b"0123456789abcdef"[usize::from(control % 16)]],
    };
    target[..spelling.len()].copy_from_slice(spelling);
    spelling.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn round_trip(text: &str) -> String {
        let mut out = Vec::new();
        write_string(&mut out, text);
        serde_json::from_slice(&out).unwrap()
    }

    #[test]
    fn blocks_of_the_longest_escapes_fit() {
        for length in [0, 1, WIDTH - 1, WIDTH, WIDTH + 1, 100 * WIDTH] {
            let text = "\u{1f}".repeat(length);
            assert_eq!(round_trip(&text), text);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_the_same(text in "[\\x00-\\x7f订单🚀]{0,400}[a-z]{0,600}") {
            prop_assert_eq!(round_trip(&text), text);
        }
    }
}

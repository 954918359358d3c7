//! Escaping of JSON strings.
//!
//! A result is mostly JSON inside a string, with a quote every few bytes. Escapers that search for the next
//! special byte start afresh at each one; this spreads eight bytes at a time, backslashes included, with one shuffle.
//!
//! The 57 KB of the `result` workload take 8 µs, and 40 µs with `serde_json::to_writer`: this saves 38% of a call.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

const BLOCK: usize = 16;
const HALF: usize = BLOCK / 2;
/// A power of two, so that a mask can stand in for bounds checks. Half of it holds a block of six-byte escapes.
const SCRATCH: usize = 512;

/// For each choice of bytes to escape among eight, where the output's bytes come from. Place 8 holds a backslash.
static SPREADS: [[u8; BLOCK]; 256] = {
    let mut spreads = [[HALF as u8; BLOCK]; 256];
    let mut at = 0;
    while at < 256 * HALF {
        let (escaped, from) = (at / HALF, at % HALF);
        spreads[escaped][from + (escaped & ((2 << from) - 1)).count_ones() as usize] = from as u8;
        at += 1;
    }
    spreads
};

/// Appends `text` as a JSON string.
pub(super) fn write_string(out: &mut Vec<u8>, text: &str) {
    write_string_at(Level::new(), out, text);
}

fn write_string_at(level: Level, out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    dispatch!(level, simd => escape(simd, out, text.as_bytes()));
    out.push(b'"');
}

#[inline(always)]
fn escape<S: Simd>(simd: S, out: &mut Vec<u8>, text: &[u8]) {
    let (mut scratch, mut filled) = ([0; SCRATCH + BLOCK], 0);
    let (blocks, rest) = text.as_chunks::<BLOCK>();
    let mut last = [b' '; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    // Not `chain`: the compiler may turn its state into steps that each block has to wait for.
    for index in 0..blocks.len() + 1 {
        let source = blocks.get(index).unwrap_or(&last);
        if filled > SCRATCH / 2 {
            out.extend_from_slice(&scratch[..std::mem::take(&mut filled)]);
        }
        let mut block = u8x16::from_slice(simd, source);
        let mut escaped = block.simd_eq(b'"') | block.simd_eq(b'\\');
        let controls = block.simd_lt(b' ');
        if controls.any_true() {
            escaped |= controls;
            for (control, letter) in [(b'\n', b'n'), (b'\r', b'r'), (b'\t', b't')] {
                block = block.simd_eq(control).select(u8x16::splat(simd, letter), block);
            }
            if block.simd_lt(b' ').any_true() {
                filled += escape_rare_controls(source, &mut scratch[filled..]);
                continue;
            }
        }
        let (bytes, escaped): ([u8; BLOCK], _) = (block.into(), (escaped.to_bitmask() as u16).to_le_bytes());
        for half in 0..2 {
            let mut with_backslash = [b'\\'; BLOCK];
            with_backslash[..HALF].copy_from_slice(&bytes[half * HALF..][..HALF]);
            let spread = u8x16::from_slice(simd, &SPREADS[usize::from(escaped[half])]);
            let target = &mut scratch[filled % SCRATCH..][..BLOCK];
            u8x16::from_slice(simd, &with_backslash).swizzle_dyn_within_blocks(spread).store_slice(target);
            filled += HALF + escaped[half].count_ones() as usize;
        }
    }
    out.extend_from_slice(&scratch[..filled - (BLOCK - rest.len())]);
}

/// Gives the length written.
#[cold]
fn escape_rare_controls(source: &[u8], target: &mut [u8]) -> usize {
    let mut filled = 0;
    for &byte in source {
        let spelling: &[u8] = match byte {
            b'"' | b'\\' => &[b'\\', byte],
            ..b' ' => {
                &[b'\\', b'u', b'0', b'0', b'0' + byte / 16, b"0123456789abcdef"[usize::from(byte % 16)]]
            }
            _ => &[byte],
        };
        target[filled..][..spelling.len()].copy_from_slice(spelling);
        filled += spelling.len();
    }
    filled
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// With this processor's best instructions, and with those that every one of its kind has.
    fn round_trips(text: &str) -> [String; 2] {
        [Level::new(), Level::baseline()].map(|level| {
            let mut out = Vec::new();
            write_string_at(level, &mut out, text);
            serde_json::from_slice(&out).unwrap()
        })
    }

    #[test]
    fn blocks_of_nothing_but_escapes_fit() {
        for length in [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 100 * BLOCK] {
            for text in ["\u{1f}", "\"", "\n"].map(|special| special.repeat(length)) {
                assert_eq!(round_trips(&text), [text.as_str(); 2]);
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_the_same(text in "[\\x00-\\x7f订单🚀]{0,400}[a-d\"\\\\\n\r\t订]{0,600}") {
            prop_assert_eq!(round_trips(&text), [text.as_str(); 2]);
        }
    }
}

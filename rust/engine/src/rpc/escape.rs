//! Escaping of JSON strings.
//!
//! A result is mostly JSON inside a string, with a quote every few bytes. Escapers that search for the next
//! special byte restart at each quote; this one looks every byte up and never branches on it.

const BLOCK: usize = 256;
/// A power of two that holds a block of six-byte escapes, so that a mask can stand in for bounds checks.
const SCRATCH: usize = 2048;

/// For each byte: what it is written as, and in the last place how long that is.
static SPELLINGS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = spelling(byte as u8);
        byte += 1;
    }
    table
};

const fn spelling(byte: u8) -> [u8; 8] {
    let letter = match byte {
        b'"' | b'\\' => byte,
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        0..0x20 => {
            let low = b"0123456789abcdef"[byte as usize % 16];
            return [b'\\', b'u', b'0', b'0', b'0' + byte / 16, low, 0, 6];
        }
        _ => return [byte, 0, 0, 0, 0, 0, 0, 1],
    };
    [b'\\', letter, 0, 0, 0, 0, 0, 2]
}

/// Appends `text` as a JSON string.
pub(super) fn write_string(out: &mut Vec<u8>, text: &str) {
    let mut scratch = [0; SCRATCH + 8];
    out.push(b'"');
    for block in text.as_bytes().chunks(BLOCK) {
        // A fold, unlike `any`, is vectorised.
        if !block.iter().fold(false, |found, &byte| found | (byte < 0x20) | (byte == b'"') | (byte == b'\\'))
        {
            out.extend_from_slice(block);
            continue;
        }
        let mut length = 0;
        for &byte in block {
            let spelling = &SPELLINGS[usize::from(byte)];
            scratch[length % SCRATCH..][..8].copy_from_slice(spelling);
            length += usize::from(spelling[7]);
        }
        out.extend_from_slice(&scratch[..length]);
    }
    out.push(b'"');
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
        for length in [0, 1, BLOCK - 1, BLOCK, BLOCK + 1, 10 * BLOCK] {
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

//! Sixty-four bytes of text at a time, as one bit for each.

use wide::u8x16;

pub(super) const WIDTH: usize = 64;

pub(super) struct Block([u8x16; 4]);

impl Block {
    /// The first [`WIDTH`] of these bytes.
    #[inline(always)]
    pub(super) fn of<const N: usize>(bytes: &[u8; N]) -> Self {
        Self(std::array::from_fn(|lane| {
            u8x16::from(std::array::from_fn::<_, 16, _>(|index| bytes[16 * lane + index]))
        }))
    }

    #[inline(always)]
    fn bits(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        self.0.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(test(*lane).to_bitmask()))
    }

    #[inline(always)]
    pub(super) fn equal(&self, byte: u8) -> u64 {
        self.bits(|lane| lane.simd_eq(u8x16::splat(byte)))
    }

    /// Where this brace stands, or the square bracket that faces the same way.
    #[inline(always)]
    pub(super) fn brackets(&self, brace: u8) -> u64 {
        self.bits(|lane| (lane | u8x16::splat(0x20)).simd_eq(u8x16::splat(brace)))
    }

    #[inline(always)]
    pub(super) fn controls(&self) -> u64 {
        self.bits(|lane| lane.min(u8x16::splat(0x1f)).simd_eq(lane))
    }
}

/// The first `N` bytes of `text`, with spaces after its end.
#[inline(always)]
pub(super) fn window<'a, const N: usize>(text: &'a [u8], spare: &'a mut [u8; N]) -> &'a [u8; N] {
    text.first_chunk().unwrap_or_else(|| {
        spare.fill(b' ');
        spare[..text.len()].copy_from_slice(text);
        spare
    })
}

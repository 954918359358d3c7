//! The pieces of the checked format.

/// Ends a bean.
pub(crate) const END: u16 = 0;
/// Added to a property's number when its value is an explicit null.
pub(crate) const NULL_FLAG: u16 = 0x8000;

/// The first byte of a value of any type.
pub(crate) mod tag {
    pub(crate) const NULL: u8 = 0;
    pub(crate) const FALSE: u8 = 1;
    pub(crate) const TRUE: u8 = 2;
    pub(crate) const LONG: u8 = 3;
    pub(crate) const BIG_INTEGER: u8 = 4;
    pub(crate) const DECIMAL: u8 = 5;
    pub(crate) const STRING: u8 = 6;
    pub(crate) const LIST: u8 = 7;
    pub(crate) const OBJECT: u8 = 8;
}

/// Writes a length or a count. The checker's size limit keeps both far below 2^31.
#[inline]
pub(crate) fn put_count(out: &mut Vec<u8>, count: usize) {
    out.extend_from_slice(&(count as u32).to_le_bytes());
}

#[inline(always)]
pub(crate) fn put_string(out: &mut Vec<u8>, text: &str) {
    put_count(out, text.len() << 1 | usize::from(!text.is_ascii()));
    out.extend_from_slice(text.as_bytes());
}

/// Reads checked bytes; every method gives `None` when they run out.
pub(crate) struct Reader<'b>(pub(crate) &'b [u8]);

impl<'b> Reader<'b> {
    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub(crate) fn bytes(&mut self, length: usize) -> Option<&'b [u8]> {
        self.0.split_off(..length)
    }

    pub(crate) fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn i32(&mut self) -> Option<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub(crate) fn i64(&mut self) -> Option<i64> {
        self.array().map(i64::from_le_bytes)
    }

    pub(crate) fn count(&mut self) -> Option<usize> {
        self.i32()?.try_into().ok()
    }

    pub(crate) fn string(&mut self) -> Option<&'b str> {
        let header = self.count()?;
        str::from_utf8(self.bytes(header >> 1)?).ok()
    }
}

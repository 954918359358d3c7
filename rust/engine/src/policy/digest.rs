//! Hashes.

use std::hash::{Hash, Hasher};

use data_encoding::HEXLOWER_PERMISSIVE;
use ring::digest::{Context, SHA256};
use subtle::ConstantTimeEq;

/// A SHA-256 digest. Credentials are kept and compared only in this form, and in constant time.
#[derive(Clone, Copy, Eq)]
pub(super) struct Digest(pub(super) [u8; 32]);

impl Digest {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let mut context = Context::new(&SHA256);
        context.update(bytes);
        Self::finish(context)
    }

    /// Each part's length goes in too, so that no two lists of parts run together alike.
    pub(super) fn of_parts(parts: &[&str]) -> Self {
        let mut context = Context::new(&SHA256);
        for part in parts {
            context.update(&(part.len() as u64).to_be_bytes());
            context.update(part.as_bytes());
        }
        Self::finish(context)
    }

    fn finish(context: Context) -> Self {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(context.finish().as_ref());
        Self(bytes)
    }

    pub(super) fn from_hex(text: &str) -> Option<Self> {
        HEXLOWER_PERMISSIVE.decode(text.as_bytes()).ok()?.try_into().ok().map(Self)
    }

    fn words(&self) -> [u64; 4] {
        std::array::from_fn(|word| u64::from_ne_bytes(std::array::from_fn(|byte| self.0[word * 8 + byte])))
    }
}

impl PartialEq for Digest {
    fn eq(&self, other: &Self) -> bool {
        self.words().ct_eq(&other.words()).into()
    }
}

impl Hash for Digest {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.words()[0]);
    }
}

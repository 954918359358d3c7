//! Memory that has been freed in many small pieces, which an allocator may keep from the system.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const WORTH_TRIMMING: usize = 32 << 20;
/// The next call uses so little again, and would only have to get it back from the system.
const SOON_REUSED: usize = 1 << 20;

static TRIM: OnceLock<fn()> = OnceLock::new();
static FREED: AtomicUsize = AtomicUsize::new(0);

/// Names what makes the process's allocator give its free memory back.
pub fn trim_with(trim: fn()) {
    TRIM.get_or_init(|| trim);
}

pub(crate) fn note_freed(bytes: usize) {
    if bytes > SOON_REUSED && FREED.fetch_add(bytes, Relaxed) + bytes >= WORTH_TRIMMING {
        FREED.store(0, Relaxed);
        TRIM.get().inspect(|trim| trim());
    }
}

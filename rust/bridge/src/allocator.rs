//! Takes large blocks straight from the kernel, and all others from the process's own `malloc`.
//!
//! Once glibc has seen a large block freed, it serves the next from a thread's arena and keeps it there afterwards.
//! With an arena for each of a container's threads, the process would stay far larger than the memory budget.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

const LARGE: usize = 1 << 20;
/// No page is smaller, so a mapping is aligned at least this well.
const PAGE: usize = 4096;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Gives back the pages of small blocks that have been freed, which glibc keeps in their arenas too.
pub(crate) fn trim() {
    // SAFETY: it may be called at any time, from any thread.
    unsafe { libc::malloc_trim(0) };
}

fn is_mapped(layout: Layout) -> bool {
    layout.size() >= LARGE && layout.align() <= PAGE
}

fn or_null(mapping: *mut libc::c_void) -> *mut u8 {
    if mapping == libc::MAP_FAILED { null_mut() } else { mapping.cast() }
}

/// Zeroed memory.
fn map(size: usize) -> *mut u8 {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping at an address of the kernel's choice touches nothing that exists.
    or_null(unsafe { libc::mmap(null_mut(), size, access, kind, -1, 0) })
}

// SAFETY: a block's layout alone says where it came from, and `realloc` moves a block whose new size says otherwise.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        if is_mapped(layout) { map(layout.size()) } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        if is_mapped(layout) { map(layout.size()) } else { unsafe { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block was allocated with this layout, and so by the same branch.
        unsafe {
            if is_mapped(layout) {
                libc::munmap(block.cast(), layout.size());
            } else {
                System.dealloc(block, layout);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block, its layout, and that `size` makes a valid layout too.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            match (is_mapped(old), is_mapped(new)) {
                (false, false) => System.realloc(block, old, size),
                (true, true) => or_null(libc::mremap(block.cast(), old.size(), size, libc::MREMAP_MAYMOVE)),
                _ => {
                    let moved = self.alloc(new);
                    if !moved.is_null() {
                        moved.copy_from_nonoverlapping(block, old.size().min(size));
                        self.dealloc(block, old);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LARGE;

    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_and_shrinks_across_the_threshold() {
        let mut block = Vec::new();
        for size in [10, LARGE - 1, LARGE, 5 * LARGE + 1, 2 * LARGE, LARGE - 1, 3] {
            block.extend((block.len()..size).map(|index| (index % 251) as u8));
            block.truncate(size);
            block.shrink_to_fit();
            assert!(block.iter().enumerate().all(|(index, byte)| usize::from(*byte) == index % 251));
        }
        assert!(vec![0_u8; 2 * LARGE].iter().all(|byte| *byte == 0));
    }
}

//! Takes large blocks straight from the kernel, and all others from the process's own `malloc`.
//!
//! Once glibc has seen a large block freed, it serves the next from a thread's arena and keeps it there afterwards.
//! With an arena for each of a container's threads, the process would stay far larger than the memory budget.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::{null_mut, with_exposed_provenance_mut};
use std::sync::{Mutex, PoisonError};

use arrayvec::ArrayVec;

const LARGE: usize = 1 << 20;
/// No page is smaller, so a mapping is aligned at least this well.
const PAGE: usize = 4096;

/// How many bytes of freed blocks are kept. To fill new pages takes 17 times as long as to fill those again.
const MOST_SPARE: usize = 24 << 20;
const LARGEST_SPARE: usize = 8 << 20;

/// Addresses and spans, the oldest first. This lock allocates nothing.
static SPARES: Mutex<ArrayVec<(usize, usize), { MOST_SPARE / LARGE + 1 }>> =
    Mutex::new(ArrayVec::new_const());

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Gives back the spare blocks, and the pages of freed small ones, which glibc keeps in their arenas.
pub(crate) fn trim() {
    keep_spares(None, 0);
    // SAFETY: it may be called at any time, from any thread.
    unsafe { libc::malloc_trim(0) };
}

fn is_mapped(layout: Layout) -> bool {
    layout.size() >= LARGE && layout.align() <= PAGE
}

/// The addresses that a block of this size takes. There are few choices, so that a spare is likely to fit.
fn span(size: usize) -> usize {
    size.next_multiple_of(LARGE)
}

fn take_spare(span: usize) -> Option<*mut u8> {
    let mut spares = SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    let place = spares.iter().rposition(|(_, its_span)| *its_span == span)?;
    Some(with_exposed_provenance_mut(spares.remove(place).0))
}

/// Adds a freed block, and unmaps the oldest until no more than so many bytes are left.
fn keep_spares(freed: Option<(usize, usize)>, most: usize) {
    let mut spares = SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    spares.extend(freed);
    while spares.iter().map(|(_, span)| span).sum::<usize>() > most {
        let (address, span) = spares.remove(0);
        // SAFETY: it is a whole mapping, which nothing else refers to.
        unsafe { libc::munmap(with_exposed_provenance_mut(address), span) };
    }
}

fn or_null(mapping: *mut libc::c_void) -> *mut u8 {
    if mapping == libc::MAP_FAILED { null_mut() } else { mapping.cast() }
}

fn map(size: usize) -> *mut u8 {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: a new anonymous mapping at an address of the kernel's choice touches nothing that exists.
    or_null(unsafe { libc::mmap(null_mut(), size, access, kind, -1, 0) })
}

// SAFETY: a block's layout alone says where it came from, and `realloc` moves a block whose new size says otherwise.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !is_mapped(layout) {
            // SAFETY: the caller's promises are those that `System` needs.
            return unsafe { System.alloc(layout) };
        }
        let span = span(layout.size());
        take_spare(span).unwrap_or_else(|| map(span))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block was allocated with this layout, and so by the same branch.
        unsafe {
            if !is_mapped(layout) {
                System.dealloc(block, layout);
            } else if layout.size() <= LARGEST_SPARE {
                keep_spares(Some((block.expose_provenance(), span(layout.size()))), MOST_SPARE);
            } else {
                libc::munmap(block.cast(), layout.size());
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the block, its layout, and that `size` makes a valid layout too.
        unsafe {
            let new = Layout::from_size_align_unchecked(size, old.align());
            match (is_mapped(old), is_mapped(new)) {
                (false, false) => System.realloc(block, old, size),
                (true, true) => {
                    or_null(libc::mremap(block.cast(), span(old.size()), span(size), libc::MREMAP_MAYMOVE))
                }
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
    use super::{LARGE, LARGEST_SPARE, MOST_SPARE, SPARES};

    #[test]
    fn a_block_keeps_its_bytes_as_it_grows_and_shrinks_across_the_threshold() {
        let mut block = Vec::new();
        for size in [10, LARGE - 1, LARGE, 5 * LARGE + 1, LARGEST_SPARE + 1, 2 * LARGE, LARGE - 1, 3] {
            block.extend((block.len()..size).map(|index| (index % 251) as u8));
            block.truncate(size);
            block.shrink_to_fit();
            assert!(block.iter().enumerate().all(|(index, byte)| usize::from(*byte) == index % 251));
        }
    }

    #[test]
    fn a_block_that_is_used_again_shows_nothing_of_before_and_few_are_kept() {
        for size in [LARGE, 3 * LARGE, LARGEST_SPARE] {
            drop(std::hint::black_box(vec![vec![7_u8; size]; 2 * MOST_SPARE / size]));
            let kept: usize = SPARES.lock().unwrap().iter().map(|(_, span)| span).sum();
            assert!(kept <= MOST_SPARE, "{kept}");
            assert!(std::hint::black_box(vec![0_u8; size]).iter().all(|byte| *byte == 0));
        }
    }
}

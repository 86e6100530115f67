//! The binary's allocator: mimalloc, but for blocks of middling size.
//!
//! Most of a connection's allocations are small and short-lived, where mimalloc is far quicker, and its huge pages spare
//! the processor many a lookup. But each thread sets up to 4 MiB aside for each middling size that it has used, and on huge
//! pages all of that is resident. That nearly doubles the memory of a thousand players.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    ops::RangeInclusive,
};

use mimalloc::MiMalloc;

const MIDDLING_BYTES: RangeInclusive<usize> = 8 * 1024 + 1..=512 * 1024;

pub struct Allocator;

#[inline]
fn is_middling(bytes: usize) -> bool {
    MIDDLING_BYTES.contains(&bytes)
}

// SAFETY: a block's size alone picks its allocator, so each is given back to the one that made it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            if is_middling(layout.size()) { System.alloc(layout) } else { MiMalloc.alloc(layout) }
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe {
            if is_middling(layout.size()) {
                System.alloc_zeroed(layout)
            } else {
                MiMalloc.alloc_zeroed(layout)
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives the layout that the block was made with.
        unsafe {
            if is_middling(layout.size()) {
                System.dealloc(block, layout)
            } else {
                MiMalloc.dealloc(block, layout)
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller gives the block's layout, and a size that is valid with its alignment. A new block
        // does not overlap the old, and each holds what is copied.
        unsafe {
            match (is_middling(layout.size()), is_middling(bytes)) {
                (true, true) => System.realloc(block, layout, bytes),
                (false, false) => MiMalloc.realloc(block, layout, bytes),
                _ => {
                    let new = self.alloc(Layout::from_size_align_unchecked(bytes, layout.align()));
                    if !new.is_null() {
                        new.copy_from_nonoverlapping(block, layout.size().min(bytes));
                        self.dealloc(block, layout);
                    }
                    new
                }
            }
        }
    }
}

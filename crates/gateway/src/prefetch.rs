//! A hint to the processor's cache.

/// Starts loading `items` without waiting for them.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "the standard library has no safe prefetch")]
#[inline]
pub fn prefetch<T>(items: &[T]) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    const LINE_BYTES: usize = 64;
    // Past this the processor finds the pattern by itself.
    const MOST_BYTES: usize = 8192;
    for offset in (0..size_of_val(items).min(MOST_BYTES)).step_by(LINE_BYTES) {
        // SAFETY: it reads and writes nothing, and every x86-64 processor has it.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().cast::<i8>().wrapping_add(offset)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch<T>(_items: &[T]) {}

//! The `unsafe` reads and writes of the propagation loop, whose gains are measured in docs/speed.md.
//!
//! Debug builds, and so all tests, still check every index.

/// # Safety
/// `index < slice.len()`.
#[inline(always)]
pub unsafe fn at<T>(slice: &[T], index: usize) -> &T {
    debug_assert!(index < slice.len());
    unsafe { slice.get_unchecked(index) }
}

/// # Safety
/// `index < slice.len()`.
#[inline(always)]
pub unsafe fn at_mut<T>(slice: &mut [T], index: usize) -> &mut T {
    debug_assert!(index < slice.len());
    unsafe { slice.get_unchecked_mut(index) }
}

/// # Safety
/// `start + len <= slice.len()`.
#[inline(always)]
pub unsafe fn span<T>(slice: &[T], start: usize, len: usize) -> &[T] {
    debug_assert!(start + len <= slice.len());
    unsafe { slice.get_unchecked(start..start + len) }
}

/// # Safety
/// `start + len <= slice.len()`.
#[inline(always)]
pub unsafe fn span_mut<T>(slice: &mut [T], start: usize, len: usize) -> &mut [T] {
    debug_assert!(start + len <= slice.len());
    unsafe { slice.get_unchecked_mut(start..start + len) }
}

/// Reads a word in a way that the compiler cannot merge into a gather instruction, which takes
/// several times as long as the loads that it replaces.
#[inline(always)]
pub fn opaque(word: &u64) -> u64 {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(word) }
}

/// Asks for a cache line ahead of its use, where the processor can be asked.
#[inline(always)]
pub fn prefetch(_line: *const u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line.cast());
    }
}

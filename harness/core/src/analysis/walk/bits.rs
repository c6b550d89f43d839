//! Sets of sites as raw `u64` words, so that a walk is worked out 64 sites at a time.

/// The 64 bits that lie `offset` sites on from word number `word`. Sites outside the set's range are 0.
#[inline(always)]
pub fn shifted(set: &[u64], word: usize, offset: isize) -> u64 {
    let at = |index: usize| u128::from(set.get(index).copied().unwrap_or(0));
    let low = word.wrapping_add_signed(offset >> 6);
    ((at(low.wrapping_add(1)) << 64 | at(low)) >> (offset & 63)) as u64
}

#[inline(always)]
pub fn contains(set: &[u64], site: usize) -> bool {
    set[site / 64] >> (site % 64) & 1 == 1
}

/// Calls `visit` with each site whose bit is set in `bits`, which is word number `word` of a set.
#[inline(always)]
pub fn each(word: usize, mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(64 * word + bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}

/// Makes `set` hold the positions of the items that pass `test`.
#[inline(always)]
pub fn gather<T: Copy>(set: &mut Vec<u64>, items: &[T], test: impl Fn(T) -> bool) {
    let pack = |items: &[T]| items.iter().rev().fold(0, |bits, &item| 2 * bits + u64::from(test(item)));
    let (words, rest) = items.as_chunks::<64>();
    set.clear();
    // A byte at a time, so that the eight chains of additions run side by side.
    set.extend(
        words.iter().map(|word| word.as_chunks::<8>().0.iter().rev().fold(0, |bits, byte| bits << 8 | pack(byte))),
    );
    set.extend((!rest.is_empty()).then(|| pack(rest)));
}

/// Adds a run of sites. `bitvec` cannot, as it has no 64-bit words on a 32-bit target.
pub fn insert(set: &mut [u64], mut sites: std::ops::Range<usize>) {
    while !sites.is_empty() {
        let count = sites.len().min(64 - sites.start % 64);
        set[sites.start / 64] |= u64::MAX >> (64 - count) << (sites.start % 64);
        sites.start += count;
    }
}

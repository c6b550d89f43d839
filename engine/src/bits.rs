//! Sets of values as raw `u64` words.

/// Words per domain, rounded up so that a domain fills whole vectors.
pub fn words_for(values: usize) -> usize {
    match values.div_ceil(64) {
        words @ ..=8 => words.next_power_of_two(),
        words => words.next_multiple_of(8),
    }
}

#[inline(always)]
pub fn insert(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

#[inline(always)]
pub fn remove(set: &mut [u64], value: usize) {
    set[value / 64] &= !(1 << (value % 64));
}

#[inline(always)]
pub fn contains(set: &[u64], value: usize) -> bool {
    set[value / 64] >> (value % 64) & 1 == 1
}

/// Makes `value` the only member.
#[inline(always)]
pub fn assign(set: &mut [u64], value: usize) {
    for (index, word) in set.iter_mut().enumerate() {
        *word = u64::from(index == value / 64) << (value % 64);
    }
}

#[inline(always)]
pub fn count(set: &[u64]) -> u32 {
    set.iter().map(|word| word.count_ones()).sum()
}

#[inline(always)]
pub fn is_empty(set: &[u64]) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
pub fn equal(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b)) == 0
}

#[inline(always)]
pub fn intersects(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |any, (a, b)| any | (a & b)) != 0
}

#[inline(always)]
pub fn is_subset(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).fold(0, |any, (a, b)| any | (a & !b)) == 0
}

/// Intersects `set` with `allowed`, and says whether it lost a member.
#[inline(always)]
pub fn narrow(set: &mut [u64], allowed: &[u64]) -> bool {
    let mut lost = 0;
    for (word, allowed) in set.iter_mut().zip(allowed) {
        let old = *word;
        *word &= allowed;
        lost |= old ^ *word;
    }
    lost != 0
}

/// Takes the members of `other` out of `set`.
#[inline(always)]
pub fn subtract(set: &mut [u64], other: &[u64]) {
    for (word, other) in set.iter_mut().zip(other) {
        *word &= !other;
    }
}

/// The least member.
#[inline(always)]
pub fn first(set: &[u64]) -> Option<usize> {
    let index = set.iter().position(|&word| word != 0)?;
    Some(index * 64 + set[index].trailing_zeros() as usize)
}

/// The positions of a word's set bits, in rising order.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The members, in rising order.
#[inline(always)]
pub fn members(set: &[u64]) -> impl Iterator<Item = usize> + Clone {
    set.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
}

/// Zeroed words that start on a cache line. Pages are not touched until they are used.
#[derive(Default)]
pub struct Lines {
    store: Vec<u64>,
    skip: usize,
    len: usize,
}

impl Lines {
    pub fn zeroed(len: usize) -> Self {
        let store = vec![0; len + 7];
        let skip = store.as_ptr().addr().wrapping_neg() % 64 / 8;
        Self { store, skip, len }
    }
}

impl std::ops::Deref for Lines {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.store[self.skip..self.skip + self.len]
    }
}

impl std::ops::DerefMut for Lines {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.store[self.skip..self.skip + self.len]
    }
}

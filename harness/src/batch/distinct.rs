//! Counting distinct maps in fixed memory, by keeping the smallest of their hashes.
//!
//! What is kept does not depend on the order, so shards and resumed runs give the same count.

use serde::{Deserialize, Serialize};

/// The count is exact up to here.
const EXACT: usize = 1 << 16;

/// How many of the accepted maps differ from one another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distinct {
    /// How many.
    pub count: u64,
    /// Past 65,536 the count is an estimate, with a standard error of 0.4%.
    pub exact: bool,
}

#[derive(Default)]
pub(super) struct Sketch {
    hashes: Vec<u64>,
    /// The largest hash kept, once there are more than [`EXACT`].
    ceiling: Option<u64>,
    added: u64,
}

impl Sketch {
    pub fn add(&mut self, hash: u64) {
        self.added += 1;
        if self.ceiling.is_none_or(|ceiling| hash < ceiling) {
            self.hashes.push(hash);
            if self.hashes.len() == 2 * EXACT {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        self.hashes.sort();
        self.hashes.dedup();
        self.hashes.truncate(EXACT + 1);
        self.ceiling = self.hashes.get(EXACT).copied();
    }

    pub fn count(&mut self) -> Distinct {
        self.trim();
        let estimate = |ceiling| ((EXACT as u128) << 64) / u128::from(ceiling);
        let count = self.ceiling.map_or(self.hashes.len() as u128, |ceiling| estimate(ceiling).max(EXACT as u128 + 1));
        Distinct { count: count.min(self.added.into()) as u64, exact: self.ceiling.is_none() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_each_twice(maps: u64) -> Distinct {
        let mut sketch = Sketch::default();
        (0..maps).chain(0..maps).for_each(|map| sketch.add(xxhash_rust::xxh3::xxh3_64(&map.to_le_bytes())));
        sketch.count()
    }

    #[test]
    fn the_count_is_exact_to_65_536_and_close_beyond() {
        assert_eq!(count_each_twice(65_536), Distinct { count: 65_536, exact: true });
        assert!(!count_each_twice(65_537).exact);
        assert!(count_each_twice(300_000).count.abs_diff(300_000) < 4_500);
    }
}

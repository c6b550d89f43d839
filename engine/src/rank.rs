//! Integer weights, and the level at which a domain waits to be decided.
//!
//! Only integers and correctly rounded operations are used, so every platform ranks alike.

use crate::rules::MAX_TINY_VALUES;
use crate::unchecked::opaque;
use crate::{Heuristic, bits};

/// How many levels there are. Lower levels are decided first.
pub const LEVELS: usize = 4096;
/// The level of a cell that needs no decision.
pub const SETTLED: u16 = LEVELS as u16 - 1;

/// Weights are scaled to sum to about 2 to this power.
const WEIGHT_BITS: u32 = 31;
/// Logarithms are base 2, with this many bits after the point.
const FRACTION: u32 = 24;
/// A value's surprise is stored divided by 2 to this power, so that all of them sum within 32 bits.
const SURPRISE_SHIFT: u32 = 3;

/// Scales weights to whole numbers of 1 or more whose sum fits in 32 bits.
pub fn integer_weights(weights: &[f64]) -> Vec<u32> {
    let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let total = weights.iter().map(|weight| weight / largest).sum::<f64>().max(1.0);
    weights.iter().map(|weight| ((weight / largest / total * f64::from(1u32 << WEIGHT_BITS)) as u32).max(1)).collect()
}

/// Two sums over a domain, added as one word: of the weights w in the low half, and of the surprises
/// w log(all weights / w) in the high half.
pub type Sums = u64;

pub struct Ranker {
    heuristic: Heuristic,
    terms: Vec<Sums>,
    /// For each byte of a domain, the sums for each state of that byte.
    byte_sums: Vec<[Sums; 256]>,
    /// log(1 + i / 256), between which [`Self::log`] interpolates.
    logs: [u32; 257],
    levels_per_bit: u64,
    /// Every level that a domain can have, if they are few. A level is then given as its index here.
    few_levels: Vec<u16>,
}

impl Ranker {
    pub fn new(heuristic: Heuristic, weights: &[u32]) -> Self {
        let logs = std::array::from_fn(|i| (libm::log2(1.0 + i as f64 / 256.0) * f64::from(1u32 << FRACTION)) as u32);
        // As fine as the highest possible entropy allows.
        let levels_per_bit = (4000.0 / libm::log2(weights.len() as f64 + 1.0)).min(512.0) as u64;
        let mut ranker =
            Self { heuristic, terms: Vec::new(), byte_sums: Vec::new(), logs, levels_per_bit, few_levels: Vec::new() };
        let term = |weight: u32| {
            let surprise = u64::from(weight) * u64::from((WEIGHT_BITS << FRACTION).saturating_sub(ranker.log(weight)));
            (surprise >> (FRACTION + SURPRISE_SHIFT - 1)).div_ceil(2) << 32 | u64::from(weight)
        };
        ranker.terms = weights.iter().map(|&weight| term(weight)).collect();
        let table = |terms: &[Sums]| {
            let mut sums = [0; 256];
            for (bit, term) in terms.iter().enumerate() {
                (0..1 << bit).for_each(|state| sums[state | 1 << bit] = sums[state] + term);
            }
            sums
        };
        ranker.byte_sums = ranker.terms.chunks(8).map(table).collect();
        ranker.byte_sums.resize(8 * weights.len().div_ceil(64), [0; 256]);
        if weights.len() <= MAX_TINY_VALUES {
            let mut levels: Vec<u16> = (0..1 << weights.len()).map(|domain| ranker.level_of(&[domain])).collect();
            levels.sort_unstable();
            levels.dedup();
            if levels.len() <= 64 {
                ranker.few_levels = levels;
            }
        }
        ranker
    }

    #[inline(always)]
    fn log(&self, x: u32) -> u32 {
        let zeros = x.leading_zeros();
        let mantissa = x << (zeros % 32);
        let (index, between) = ((mantissa >> 23 & 0xff) as usize, mantissa >> 9 & 0x3fff);
        let (low, high) = (self.logs[index], self.logs[index + 1]);
        (31u32.wrapping_sub(zeros) << FRACTION) + low + (((high - low) * between) >> 14)
    }

    /// The level of a domain of `count` values with these sums.
    #[inline(always)]
    pub fn level(&self, count: u32, sums: Sums) -> u16 {
        let level = match self.heuristic {
            Heuristic::Random => 0,
            Heuristic::Mrv => u64::from(count),
            _ => {
                let weight = (sums as u32).max(1);
                let mean_surprise = (sums >> 32 << (FRACTION + SURPRISE_SHIFT)) / u64::from(weight);
                let entropy =
                    (mean_surprise + u64::from(self.log(weight))).saturating_sub(u64::from(WEIGHT_BITS) << FRACTION);
                (entropy * self.levels_per_bit + (1 << (FRACTION - 1))) >> FRACTION
            }
        };
        let mut level = level.min(u64::from(SETTLED) - 1) as u16;
        if self.has_few_levels() {
            level = self.few_levels.partition_point(|&other| other < level) as u16;
        }
        std::hint::select_unpredictable(count > 1, level, SETTLED)
    }

    /// Whether every level but `SETTLED` is below 63.
    #[inline(always)]
    pub fn has_few_levels(&self) -> bool {
        !self.few_levels.is_empty()
    }

    /// One value's share of the sums.
    #[inline(always)]
    pub fn term(&self, value: usize) -> Sums {
        opaque(&self.terms[value])
    }

    #[inline(always)]
    pub fn sums(&self, domain: &[u64]) -> Sums {
        let mut sums = 0;
        for (word, tables) in domain.iter().zip(self.byte_sums.as_chunks::<8>().0) {
            for (byte, table) in word.to_le_bytes().into_iter().zip(tables) {
                sums += opaque(&table[usize::from(byte)]);
            }
        }
        sums
    }

    #[inline(always)]
    pub fn level_of(&self, domain: &[u64]) -> u16 {
        self.level(bits::count(domain), self.sums(domain))
    }
}

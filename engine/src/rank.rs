//! Integer weights, and the level at which a domain waits to be decided.
//!
//! Only integers and correctly rounded operations are used, so every platform ranks alike.

use crate::{Heuristic, bits};

/// How many levels there are. Lower levels are decided first.
pub const LEVELS: usize = 4096;
/// The level of a cell that needs no decision.
pub const SETTLED: u16 = LEVELS as u16 - 1;

/// Logarithms are base 2, with this many bits after the point.
const FRACTION: u32 = 24;

/// Scales weights to whole numbers of 1 or more whose sum fits in 32 bits.
pub fn integer_weights(weights: &[f64]) -> Vec<u32> {
    let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let total = weights.iter().map(|weight| weight / largest).sum::<f64>().max(1.0);
    weights.iter().map(|weight| ((weight / largest / total * f64::from(1u32 << 31)) as u32).max(1)).collect()
}

/// Σ w and Σ w log w over a domain.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    weight: u64,
    weighted_log: u64,
}

impl std::ops::AddAssign for Sums {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.weight += other.weight;
        self.weighted_log += other.weighted_log;
    }
}

impl std::ops::SubAssign for Sums {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        self.weight -= other.weight;
        self.weighted_log -= other.weighted_log;
    }
}

pub struct Ranker {
    heuristic: Heuristic,
    /// Each value's share of the sums.
    pub terms: Vec<Sums>,
    /// log(1 + i / 256), between which [`Self::log`] interpolates.
    logs: [u64; 257],
    levels_per_bit: u64,
}

impl Ranker {
    pub fn new(heuristic: Heuristic, weights: &[u32]) -> Self {
        let logs = std::array::from_fn(|i| (libm::log2(1.0 + i as f64 / 256.0) * f64::from(1u32 << FRACTION)) as u64);
        // As fine as the highest possible entropy allows.
        let levels_per_bit = (4000.0 / libm::log2(weights.len() as f64 + 1.0)).min(512.0) as u64;
        let mut ranker = Self { heuristic, terms: Vec::new(), logs, levels_per_bit };
        let term = |weight: u64| Sums { weight, weighted_log: weight * ranker.log(weight) };
        ranker.terms = weights.iter().map(|&weight| term(weight.into())).collect();
        ranker
    }

    #[inline(always)]
    fn log(&self, x: u64) -> u64 {
        let zeros = x.leading_zeros();
        let mantissa = x << zeros;
        let (index, between) = ((mantissa >> 55 & 0xff) as usize, mantissa >> 39 & 0xffff);
        let (low, high) = (self.logs[index], self.logs[index + 1]);
        (u64::from(63 - zeros) << FRACTION) + low + (((high - low) * between) >> 16)
    }

    /// The level of a domain of `count` values with these sums.
    #[inline(always)]
    pub fn level(&self, count: u32, sums: Sums) -> u16 {
        if count <= 1 {
            return SETTLED;
        }
        let level = match self.heuristic {
            Heuristic::Random => 0,
            Heuristic::Mrv => u64::from(count),
            _ => {
                let entropy = self.log(sums.weight).saturating_sub(sums.weighted_log / sums.weight);
                (entropy * self.levels_per_bit + (1 << (FRACTION - 1))) >> FRACTION
            }
        };
        level.min(u64::from(SETTLED) - 1) as u16
    }

    pub fn sums(&self, domain: &[u64]) -> Sums {
        let mut sums = Sums::default();
        bits::members(domain).for_each(|value| sums += self.terms[value]);
        sums
    }

    pub fn level_of(&self, domain: &[u64]) -> u16 {
        self.level(bits::count(domain), self.sums(domain))
    }
}

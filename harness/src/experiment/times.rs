//! Medians and tails of times, in memory that does not grow with the number of jobs.

use std::collections::BTreeMap;

use wavemill_core::analysis::stats::Estimate;

/// A bin keeps a float's exponent and seven bits more, so a quantile is within 0.4%.
const DROPPED_BITS: u32 = 45;

/// How long something took, in seconds on one thread.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// The mean, with its interval.
    pub mean: Estimate,
    /// The median.
    pub median: f64,
    /// The time that 99% kept within.
    pub p99: f64,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Times(BTreeMap<u64, u64>);

impl Times {
    pub fn push(&mut self, seconds: f64) {
        *self.0.entry(seconds.to_bits() >> DROPPED_BITS).or_default() += 1;
    }

    /// `None` if nothing was timed.
    pub fn timing(&self, mean: Estimate) -> Option<Timing> {
        let quantile = |percent: u64| {
            let (rank, mut seen) = ((self.0.values().sum::<u64>() * percent).div_ceil(100), 0);
            let (bin, _) = self.0.iter().find(|&(_, count)| {
                seen += count;
                seen >= rank
            })?;
            Some(f64::from_bits((2 * bin + 1) << (DROPPED_BITS - 1)))
        };
        // A skewed sample's interval can reach below zero, which no time does.
        let mean = Estimate { low: mean.low.max(0.0), ..mean };
        Some(Timing { mean, median: quantile(50)?, p99: quantile(99)? })
    }
}

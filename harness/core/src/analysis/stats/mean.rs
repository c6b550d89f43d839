//! Running means, of one row's values and of two rows' values on the same seeds.

use serde::{Deserialize, Serialize};

use super::{Estimate, Z, t_quantile, wilson};

/// Cochran's rule for how many values Student's interval needs.
const VALUES_PER_SQUARED_SKEW: f64 = 25.0;

/// A running mean and variance (Welford's). Its last bits depend on the order, so push in seed order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    count: u64,
    mean: f64,
    squares: f64,
    cubes: f64,
}

impl Mean {
    /// Adds a value.
    #[inline]
    pub fn push(&mut self, value: f64) {
        self.count += 1;
        let step = value - self.mean;
        let shift = step / self.count as f64;
        self.mean += shift;
        let square = step * (value - self.mean);
        self.cubes += shift * (square * (self.count as f64 - 2.0) - 3.0 * self.squares);
        self.squares += square;
    }

    /// How many values there were.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their mean, or 0 if there were none.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Their sample standard deviation, or 0 for fewer than two.
    pub fn deviation(&self) -> f64 {
        if self.count < 2 { 0.0 } else { (self.squares / (self.count - 1) as f64).sqrt() }
    }

    /// The mean with its Student's t interval. Fewer than two values give no interval.
    pub fn student(&self) -> Estimate {
        let quantile = t_quantile(self.count.saturating_sub(1) as f64);
        Estimate::around(self.mean, quantile * self.squared_error().sqrt())
    }

    /// The same, widened where the values are too skewed for their number and it would cover too seldom.
    pub fn estimate(&self) -> Estimate {
        let student = self.student();
        if self.squares <= 0.0 {
            return student;
        }
        let count = self.count as f64;
        let squared_skew = count * (self.cubes / self.squares).powi(2) / self.squares;
        if count >= VALUES_PER_SQUARED_SKEW * squared_skew {
            return student;
        }
        // The skew's term in the Edgeworth expansion of a two-sided t interval.
        let widening = squared_skew * (Z.powi(4) + 2.0 * Z * Z - 3.0) / (18.0 * count);
        Estimate::around(self.mean, student.margin() * (1.0 + widening))
    }

    /// For values that are all 0 or 1: the share of ones, with its Wilson interval.
    pub fn rate(&self) -> Estimate {
        wilson(self.ones(), self.count)
    }

    /// For values that are all 0 or 1: how many were ones.
    pub fn ones(&self) -> u64 {
        (self.mean * self.count as f64).round() as u64
    }

    pub(super) fn squared_error(&self) -> f64 {
        self.deviation() * self.deviation() / self.count.max(1) as f64
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        for value in values {
            mean.push(value);
        }
        mean
    }
}

/// Two values from each of the seeds for which both were measured.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pairs {
    first: Mean,
    second: Mean,
    difference: Mean,
    unequal: u64,
}

impl Pairs {
    /// Adds one seed's two values.
    #[inline]
    pub fn push(&mut self, first: f64, second: f64) {
        self.first.push(first);
        self.second.push(second);
        self.difference.push(first - second);
        self.unequal += u64::from(first != second);
    }

    /// How many seeds there were.
    pub fn count(&self) -> u64 {
        self.difference.count
    }

    /// For values that are all 0 or 1: how many seeds had a 1 in the first alone, and in the second alone.
    pub fn discordant(&self) -> (u64, u64) {
        let lead = self.difference.count as f64 * self.difference.mean;
        let only_first = f64::midpoint(self.unequal as f64, lead).round() as u64;
        (only_first, self.unequal - only_first)
    }

    /// On how many seeds the two values differed.
    pub(super) fn unequal(&self) -> u64 {
        self.unequal
    }

    /// The covariance of two means, whose values from the same seeds are these pairs.
    pub(super) fn covariance(&self, first: &Mean, second: &Mean) -> f64 {
        let within = (self.first.squares + self.second.squares - self.difference.squares) / 2.0;
        let between = self.count() as f64 * (self.first.mean - first.mean) * (self.second.mean - second.mean);
        let fewer = first.count.min(second.count);
        let more = first.count.max(second.count);
        (within + between) / (more as f64 * (fewer - 1) as f64)
    }
}

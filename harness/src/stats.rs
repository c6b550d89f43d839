//! Rates and means with their 95% intervals, and tests of whether two of them differ.

use serde::{Deserialize, Serialize};
use statrs::distribution::{Beta, ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::function::beta::beta_reg;

/// The chance of a false alarm that every interval and test allows.
pub const ALPHA: f64 = 0.05;
/// The normal quantile of `1 - ALPHA / 2`.
const Z: f64 = 1.959_963_984_540_054;
/// Past this many observations a test uses its normal limit, where the exact series converge badly.
const MANY: u64 = 10_000;

/// A value and its 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// A value with no interval round it.
    pub fn point(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// Half the interval's width.
    pub fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether the interval holds `value`.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// The rate `hits / trials` with its Wilson score interval. With no trials that is 0 to 1.
pub fn wilson(hits: u64, trials: u64) -> Estimate {
    rate(hits, trials, |hits, trials| {
        let spread = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt();
        (hits + Z * Z / 2.0 - spread) / (trials + Z * Z)
    })
}

/// The rate `hits / trials` with its exact (Clopper-Pearson) interval, which suits small counts.
pub fn exact(hits: u64, trials: u64) -> Estimate {
    rate(hits, trials, |hits, trials| {
        Beta::new(hits, trials - hits + 1.0).map_or(0.0, |beta| beta.inverse_cdf(ALPHA / 2.0))
    })
}

/// The upper end for the hits is one less the lower end for the misses.
fn rate(hits: u64, trials: u64, lower_end: impl Fn(f64, f64) -> f64) -> Estimate {
    let low = |hits: u64| if hits == 0 { 0.0 } else { lower_end(hits as f64, trials as f64) };
    Estimate { value: hits as f64 / trials.max(1) as f64, low: low(hits), high: 1.0 - low(trials - hits) }
}

/// A running mean and variance (Welford's). Its last bits depend on the order, so push in seed order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    count: u64,
    mean: f64,
    squares: f64,
}

impl Mean {
    /// Adds a value.
    #[inline]
    pub fn push(&mut self, value: f64) {
        self.count += 1;
        let step = value - self.mean;
        self.mean += step / self.count as f64;
        self.squares += step * (value - self.mean);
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
    pub fn estimate(&self) -> Estimate {
        let freedom = self.count.saturating_sub(1) as f64;
        let quantile = match self.count {
            0..MANY => StudentsT::new(0.0, 1.0, freedom).map_or(0.0, |t| t.inverse_cdf(1.0 - ALPHA / 2.0)),
            _ => Z + (Z * Z * Z + Z) / (4.0 * freedom),
        };
        let margin = quantile * self.squared_error().sqrt();
        Estimate { value: self.mean, low: self.mean - margin, high: self.mean + margin }
    }

    /// For values that are all 0 or 1: the share of ones, with its Wilson interval.
    pub fn rate(&self) -> Estimate {
        wilson(self.ones(), self.count)
    }

    /// For values that are all 0 or 1: how many were ones.
    pub fn ones(&self) -> u64 {
        (self.mean * self.count as f64).round() as u64
    }

    fn squared_error(&self) -> f64 {
        self.deviation() * self.deviation() / self.count.max(1) as f64
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.push(value));
        mean
    }
}

/// Two values from each of the seeds for which both were measured.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pairs {
    first: Mean,
    second: Mean,
    difference: Mean,
}

impl Pairs {
    /// Adds one seed's two values.
    #[inline]
    pub fn push(&mut self, first: f64, second: f64) {
        self.first.push(first);
        self.second.push(second);
        self.difference.push(first - second);
    }

    /// How many seeds there were.
    pub fn count(&self) -> u64 {
        self.difference.count
    }

    /// For values that are all 0 or 1: how many seeds had a 1 in the first alone, and in the second alone.
    pub fn discordant(&self) -> (u64, u64) {
        let Mean { count, mean, squares } = self.difference;
        let (lead, either) = (count as f64 * mean, squares + count as f64 * mean * mean);
        (((either + lead) / 2.0).round() as u64, ((either - lead) / 2.0).round() as u64)
    }
}

/// McNemar's test of two rates on the same seeds, from how many seeds were hits for only the first
/// and for only the second. Like every test here, it returns a two-sided p-value.
pub fn mcnemar(only_first: u64, only_second: u64) -> f64 {
    let (fewer, more) = (only_first.min(only_second) as f64, only_first.max(only_second) as f64);
    match only_first + only_second {
        0 => 1.0,
        1..MANY => (2.0 * beta_reg(more, fewer + 1.0, 0.5)).min(1.0),
        _ => normal_tails((more - fewer - 1.0).max(0.0) / (more + fewer).sqrt()),
    }
}

/// Fisher's exact test of two independent rates, each as hits and trials: twice the smaller tail.
pub fn fisher(first: (u64, u64), second: (u64, u64)) -> f64 {
    let (marked, all) = (first.0 + second.0, first.1 + second.1);
    if marked > all - marked {
        // The tails are summed term by term, so count the rarer outcome.
        return fisher((first.1 - first.0, first.1), (second.1 - second.0, second.1));
    } else if marked >= MANY && first.1.min(second.1) >= MANY {
        let (share, weight) = (marked as f64 / all as f64, first.1 as f64 * second.1 as f64 / all as f64);
        let excess = (first.0 as f64 - share * first.1 as f64).abs();
        return normal_tails(excess / (share * (1.0 - share) * weight).sqrt());
    }
    let at_most = |(hits, trials)| Hypergeometric::new(all, marked, trials).map_or(1.0, |draws| draws.cdf(hits));
    let (small, large) = if first.1 <= second.1 { (first, second) } else { (second, first) };
    let at_least = match Hypergeometric::new(all, all - marked, small.1) {
        Ok(misses) if small.1 - small.0 < large.0 => misses.cdf(small.1 - small.0),
        _ => at_most(large),
    };
    (2.0 * at_most(small).min(at_least)).min(1.0)
}

/// A t-test of two means, some of whose values came from the same seeds and are also in `shared`.
/// With none shared it is Welch's test, and with all shared the paired test.
///
/// Testing the shared seeds alone would be wrong: they leave out just those on which one side failed.
pub fn t_test(first: &Mean, second: &Mean, shared: &Pairs) -> f64 {
    let (fewer, more) = (first.count.min(second.count), first.count.max(second.count));
    let difference = (first.mean - second.mean).abs();
    if fewer < 2 || difference <= 1e-12 * first.mean.abs() {
        return 1.0;
    }
    let products = (shared.first.squares + shared.second.squares - shared.difference.squares) / 2.0
        + shared.count() as f64 * (shared.first.mean - first.mean) * (shared.second.mean - second.mean);
    let covariance = products / (more as f64 * (fewer - 1) as f64);
    let apart = first.squared_error() + second.squared_error();
    let variance = apart - 2.0 * covariance;
    if variance <= 1e-12 * apart {
        // With no spread to go by, all that is known is that every value fell on the same side.
        return mcnemar(fewer, 0);
    }
    let part = |mean: &Mean| mean.squared_error() * mean.squared_error() / (mean.count - 1) as f64;
    let freedom = if shared.count() > 0 { (fewer - 1) as f64 } else { apart * apart / (part(first) + part(second)) };
    let t = difference / variance.sqrt();
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(student) if freedom < MANY as f64 => 2.0 * student.sf(t),
        _ => normal_tails(t),
    }
}

/// Holm's adjustment: if those below [`ALPHA`] are called real, the chance that any is not is at most that.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut floor) = (vec![0.0; order.len()], 0.0_f64);
    for (rank, &test) in order.iter().enumerate() {
        floor = floor.max(p_values[test] * (order.len() - rank) as f64).min(1.0);
        adjusted[test] = floor;
    }
    adjusted
}

fn normal_tails(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2)
}

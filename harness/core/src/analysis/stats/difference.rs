//! The difference between two rows that ran the same seeds: its interval, and the test that suits it.
//!
//! A seed may have a value in one row alone, as when the other row's job failed. Every value counts
//! toward its row's mean, and the seeds with two values give the covariance of the means.

use serde::Serialize;

use super::significance::StandardError;
use super::{Mean, Pairs, Z, fisher, mcnemar, t_quantile, t_test};

/// The t-test suits two rates only if each has this many hits and this many misses.
const MIN_OUTCOMES: u64 = 10;

/// Which test gave a p-value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// McNemar's exact test: two rates, with a pair for every seed.
    Mcnemar,
    /// The paired t-test: two means, with a pair for every seed.
    PairedT,
    /// The t-test with the covariance of the seeds that have a pair.
    PartlyPairedT,
    /// The larger p-value of that and Fisher's exact test, for rates with few hits or misses.
    Fisher,
}

/// The second row's value less the first's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gap {
    /// The ends of its 95% interval. Two means have none if either has only one value.
    pub interval: Option<[f64; 2]>,
    /// The two-sided p-value, for this test alone.
    pub p: f64,
    /// The test.
    pub test: Test,
}

/// The gap between two means.
pub fn gap_of_means(first: &Mean, second: &Mean, shared: &Pairs) -> Gap {
    let difference = second.mean() - first.mean();
    let interval = StandardError::of_difference(first, second, shared).map(|error| {
        let margin = t_quantile(error.freedom) * error.value;
        [difference - margin, difference + margin]
    });
    let test = if unpaired(first, second, shared) == 0 { Test::PairedT } else { Test::PartlyPairedT };
    Gap { interval, p: bounded_t_test(first, second, shared), test }
}

/// The gap between two rates, whose values are all 0 or 1.
pub fn gap_of_rates(first: &Mean, second: &Mean, shared: &Pairs) -> Gap {
    let interval = interval_of_rates(*first, *second, *shared);
    if unpaired(first, second, shared) == 0 {
        let (only_first, only_second) = shared.discordant();
        return Gap { interval, p: mcnemar(only_first, only_second), test: Test::Mcnemar };
    }
    let p = bounded_t_test(first, second, shared);
    let is_rare = |rate: &Mean| rate.ones().min(rate.count() - rate.ones()) < MIN_OUTCOMES;
    if is_rare(first) || is_rare(second) {
        let exact = fisher((first.ones(), first.count()), (second.ones(), second.count()));
        return Gap { interval, p: p.max(exact), test: Test::Fisher };
    }
    Gap { interval, p, test: Test::PartlyPairedT }
}

/// How many values have no partner in the other row.
fn unpaired(first: &Mean, second: &Mean, shared: &Pairs) -> u64 {
    first.count() + second.count() - 2 * shared.count()
}

/// A few values that happen to lie close together give a huge t. But the seeds on which the rows
/// differ can be no stronger evidence than all of them falling on one side.
fn bounded_t_test(first: &Mean, second: &Mean, shared: &Pairs) -> f64 {
    let differing = shared.unequal() + unpaired(first, second, shared);
    t_test(first, second, shared).max(mcnemar(differing, 0))
}

/// Bonett and Price's interval: the normal one, after adding a seed that favours each row.
fn interval_of_rates(mut first: Mean, mut second: Mean, mut shared: Pairs) -> Option<[f64; 2]> {
    let observed = (second.mean() - first.mean()).clamp(-1.0, 1.0);
    for (in_first, in_second) in [(1.0, 0.0), (0.0, 1.0)] {
        first.push(in_first);
        second.push(in_second);
        shared.push(in_first, in_second);
    }
    let centre = second.mean() - first.mean();
    let margin = Z * StandardError::of_difference(&first, &second, &shared)?.value;
    Some([(centre - margin).clamp(-1.0, observed), (centre + margin).clamp(observed, 1.0)])
}

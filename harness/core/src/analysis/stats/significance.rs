//! The textbook tests, and the adjustment for making many.

use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::function::beta::beta_reg;

use super::{LARGE_SAMPLE, Mean, Pairs};

/// A relative difference this small is rounding error.
const ROUNDING: f64 = 1e-12;

/// McNemar's test of two rates on the same seeds, from how many seeds were hits for only the first
/// and for only the second. Like every test here, it returns a two-sided p-value.
pub fn mcnemar(only_first: u64, only_second: u64) -> f64 {
    let (fewer, more) = (only_first.min(only_second) as f64, only_first.max(only_second) as f64);
    match only_first + only_second {
        0 => 1.0,
        1..LARGE_SAMPLE => (2.0 * beta_reg(more, fewer + 1.0, 0.5)).min(1.0),
        _ => normal_tails((more - fewer - 1.0).max(0.0) / (more + fewer).sqrt()),
    }
}

/// Fisher's exact test of two independent rates, each as hits and trials: twice the smaller tail.
pub fn fisher(first: (u64, u64), second: (u64, u64)) -> f64 {
    let (marked, all) = (first.0 + second.0, first.1 + second.1);
    if marked > all - marked {
        // The tails are summed term by term, so count the rarer outcome.
        return fisher((first.1 - first.0, first.1), (second.1 - second.0, second.1));
    } else if marked >= LARGE_SAMPLE && first.1.min(second.1) >= LARGE_SAMPLE {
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
    let Some(error) = StandardError::of_difference(first, second, shared) else { return 1.0 };
    let difference = (first.mean() - second.mean()).abs();
    if difference <= ROUNDING * first.mean().abs() {
        return 1.0;
    }
    if error.value == 0.0 {
        // With no spread to go by, all that is known is that every value fell on the same side.
        return mcnemar(first.count().min(second.count()), 0);
    }
    let t = difference / error.value;
    match StudentsT::new(0.0, 1.0, error.freedom) {
        Ok(student) if error.freedom < LARGE_SAMPLE as f64 => 2.0 * student.sf(t),
        _ => normal_tails(t),
    }
}

/// The standard error of the difference of two means, with its degrees of freedom.
pub(super) struct StandardError {
    pub value: f64,
    pub freedom: f64,
}

impl StandardError {
    /// `None` if either mean has fewer than two values.
    pub fn of_difference(first: &Mean, second: &Mean, shared: &Pairs) -> Option<Self> {
        let fewer = first.count().min(second.count());
        if fewer < 2 {
            return None;
        }
        let unpaired = first.squared_error() + second.squared_error();
        let variance = unpaired - 2.0 * shared.covariance(first, second);
        let mut freedom = (fewer - 1) as f64;
        if variance <= ROUNDING * unpaired {
            return Some(Self { value: 0.0, freedom });
        }
        if shared.count() == 0 {
            let part = |mean: &Mean| mean.squared_error().powi(2) / (mean.count() - 1) as f64;
            freedom = unpaired * unpaired / (part(first) + part(second));
        }
        Some(Self { value: variance.sqrt(), freedom })
    }
}

/// Holm's adjustment: if those below [`ALPHA`](super::ALPHA) are called real, the chance that any is not is at most that.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; order.len()];
    let mut floor = 0.0_f64;
    for (rank, &test) in order.iter().enumerate() {
        floor = floor.max(p_values[test] * (order.len() - rank) as f64).min(1.0);
        adjusted[test] = floor;
    }
    adjusted
}

fn normal_tails(z: f64) -> f64 {
    libm::erfc(z / std::f64::consts::SQRT_2)
}

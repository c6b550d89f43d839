//! A rate's interval, for a number of trials that did not depend on their outcomes.

use statrs::function::beta::beta_reg;

use super::{ALPHA, Estimate, LARGE_SAMPLE, Z};

/// Up to this many hits, Wilson's lower end is too high: with one hit it covers only 84% of the time.
const MAX_RARE_HITS: u64 = 9;
/// Halvings that find a lower end to a float's precision.
const BISECTIONS: usize = 60;

/// The rate `hits / trials` with its Wilson score interval. With no trials that is 0 to 1.
///
/// With under ten hits, or misses, the end nearer the edge reaches at least the exact one-sided bound.
pub fn wilson(hits: u64, trials: u64) -> Estimate {
    interval(hits, trials, |hits| {
        let score = score_lower_end(hits as f64, trials as f64, Z);
        if hits <= MAX_RARE_HITS { score.min(exact_lower_end(hits, trials, ALPHA)) } else { score }
    })
}

/// The rate `hits / trials` with its exact (Clopper-Pearson) interval, which never covers less than 95%.
pub fn exact(hits: u64, trials: u64) -> Estimate {
    interval(hits, trials, |hits| exact_lower_end(hits, trials, ALPHA / 2.0))
}

/// The upper end for the hits is one less the lower end for the misses.
fn interval(hits: u64, trials: u64, lower_end: impl Fn(u64) -> f64) -> Estimate {
    let low = |hits: u64| if hits == 0 { 0.0 } else { lower_end(hits) };
    Estimate { value: hits as f64 / trials.max(1) as f64, low: low(hits), high: 1.0 - low(trials - hits) }
}

/// The rate that `hits` exceeds by `z` standard deviations.
pub(super) fn score_lower_end(hits: f64, trials: f64, z: f64) -> f64 {
    let spread = z * (hits * (trials - hits) / trials + z * z / 4.0).sqrt();
    (hits + z * z / 2.0 - spread) / (trials + z * z)
}

/// The rate at which this many hits or more have the chance `tail`.
fn exact_lower_end(hits: u64, trials: u64, tail: f64) -> f64 {
    let misses = trials - hits;
    if hits.min(misses) >= LARGE_SAMPLE {
        return score_lower_end(hits as f64 - 0.5, trials as f64, Z);
    }
    let (mut low, mut high) = (0.0, hits as f64 / trials as f64);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        if beta_reg(hits as f64, misses as f64 + 1.0, middle) < tail {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

//! Each interval and test keeps its promise, on seeded draws whose truth is known.

use wavemill::engine::Random;
use wavemill::stats::{self, ALPHA, Estimate, Gap, Mean, Pairs, Stop};

use super::json;
use crate::support::Folder;

const RUNS: u32 = 1000;

struct Draws(Random);

impl Draws {
    fn new() -> Self {
        Self(Random::new(1, 0))
    }

    /// Between 0 and 1.
    fn uniform(&mut self) -> f64 {
        (self.0.below(1 << 30) as f64 + 0.5) / f64::from(1 << 30)
    }

    fn flag(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }
}

/// Allows three standard errors of the simulation itself.
#[track_caller]
pub fn assert_at_most(count: u32, runs: u32, promised: f64, case: &str) {
    let share = f64::from(count) / f64::from(runs);
    let noise = 3.0 * (promised * (1.0 - promised) / f64::from(runs)).sqrt();
    println!("{case}: {count} of {runs}");
    assert!(share <= promised + noise, "{case}: {count} of {runs}, where {promised} is promised");
}

/// The estimates' mean is the truth to within noise, and their intervals miss it at most 5% of the time.
#[track_caller]
pub fn assert_sound(estimates: &[Estimate], truth: f64, case: &str) {
    let values: Mean = estimates.iter().map(|estimate| estimate.value).collect();
    let error = values.deviation() / (estimates.len() as f64).sqrt();
    assert!((values.mean() - truth).abs() <= 3.5 * error, "{case}: {} ± {error} is not {truth}", values.mean());
    let misses = estimates.iter().filter(|estimate| !estimate.contains(truth)).count();
    assert_at_most(misses as u32, estimates.len() as u32, ALPHA, &format!("{case}, mean {:.5}", values.mean()));
}

/// How often the interval holds each rate from 0.1% to 99.9%, summed exactly over the binomial.
fn coverages(interval: fn(u64, u64) -> Estimate, trials: u64) -> Vec<f64> {
    let intervals: Vec<Estimate> = (0..=trials).map(|hits| interval(hits, trials)).collect();
    let coverage = |rate: f64| {
        let mut chance = (1.0 - rate).powi(trials as i32);
        let mut covered = 0.0;
        for (hits, interval) in (0..).zip(&intervals) {
            if interval.contains(rate) {
                covered += chance;
            }
            chance *= (trials - hits) as f64 / (hits + 1) as f64 * rate / (1.0 - rate);
        }
        covered
    };
    (1..1000).map(|step| coverage(f64::from(step) / 1000.0)).collect()
}

#[test]
fn a_rates_interval_covers_95_percent_on_average_and_has_no_hole_at_rare_rates() {
    for trials in [1, 3, 10, 30, 100] {
        let wilson = coverages(stats::wilson, trials);
        let lowest = wilson.iter().copied().fold(1.0, f64::min);
        let mean = Mean::from_iter(wilson).mean();
        println!("{trials} trials: mean {mean}, lowest {lowest}");
        assert!(mean >= 0.95 && lowest >= 0.92, "{trials} trials: mean {mean}, lowest {lowest}");
        assert!(coverages(stats::exact, trials).iter().all(|&coverage| coverage >= 0.95));
    }
}

#[test]
fn exact_intervals_stay_close_to_wilsons_at_huge_counts() {
    for (hits, trials) in [(500, 1_000_000_000), (9_999, 10_000_000), (50_000, 1_000_000), (999_000, 1_000_000)] {
        let ratio = stats::exact(hits, trials).margin() / stats::wilson(hits, trials).margin();
        assert!((0.999..1.03).contains(&ratio), "{hits} of {trials}: {ratio}");
    }
}

#[test]
fn a_means_interval_covers_even_and_skewed_values() {
    let even: fn(f64) -> f64 = |uniform| 2.0 * uniform;
    let exponential: fn(f64) -> f64 = |uniform| -uniform.ln();
    let mut draws = Draws::new();
    for (shape, value, count) in
        [("even", even, 10), ("even", even, 50), ("skewed", exponential, 30), ("skewed", exponential, 200)]
    {
        let mut estimate = || (0..count).map(|_| value(draws.uniform())).collect::<Mean>().estimate();
        let estimates: Vec<Estimate> = (0..RUNS).map(|_| estimate()).collect();
        assert_sound(&estimates, 1.0, &format!("{count} {shape} values"));
    }
}

/// How the second row's draw follows from the first's on the same seed.
#[derive(Debug, Clone, Copy)]
enum Link {
    Independent,
    Opposite,
    MostlySame,
}

/// Two rows of `jobs` seeds, each of which solves the share `solved` of them.
fn rows(
    draws: &mut Draws,
    jobs: u32,
    link: Link,
    solved: f64,
    values: [&dyn Fn(f64) -> f64; 2],
) -> (Mean, Mean, Pairs) {
    let (mut first, mut second, mut pairs) = <(Mean, Mean, Pairs)>::default();
    for _ in 0..jobs {
        let draw = draws.uniform();
        let other = match link {
            Link::Opposite => 1.0 - draw,
            Link::MostlySame if draws.flag(0.7) => draw,
            Link::MostlySame | Link::Independent => draws.uniform(),
        };
        let a = draws.flag(solved).then(|| values[0](draw));
        let b = draws.flag(solved).then(|| values[1](other));
        if let Some(a) = a {
            first.push(a);
        }
        if let Some(b) = b {
            second.push(b);
        }
        if let (Some(a), Some(b)) = (a, b) {
            pairs.push(a, b);
        }
    }
    (first, second, pairs)
}

type GapOf = fn(&Mean, &Mean, &Pairs) -> Gap;

/// Runs every link, with and without failed jobs, and counts the runs that `is_wrong`.
fn check_gaps(
    name: &str,
    gap_of: GapOf,
    jobs: &[u32],
    values: [&dyn Fn(f64) -> f64; 2],
    is_wrong: impl Fn(Gap) -> bool,
) {
    const RUNS: u32 = 500;
    let mut draws = Draws::new();
    for &jobs in jobs {
        for link in [Link::Independent, Link::Opposite, Link::MostlySame] {
            for solved in [1.0, 0.8] {
                let mut wrong = 0;
                for _ in 0..RUNS {
                    let (first, second, pairs) = rows(&mut draws, jobs, link, solved, values);
                    wrong += u32::from(is_wrong(gap_of(&first, &second, &pairs)));
                }
                assert_at_most(wrong, RUNS, ALPHA, &format!("{name}, {jobs} jobs, {link:?}, {solved} solved"));
            }
        }
    }
}

fn misses(gap: Gap, truth: f64) -> bool {
    gap.interval.is_some_and(|[low, high]| truth < low || high < truth)
}

#[test]
fn equal_means_raise_few_false_alarms_at_any_number_of_jobs() {
    let skewed_count = |uniform: f64| (-2.0 * uniform.ln()).floor();
    check_gaps("counts", stats::gap_of_means, &[2, 5, 12, 40], [&skewed_count; 2], |gap| gap.p < ALPHA);
}

#[test]
fn equal_rates_raise_few_false_alarms_at_any_number_of_jobs() {
    for rate in [0.1, 0.5] {
        let flag = |uniform: f64| f64::from(uniform < rate);
        check_gaps("rates", stats::gap_of_rates, &[4, 15, 50], [&flag; 2], |gap| gap.p < ALPHA);
    }
}

#[test]
fn the_interval_of_a_difference_of_means_covers_it() {
    check_gaps("means", stats::gap_of_means, &[10, 40], [&|x| x, &|x| 1.5 * x], |gap| misses(gap, 0.25));
}

#[test]
fn the_interval_of_a_difference_of_rates_covers_it() {
    let values: [&dyn Fn(f64) -> f64; 2] = [&|x| f64::from(x < 0.1), &|x| f64::from(x < 0.3)];
    check_gaps("rates", stats::gap_of_rates, &[5, 20, 80], values, |gap| misses(gap, 0.2));
}

#[test]
fn fishers_test_seldom_rejects_a_published_count_of_the_same_rate() {
    let mut draws = Draws::new();
    let mut count = |trials: u64| ((0..trials).filter(|_| draws.flag(0.3)).count() as u64, trials);
    let alarms = (0..RUNS).filter(|_| stats::fisher(count(40), count(200)) < ALPHA).count();
    assert_at_most(alarms as u32, RUNS, ALPHA, "40 against 200");
}

#[test]
fn a_run_that_ends_at_its_nth_accepted_map_has_unbiased_rates_whether_or_not_it_is_capped() {
    const YIELD: f64 = 0.046;
    const CONTRADICTED: f64 = 0.3;
    let mut draws = Draws::new();
    for (wanted, cap) in [(1, 10_000), (2, 10_000), (10, 10_000), (1, 15), (3, 60)] {
        let (mut yields, mut contradictions) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let (mut jobs, mut accepted, mut contradicted) = (0, 0, 0);
            while accepted < wanted && jobs < cap {
                let draw = draws.uniform();
                jobs += 1;
                accepted += u64::from(draw < YIELD);
                contradicted += u64::from(draw > 1.0 - CONTRADICTED);
            }
            let stop = if accepted == wanted { Stop::Accepted } else { Stop::Capped };
            yields.push(stop.rate(accepted, jobs, true));
            contradictions.push(stop.rate(contradicted, jobs, false));
        }
        assert_sound(&yields, YIELD, &format!("the yield of {wanted} in {cap}"));
        assert_sound(&contradictions, CONTRADICTED, &format!("the contradictions of {wanted} in {cap}"));
    }
}

#[test]
fn a_batch_estimates_its_rates_from_the_jobs_before_the_one_that_ended_it() {
    let folder = Folder::new();
    let batch = "batch terrain --size 12 --metrics connected,regions --require 'regions>=7' --accept";
    let summary = json(&folder, &format!("{batch} 5"));
    let jobs = summary["jobs"].as_u64().unwrap();
    assert!(jobs > 5);
    assert_eq!(summary["accepted_rate"], serde_json::json!(stats::exact(4, jobs - 1)));
    let before = json(&folder, &format!("batch terrain --size 12 --metrics connected,regions --jobs {}", jobs - 1));
    for metric in ["connected", "regions"] {
        assert_eq!(summary["metrics"][metric]["mean"], before["metrics"][metric]["mean"]);
    }
    assert!(folder.ok(&format!("{batch} 1")).contains("under "));
}

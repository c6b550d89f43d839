//! Intervals and tests, against textbook values.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavemill::engine::Random;
use wavemill::stats::{self, Estimate, Mean, Pairs};

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-3 * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
fn assert_ends(found: Estimate, low: f64, high: f64) {
    assert!((found.low - low).abs() < 6e-5 && (found.high - high).abs() < 6e-5, "{found:?}");
}

#[test]
fn intervals_of_rates_match_newcombes_examples() {
    assert_ends(stats::wilson(81, 263), 0.2553, 0.3662);
    assert_ends(stats::wilson(15, 148), 0.0624, 0.1605);
    // With so few hits the lower end is the exact one-sided bound.
    assert_ends(stats::wilson(1, 29), 1.0 - 0.95_f64.powf(1.0 / 29.0), 0.1718);
    assert_ends(stats::exact(81, 263), 0.2527, 0.3676);
    assert_ends(stats::exact(15, 148), 0.0578, 0.1617);
    assert_ends(stats::exact(1, 29), 0.0009, 0.1776);
}

#[test]
fn intervals_of_none_and_of_all_reach_the_ends_exactly() {
    assert_ends(stats::wilson(0, 20), 0.0, 0.1611);
    assert_ends(stats::wilson(20, 20), 0.8389, 1.0);
    for trials in [1, 20, 140, 100_000] {
        assert_near(stats::exact(0, trials).high, 1.0 - 0.025_f64.powf(1.0 / trials as f64));
        for interval in [stats::wilson, stats::exact] {
            assert_eq!((interval(0, trials).low, interval(trials, trials).high), (0.0, 1.0));
        }
    }
    assert_ends(stats::wilson(0, 0), 0.0, 1.0);
}

#[test]
fn t_tests_and_intervals_match_students_sleep_data() {
    let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
    let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    let (a, b, mut pairs) = (Mean::from_iter(first), Mean::from_iter(second), Pairs::default());
    assert_near(stats::t_test(&a, &b, &pairs), 0.07939);
    first.into_iter().zip(second).for_each(|(a, b)| pairs.push(a, b));
    assert_near(stats::t_test(&a, &b, &pairs), 0.002833);
    assert_ends(Mean::from_iter(first.iter().zip(second).map(|(a, b)| b - a)).student(), 0.70011, 2.45989);
}

#[test]
fn tests_of_rates_match_values_worked_by_hand() {
    assert_near(stats::mcnemar(1, 9), 22.0 / 1024.0);
    assert_near(stats::fisher((3, 4), (1, 4)), 34.0 / 70.0);
    assert_near(stats::fisher((0, 5), (5, 5)), 2.0 / 252.0);
    assert_eq!((stats::mcnemar(0, 0), stats::mcnemar(4, 4), stats::fisher((0, 140), (0, 9000))), (1.0, 1.0, 1.0));
    assert_eq!(stats::holm(&[0.04, 0.01, 0.03, 0.5]), [0.09, 0.04, 0.09, 0.5]);
}

#[test]
fn the_limits_for_large_counts_join_the_exact_tests() {
    let close = |exact: f64, limit: f64| assert!((exact / limit - 1.0).abs() < 0.06, "{exact} and {limit}");
    close(stats::mcnemar(4899, 5099), stats::mcnemar(4900, 5100));
    close(stats::fisher((4899, 50_000), (5099, 50_000)), stats::fisher((4900, 50_000), (5100, 50_000)));
}

#[test]
fn the_t_test_raises_false_alarms_at_its_level_when_rows_share_some_seeds() {
    let mut random = Random::new(1, 0);
    let mut draw = || random.below(1000) as f64 / 1000.0;
    let alarm = |_: &u32| {
        let (mut first, mut second, mut pairs) = (Mean::default(), Mean::default(), Pairs::default());
        for _ in 0..60 {
            let common = draw();
            let [a, b] = [0.9, 0.7].map(|solved| (draw() < solved).then(|| common + 0.3 * draw()));
            a.into_iter().for_each(|a| first.push(a));
            b.into_iter().for_each(|b| second.push(b));
            a.zip(b).into_iter().for_each(|(a, b)| pairs.push(a, b));
        }
        stats::t_test(&first, &second, &pairs) < stats::ALPHA
    };
    let alarms = (0..2000).filter(alarm).count();
    assert!((60..=140).contains(&alarms), "{alarms} of 2,000, where 100 ± 10 are expected");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pairs_count_the_seeds_on_which_two_rates_part(flags in prop::collection::vec(any::<(bool, bool)>(), 0..300)) {
        let mut pairs = Pairs::default();
        flags.iter().for_each(|&(a, b)| pairs.push(a.into(), b.into()));
        let count = |wanted| flags.iter().filter(|&&pair| pair == wanted).count() as u64;
        prop_assert_eq!(pairs.discordant(), (count((true, false)), count((false, true))));
    }

    #[test]
    fn fishers_test_equals_the_naive_sum(a in 0..15_u64, b in 0..15_u64, c in 0..15_u64, d in 0..15_u64) {
        let choose = |n: u64, k: u64| (0..k).map(|i| n.saturating_sub(i) as f64 / (i + 1) as f64).product::<f64>();
        let chance = |hits: u64| choose(a + b, hits) * choose(c + d, a + c - hits) / choose(a + b + c + d, a + c);
        let tails = [(0..=a).map(chance).sum::<f64>(), (a..=a + c).map(chance).sum()];
        assert_near(stats::fisher((a, a + b), (c, c + d)), (2.0 * tails[0].min(tails[1])).min(1.0));
    }
}

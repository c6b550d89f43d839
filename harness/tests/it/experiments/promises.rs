//! Whole comparisons, repeated over many ranges of seeds.

use wavemill::Cancel;
use wavemill::experiment::{Comparison, Ending, Experiment, compare};
use wavemill::pool::Pool;
use wavemill::stats::{self, ALPHA, Mean, Pairs, Test};

use super::simulations::{assert_at_most, assert_sound};
use super::{experiment, run};
use crate::support::Folder;

/// The experiment on `ranges` ranges of seeds that do not overlap.
fn repeated(mut asked: Experiment, ranges: u32) -> impl Iterator<Item = Comparison> {
    let pool = Pool::new(Some(1)).unwrap();
    (0..u64::from(ranges)).map(move |range| {
        asked.effort.seed = Some(range * 1_000_000);
        compare(&asked, &pool, &Cancel::default(), |_| {}).unwrap()
    })
}

#[test]
fn rows_that_differ_in_a_weight_are_paired_by_seed() {
    let mut asked = experiment("terrain", "size = 12\nmetrics = 'share.water'", 1000);
    let comparison = run(asked.vary("weight", ["water=1", "water=1.03"]).unwrap());
    let found = comparison.differences.iter().find(|each| each.measure == "share.water").unwrap();
    assert_eq!((found.test, found.pairs, found.beyond_noise), (Test::PairedT, 1000, true));

    let [first, second]: [Mean; 2] = [0, 1].map(|row| comparison.rows[row].measure("share.water").unwrap().values);
    assert!(stats::t_test(&first, &second, &Pairs::default()) > ALPHA, "the gap shows without pairing");
}

#[test]
fn the_same_rules_in_another_order_raise_few_false_alarms() {
    // A seed that gives much of one tile under one order gives little of it under the other.
    let folder = Folder::new();
    let rules = |[first, second]: [&str; 2]| {
        let tile = |name| format!("[tiles.{name}]\nneighbours = ['x', 'y']\n");
        let text =
            format!("size = 3\nwalkable = 'x'\nmetrics = ['share.x', 'connected']\n{}{}", tile(first), tile(second));
        folder.write(&format!("{first}{second}.toml"), text)
    };
    let mut asked = Experiment::open(&[rules(["x", "y"]), rules(["y", "x"])]).unwrap();
    const RANGES: u32 = 250;
    for jobs in [6, 40] {
        asked.effort.jobs = Some(jobs);
        let (mut alarms, mut raw_alarms) = (0, 0);
        for Comparison { differences, .. } in repeated(asked.clone(), RANGES) {
            alarms += u32::from(differences.iter().any(|each| each.beyond_noise));
            raw_alarms += u32::from(differences.iter().any(|each| each.measure == "share.x" && each.p_raw < ALPHA));
        }
        assert_at_most(alarms, RANGES, ALPHA, &format!("any measure, {jobs} jobs"));
        assert_at_most(raw_alarms, RANGES, ALPHA, &format!("the share unadjusted, {jobs} jobs"));
    }
}

#[test]
fn a_margin_leaves_a_rare_rate_unbiased_and_covered() {
    // The one cell is walkable in 11 maps of 2,000.
    let folder = Folder::new();
    let tile = |name, weight| format!("[tiles.{name}]\nweight = {weight}\nneighbours = ['x', 'y']\n");
    let rules = folder.write("rare.toml", format!("walkable = 'x'\n{}{}", tile("x", 11), tile("y", 1989)));
    let mut asked = experiment(rules, "size = '1x1'\nmetrics = 'west_east'", 100_000);
    asked.effort.margin = Some("west_east=2%".parse().unwrap());
    let mut estimates = Vec::new();
    for comparison in repeated(asked, 120) {
        let row = &comparison.rows[0];
        let estimate = row.estimate("west_east").unwrap();
        assert!(matches!(row.ending, Ending::Margin) && estimate.margin() <= 0.02);
        estimates.push(estimate);
    }
    assert_sound(&estimates, 0.0055, "a margin of 2%");
}

#[test]
fn a_row_that_a_margin_stopped_is_that_of_the_same_number_of_jobs() {
    let mut asked = experiment("beach", "size = 8\nheuristic = 'mrv'\nmetrics = 'regions'", 100_000);
    asked.effort.margin = Some("3%".parse().unwrap());
    let stopped = run(&asked).rows.remove(0);
    (asked.effort.margin, asked.effort.jobs) = (None, Some(stopped.jobs()));
    let fixed = run(&asked).rows.remove(0);
    for measure in ["contradicted", "steps", "regions"] {
        assert_eq!(stopped.estimate(measure), fixed.estimate(measure));
    }

    asked.effort.margin = Some("0.1%".parse().unwrap());
    assert_eq!(run(&asked).rows[0].note().unwrap(), "reached --jobs before the margin");
}

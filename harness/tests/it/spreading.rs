//! `--spread`: winners that cover one metric's range, or a grid of two.

use wavemill::batch::Summary;

use crate::support::Folder;

const BATCH: &str = "batch terrain --size 10 --metrics default,path_length";

fn summary(folder: &Folder, arguments: &str) -> Summary {
    serde_json::from_str(&folder.ok(&format!("{arguments} --json"))).unwrap()
}

fn values(summary: &Summary, metric: &str) -> Vec<f64> {
    summary.winners.iter().map(|winner| winner.metrics[metric]).collect()
}

#[test]
fn each_winner_is_the_map_nearest_to_an_even_step_from_the_least_to_the_most() {
    let folder = Folder::new();
    let all =
        values(&summary(&folder, &format!("{BATCH} --jobs 300 --rank share.grass:lowest --top 300")), "share.grass");
    let spread = values(&summary(&folder, &format!("{BATCH} --jobs 300 --spread share.grass --top 5")), "share.grass");
    assert_eq!(spread.len(), 5);
    for (step, value) in spread.into_iter().enumerate() {
        let mark = all[0] + (all[all.len() - 1] - all[0]) * step as f64 / 4.0;
        assert!(all.iter().all(|other| (other - mark).abs() >= (value - mark).abs() - 1e-9), "{value} for {mark}");
    }
}

#[test]
fn few_values_or_gaps_still_give_all_the_winners_in_order() {
    let folder = Folder::new();
    let flags = values(&summary(&folder, &format!("{BATCH} --jobs 200 --spread connected --top 6")), "connected");
    assert_eq!(flags, [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    let shares = values(&summary(&folder, &format!("{BATCH} --jobs 40 --spread share.water --top 40")), "share.water");
    assert!(shares.len() == 40 && shares.is_sorted());
    assert!(summary(&folder, &format!("{BATCH} --jobs 5 --spread regions --require 'regions>99'")).winners.is_empty());
}

#[test]
fn a_grid_has_the_best_ranked_map_of_each_cell_that_has_one() {
    let folder = Folder::new();
    let all = summary(&folder, &format!("{BATCH} --jobs 200 --rank share.sand --top 200"));
    let options = "--spread share.water,share.forest --rank share.sand --top 9 --out run";
    let spread = summary(&folder, &format!("{BATCH} --jobs 200 {options}"));
    let grid = spread.grid.unwrap();
    assert_eq!([grid.columns.len(), grid.rows.len()], [3, 3]);
    let nearest = |marks: &[f64], value: f64| {
        (0..3).min_by(|&a, &b| (marks[a] - value).abs().total_cmp(&(marks[b] - value).abs())).unwrap()
    };
    let mut best = std::collections::BTreeMap::new();
    for map in all.winners.iter().rev() {
        let row = nearest(&grid.rows, map.metrics["share.forest"]);
        best.insert([nearest(&grid.columns, map.metrics["share.water"]), row], map.metrics["share.sand"]);
    }
    let found = grid.cells.iter().zip(&spread.winners).map(|(&cell, map)| (cell, map.metrics["share.sand"]));
    assert_eq!(best, found.collect());
    let page = folder.read("run/report.html");
    assert_eq!([page.matches("<td><figure>").count(), page.matches(">no map<").count()], [best.len(), 9 - best.len()]);
}

#[test]
fn a_merge_and_an_export_spread_as_one_batch_does() {
    let folder = Folder::new();
    let options = "--spread loops --top 6 --min-distance 0.5";
    let seeds = |summary: Summary| summary.winners.iter().map(|winner| winner.seed).collect::<Vec<_>>();
    let whole = seeds(summary(&folder, &format!("{BATCH} --jobs 80 {options}")));
    folder.ok(&format!("{BATCH} --jobs 50 --out a"));
    folder.ok(&format!("{BATCH} --jobs 30 --seed 50 --out b"));
    assert_eq!(seeds(summary(&folder, &format!("merge a b --out both {options}"))), whole);
    folder.ok(&format!("export both --format txt --out maps {options}"));
    assert_eq!(std::fs::read_dir(folder.path("maps")).unwrap().count(), 6);
    assert!(whole.iter().all(|seed| folder.path(&format!("maps/{seed}.txt")).exists()));
}

#[test]
fn drawn_targets_fill_the_ends_that_chance_does_not_reach() {
    let folder = Folder::new();
    let options = "--improve share.water=0..1 --resemble=false --improve-steps 1500 --spread share.water --top 4";
    let shares = values(&summary(&folder, &format!("{BATCH} --jobs 40 {options}")), "share.water");
    assert!(shares[0] < 0.1 && shares[3] > 0.9, "{shares:?}");
}

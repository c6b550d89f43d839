//! Requirements, `--accept`, and the winners against a naive greedy choice.

use wavemill::Cancel;
use wavemill::batch::{self, Options};
use wavemill::choose::{Rank, Requirement};
use wavemill::store::{ExportOptions, Run, Stored};

use crate::batch::{CHECKERBOARD, json, names};
use crate::support::{Folder, generator};

fn metric(stored: &Stored, name: &str) -> f64 {
    stored.metrics.iter().find(|metric| metric.0 == name).unwrap().1
}

/// Sorts every map, and keeps each that is far enough from those before it.
fn greedy(mut levels: Vec<Stored>, cost: impl Fn(&Stored) -> f64, top: usize, distance: f64) -> Vec<u64> {
    levels.sort_by(|a, b| (cost(a), a.level.seed).partial_cmp(&(cost(b), b.level.seed)).unwrap());
    let mut kept: Vec<Stored> = Vec::new();
    for stored in levels {
        let tiles = &stored.level.map.tiles;
        let is_far = |other: &Stored| {
            let differing = tiles.iter().zip(&other.level.map.tiles).filter(|(a, b)| a != b).count();
            differing > 0 && differing as f64 / tiles.len() as f64 >= distance
        };
        if kept.len() < top && kept.iter().all(is_far) {
            kept.push(stored);
        }
    }
    kept.iter().map(|stored| stored.level.seed).collect()
}

#[test]
fn winners_are_the_greedy_choice_over_all_accepted_maps() {
    type Cost = fn(&Stored) -> f64;
    let ranks: [(Option<&str>, Cost); 4] = [
        (None, |_| 0.0),
        (Some("share.grass"), |stored| -metric(stored, "share.grass")),
        (Some("largest_region:lowest"), |stored| metric(stored, "largest_region")),
        (Some("share.sand=0.3"), |stored| ((metric(stored, "share.sand") - 0.3).abs() * 1e6).round()),
    ];
    // Tiny maps repeat, and large distances use up shortlist after shortlist.
    for size in ["2x2", "5x2"] {
        let (folder, cancel) = (Folder::new(), Cancel::default());
        let options = Options { jobs: Some(1200), out: Some(folder.path("run")), ..Options::default() };
        batch::run(&generator("terrain", &format!("size = '{size}'")), &options, &cancel, |_| {}).unwrap();
        let run = Run::open(folder.path("run")).unwrap();
        let levels: Vec<Stored> = run.levels().unwrap().map(Result::unwrap).collect();
        for (rank, cost) in ranks {
            for (top, distance) in [(1, 0.0), (30, 0.0), (4, 0.7), (12, 0.6), (3, 1.0), (9, 0.9)] {
                let mut export = ExportOptions { out: folder.path("out"), ..ExportOptions::default() };
                export.ranking.rank = rank.map(|rank| rank.parse().unwrap());
                (export.ranking.top, export.ranking.min_distance) = (Some(top), Some(distance));
                let exported = run.export(&export, &cancel).unwrap();
                assert_eq!(exported.ranked, greedy(levels.clone(), cost, top, distance), "{size} {export:?}");
                assert_eq!(exported.notes.is_empty(), exported.ranked.len() == top);
            }
        }
    }
}

#[test]
fn best_holds_the_winners_in_the_sources_own_format() {
    let folder = Folder::new();
    let choosing = "--require 'regions<=2' --rank largest_region --top 5 --min-distance 0.3";
    folder.ok(&format!("batch dungeon --size 14 --jobs 200 {choosing} --out run"));
    let run = Run::open(folder.path("run")).unwrap();
    let levels: Vec<Stored> = run.levels().unwrap().map(Result::unwrap).collect();
    assert!(levels.iter().all(|stored| metric(stored, "regions") <= 2.0));
    let seeds = greedy(levels, |stored| -metric(stored, "largest_region"), 5, 0.3);
    assert!(run.winners().unwrap().iter().map(|stored| &stored.level.seed).eq(&seeds));
    assert_eq!(
        names(&folder, "run/best"),
        (1..=5).map(|rank| format!("{rank}-{}.txt", seeds[rank - 1])).collect::<Vec<_>>()
    );
    folder.ok(&format!("generate dungeon --size 14 --seed {} -o alone.txt", seeds[0]));
    assert_eq!(folder.read("alone.txt"), folder.read(&format!("run/best/1-{}.txt", seeds[0])));
}

#[test]
fn it_says_when_fewer_winners_exist_than_were_asked_for() {
    let folder = Folder::new();
    folder.write("board.toml", CHECKERBOARD);
    folder.fails("batch board.toml --size 4 --jobs 100 --top 5 --out run", 0, &["only 2 of the 5"]);
    assert_eq!(names(&folder, "run/best").len(), 2);
}

#[test]
fn each_requirement_counts_the_maps_that_it_rejected() {
    let folder = Folder::new();
    let summary =
        json(&folder, "batch terrain --size 8 --jobs 400 --require connected --require 'share.water>0.1' --out run");
    let mut rows = csv::Reader::from_path(folder.path("run/jobs.csv")).unwrap();
    let rows: Vec<std::collections::BTreeMap<String, String>> = rows.deserialize().map(Result::unwrap).collect();
    let fails: Vec<_> =
        rows.iter().map(|row| [row["connected"] == "0", row["share.water"].parse::<f64>().unwrap() <= 0.1]).collect();
    for test in 0..2 {
        assert_eq!(summary["requirements"][test]["rejected"], fails.iter().filter(|fails| fails[test]).count());
    }
    assert_eq!(summary["accepted"], fails.iter().filter(|&&fails| fails == [false; 2]).count());
}

#[test]
fn accept_ends_the_run_at_the_nth_accepted_seed() {
    let folder = Folder::new();
    let summary = json(&folder, "batch terrain --size 8 --require 'share.water>0.3' --accept 7 --threads 3 --out run");
    let seeds: Vec<u64> =
        Run::open(folder.path("run")).unwrap().levels().unwrap().map(|l| l.unwrap().level.seed).collect();
    assert_eq!((seeds.len(), names(&folder, "run/best").len()), (7, 7));
    assert_eq!(summary["jobs"], seeds[6] + 1);
    assert_eq!(folder.read("run/jobs.csv").lines().count() as u64, seeds[6] + 2);
}

#[test]
fn reaching_the_cap_exits_3_with_advice() {
    let folder = Folder::new();
    folder.fails("batch terrain --size 8 --require 'share.water>0.3' --accept 90 --jobs 100", 3, &["of 90", "--jobs"]);
    let hopeless = "batch terrain --size 1 --metrics none --require 'share.water>1' --accept 1000000000";
    folder.fails(hopeless, 3, &["100,000 jobs", "ran from 0 to 1"]);
    let at_odds = "batch terrain --size 2 --jobs 200 --require 'share.grass>0.5' --require 'share.sand>0.5'";
    folder.fails(at_odds, 0, &["no map met them all"]);
}

#[test]
fn requirements_and_ranks_read_tiles_whose_names_are_signs() {
    for (text, metric, passes, fails) in [
        ("connected", "connected", 1.0, 0.0),
        ("connected=false", "connected", 0.0, 1.0),
        (" regions <= 2 ", "regions", 2.0, 3.0),
        ("regions<2", "regions", 1.0, 2.0),
        ("regions==2", "regions", 2.0, 3.0),
        ("regions!=2", "regions", 3.0, 2.0),
        ("share..>=0.5", "share..", 0.5, 0.4),
        ("share.>>0.5", "share.>", 0.6, 0.5),
        ("share.>=0.5", "share.>", 0.5, 0.6),
        ("share.==0.5", "share.=", 0.5, 0.6),
        ("share. <0.5", "share. ", 0.4, 0.5),
    ] {
        let requirement: Requirement = text.parse().unwrap();
        assert!(requirement.metric == metric && requirement.holds(passes) && !requirement.holds(fails), "{text}");
        assert_eq!(requirement.to_string().parse(), Ok(requirement));
    }
    for (text, metric) in [("share.:", "share.:"), ("share.::lowest", "share.:"), ("share.==0.5", "share.=")] {
        assert_eq!(text.parse::<Rank>().unwrap().metric, metric);
    }
}

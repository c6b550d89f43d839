//! The tables and plots that `compare` writes.

use std::collections::{HashMap, HashSet};

use wavemill::stats::{Estimate, Mean};

use crate::support::{Folder, generator};

type Line = HashMap<String, String>;

fn table(folder: &Folder, name: &str) -> Vec<Line> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn number(line: &Line, column: &str) -> f64 {
    line[column].parse().unwrap()
}

/// The text of an SVG file, which must be well-formed.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().trim().to_owned()).collect()
}

#[test]
fn jobs_csv_has_what_each_seed_gives() {
    let folder = Folder::new();
    folder.ok("compare beach --size 6,14 --heuristic mrv --metrics regions --seed 5 --jobs 40 --out study");
    let jobs = table(&folder, "study/jobs.csv");
    assert_eq!(jobs.len(), 80);
    let mut worker = generator("beach", "size = 14\nheuristic = 'mrv'\nrecover = 'none'").worker();
    for (seed, line) in (5..).zip(&jobs[40..]) {
        let outcome = worker.run(seed);
        assert_eq!([&*line["row"], &*line["size"], &*line["status"]], ["1", "14x14", outcome.status.name()]);
        let counts = ["seed", "contradictions", "decisions", "steps"].map(|name| line[name].parse::<u64>().unwrap());
        assert_eq!(counts, [seed, outcome.contradictions, outcome.decisions, outcome.steps]);
        assert_eq!(line["regions"].is_empty(), line["status"] != "solved");
    }
    assert!(jobs.iter().any(|line| line["status"] == "contradiction"));
    let steps: Mean = jobs[40..].iter().map(|line| number(line, "steps")).collect();
    assert_eq!(number(&table(&folder, "study/summary.csv")[1], "steps"), steps.mean());
}

#[test]
fn differences_csv_has_every_test_and_agrees_with_the_jobs() {
    let folder = Folder::new();
    folder.ok("compare terrain --size 6,7,8 --metrics share.water --jobs 300 --out study");
    let differences = table(&folder, "study/differences.csv");
    assert_eq!(differences.len(), 3 * 8);
    assert!(differences.iter().all(|line| number(line, "p_raw") <= number(line, "p_adjusted")));

    let jobs = table(&folder, "study/jobs.csv");
    let gaps = jobs.iter().zip(&jobs[600..]).map(|(a, b)| number(b, "share.water") - number(a, "share.water"));
    let Estimate { value, low, high } = gaps.collect::<Mean>().student();
    let is_wanted =
        |line: &&Line| ["first", "second", "measure"].map(|key| &*line[key]) == ["6x6", "8x8", "share.water"];
    let line = differences.iter().find(is_wanted).unwrap();
    for (column, expected) in [("difference", value), ("difference_low", low), ("difference_high", high)] {
        assert!((number(line, column) - expected).abs() < 1e-9, "{column}: {line:?}");
    }
}

#[test]
fn a_long_run_is_paired_and_written_whole_from_its_temporary_file() {
    let folder = Folder::new();
    let tiles: String = (0..100).map(|tile| format!("[tiles.t{tile}]\nneighbours = ['t{tile}']\n")).collect();
    folder.write("many.toml", tiles);
    let shares = (0..100).map(|tile| format!("share.t{tile}")).collect::<Vec<_>>().join(",");
    folder.ok(&format!("compare many.toml --size 1x1 --vary budget=50,60 --metrics {shares} --jobs 2600 --out study"));
    assert_eq!(folder.read("study/jobs.csv").lines().count(), 1 + 2 * 2600);
    for line in table(&folder, "study/differences.csv").iter().filter(|line| line["measure"].starts_with("share.")) {
        assert_eq!(["pairs", "difference_low", "difference_high"].map(|key| number(line, key)), [2600.0, 0.0, 0.0]);
    }
}

#[test]
fn a_sweep_is_drawn_as_curves_that_differ_without_colour_and_its_neighbours_are_tested() {
    let folder = Folder::new();
    let weights = (1..=13).rev().map(|weight| format!("water={weight}")).collect::<Vec<_>>().join(",");
    let grid = format!("--size 5 --heuristic entropy,scanline --vary weight={weights}");
    folder.ok(&format!("compare terrain {grid} --metrics share.water --jobs 10 --out study"));
    let svg = folder.read("study/plots/share-water.svg");
    for wanted in ["entropy", "scanline", "weight water", "share.water"] {
        assert!(texts(&svg).iter().any(|text| text == wanted), "{wanted}");
    }
    let document = roxmltree::Document::parse(&svg).unwrap();
    let curves = document.descendants().filter(|node| node.has_tag_name("polyline"));
    let curves: Vec<_> = curves.filter(|node| node.has_attribute("stroke-dasharray")).collect();
    assert_eq!(curves.len(), 2);
    assert_ne!(curves[0].attribute("stroke-dasharray"), curves[1].attribute("stroke-dasharray"));
    let points = curves[0].attribute("points").unwrap().split_whitespace();
    let xs: Vec<u32> = points.map(|point| point.split(',').next().unwrap().parse().unwrap()).collect();
    assert!(xs.len() == 13 && xs.is_sorted());
    let markers = document.descendants().filter(|node| node.has_tag_name("path") && node.has_attribute("transform"));
    assert_eq!(markers.filter_map(|node| node.attribute("d")).collect::<HashSet<_>>().len(), 2);

    let differences = table(&folder, "study/differences.csv");
    let swept = differences.iter().filter(|line| line["setting"] == "weight" && line["measure"] == "share.water");
    assert_eq!(swept.count(), 2 * 12);
}

#[test]
fn an_edited_table_or_plot_is_not_replaced() {
    for name in ["jobs.csv", "differences.csv", "plots/steps.svg"] {
        let folder = Folder::new();
        let command = "compare terrain --size 4,5 --metrics none --jobs 3 --out study";
        folder.ok(command);
        folder.ok(command);
        folder.write(&format!("study/{name}"), "mine");
        folder.fails(command, 2, &[name]);
        assert_eq!(folder.read(&format!("study/{name}")), "mine");
    }
}

#[test]
fn an_option_that_a_list_would_undo_is_refused() {
    let folder = Folder::new();
    for flags in ["--size 5 --vary size=6,7", "--budget 9 --vary budget=6,7", "--vary budget=1,2 --vary budget=3"] {
        folder.fails(&format!("compare terrain {flags}"), 2, &["given twice"]);
    }
}

#[test]
fn a_repeatable_option_keeps_its_own_items_beside_the_varied_ones() {
    let folder = Folder::new();
    let shared = "compare terrain --size 8 --metrics share.sand --jobs 20 --weight sand=9";
    folder.ok(&format!("{shared} --vary weight=water=1,water=4 --out varied"));
    folder.ok(&format!("{shared} --weight water=4 --out fixed"));
    assert_eq!(
        table(&folder, "varied/summary.csv")[1]["share.sand"],
        table(&folder, "fixed/summary.csv")[0]["share.sand"]
    );
}

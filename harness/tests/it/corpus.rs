//! Gumin's own samples and tilesets, against figures from his program.

use wavemill::batch::{self, Options};
use wavemill::engine::Status;
use wavemill::verify::verify;
use wavemill::{Cancel, Generator, stats};

use crate::support::{Folder, corpus, generator};

fn gumin(file: &str, options: &str) -> Generator {
    let folder = if file.ends_with(".xml") { "tilesets" } else { "samples" };
    generator(corpus(&format!("gumin/{folder}/{file}")), options)
}

/// A file, its options, its count of values, and his program's contradictions and jobs.
const SUITE: [(&str, &str, usize, (u64, u64)); 13] = [
    ("Knots.xml", "subset = 'Standard'\nsize = 24\nperiodic = true", 9, (0, 3360)),
    ("Circuit.xml", "subset = 'Turnless'\nsize = 34\nperiodic = true", 36, (294, 5528)),
    ("Summer.xml", "size = 20", 40, (7466, 23_787)),
    ("Castle.xml", "size = 20", 29, (7864, 27_441)),
    ("Rooms.xml", "size = 30", 28, (170, 10_235)),
    ("Rooms.png", "periodic = true", 84, (15, 1749)),
    ("Knot.png", "periodic = true", 65, (127, 2135)),
    ("Flowers.png", "periodic = true\nsymmetry = 2", 103, (498, 1538)),
    ("Cat.png", "periodic = true\nsymmetry = 2", 190, (194, 608)),
    ("Village.png", "periodic = true\nsymmetry = 2", 54, (0, 647)),
    ("Office.png", "periodic = true", 82, (32, 1745)),
    ("Lake.png", "periodic = true", 437, (17, 310)),
    ("Skyline.png", "periodic = true\nsymmetry = 2", 170, (5, 377)),
];

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn pattern_counts_equal_his() {
    let more = [
        ("Platformer.png", "symmetry = 2", 116),
        ("RedMaze.png", "pattern-size = 2", 12),
        ("3Bricks.png", "symmetry = 1", 423),
        ("Font.png", "pattern-size = 5\nsymmetry = 2", 2468),
    ];
    for (file, options, values) in
        SUITE.map(|(file, options, values, _)| (file, options, values)).into_iter().chain(more)
    {
        assert_eq!(gumin(file, options).model().rules.values(), values, "{file}");
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn contradiction_rates_agree_with_his_within_sampling_error() {
    for (file, options, _, (his, jobs)) in SUITE {
        let generator = gumin(file, &format!("recover = 'none'\nmetrics = 'none'\n{options}"));
        let options = Options { jobs: Some(jobs), ..Options::default() };
        let ours = batch::run(&generator, &options, &Cancel::default(), |_| {}).unwrap().contradicted;
        let p_value = stats::fisher((ours, jobs), (his, jobs));
        println!("{file}: {ours} against {his} of {jobs}, p = {p_value:.3}");
        assert!(p_value > 0.05 / SUITE.len() as f64, "{file}");
    }
}

fn solves_all(generator: &Generator, seeds: u64, name: &str) {
    let mut worker = generator.worker();
    for seed in 0..seeds {
        assert_eq!(worker.run(seed).status, Status::Solved, "{name}, seed {seed}");
        assert_eq!(verify(generator, worker.level()), Ok(()), "{name}, seed {seed}");
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn large_maps_are_always_solved() {
    let dense = "subset = 'Dense'\nsize = 100";
    for (file, options) in
        [("Summer.xml", "size = 100"), ("Summer.xml", "size = 200"), ("Castle.xml", "size = 200"), ("Knots.xml", dense)]
    {
        solves_all(&gumin(file, options), 100, file);
    }
    solves_all(&generator("beach", "size = 1000"), 5, "beach");
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn every_entry_of_his_list_runs_through_flags_and_is_solved_or_proved_impossible() {
    let (entries, folder) = (wavemill::experiment::samples(&corpus("gumin/samples.xml")).unwrap(), Folder::new());
    assert_eq!(entries.len(), 38);
    for entry in entries {
        let command = format!("generate {} -o map.png", entry.source.arguments());
        if command.contains("Chess") && command.contains("47") {
            folder.fails(&command, 4, &["no map"]);
        } else {
            folder.ok(&command);
            solves_all(
                &Generator::new(entry.source).unwrap(),
                if command.contains("Font") { 10 } else { 100 },
                &command,
            );
        }
    }
}

//! The choice of propagation, what is said of it, and requests that only a patient search meets.

use serde_json::Value;
use wavemill::engine::{Propagation, Status};
use wavemill::verify::verify;

use crate::support::{Folder, generator};

#[test]
fn a_summary_says_when_its_contradiction_rate_is_not_the_textbooks() {
    let folder = Folder::new();
    let summary = |flags: &str| -> Value {
        serde_json::from_str(&folder.ok(&format!("batch dungeon --size 24 --jobs 100 --json {flags}"))).unwrap()
    };
    let [lazy, full, textbook] = ["", "--propagation full", "--recover none"].map(summary);
    assert_eq!([&lazy["propagation"], &full["propagation"], &textbook["propagation"]], ["lazy", "full", "full"]);
    assert_eq!(full["contradicted"], textbook["contradicted"]);
    assert!(lazy["contradicted"].as_u64() > textbook["contradicted"].as_u64());
    assert!(folder.ok("batch dungeon --jobs 5").contains("--recover none gives the textbook"));
    assert!(!folder.ok("batch beach --jobs 5").contains("lazy"));
}

#[test]
fn explain_finds_the_dead_cell_of_a_lazy_job() {
    let generator = generator("dungeon", "size = 24\nrecover = 'none'\npropagation = 'lazy'");
    let mut worker = generator.worker();
    let (seed, outcome) = (0..).map(|seed| (seed, worker.run(seed))).find(|job| job.1.contradictions > 0).unwrap();
    assert_eq!(outcome.propagation, Propagation::Lazy);
    let dead_end = wavemill::diagnose::explain(&generator, seed).unwrap().dead_end.unwrap();
    assert_eq!(dead_end.cell, generator.grid().position(outcome.dead_site.unwrap()));
}

#[test]
fn three_exact_counts_taken_from_a_map_are_met_again() {
    let plain = generator("island", "size = 40");
    let tiles = plain.generate(0).unwrap().map.tiles;
    let counts = ["water", "sand", "grass"].map(|name| {
        let count = tiles.iter().filter(|&&tile| plain.tileset()[tile].name == name).count();
        format!("'{name}={count}'")
    });
    let counted = generator("island", &format!("size = 40\ncount = [{}]", counts.join(", ")));
    let mut worker = counted.worker();
    for seed in 1..6 {
        assert_eq!(worker.run(seed).status, Status::Solved, "seed {seed}");
        assert_eq!(verify(&counted, worker.level()), Ok(()));
    }
}

//! Times pairs of whole batches that differ in one thing, and prints the ratio of their costs.
//!
//! With a folder that holds Gumin's `tilesets/` as its argument, it also times his large maps.

use std::path::{Path, PathBuf};

use wavemill::batch::{self, Options};
use wavemill::choose::Ranking;
use wavemill::{Cancel, Generator, Result};
use wavemill_benches::generator;

/// The two batches of a pair take turns this many times, and the median counts.
const ROUNDS: usize = 5;

struct Batch {
    generator: Generator,
    options: Options,
    stores: bool,
}

fn batch(source: impl AsRef<Path>, recipe: &str, jobs: u64) -> Batch {
    let options = Options { jobs: Some(jobs), threads: Some(1), ..Options::default() };
    Batch { generator: generator(source, recipe), options, stores: false }
}

impl Batch {
    fn stored(self, threads: usize) -> Self {
        Self { options: Options { threads: Some(threads), ..self.options }, stores: true, ..self }
    }

    /// Nanoseconds a cell, with the winners and the report, and how many jobs were solved.
    fn time(&self) -> Result<(f64, u64)> {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let options = Options { out: self.stores.then(|| folder.path().to_owned()), ..self.options.clone() };
        let began = std::time::Instant::now();
        let summary = batch::run(&self.generator, &options, &Cancel::default(), |_| {})?;
        let cells = summary.jobs as f64 * self.generator.grid().sites() as f64;
        Ok((began.elapsed().as_secs_f64() * 1e9 / cells, summary.solved))
    }
}

fn compare(name: &str, pair: [Batch; 2]) -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push([pair[0].time()?, pair[1].time()?]);
    }
    let [before, after] = [0, 1].map(|side| {
        rounds.sort_by(|a, b| a[side].0.total_cmp(&b[side].0));
        rounds[ROUNDS / 2][side]
    });
    let jobs = pair[1].options.jobs.unwrap_or(0);
    println!("| {name} | {:.0} | {:.0} | {:.2} | {} of {jobs} |", before.0, after.0, after.0 / before.0, after.1);
    Ok(())
}

fn main() -> Result<()> {
    println!("| From one batch to another | ns a cell | ns a cell | Ratio | Solved |\n|---|---:|---:|---:|---:|");
    let bare = |source: &Path, recipe: &str, jobs| batch(source, &format!("metrics = 'none'\n{recipe}"), jobs);
    let terrain = |recipe: &str, jobs| bare("terrain".as_ref(), recipe, jobs);
    compare("`terrain` at 100², then 1000²", [terrain("size = 100", 1000), terrain("size = 1000", 10)])?;
    compare("`terrain`, then with the default metrics", [terrain("", 10_000), batch("terrain", "", 10_000)])?;
    compare(
        "`terrain`, then with all metrics that apply",
        [terrain("", 10_000), batch("terrain", "metrics = 'all'", 10_000)],
    )?;
    for (source, size, jobs) in [("island", "40x20", 2000), ("terrain", "10x10", 300_000)] {
        let pair = [1, 2].map(|threads| batch(source, &format!("size = '{size}'"), jobs).stored(threads));
        compare(&format!("`{source}` at {size} into a folder, on one thread, then two"), pair)?;
    }
    let mut choosing = batch("dungeon", "", 2000).stored(1);
    choosing.options.require = vec!["connected".parse().expect("a requirement")];
    choosing.options.ranking = Ranking { rank: "path_length".parse().ok(), top: Some(20), ..Ranking::default() };
    compare("`dungeon`, then filtered, ranked and stored", [batch("dungeon", "", 2000), choosing])?;
    for source in ["dungeon", "island"] {
        let pair = ["size = 48", "size = 48\nconnect = true"].map(|recipe| bare(source.as_ref(), recipe, 200));
        compare(&format!("`{source}` at 48², then with `--connect`"), pair)?;
    }

    let mut large = vec![("`beach`", PathBuf::from("beach"), "", 1000)];
    if let Some(folder) = std::env::args_os().nth(1).map(PathBuf::from) {
        let [summer, castle, knots] =
            ["Summer", "Castle", "Knots"].map(|name| folder.join(format!("tilesets/{name}.xml")));
        large.extend([
            ("Summer", summer.clone(), "", 100),
            ("Summer", summer, "", 200),
            ("Castle", castle, "", 200),
            ("Knots, Dense", knots, "subset = 'Dense'", 100),
        ]);
    }
    for (name, source, recipe, side) in large {
        let attempts = bare(&source, &format!("{recipe}\nsize = 20\nrecover = 'none'"), 5000);
        let maps = bare(&source, &format!("{recipe}\nsize = {side}"), if side < 1000 { 100 } else { 10 });
        compare(&format!("{name}: one attempt at 20², then a map at {side}²"), [attempts, maps])?;
    }
    Ok(())
}

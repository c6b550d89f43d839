//! The workloads that the benchmarks share.

use std::path::{Path, PathBuf};

use wavemill::engine::{Recover, Vectors};
use wavemill::{Generator, Recipe, Result, Source};

/// A source with options.
pub struct Workload {
    pub name: String,
    source: PathBuf,
    options: String,
}

impl Workload {
    pub fn new(name: &str, source: impl Into<PathBuf>, options: &str) -> Self {
        Self { name: name.to_owned(), source: source.into(), options: options.to_owned() }
    }

    pub fn generator(&self, recover: Recover, vectors: Vectors) -> Result<Generator> {
        let mut options = Recipe::from_toml(&self.options)?;
        options.solving.recover = Some(recover);
        let mut source = Source::open(&self.source, options)?;
        // The other crates get the rules alone, so we must too.
        source.recipe.constraints = Default::default();
        Generator::with(source, |_, problem| problem.tuning.vectors = vectors)
    }
}

/// Built-in datasets, under rules that the other crates can be given too.
pub fn datasets() -> Vec<Workload> {
    vec![
        Workload::new("terrain 40×20", "terrain", ""),
        Workload::new("beach 40×20", "beach", ""),
        Workload::new("roads 24²", "roads", "size = 24"),
        Workload::new("island 48² periodic", "island", "size = 48\nperiodic = true"),
        Workload::new("dungeon 48² periodic", "dungeon", "size = 48\nperiodic = true"),
    ]
}

/// The 15-workload suite. `folder` holds the `samples/` and `tilesets/` of Maxim Gumin's WaveFunctionCollapse.
pub fn suite(folder: &Path) -> Vec<Workload> {
    let tileset = |name: &str, file: &str, options: &str| {
        Workload::new(name, folder.join(format!("tilesets/{file}.xml")), options)
    };
    let sample = |(file, symmetry): (&str, usize)| {
        let options = format!("symmetry = {symmetry}\nsize = 48\nperiodic = true");
        Workload::new(&format!("{file}.png, symmetry {symmetry}"), folder.join(format!("samples/{file}.png")), &options)
    };
    let tiled = [
        Workload::new("terrain 40×20", "terrain", ""),
        Workload::new("terrain 256²", "terrain", "size = 256"),
        tileset("Knots, Standard, 24² periodic", "Knots", "subset = 'Standard'\nsize = 24\nperiodic = true"),
        tileset("Circuit, Turnless, 34² periodic", "Circuit", "subset = 'Turnless'\nsize = 34\nperiodic = true"),
        tileset("Summer 20²", "Summer", "size = 20"),
        tileset("Castle 20²", "Castle", "size = 20"),
        tileset("Rooms.xml 30²", "Rooms", "size = 30"),
    ];
    let samples = [
        ("Rooms", 8),
        ("Knot", 8),
        ("Flowers", 2),
        ("Cat", 2),
        ("Village", 2),
        ("Office", 8),
        ("Lake", 8),
        ("Skyline", 2),
    ];
    tiled.into_iter().chain(samples.map(sample)).collect()
}

/// A generator for a source, with options written as TOML.
///
/// # Panics
/// If either is at fault.
pub fn generator(source: impl AsRef<Path>, options: &str) -> Generator {
    let built = Recipe::from_toml(options).and_then(|options| Generator::new(Source::open(source, options)?));
    built.unwrap_or_else(|error| panic!("{error}"))
}

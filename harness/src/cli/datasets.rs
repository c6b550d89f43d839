//! `wavemill datasets`.

use std::path::PathBuf;

use clap::Args;

use crate::cli;
use wavemill_core::base::{Error, Result};
use wavemill_core::export::disk::OutFolder;
use wavemill_core::generate::Generator;
use wavemill_core::recipe::{Recipe, Source};

/// List the built-in datasets, or copy one to a folder as a start for your own
#[derive(Args)]
#[command(after_help = "Examples:\n  wavemill datasets\n  wavemill datasets dungeon --out my-dungeon")]
pub struct Datasets {
    /// The dataset to copy
    #[arg(requires = "out")]
    name: Option<String>,
    /// The folder to copy its recipe and files to
    #[arg(long, value_name = "DIR", requires = "name")]
    out: Option<PathBuf>,
    /// Replace files in the folder that were edited, or that other work wrote
    #[arg(long, requires = "out")]
    overwrite: bool,
}

impl Datasets {
    pub fn run(self) -> Result<()> {
        let Some((name, out)) = self.name.zip(self.out) else { return list() };
        if !wavemill_datasets::names().contains(&name.as_str()) {
            return Err(Error::unknown("dataset", &name, wavemill_datasets::names()));
        }
        let contents = Generator::new(Source::open(&name, Recipe::default())?)?.source().files.contents();
        let mut copies = Vec::new();
        for (path, bytes) in contents {
            let (_built_in, name) = path.split_once('/').unwrap_or_default();
            copies.push((name.to_owned(), bytes.to_vec()));
        }
        let folder = OutFolder::new(&out).overwrite(self.overwrite);
        folder.reserve(&[])?;
        folder.save(&copies)?;
        cli::print(format!("{}\n", out.join(name + ".toml").display()))
    }
}

fn list() -> Result<()> {
    let mut table = cli::table(["dataset", "size", "what it makes"]);
    for name in wavemill_datasets::names() {
        let recipe = Source::open(name, Recipe::default())?.recipe;
        table.add_row([
            name,
            &recipe.shape.size.map(|size| size.to_string()).unwrap_or_default(),
            &recipe.description.unwrap_or_default(),
        ]);
    }
    cli::print(table.trim_fmt() + "\n")
}

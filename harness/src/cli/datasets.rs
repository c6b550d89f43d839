//! `wavemill datasets`.

use std::path::PathBuf;

use clap::Args;

use crate::{Error, Generator, Recipe, Result, Source, disk};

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
}

impl Datasets {
    pub fn run(self) -> Result<()> {
        let Some((name, out)) = self.name.zip(self.out) else { return list() };
        if !wavemill_datasets::names().contains(&name.as_str()) {
            return Err(Error::unknown("dataset", &name, wavemill_datasets::names()));
        }
        let contents = Generator::new(Source::open(&name, Recipe::default())?)?.source().files.contents();
        let copies = contents
            .iter()
            .map(|(path, bytes)| (out.join(PathBuf::from(path).iter().skip(1).collect::<PathBuf>()), bytes));
        if let Some((path, _)) =
            copies.clone().find(|(path, bytes)| std::fs::read(path).is_ok_and(|old| old != ***bytes))
        {
            return Err(Error::input("a different file is already there").in_file(&path).help("choose another --out"));
        }
        copies.into_iter().try_for_each(|(path, bytes)| disk::write(&path, bytes))?;
        super::print(format!("{}\n", out.join(name + ".toml").display()))
    }
}

fn list() -> Result<()> {
    let mut table = super::table(["dataset", "size", "what it makes"]);
    for name in wavemill_datasets::names() {
        let recipe = Source::open(name, Recipe::default())?.recipe;
        table.add_row([
            name,
            &recipe.shape.size.map(|size| size.to_string()).unwrap_or_default(),
            &recipe.description.unwrap_or_default(),
        ]);
    }
    super::print(table.trim_fmt() + "\n")
}

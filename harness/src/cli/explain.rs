//! `wavemill explain`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::SourceArgs;
use crate::cli::{self};
use wavemill_core::base::{Error, Files, Result, files};
use wavemill_core::diagnose;
use wavemill_core::export::disk::{self, OutFolder};

/// Show why one job met a contradiction, with the partial map and the dead cell
#[derive(Args)]
#[command(after_help = "`wavemill check` names seeds that meet one.

Examples:
  wavemill explain beach --heuristic mrv --seed 1
  wavemill explain my-tiles.toml --seed 12 -o dead-end.png")]
pub struct Explain {
    /// The job's seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// A .png file for a picture of the partial map, or a folder to put SEED.png in
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace files in the folder that were edited, or that other work wrote
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Leave the partial map out of the terminal
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        cli::exit_on_interrupt();
        let generator = self.source.generator()?;
        let inputs = &generator.source().files;
        let target = self.out.map(|out| Target::reserve(&out, self.seed, inputs, self.overwrite)).transpose()?;
        let explanation = diagnose::explain(&generator, self.seed)?;
        if self.json {
            cli::print_json(&explanation)?;
        } else {
            let view = explanation.view(cli::stdout_is_coloured()).filter(|_| !self.quiet);
            cli::print(format!("{}{}\n", view.map(|view| view + "\n").unwrap_or_default(), explanation.text))?;
        }
        let Some(target) = target else { return Ok(()) };
        match (explanation.picture()?, target) {
            (Some(picture), Target::File(path)) => disk::write(&path, &picture),
            (Some(picture), Target::InFolder(folder, name)) => folder.save(&[(name, picture)]),
            (None, target) => {
                let path = target.path();
                cli::warning(format_args!("there is no dead cell to draw, so {} was not written", path.display()));
                Ok(())
            }
        }
    }
}

/// Where the picture goes.
enum Target {
    File(PathBuf),
    InFolder(OutFolder, String),
}

impl Target {
    fn reserve(out: &Path, seed: u64, inputs: &Files, overwrite: bool) -> Result<Self> {
        let extension = files::extension(out);
        if extension.is_empty() || out.is_dir() {
            let folder = OutFolder::new(out).for_work("wavemill explain").overwrite(overwrite).sparing(inputs);
            let name = format!("{seed}.png");
            folder.reserve(&[&name])?;
            Ok(Self::InFolder(folder, name))
        } else if extension == "png" {
            disk::check_output(out, inputs)?;
            Ok(Self::File(out.to_owned()))
        } else {
            Err(Error::input("the picture is a PNG").in_file(out).help("end the name in .png"))
        }
    }

    fn path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::InFolder(folder, name) => folder.path().join(name),
        }
    }
}

//! `wavemill explain`.

use std::path::PathBuf;

use clap::Args;

use super::SourceArgs;
use crate::{Error, Result, diagnose, files};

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
        super::exit_on_interrupt();
        let picture = |out: PathBuf| match &*files::extension(&out) {
            "png" => Ok(out),
            extension if extension.is_empty() || out.is_dir() => Ok(out.join(format!("{}.png", self.seed))),
            _ => Err(Error::input("the picture is a PNG").in_file(&out).help("end the name in .png")),
        };
        let picture = self.out.map(picture).transpose()?;
        let generator = self.source.generator()?;
        picture.iter().try_for_each(|path| generator.source().files.spare(path))?;
        let explanation = diagnose::explain(&generator, self.seed)?;
        if self.json {
            super::print_json(&explanation)?;
        } else {
            let view = explanation.view(super::stdout_is_coloured()).filter(|_| !self.quiet);
            super::print(format!("{}{}\n", view.map(|view| view + "\n").unwrap_or_default(), explanation.text))?;
        }
        if let Some(path) = picture
            && !explanation.save(&path)?
        {
            super::warning(format_args!("there is no dead cell to draw, so {} was not written", path.display()));
        }
        Ok(())
    }
}

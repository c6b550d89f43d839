//! `wavemill generate`.

use std::path::PathBuf;

use clap::Args;

use super::SourceArgs;
use crate::formats::{self, Output, terminal};
use crate::metrics::Metrics;
use crate::{Result, files};

/// Make one map, and show it or write it to a file
#[derive(Args)]
#[command(after_help = "Examples:
  wavemill generate island --seed 3
  wavemill generate dungeon --size 64x40 --connect -o level.png
  wavemill generate sample.png --pattern-size 2 --periodic -o texture.png")]
pub struct Generate {
    /// The same seed always gives the same map
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The file to write; its extension picks the format
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print no warnings
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        self.out
            .iter()
            .try_for_each(|out| formats::check_output(&files::extension(out)).map_err(|error| error.in_file(out)))?;
        let generator = self.source.generator()?;
        let metrics = Metrics::new(&generator, &[])?;
        let level = generator.generate(self.seed)?;
        match &self.out {
            Some(out) => Output { level: &level, tileset: generator.tileset(), metrics: &metrics.of(&level) }.save(out),
            None => super::print(terminal::view(&level, generator.tileset(), super::stdout_is_coloured())),
        }
    }
}

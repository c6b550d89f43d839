//! `wavemill export`.

use std::path::PathBuf;

use clap::Args;

use crate::cli;
use crate::store::{self, Run};
use wavemill_core::base::Result;
use wavemill_core::base::text::count;

/// Write a run's stored maps as files: all, some seeds, or the best by a new ranking
#[derive(Args)]
#[command(after_help = "Examples:
  wavemill export levels --format png --out pictures
  wavemill export levels --seeds 17,100..200 --format tmx --out chosen
  wavemill export levels --require 'dead_ends<=4' --rank loops --top 5 --out loopy")]
pub struct Export {
    /// A folder that `batch` or `merge` wrote
    #[arg(value_name = "RUN")]
    run: PathBuf,
    /// Print what was written as one JSON object
    #[arg(long)]
    json: bool,
    /// Print no warnings
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    options: store::ExportOptions,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let exported = Run::open(&self.run)?.export(&self.options, &cli::cancel_on_interrupt())?;
        exported.notes.iter().filter(|_| !self.quiet).for_each(cli::warning);
        if self.json {
            return cli::print_json(&exported);
        }
        let seeds: Vec<String> = exported.ranked.iter().map(u64::to_string).collect();
        let order = if seeds.is_empty() { String::new() } else { format!("seeds, best first: {}\n", seeds.join(" ")) };
        let maps = if exported.maps == 1 { "map" } else { "maps" };
        cli::print(format!("wrote {} {maps} to {}\n{order}", count(exported.maps), self.options.out.display()))
    }
}

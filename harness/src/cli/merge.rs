//! `wavemill merge`.

use std::path::PathBuf;

use clap::Args;

use super::batch::Showing;
use crate::choose::Ranking;
use crate::{batch, cli};
use wavemill_core::base::Result;

/// Join shards of one run into the folder that a single batch would have written
#[derive(Args)]
#[command(after_help = "Example:
  wavemill batch dungeon --seed 0 --jobs 5000 --out shard-0
  wavemill batch dungeon --seed 5000 --jobs 5000 --out shard-1
  wavemill merge shard-* --rank largest_region --top 10 --out levels")]
pub struct Merge {
    /// Run folders whose seeds follow on from one another, in any order
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The run folder to write
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// Finish a merge that was stopped, or add to one
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    showing: Showing,
    #[command(flatten)]
    ranking: Ranking,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        let summary = batch::merge(&self.runs, &self.out, &self.ranking, self.resume, &cli::cancel_on_interrupt())?;
        self.showing.show(&summary, Some(&self.out))
    }
}

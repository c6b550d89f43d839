//! `wavemill reproduce`.

use clap::Args;

use super::compare::{Running, show};
use crate::cli;
use crate::experiment::{self, Effort, Reproduction, Trial};
use wavemill_core::base::Result;

/// Run the published experiments again, and test four claims made for WFC
#[derive(Args)]
#[command(after_help = "Examples:
  wavemill reproduce --out experiments
  wavemill reproduce beach --jobs 100000")]
pub struct Reproduce {
    /// terrain, beach, island, order, bias, coasts or copying; all by default
    #[arg(value_name = "EXPERIMENT")]
    names: Vec<String>,
    /// Jobs for each row, in place of each experiment's own number
    #[arg(long, value_name = "N")]
    jobs: Option<u64>,
    /// The first seed; 0 by default
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    running: Running,
}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        let effort = Effort { jobs: self.jobs, seed: self.seed, ..Effort::default() };
        let Running { out, overwrite, .. } = &self.running;
        let folder =
            out.as_ref().map(|path| Reproduction::reserve(path, &self.names, &effort, *overwrite)).transpose()?;
        let ((pool, bar), cancel) = (self.running.start()?, cli::cancel_on_interrupt());
        let all = experiment::reproduce(&self.names, &effort, &pool, &cancel, |name, so_far| show(&bar, name, so_far));
        bar.finish_and_clear();
        let all = all?;
        let paragraph = |trial: &Trial| {
            let verdict = trial.verdict.join("\n  ");
            format!("{} ({}): {}\n  {verdict}\n", trial.name, trial.outcome, trial.title())
        };
        let printed = match self.running.json {
            true => cli::print_json(&all.to_json()),
            false => cli::print(all.trials.iter().map(paragraph).collect::<Vec<_>>().join("\n")),
        };
        self.running.save(folder, |folder| all.save(folder, &cancel)).and(printed)
    }
}

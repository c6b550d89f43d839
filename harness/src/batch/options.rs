//! A batch's options, declared once for the command line, Python and Rust, and the goal that they set.

use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

use crate::choose::{Ranking, Requirement};
use crate::store::Goal;
use wavemill_core::analysis::metrics::split_list;
use wavemill_core::base::words::one_or_many;
use wavemill_core::base::{Error, Result};

const DEFAULT_JOBS: u64 = 1000;
/// With `accept` and no `jobs`, the cap allows this many jobs for each map wanted...
const JOBS_PER_ACCEPTED: u64 = 100;
/// ...and at least this many, after which a run that has accepted nothing stops.
const MIN_CAP: u64 = 100_000;

/// How many jobs to run, which maps to keep, and where.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Options {
    /// How many seeds to try; 1,000 by default. With --accept N it is a cap, by default 100,000 or 100 N
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<u64>,
    /// The first seed; 0 by default
    #[arg(long)]
    pub seed: Option<u64>,
    /// The run folder to write; without it nothing is written
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Finish the run in the folder, or extend it to more jobs. With no --out, SOURCE is the folder
    #[arg(long)]
    pub resume: bool,
    /// How many threads; one per core by default
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// The two metrics of the report's expressive-range plot
    #[arg(long, value_name = "X,Y")]
    #[serde(deserialize_with = "one_or_many")]
    pub plot: Vec<String>,
    /// Accept only maps that meet this, such as connected or 'regions<=2'; repeat for more
    #[arg(long, value_name = "TEST", help_heading = "Choosing levels")]
    #[serde(deserialize_with = "one_or_many")]
    pub require: Vec<Requirement>,
    /// Stop at the Nth accepted map
    #[arg(long, value_name = "N", help_heading = "Choosing levels")]
    pub accept: Option<u64>,
    /// How the winners are chosen.
    #[command(flatten)]
    #[serde(flatten)]
    pub ranking: Ranking,
}

impl Options {
    /// The metrics of `plot`, which may have been given as one list.
    pub(super) fn plotted(&self) -> Vec<String> {
        match &self.plot[..] {
            [list] => split_list(list).into_iter().map(|name| name.trim_start().to_owned()).collect(),
            names => names.to_vec(),
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let zero = [("--jobs", self.jobs), ("--accept", self.accept)].into_iter().find(|(_, count)| *count == Some(0));
        if let Some((flag, _)) = zero {
            Err(Error::input("it must be 1 or more").in_place(flag))
        } else if self.resume && self.out.is_none() {
            Err(Error::input("there is no run to resume")
                .in_place("--resume")
                .help("name its folder with --out, or in place of the source"))
        } else if !self.plot.is_empty() && self.out.is_none() {
            Err(Error::input("the plot is drawn in the report, which only a run folder has")
                .in_place("--plot")
                .help("name a folder with --out"))
        } else if ![0, 2].contains(&self.plotted().len()) {
            Err(Error::input("the plot takes two metrics").in_place("--plot").help("write them as regions,loops"))
        } else {
            self.ranking.validate()
        }
    }

    /// The goal. What is not set is taken from `earlier`, that of a run being resumed.
    pub(super) fn goal(&self, earlier: Option<Goal>) -> Result<Goal> {
        let seed = self.seed.or(earlier.map(|goal| goal.seed)).unwrap_or(0);
        let goal = match (self.jobs, self.accept, earlier) {
            (Some(jobs), accept, _) => Goal { seed, jobs, accept, patience: None },
            (None, Some(accept), _) => {
                let jobs = accept.saturating_mul(JOBS_PER_ACCEPTED).max(MIN_CAP).min(u64::MAX - seed);
                Goal { seed, jobs, accept: Some(accept), patience: Some(MIN_CAP) }
            }
            (None, None, Some(earlier)) => Goal { seed, ..earlier },
            (None, None, None) => Goal { seed, jobs: DEFAULT_JOBS, accept: None, patience: None },
        };
        let error = || Error::input(format!("a batch's seeds must be less than {}", u64::MAX)).in_place("--seed");
        seed.checked_add(goal.jobs).map(|_| goal).ok_or_else(error)
    }
}

//! Which seeds each row runs, and when it may stop early.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use clap::Args;
use serde::{Deserialize, Serialize};

use wavemill_core::base::shell::quoted;
use wavemill_core::base::words::as_text;
use wavemill_core::base::{Error, Result};

const DEFAULT_JOBS: u64 = 1000;
/// Enough for any rate to reach a margin of 0.1%.
const DEFAULT_JOBS_FOR_MARGIN: u64 = 1_000_000;
/// A year.
const MAX_SECONDS: f64 = 3.2e7;

/// Which seeds each row runs, and when it may stop early. Each field is a flag and a key of an experiment file.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Effort {
    /// Jobs for each row: 1,000 by default, or with --margin at most 1,000,000
    #[arg(long, value_name = "N")]
    pub jobs: Option<u64>,
    /// The first seed; 0 by default
    #[arg(long)]
    pub seed: Option<u64>,
    /// Stop a row once its contradiction rate is known to within this, as in 0.5%; or another rate, as in connected=1%
    #[arg(long, value_name = "[RATE=]MARGIN")]
    pub margin: Option<Margin>,
    /// Stop a row after this long, even in the middle of a job
    #[arg(long, value_name = "SECONDS")]
    pub time_limit: Option<f64>,
}

impl Effort {
    /// These settings, with those of `below` wherever these are not set.
    pub fn over(self, below: Self) -> Self {
        Self {
            jobs: self.jobs.or(below.jobs),
            seed: self.seed.or(below.seed),
            margin: self.margin.or(below.margin),
            time_limit: self.time_limit.or(below.time_limit),
        }
    }

    /// The seeds of a row that does not stop early, or an error if any setting is out of range.
    pub(super) fn seeds(&self) -> Result<Range<u64>> {
        let refuse = |key, message| Err(Error::input(message).at_key(&[key]));
        let default_jobs = if self.margin.is_some() { DEFAULT_JOBS_FOR_MARGIN } else { DEFAULT_JOBS };
        let jobs = self.jobs.unwrap_or(default_jobs);
        let first = self.seed.unwrap_or(0);
        if self.time_limit.is_some_and(|seconds| !(seconds > 0.0 && seconds <= MAX_SECONDS)) {
            return refuse("time-limit", "the time limit must be more than 0 seconds and at most a year");
        }
        if jobs == 0 {
            return refuse("jobs", "there must be at least one job");
        }
        match first.checked_add(jobs) {
            None => refuse("seed", "the seeds would run past the largest one; start lower, or run fewer jobs"),
            Some(end) => Ok(first..end),
        }
    }

    /// The settings that are set, as flags.
    pub(super) fn flags(&self) -> Vec<String> {
        let flags = [
            self.jobs.map(|jobs| format!("--jobs {jobs}")),
            self.seed.map(|seed| format!("--seed {seed}")),
            self.margin.as_ref().map(|margin| format!("--margin {}", quoted(&margin.to_string()))),
            self.time_limit.map(|seconds| format!("--time-limit {seconds}")),
        ];
        flags.into_iter().flatten().collect()
    }
}

/// How narrow a rate's interval should be, written `0.5%`, `0.005` or `connected=1%`.
#[derive(Debug, Clone, PartialEq)]
pub struct Margin {
    /// `contradicted`, `solved`, or a metric that is true or false.
    pub rate: String,
    /// Half the width of the interval.
    pub within: f64,
}

impl FromStr for Margin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (rate, width) = text.rsplit_once('=').unwrap_or(("contradicted", text));
        let (number, whole) = width.trim().strip_suffix('%').map_or((width, 1.0), |percent| (percent, 100.0));
        match number.trim().parse::<f64>().map(|number| number / whole) {
            Ok(within) if within > 0.0 && within < 0.5 => Ok(Self { rate: rate.trim().to_owned(), within }),
            _ => Err(format!("`{width}` is not a margin: write a share above 0 and below 50%, such as 1% or 0.01")),
        }
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.rate, self.within)
    }
}

as_text!(Margin, "=");

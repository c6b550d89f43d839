//! How to search.

use serde::{Deserialize, Serialize};
use wavemill_engine::{Heuristic, Pick, Propagation, Recover, Search};

/// How to search.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Search", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Solving {
    /// Which cell next: entropy (the default), mrv, scanline, random, spiral or hilbert
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::base::words::word::<Heuristic>))]
    pub heuristic: Option<Heuristic>,
    /// Which tile for it: weighted (the default), uniform or least-used
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::base::words::word::<Pick>))]
    pub pick: Option<Pick>,
    /// What follows a contradiction: auto (the default), none, restart, backtrack or repair
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODE", value_parser = crate::base::words::word::<Recover>))]
    pub recover: Option<Recover>,
    /// How far a decision is followed: full, or lazy (quicker; the default under --recover auto)
    #[cfg_attr(feature = "clap", arg(long, value_name = "MODE", value_parser = crate::base::words::word::<Propagation>))]
    pub propagation: Option<Propagation>,
    /// Steps after which a job gives up; by default 4,000,000 plus 1,000 a cell
    #[cfg_attr(feature = "clap", arg(long, value_name = "STEPS", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64)))]
    pub budget: Option<u64>,
}

impl Solving {
    /// The search, with defaults for what is not set.
    pub fn search(&self) -> Search {
        Search {
            heuristic: self.heuristic.unwrap_or_default(),
            pick: self.pick.unwrap_or_default(),
            recover: self.recover.unwrap_or_default(),
            propagation: self.propagation,
            budget: self.budget,
            filler: None,
        }
    }
}

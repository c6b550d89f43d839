//! How a solved map is brought nearer to what is wanted.

mod goal;

use serde::{Deserialize, Serialize};

pub use self::goal::{Aim, Comparison, MetricGoal, parse_number};
#[cfg(feature = "clap")]
use super::flags::FlagKinds;
use crate::base::{Error, Result};

/// How a solved map is brought nearer to what is wanted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Refinement", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Refining {
    /// Refine each map toward the sample's mix, clumps and objects; on by default for a level sample
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub resemble: Option<bool>,
    /// sample: each side of the map holds what that side of the sample does (the default for a level sample); or free
    #[cfg_attr(feature = "clap", arg(long, value_name = "sample|free", value_parser = crate::base::words::word::<Edges>))]
    pub edges: Option<Edges>,
    /// Refine each map toward METRIC, METRIC:lowest, METRIC=V, 'METRIC>=V', or METRIC=A..B, where each seed draws
    /// its own target; repeat for more
    #[cfg_attr(feature = "clap", arg(long, value_name = "GOAL"))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub improve: Vec<MetricGoal>,
    /// How many changes --improve tries on each map; by default 50 a cell and at least 20,000, but fewer on a huge map
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub improve_steps: Option<u64>,
    /// Whether a level sample's maps are left as the search makes them, unless an option asks for refinement.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub plain: Option<bool>,
}

impl Refining {
    /// Refuses a number of steps that would do nothing.
    pub(super) fn check_steps(&self) -> Result<()> {
        let (message, help) = match self.improve_steps {
            Some(_) if self.improve.is_empty() => ("there is no goal to take steps toward", "add --improve GOAL"),
            Some(0) => ("it must be 1 or more", "to drop a recipe's goals, use --clear improve"),
            _ => return Ok(()),
        };
        Err(Error::input(message).at_key(&["improve-steps"]).help(help))
    }
}

/// What may stand along the sides of a map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edges {
    /// What the sample has on the same side, on each side where the rules can keep that.
    Sample,
    /// Anything.
    #[default]
    Free,
}

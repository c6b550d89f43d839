//! How a solved map is brought nearer to what is wanted.

mod goal;

use serde::{Deserialize, Serialize};

pub use self::goal::{Aim, Comparison, MetricGoal, parse_number};
#[cfg(feature = "clap")]
use super::flags::FlagKinds;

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

//! How a solved map is brought nearer to what is wanted.

mod goal;
mod share;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::goal::{Aim, Comparison, MetricGoal, parse_number};
pub use self::share::{Fraction, TileShare};
#[cfg(feature = "clap")]
use super::flags::FlagKinds;
use super::{Area, Written};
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
    /// A share of the map to aim for, such as water=30%; repeat for more
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE=SHARE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub share: Vec<Written<TileShare>>,
    /// A rough sketch or a height map to follow, of any size: text, CSV or PNG
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub guide: Option<PathBuf>,
    /// The tiles of a height map's bands, from low to high, such as water,sand,grass
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILES", value_delimiter = ',', allow_hyphen_values = true))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub heights: Vec<String>,
    /// Start from this level, and solve again what --redo or --change says
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub from: Option<PathBuf>,
    /// An area of that level to solve again, such as 20..,..; repeat for more
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y"))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub redo: Vec<Written<Area>>,
    /// About what share of that level each seed solves again, such as 0.3 or 30%
    #[cfg_attr(feature = "clap", arg(long, value_name = "SHARE"))]
    pub change: Option<Fraction>,
    /// Refine each map toward METRIC, METRIC:lowest, METRIC=V, 'METRIC>=V', or METRIC=A..B, where each seed draws
    /// its own target; repeat for more
    #[cfg_attr(feature = "clap", arg(long, value_name = "GOAL"))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub improve: Vec<MetricGoal>,
    /// How many changes --improve tries on each map; by default 50 to 180 a cell, but fewer on a large map
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub improve_steps: Option<u64>,
    /// Whether a level sample's maps are left as the search makes them, unless an option asks for refinement.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub plain: Option<bool>,
}

impl Refining {
    /// Refuses an option that needs another which is not set.
    pub(super) fn check_partners(&self) -> Result<()> {
        let says_what_to_redo = !self.redo.is_empty() || self.change.is_some();
        let (key, message, help) = if self.from.is_some() && !says_what_to_redo {
            ("from", "nothing says what to solve again", "add --redo AREA or --change SHARE")
        } else if self.from.is_none() && says_what_to_redo {
            let key = if self.redo.is_empty() { "change" } else { "redo" };
            (key, "there is no level to start from", "name one with --from FILE")
        } else if self.guide.is_none() && !self.heights.is_empty() {
            ("heights", "there is no height map", "name one with --guide FILE")
        } else {
            return Ok(());
        };
        Err(Error::input(message).at_key(&[key]).help(help))
    }

    /// Whether the mix or the layout is steered by more than the sample.
    pub(super) fn is_steered(&self) -> bool {
        !self.share.is_empty() || self.guide.is_some()
    }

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

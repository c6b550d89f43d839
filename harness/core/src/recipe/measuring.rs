//! What is measured.

use serde::{Deserialize, Serialize};

/// What is measured.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Measuring", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Measuring {
    /// A walkable tile; repeat for more
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub walkable: Vec<String>,
    /// The metrics to compute: none, default, all, share, share.TILE, regions, largest_region, connected,
    /// west_east, path_length, dead_ends, loops, tile_distance, kl_divergence, copied, bias, distance.A:B, jumps
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST"))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub metrics: Vec<String>,
}

//! Options for Tiled maps.

use serde::{Deserialize, Serialize};

use crate::base::words::one_or_many;

/// Options for Tiled maps.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Tiled", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct TiledOptions {
    /// Take the rules from this Wang set (terrain set) of a Tiled map or tileset
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", allow_hyphen_values = true))]
    pub wang_set: Option<String>,
    /// A tile of any source that stops a walk; of a Tiled map, a layer, class, property, terrain or id (repeatable)
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub blocking: Vec<String>,
}

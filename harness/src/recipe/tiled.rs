//! Options for Tiled maps.

use clap::Args;
use serde::{Deserialize, Serialize};

/// Options for Tiled maps.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Tiled", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct TiledOptions {}

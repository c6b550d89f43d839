//! What is done to a solved map.

use clap::Args;
use serde::{Deserialize, Serialize};

/// What is done to a solved map.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Post-pass", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Finishing {}

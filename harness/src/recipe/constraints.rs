//! What the map must hold.

use clap::Args;
use serde::{Deserialize, Serialize};

/// What the map must hold.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Constraints", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Constraints {}

impl Constraints {
    /// The options that name files.
    pub(super) fn paths(&mut self) -> Vec<&mut std::path::PathBuf> {
        Vec::new()
    }
}

//! Worlds, stages and melodies.

use clap::Args;
use serde::{Deserialize, Serialize};

/// Worlds, stages and melodies.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Worlds", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Structure {}

impl Structure {
    /// The options that name files.
    pub(super) fn paths(&mut self) -> Vec<&mut std::path::PathBuf> {
        Vec::new()
    }
}

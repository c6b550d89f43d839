//! A recipe's `[melody]` table.

use serde::{Deserialize, Serialize};

/// Rules of harmony and rhythm.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct MelodySpec {}

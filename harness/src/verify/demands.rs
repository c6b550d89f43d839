//! Checking a level against its constraints.

use super::Violation;
use crate::{Generator, Level};

/// For each site, whether the rules leave it alone.
pub fn exempt(_generator: &Generator, level: &Level) -> Vec<bool> {
    vec![false; level.map.tiles.len()]
}

pub fn check(_generator: &Generator, _level: &Level) -> Result<(), Violation> {
    Ok(())
}

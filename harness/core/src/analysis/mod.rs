//! What can be told from a map, or from rules, without making a map.

pub mod choose;
pub mod faults;
pub mod metrics;
pub mod platformer;
#[cfg(feature = "stats")]
pub mod stats;
pub mod walk;

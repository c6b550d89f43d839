//! The size limits that several modules share.

/// The most sites that a grid may have: 8192 × 8192.
pub const MAX_SITES: usize = 1 << 26;
/// The most values (tiles or patterns) that rules may have.
pub const MAX_VALUES: usize = 16_384;
/// Counting stops here, so that a photograph is refused before it fills the memory.
pub const MOST_COUNTED: usize = 16 * MAX_VALUES;
/// The size at which the undo trail is full.
pub const MAX_TRAIL_BYTES: usize = 16 << 20;

//! Pictures of a wave as it collapses.

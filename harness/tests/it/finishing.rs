//! Finishing.

//! Melodies.

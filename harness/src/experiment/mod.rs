//! Comparing sources and searches on the same seeds.

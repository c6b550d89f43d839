//! Choosing the best levels of a run.

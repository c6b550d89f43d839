//! Intervals, tests and running summaries.

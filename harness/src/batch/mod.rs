//! Running many seeds: the job loop, and what a batch adds up to.

//! Why rules, a grid or a plan could not be made.

use crate::limits::{MAX_SITES, MAX_VALUES, MOST_COUNTED};

/// Input that the engine refuses.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// A side of zero, or more than [`MAX_SITES`] sites.
    #[error("a map must have from 1 to {MAX_SITES} cells")]
    Size,
    /// No values, or more than [`MAX_VALUES`].
    #[error("the rules must have from 1 to {MAX_VALUES} tiles or patterns, but have {0}{more}", more = if *.0 >= MOST_COUNTED { " or more" } else { "" })]
    Values(usize),
    /// A negative or non-finite weight.
    #[error("weight {0} is not a finite number of 0 or more")]
    Weight(f64),
    /// The sample holds no whole window.
    #[error("the sample is smaller than one pattern")]
    SampleTooSmall,
    /// The solver's arrays would be larger than the engine allows.
    #[error("one job would need {} MB, and the limit is {} MB", needed >> 20, limit >> 20)]
    Memory {
        /// Bytes per solver.
        needed: u64,
        /// The most bytes allowed.
        limit: u64,
    },
    /// The system would not give the memory that one solver needs.
    #[error("one job would need {} MB of address space, and this process cannot have that much", needed >> 20)]
    OutOfMemory {
        /// Bytes per solver, counting those that are reserved and never touched.
        needed: u64,
    },
    /// Parts of a problem that do not fit together.
    #[error("{0}")]
    Mismatch(&'static str),
}

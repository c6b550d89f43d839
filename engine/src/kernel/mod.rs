//! Kernels answer one question: given this domain, what may stand in each direction, and at what
//! level does the cell wait? All give the same answers, so the plan is free to pick the fastest.

mod chunks;
mod counters;
mod direct;
mod memo;
mod shuffle;
mod vectors;

use std::sync::Arc;

use fearless_simd::{Level, Simd};

use crate::Rules;
use crate::rank::Ranker;
use crate::rules::MAX_TINY_VALUES;
use chunks::ChunkTables;
use counters::{Classes, Counters};
use direct::DirectTable;
use memo::{Backing, Memo};
use shuffle::Shuffles;
pub use vectors::{Vectors, is_narrow, permutes_whole_registers};

/// With this many values, the short lists that lazy propagation revises are quickest to look up row by row.
const SPARSE_VALUES: std::ops::RangeInclusive<usize> = 257..=1024;
/// From this many values, counters beat the tables, which have outgrown the cache.
const COUNTERS_FROM: usize = 513;
/// Counters are kept per cell, so large grids go back to the tables.
const COUNTER_BYTES: u64 = 512 << 20;

/// A way to find a domain's supports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KernelKind {
    /// A table row for every possible domain. For 12 values or fewer.
    Direct,
    /// Support tables per byte of the domain, OR-ed as vectors, behind a memo of recent domains.
    Tables,
    /// Byte permutations of the domain in registers, behind the same memo. For 65 to 1,024 values, with AVX-512.
    Shuffle,
    /// Compatibility counters per cell and edge class. For rules whose classes support disjoint
    /// sets, as overlaps and sockets do.
    Counters,
}

impl KernelKind {
    pub(crate) fn choose(rules: &Rules, cells: usize, level: Level, is_lazy: bool, wanted: Option<Self>) -> Self {
        let suits = |kind: &Self| match kind {
            Self::Direct => rules.values() <= MAX_TINY_VALUES,
            Self::Tables => true,
            Self::Shuffle => shuffle::VALUES.contains(&rules.values()) && vectors::permutes_whole_registers(level),
            Self::Counters => kind.solver_bytes(rules, cells) <= COUNTER_BYTES && Classes::are_disjoint(rules),
        };
        let fastest = match rules.values() {
            ..=MAX_TINY_VALUES => Self::Direct,
            values if is_lazy && SPARSE_VALUES.contains(&values) => Self::Tables,
            COUNTERS_FROM.. if !suits(&Self::Shuffle) => Self::Counters,
            _ => Self::Shuffle,
        };
        wanted.into_iter().chain([fastest]).find(suits).unwrap_or(Self::Tables)
    }

    pub(crate) fn solver_bytes(self, rules: &Rules, cells: usize) -> u64 {
        match self {
            Self::Direct => 0,
            Self::Tables | Self::Shuffle => memo::MOST_BYTES as u64,
            Self::Counters => cells as u64 * Counters::bytes_per_cell(rules),
        }
    }
}

/// What the propagation loop asks of a kernel.
pub trait Supports {
    /// Whether the kernel serves only rules of up to [`MAX_TINY_VALUES`].
    const IS_TINY: bool = false;

    /// The union of the rows of a domain that is not empty, one direction after another, and the
    /// domain's level.
    fn supports<S: Simd>(&mut self, simd: S, cell: usize, domain: &[u64], directions: usize) -> (&[u64], u16);

    /// A hint that the supports of this domain will soon be asked for, if it is due.
    #[inline(always)]
    fn expect(&self, _domain: &[u64], _directions: usize, _is_due: bool) {}

    /// Leaves only the value that [`weighted_pick`](crate::heuristics::weighted_pick) gives.
    fn decide<S: Simd>(&self, simd: S, domain: &mut [u64], draw: u32);
}

enum Shared {
    Direct(Arc<DirectTable>),
    Memo(Backing),
    Classes(Arc<Classes>),
}

/// The part of a kernel that all solvers of a plan share.
pub struct Tables {
    pub kind: KernelKind,
    pub directions: usize,
    pub ranker: Ranker,
    /// The vector instructions to use.
    pub level: Level,
    /// Whether most domains that are asked about have few values.
    is_lazy: bool,
    words: usize,
    pick_weights: Vec<u32>,
    shared: Shared,
}

impl Tables {
    pub fn new(
        rules: &Rules,
        kind: KernelKind,
        ranker: Ranker,
        pick_weights: Vec<u32>,
        level: Level,
        is_lazy: bool,
    ) -> Self {
        let shared = match kind {
            KernelKind::Direct => Shared::Direct(Arc::new(DirectTable::new(rules, &ranker, &pick_weights))),
            KernelKind::Tables => Shared::Memo(Backing::Chunks(Arc::new(ChunkTables::new(rules)))),
            KernelKind::Shuffle => Shared::Memo(Backing::Shuffles(Arc::new(Shuffles::new(rules)))),
            KernelKind::Counters => Shared::Classes(Arc::new(Classes::new(rules, &ranker))),
        };
        Self {
            kind,
            directions: rules.directions().len(),
            ranker,
            level,
            is_lazy,
            words: rules.words(),
            pick_weights,
            shared,
        }
    }

    pub fn bytes(&self) -> u64 {
        (match &self.shared {
            Shared::Direct(table) => table.bytes(),
            Shared::Memo(Backing::Chunks(tables)) => tables.bytes(),
            Shared::Memo(Backing::Shuffles(shuffles)) => shuffles.bytes(),
            Shared::Classes(classes) => classes.bytes(),
        }) as u64
    }
}

/// The part of a kernel that a solver keeps for itself.
pub enum Kernel {
    Direct(Arc<DirectTable>),
    Memo(Memo),
    Counters(Counters),
}

impl Kernel {
    pub fn new(tables: &Tables, cells: usize) -> Self {
        match &tables.shared {
            Shared::Direct(table) => Self::Direct(table.clone()),
            Shared::Memo(backing) => {
                Self::Memo(Memo::new(backing.clone(), tables.words, tables.directions, tables.is_lazy))
            }
            Shared::Classes(classes) => Self::Counters(Counters::new(classes.clone(), cells)),
        }
    }

    /// Begins an attempt. The memo is kept: it holds only what the rules imply.
    pub fn reset(&mut self) {
        if let Self::Counters(counters) = self {
            counters.reset();
        }
    }
}

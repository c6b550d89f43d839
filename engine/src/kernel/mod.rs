//! Kernels answer one question: given this domain, what may stand in each direction, and at what
//! level does the cell wait? All give the same answers, so the plan is free to pick the fastest.

mod chunks;
mod counters;
mod direct;
mod memo;

use std::sync::Arc;

use crate::Rules;
use crate::rank::Ranker;
use chunks::ChunkTables;
use counters::{Classes, Counters};
use direct::DirectTable;
use memo::Memo;

/// Above this many values, counters beat the tables, which have outgrown the cache.
const COUNTERS_FROM: usize = 1024;
/// Counters are kept per cell, so large grids go back to the tables.
const COUNTER_BYTES: u64 = 256 << 20;

/// A way to find a domain's supports.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KernelKind {
    /// A table row for every possible domain. For 12 values or fewer.
    Direct,
    /// Support tables per byte of the domain, OR-ed as vectors, behind a memo of recent domains.
    Tables,
    /// Compatibility counters per cell and edge class. For rules whose classes support disjoint
    /// sets, as overlaps and sockets do.
    Counters,
}

impl KernelKind {
    pub(crate) fn choose(rules: &Rules, cells: usize, wanted: Option<Self>) -> Self {
        let suits = |kind: &Self| match kind {
            Self::Direct => rules.values() <= direct::MOST_VALUES,
            Self::Tables => true,
            Self::Counters => kind.solver_bytes(rules, cells) <= COUNTER_BYTES && Classes::are_disjoint(rules),
        };
        let fastest = if rules.values() > COUNTERS_FROM { Self::Counters } else { Self::Direct };
        wanted.into_iter().chain([fastest]).find(suits).unwrap_or(Self::Tables)
    }

    pub(crate) fn solver_bytes(self, rules: &Rules, cells: usize) -> u64 {
        match self {
            Self::Direct => 0,
            Self::Tables => memo::MOST_BYTES as u64,
            Self::Counters => cells as u64 * Counters::bytes_per_cell(rules),
        }
    }
}

/// What the propagation loop asks of a kernel.
pub trait Supports {
    /// The union of the rows of a domain that is not empty, one direction after another, and the
    /// domain's level.
    fn supports(&mut self, cell: usize, domain: &[u64], directions: usize) -> (&[u64], u16);

    /// The same value as [`weighted_pick`](crate::heuristics::weighted_pick).
    fn pick(&self, domain: &[u64], draw: u32) -> usize;
}

enum Shared {
    Direct(Arc<DirectTable>),
    Chunks(Arc<ChunkTables>),
    Classes(Arc<Classes>),
}

/// The part of a kernel that all solvers of a plan share.
pub struct Tables {
    pub kind: KernelKind,
    pub directions: usize,
    pub ranker: Ranker,
    /// Whether to use the processor's own vector instructions.
    pub dispatch: bool,
    words: usize,
    pick_weights: Vec<u32>,
    shared: Shared,
}

impl Tables {
    pub fn new(rules: &Rules, kind: KernelKind, ranker: Ranker, pick_weights: Vec<u32>, dispatch: bool) -> Self {
        let shared = match kind {
            KernelKind::Direct => Shared::Direct(Arc::new(DirectTable::new(rules, &ranker, &pick_weights))),
            KernelKind::Tables => Shared::Chunks(Arc::new(ChunkTables::new(rules, &ranker))),
            KernelKind::Counters => Shared::Classes(Arc::new(Classes::new(rules, &ranker))),
        };
        Self { kind, directions: 2 * rules.axes(), ranker, dispatch, words: rules.words(), pick_weights, shared }
    }

    pub fn bytes(&self) -> u64 {
        (match &self.shared {
            Shared::Direct(table) => table.bytes(),
            Shared::Chunks(tables) => tables.bytes(),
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
            Shared::Chunks(chunks) => Self::Memo(Memo::new(chunks.clone(), tables.words, tables.directions)),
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

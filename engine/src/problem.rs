//! Everything that, with a seed, determines a map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::constraints::Constraint;
use crate::{CellOrder, Grid, Heuristic, KernelKind, Pick, Picker, Rules, TileId, Vectors};

/// What follows a contradiction. Up to its first one, a job with full [`Propagation`] is the same
/// under every mode.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Recover {
    /// The job ends.
    None,
    /// Begin again with the seed's next stream.
    Restart,
    /// Undo the last decision and ban it. Given budget, this finds a map or proves there is none.
    Backtrack,
    /// Reopen the cells around the dead one and go on.
    Repair,
    /// Repair; where that stops paying, sweep; and between rounds, a bounded complete search.
    #[default]
    Auto,
}

/// How far the effects of a decision are followed before the next. Maps are valid either way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Propagation {
    /// Until nothing changes, as in the textbook algorithm.
    #[default]
    Full,
    /// Only through cells that have few values left. It is quicker, and meets more contradictions.
    /// Rules of up to 12 values have nothing but such cells.
    Lazy,
}

/// How to search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Search {
    /// Which cell next.
    pub heuristic: Heuristic,
    /// Which value for it.
    pub pick: Pick,
    /// What follows a contradiction.
    pub recover: Recover,
    /// By default lazy under [`Recover::Auto`] without a filler, and otherwise full.
    pub propagation: Option<Propagation>,
    /// The steps (cell revisions) after which a contradiction ends the job. By default 4,000,000
    /// plus 1,000 a cell. Under [`Recover::Auto`], lazy attempts come first and have a quarter as much again.
    pub budget: Option<u64>,
    /// A tile that may stand beside anything, and takes the place of a cell that dies.
    pub filler: Option<TileId>,
}

/// Choices that change speed and never a map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tuning {
    /// The kernel to use if it suits the rules, in place of the plan's own choice.
    pub kernel: Option<KernelKind>,
    /// The vector instructions to use.
    pub vectors: Vectors,
}

/// What may stand at some sites.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CellConstraint {
    /// Only these tiles: a pin, a ban, a border or paint.
    Tiles {
        /// Where.
        sites: Vec<usize>,
        /// What is allowed.
        tiles: Vec<TileId>,
    },
    /// Only these values, or the filler, in the cells at the sites' positions, or at the far edges in the last cells.
    Values {
        /// Where.
        sites: Vec<usize>,
        /// What is allowed.
        values: Vec<usize>,
    },
}

/// Other weights for picking values at some sites. Of two zones, the later one counts.
#[derive(Debug, Clone, PartialEq)]
pub struct Zone {
    /// Where.
    pub sites: Vec<usize>,
    /// A weight per value. Cells are still ranked by the rules' own weights.
    pub weights: Vec<f64>,
}

/// Rules, a grid, constraints and a way to search.
#[derive(Clone)]
pub struct Problem {
    /// What may stand beside what.
    pub rules: Arc<Rules>,
    /// The shape of the finished map.
    pub grid: Grid,
    /// How to search.
    pub search: Search,
    /// What may stand where.
    pub limits: Vec<CellConstraint>,
    /// Sites that are not part of the map, and the tile that marks them in it.
    pub void: Option<(Vec<usize>, TileId)>,
    /// Void sites that hold a tile all the same, in rising order. The rules do not reach them, but constraints do.
    pub fixed: Vec<(usize, TileId)>,
    /// Weights that vary by region.
    pub zones: Vec<Zone>,
    /// Conditions on the map as a whole.
    pub constraints: Vec<Arc<dyn Constraint>>,
    /// Axes on which patterns may hang over the far edge, so that every site has a cell of its own.
    pub overhang: [bool; 3],
    /// Used before `search.heuristic`.
    pub order: Option<Arc<dyn CellOrder>>,
    /// Used in place of `search.pick`.
    pub picker: Option<Arc<dyn Picker>>,
    /// Kernel and instruction set.
    pub tuning: Tuning,
}

impl Problem {
    /// A problem with no constraints and the default search.
    pub fn new(rules: impl Into<Arc<Rules>>, grid: Grid) -> Self {
        Self {
            rules: rules.into(),
            grid,
            search: Search::default(),
            limits: Vec::new(),
            void: None,
            fixed: Vec::new(),
            zones: Vec::new(),
            constraints: Vec::new(),
            overhang: [false; 3],
            order: None,
            picker: None,
            tuning: Tuning::default(),
        }
    }
}

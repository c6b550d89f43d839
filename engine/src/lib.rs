//! A fast, deterministic Wave Function Collapse solver.
//!
//! [`Rules`] and a [`Grid`] make a [`Problem`]. A [`Plan`] is built from it once and shared, and
//! each thread solves seed after seed with a [`Solver`] of its own. A map depends only on the
//! problem, the seed and [`GENERATOR_VERSION`].
//!
//! ```
//! use wavemill_engine::{Grid, Plan, Problem, Rules, Solver, Status, Tactic};
//!
//! // Water, sand, grass: each may touch itself and the next.
//! let rules = Rules::from_fn(2, &[2.0, 1.0, 4.0], |a, _, b| a.abs_diff(b) <= 1)?;
//! let plan = Plan::new(Problem::new(rules, Grid::flat(40, 20)?))?;
//! let mut solver = Solver::new(plan);
//! assert_eq!(solver.solve(7).status, Status::Solved);
//! assert_eq!(solver.map().tiles.len(), 800);
//! # Ok::<(), wavemill_engine::Error>(())
//! ```
//!
//! A map holds **tiles** at **sites**. The solver gives **values** to **cells**. The two are the
//! same thing, except in the overlapping model, where a value is a pattern of tiles.
//!
//! The crate uses no files, threads or clock.
#![warn(missing_docs)]

mod agenda;
mod bits;
mod choice;
mod conflict;
pub mod constraints;
mod error;
mod grid;
mod heuristics;
mod kernel;
mod layout;
mod lazy;
mod limits;
mod map;
mod patterns;
mod plan;
mod problem;
mod propagate;
mod queue;
mod random;
mod rank;
pub mod refine;
mod rules;
mod search;
mod start;
mod unchecked;
mod wave;

pub use choice::{CellOrder, Choice, Picker};
pub use error::Error;
pub use grid::{Direction, Grid, Lattice, Stagger};
pub use heuristics::{Heuristic, Pick};
pub use kernel::{KernelKind, Vectors};
pub use limits::{MAX_SITES, MAX_VALUES};
pub use map::{Map, TileId};
pub use patterns::{Patterns, Windows};
pub use plan::Plan;
pub use problem::{CellConstraint, Problem, Propagation, Recover, Search, Tuning, Zone};
pub use random::Random;
pub use rules::{HexPattern, HexWindows, Rules, TileMask};
pub use search::{Outcome, Solver, Status, Tactic};
pub use wave::Wave;

/// Raised by any change that alters some seed's map.
pub const GENERATOR_VERSION: u32 = 2;

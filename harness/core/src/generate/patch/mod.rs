//! Solving a box of a map again. Worlds, stages and the post-pass all do it here.
//!
//! [`Patcher::open`] a [`Patch`], say what its sites may become, [`Patcher::solve`] it, and
//! [`Patcher::write`] it back. Solvers are kept by shape, so a patch costs what it covers.

mod area;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{
    CellConstraint, Error, Grid, Lattice, Map, Outcome, Plan, Rules, Solver, Status, TileId, TileMask,
};

pub use self::area::Patch;
use crate::base::Cancel;

/// The kept solvers are dropped when together they may need more than this.
const MAX_KEPT_BYTES: u64 = 256 << 20;
/// Decisions between looks at whether the work was cancelled.
pub(super) const DECISIONS_PER_LOOK: u64 = 2048;

/// A box's size, wrap and stagger.
type Shape = ([usize; 3], [bool; 3], Lattice);
type Planner = Box<dyn Fn(Grid) -> Result<Arc<Plan>, Error> + Send>;

/// Solves patch after patch on one thread. Sites are numbered as in the open patch's own grid, and
/// one of which nothing is said may become any tile.
pub struct Patcher {
    planner: Planner,
    solvers: Vec<Solver>,
    by_shape: FxHashMap<Shape, usize>,
    kept_bytes: u64,
    /// By tile, what keeping it takes, once it has been kept.
    singles: Vec<Option<Single>>,
    /// The open patch, and the index of its solver.
    open: Option<(Patch, usize)>,
    given: Vec<(usize, Arc<TileMask>)>,
    exempt: Vec<usize>,
    /// The exempt sites whose tiles constraints see.
    fixed: Vec<(usize, TileId)>,
    /// The kept tiles of weight 0.
    weightless: Vec<(usize, TileId)>,
    value_limits: Vec<CellConstraint>,
    /// The solver of a patch that its shape's plan cannot serve.
    special: Option<Solver>,
}

#[derive(Clone)]
struct Single {
    mask: Arc<TileMask>,
    has_weight: bool,
}

impl Patcher {
    /// `planner` gives the rules and the search for boxes of a shape, and is asked once for each.
    /// Its plans must all have the same rules.
    pub fn new(planner: impl Fn(Grid) -> Result<Arc<Plan>, Error> + Send + 'static) -> Self {
        Self {
            planner: Box::new(planner),
            solvers: Vec::new(),
            by_shape: FxHashMap::default(),
            kept_bytes: 0,
            singles: Vec::new(),
            open: None,
            given: Vec::new(),
            exempt: Vec::new(),
            fixed: Vec::new(),
            weightless: Vec::new(),
            value_limits: Vec::new(),
            special: None,
        }
    }

    /// A patcher for boxes that have the shape of one of these plans.
    pub fn with_plans(plans: Vec<Arc<Plan>>) -> Self {
        Self::new(move |grid| {
            let plan = plans.iter().find(|plan| plan.problem().grid == grid);
            plan.cloned().ok_or(Error::Mismatch("no plan has the shape of this patch"))
        })
    }

    /// Turns to a patch, all of whose sites are free. Fails if the planner does.
    pub fn open(&mut self, patch: Patch) -> Result<(), Error> {
        self.open = None;
        self.special = None;
        self.given.clear();
        self.exempt.clear();
        self.fixed.clear();
        self.weightless.clear();
        self.value_limits.clear();
        let shape = (patch.grid().size(), patch.grid().wrap(), patch.grid().lattice());
        let index = match self.by_shape.get(&shape) {
            Some(&index) => index,
            None => self.add_solver(shape, (self.planner)(*patch.grid())?),
        };
        self.open = Some((patch, index));
        Ok(())
    }

    fn add_solver(&mut self, shape: Shape, plan: Arc<Plan>) -> usize {
        if self.kept_bytes > MAX_KEPT_BYTES {
            self.solvers.clear();
            self.by_shape.clear();
            self.kept_bytes = 0;
        }
        self.kept_bytes += plan.shared_bytes() + plan.solver_bytes();
        self.by_shape.insert(shape, self.solvers.len());
        self.solvers.push(Solver::new(plan));
        self.solvers.len() - 1
    }

    /// The site holds this tile, whatever its weight.
    #[inline]
    pub fn keep(&mut self, inner: usize, tile: TileId) {
        let (_, solver) = self.opened();
        let index = usize::from(tile);
        if self.singles.len() <= index {
            self.singles.resize(index + 1, None);
        }
        let single = self.singles[index].get_or_insert_with(|| {
            let rules = &self.solvers[solver].plan().problem().rules;
            Single { mask: Arc::new(rules.mask([tile])), has_weight: has_weight(rules, tile) }
        });
        self.given.push((inner, single.mask.clone()));
        if !single.has_weight {
            self.weightless.push((inner, tile));
        }
    }

    /// The site holds one of these tiles. Several limits on one site all hold.
    #[inline]
    pub fn limit(&mut self, inner: usize, tiles: Arc<TileMask>) {
        self.given.push((inner, tiles));
    }

    /// Each of these sites holds one of these tiles, even if all of them have weight 0.
    pub fn keep_any(&mut self, sites: Vec<usize>, tiles: &[TileId]) {
        let rules = &self.solver().plan().problem().rules;
        if tiles.iter().any(|&tile| has_weight(rules, tile)) {
            let mask = Arc::new(rules.mask(tiles.iter().copied()));
            self.given.extend(sites.into_iter().map(|site| (site, mask.clone())));
        } else {
            self.value_limits.push(CellConstraint::Tiles { sites, tiles: tiles.to_vec() });
        }
    }

    /// The patterns with their corners at these sites are among these values. This costs a plan for the patch.
    pub fn limit_values(&mut self, sites: Vec<usize>, values: Vec<usize>) {
        self.value_limits.push(CellConstraint::Values { sites, values });
    }

    /// The rules leave the site alone, and it is not written: it is outside the mask, or holds the filler.
    pub fn exempt(&mut self, inner: usize) {
        self.exempt.push(inner);
    }

    /// As [`Self::exempt`], but constraints see this tile there. Sites must come in rising order.
    pub fn fix(&mut self, inner: usize, tile: TileId) {
        self.exempt(inner);
        self.fixed.push((inner, tile));
    }

    /// Solves the open patch. `None` if it was cancelled.
    pub fn solve(&mut self, seed: u64, cancel: &Cancel) -> Option<Outcome> {
        if self.start(seed).is_err() {
            return Some(Outcome { status: Status::GaveUp, ..Outcome::default() });
        }
        let solver = self.solver_mut();
        while !cancel.is_set() {
            if let Some(outcome) = solver.advance(DECISIONS_PER_LOOK) {
                return Some(outcome);
            }
        }
        None
    }

    /// Begins to solve the open patch, for a caller that advances [`Self::solver_mut`] itself.
    pub fn start(&mut self, seed: u64) -> Result<(), Error> {
        let (_, index) = self.opened();
        let solver = &mut self.solvers[index];
        let is_plain = self.exempt.is_empty() && self.value_limits.is_empty();
        if is_plain && self.weightless.is_empty() {
            solver.start_given(seed, self.given.drain(..));
            return Ok(());
        }
        // A tile of weight 0 stands only where a plan's own limit asks for it, as one may already do.
        if is_plain {
            solver.start_given(seed, self.given.iter().cloned());
            if solver.advance(0).is_none_or(|outcome| outcome.status == Status::Solved) {
                return Ok(());
            }
        }
        let mut problem = solver.plan().problem().clone();
        if !self.exempt.is_empty() {
            problem.void.get_or_insert_default().0.extend(&self.exempt);
        }
        problem.fixed.clone_from(&self.fixed);
        problem.limits.append(&mut self.value_limits);
        for &(inner, tile) in &self.weightless {
            problem.limits.push(CellConstraint::Tiles { sites: vec![inner], tiles: vec![tile] });
        }
        let solver = self.special.insert(Solver::new(Plan::new(problem)?));
        solver.start_given(seed, self.given.drain(..));
        Ok(())
    }

    /// The open patch's solver. Once the patch is solved, its map holds the patch's tiles.
    pub fn solver(&self) -> &Solver {
        self.special.as_ref().unwrap_or(&self.solvers[self.opened().1])
    }

    /// The same, to advance it or to take its map.
    pub fn solver_mut(&mut self) -> &mut Solver {
        let (_, index) = self.opened();
        self.special.as_mut().unwrap_or(&mut self.solvers[index])
    }

    /// The same, to keep.
    pub fn into_solver(mut self) -> Solver {
        let (_, index) = self.opened();
        self.special.unwrap_or_else(|| self.solvers.swap_remove(index))
    }

    /// Each site of the map under a solved patch, unless it is exempt, with its new tile.
    pub fn tiles(&self) -> impl Iterator<Item = (usize, TileId)> {
        let (patch, _) = self.opened();
        let solver = self.solver();
        let solved = patch.sites().enumerate().filter(|&(inner, _)| !solver.wave().is_void(inner));
        solved.map(|(inner, site)| (site, solver.map().tiles[inner]))
    }

    /// Writes a solved patch into its map.
    pub fn write(&self, map: &mut Map) {
        self.tiles().for_each(|(site, tile)| map.tiles[site] = tile);
    }

    #[inline]
    fn opened(&self) -> (Patch, usize) {
        self.open.expect("a patch is open")
    }
}

/// Whether the search may place the tile unasked.
fn has_weight(rules: &Rules, tile: TileId) -> bool {
    (0..rules.values()).any(|value| rules.weights()[value] > 0.0 && rules.tiles_of(value).contains(&tile))
}

//! What is worked out once for a problem and shared, read-only, by all its solvers.

mod memory;

use std::sync::Arc;

use crate::constraints::Overlaps;
use crate::heuristics::Tour;
use crate::kernel::Tables;
use crate::layout::Layout;
use crate::rank::{Ranker, integer_weights};
use crate::start::Start;
use crate::{CellConstraint, Error, KernelKind, Pick, Problem, Rules, lazy};

/// A problem made ready to solve: tables built, limits propagated.
pub struct Plan {
    problem: Problem,
    pub(crate) layout: Arc<Layout>,
    pub(crate) tables: Arc<Tables>,
    pub(crate) tour: Option<Arc<Tour>>,
    pub(crate) start: Start,
    /// The constraint that a mask adds under the overlapping model, where it needs one.
    pub(crate) overlaps: Option<Overlaps>,
    /// Under lazy propagation, the most values that a narrowed cell may have and still be queued.
    pub(crate) lazy_threshold: Option<u32>,
    /// Each cell's index into `zone_weights`, which begin with the rules' own. Empty without zones.
    zone_of: Vec<u16>,
    zone_weights: Vec<Vec<u32>>,
}

impl Plan {
    /// Builds the plan. A problem with no solution is not an error: see [`Self::dead_site`].
    pub fn new(problem: Problem) -> Result<Arc<Self>, Error> {
        validate(&problem)?;
        let (rules, search) = (&problem.rules, problem.search);
        let void = problem.void.as_ref().map(|(sites, _)| sites.as_slice());
        let layout = Arc::new(Layout::new(rules, problem.grid, problem.overhang, void, search.filler.is_some())?);
        let cells = layout.cells.sites();
        let level = problem.tuning.vectors.level();
        let lazy_threshold = lazy::threshold(&search, rules);
        let kind = KernelKind::choose(rules, cells, level, lazy_threshold.is_some(), problem.tuning.kernel);
        let overlaps = (!layout.outline.overlaps.is_empty()).then(|| Overlaps::new(&layout.outline.overlaps));
        memory::check(&problem, &layout, kind)?;
        let weights = integer_weights(rules.weights());
        let ranker = Ranker::new(search.heuristic, &weights);
        let pick_weights = if search.pick == Pick::Uniform { vec![1; weights.len()] } else { weights };
        let mut zone_weights = vec![pick_weights.clone()];
        let mut zone_of = vec![0; if problem.zones.is_empty() { 0 } else { cells }];
        for zone in &problem.zones {
            zone.sites.iter().for_each(|&site| zone_of[layout.place(site).0] = zone_weights.len() as u16);
            zone_weights.push(integer_weights(&zone.weights));
        }
        let tables = Arc::new(Tables::new(rules, kind, ranker, pick_weights, level, lazy_threshold.is_some()));
        let start = Start::new(&problem, &layout, &tables);
        let tour = search.heuristic.tour(&layout.cells).map(Arc::new);
        Ok(Arc::new(Self { problem, layout, tables, tour, start, overlaps, lazy_threshold, zone_of, zone_weights }))
    }

    /// The problem that the plan was made from.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The kernel that the plan picked.
    pub fn kernel(&self) -> KernelKind {
        self.tables.kind
    }

    /// A site that the rules and limits leave nothing for, before any decision. Every job of such a
    /// plan is [`Status::Impossible`](crate::Status::Impossible), or gives up if there is a filler or
    /// a pattern must hang over a mask's outline.
    pub fn dead_site(&self) -> Option<usize> {
        self.start.dead.map(|cell| self.layout.site_of(cell))
    }

    /// About how many bytes the shared tables take.
    pub fn shared_bytes(&self) -> u64 {
        let tour = self.tour.as_ref().map_or(0, |tour| 2 * size_of_val(&tour.cells[..]));
        self.tables.bytes() + self.start.bytes() + (tour + size_of_val(&self.zone_of[..])) as u64
    }

    /// About how many bytes each solver takes at most, with its constraints and its undo trail.
    pub fn solver_bytes(&self) -> u64 {
        memory::solver_bytes(&self.problem, &self.layout, self.kernel())
    }

    /// The steps after which a contradiction ends a job.
    pub fn budget(&self) -> u64 {
        self.problem.search.budget.unwrap_or(4_000_000 + 1_000 * self.layout.cells.sites() as u64)
    }

    /// Whether a search that runs out of options has proved that there is no map. A filler could have
    /// gone elsewhere, and a pattern that hangs over a mask's outline could have lain otherwise.
    pub(crate) fn is_exact(&self) -> bool {
        self.problem.search.filler.is_none() && !self.layout.outline.overhangs
    }

    pub(crate) fn weights_at(&self, cell: usize) -> &[u32] {
        &self.zone_weights[self.zone_of.get(cell).map_or(0, |&zone| usize::from(zone))]
    }
}

fn validate(problem: &Problem) -> Result<(), Error> {
    let require = |holds: bool, otherwise| holds.then_some(()).ok_or(Error::Mismatch(otherwise));
    let on_grid = |sites: &[usize]| {
        require(sites.iter().all(|&site| site < problem.grid.sites()), "a site lies outside the grid")
    };
    let value_count = problem.rules.values();
    require(problem.rules.axes() == problem.grid.axes(), "the rules and the grid differ in their number of axes")?;
    require(problem.zones.len() < usize::from(u16::MAX), "there are more than 65,534 zones")?;
    for limit in &problem.limits {
        let (CellConstraint::Tiles { sites, .. } | CellConstraint::Values { sites, .. }) = limit;
        on_grid(sites)?;
        if let CellConstraint::Values { values, .. } = limit {
            require(values.iter().all(|&value| value < value_count), "a limit names a value that the rules lack")?;
        }
    }
    for zone in &problem.zones {
        on_grid(&zone.sites)?;
        require(zone.weights.len() == value_count, "a zone needs one weight per value")?;
        Rules::check(&zone.weights)?;
    }
    require(problem.fixed.is_sorted_by(|a, b| a.0 < b.0), "the fixed sites are not in rising order")?;
    on_grid(&Vec::from_iter(problem.fixed.iter().map(|&(site, _)| site)))?;
    problem.void.iter().try_for_each(|(sites, _)| on_grid(sites))
}

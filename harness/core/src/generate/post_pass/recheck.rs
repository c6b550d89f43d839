//! Checking an edited map by the solver's own rules and constraints. The verifier is kept out of
//! it, so that it stays an independent judge of the result.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::{CellConstraint, Direction, Grid, HexPattern, Map, Plan, Problem, Rules, Status, TileId};

use crate::base::Cancel;
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::generate::patch::{Patch, Patcher};
use crate::model::Model;

/// How to know that a map still meets the constraints that speak of more than one site.
pub enum ConstraintCheck {
    /// There are none.
    Needless,
    /// They are put to a solver that is given every tile, under rules that allow anything.
    Replay(Grid, Box<Patcher>),
    /// Some are a library user's, which work only under the real rules, so the map must be solved again.
    Unknown,
}

impl ConstraintCheck {
    pub fn new(model: &Arc<Model>, constraints: &Arc<ConstraintSet>, problem: &Problem) -> Self {
        let mut stated = model.problem(problem.grid);
        constraints.apply(model, &mut stated);
        let beyond_tiles = |problem: &Problem| {
            let on_values = problem.limits.iter().filter(|limit| matches!(limit, CellConstraint::Values { .. }));
            problem.constraints.len() + on_values.count()
        };
        if beyond_tiles(problem) != beyond_tiles(&stated) {
            return Self::Unknown;
        }
        if problem.constraints.is_empty() {
            return Self::Needless;
        }
        let (model, constraints) = (model.clone(), constraints.clone());
        let patcher = Patcher::new(move |grid| {
            let weights = vec![1.0; model.tileset.tiles.len()];
            let rules = Arc::new(Rules::from_sockets_on(grid.lattice(), grid.axes(), &weights, |_, _| ((), ()))?);
            let mut problem = Problem::new(rules.clone(), grid);
            let is_local =
                |kind: &ConstraintKind| matches!(kind, ConstraintKind::Allow { .. } | ConstraintKind::Weight { .. });
            let global = constraints.list.iter().filter(|constraint| !is_local(&constraint.kind));
            constraints.apply_only(global, &Model { rules, learned: None, ..Model::clone(&model) }, &mut problem);
            problem.search.filler = None;
            Plan::new(problem)
        });
        Self::Replay(problem.grid, Box::new(patcher))
    }

    /// Whether the answer depends on the map.
    pub fn can_fail_and_pass(&self) -> bool {
        matches!(self, Self::Replay(..))
    }

    /// Whether the map is known to meet the constraints.
    pub fn passes(&mut self, map: &Map, cancel: &Cancel) -> bool {
        let Self::Replay(grid, patcher) = self else { return matches!(self, Self::Needless) };
        if patcher.open(Patch::whole(*grid)).is_err() {
            return false;
        }
        for (site, &tile) in map.tiles.iter().enumerate() {
            patcher.keep(site, tile);
        }
        patcher.solve(0, cancel).is_some_and(|outcome| outcome.status == Status::Solved)
    }
}

/// Tells whether a site's tile obeys the rules.
pub struct RuleCheck {
    rules: Arc<Rules>,
    /// The pairs of tiles, or the patterns, once they are needed. A pattern has no direction.
    allowed: FxHashSet<(Option<Direction>, Vec<TileId>)>,
}

impl RuleCheck {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { rules, allowed: FxHashSet::default() }
    }

    /// Whether the rules have every pair or pattern that holds the site, but for those with an exempt site.
    pub fn passes(&mut self, grid: &Grid, map: &Map, site: usize, exempt: &[bool]) -> bool {
        if let Some((windows, patterns)) = self.rules.hex_patterns() {
            let is_allowed = |centre: usize| {
                let next =
                    Direction::ALL.map(|way| grid.neighbour(centre, way).filter(|_| windows.sides.contains(&way)));
                let window = HexPattern { centre: map.tiles[centre], around: next.map(|next| Some(map.tiles[next?])) };
                let sites = || next.into_iter().flatten().chain([centre]);
                sites().all(|other| other != site)
                    || sites().any(|other| exempt[other])
                    || patterns.iter().any(|pattern| pattern.covers(&window))
            };
            return grid.around(site, 1).all(is_allowed);
        }
        if self.allowed.is_empty() {
            self.list_allowed();
        }
        let is_allowed = |way: Option<Direction>, sites: &[usize]| {
            sites.iter().any(|&site| exempt[site])
                || self.allowed.contains(&(way, sites.iter().map(|&site| map.tiles[site]).collect()))
        };
        let footprint = self.rules.footprint();
        if footprint == [1; 3] {
            let mut ways = grid.directions().iter();
            return ways.all(|&way| grid.neighbour(site, way).is_none_or(|next| is_allowed(Some(way), &[site, next])));
        }
        let offsets = Map { size: footprint, tiles: Vec::new() }.positions();
        offsets.clone().all(|own| {
            let shift = |offset: [usize; 3]| std::array::from_fn(|axis| offset[axis] as isize - own[axis] as isize);
            let sites = offsets.clone().map(|offset| grid.shifted(grid.position(site), shift(offset)));
            sites.collect::<Option<Vec<_>>>().is_none_or(|sites| is_allowed(None, &sites))
        })
    }

    fn list_allowed(&mut self) {
        let rules = &self.rules;
        for value in 0..rules.values() {
            let tiles = rules.tiles_of(value);
            let &[tile] = tiles else {
                self.allowed.insert((None, tiles.to_vec()));
                continue;
            };
            for &way in rules.directions() {
                let pairs = rules.neighbours(value, way).map(|other| (Some(way), vec![tile, rules.tiles_of(other)[0]]));
                self.allowed.extend(pairs);
            }
        }
    }
}

//! What `forbid` and negative samples ask of a level that is kept. They are a newer word than the level is.

use wavemill_engine::{CellConstraint, Direction, Grid, Plan, Solver, Status, TileId};

use super::edits::{self, Exclusion};
use crate::base::Result;
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::model::rule_check::RuleCheck;
use crate::model::{Figure, Model, StatedRules};

/// The most rings of cells round what is forbidden that are solved again with it.
const MAX_RINGS: usize = 6;
/// A trial of what is freed gives up after these steps, and those that its sites add.
const TRIAL_STEPS: u64 = 50_000;
const TRIAL_STEPS_PER_SITE: u64 = 40;

type Forbids<'a> = Box<dyn Fn(TileId, Direction, TileId) -> bool + 'a>;

/// The pairs and figures that no map may hold.
pub struct Forbidden<'a> {
    model: &'a Model,
    grid: Grid,
    forbids: Forbids<'a>,
    figures: &'a [Figure],
}

impl<'a> Forbidden<'a> {
    /// `None` if the rules have no exceptions.
    pub fn new(model: &'a Model, grid: Grid) -> Result<Option<Self>> {
        let StatedRules::Excepted { exceptions, .. } = &model.stated else { return Ok(None) };
        Ok(Some(Self { model, grid, forbids: Box::new(model.forbids(exceptions)?), figures: &exceptions.figures }))
    }

    /// Frees the cells that hold something forbidden, and the fewest rings round them with which a map is found.
    pub fn free(&self, tiles: &mut [Option<TileId>], rule_check: &RuleCheck, constraints: &ConstraintSet) {
        let mut is_freed = self.offenders(tiles);
        if !is_freed.contains(&true) {
            return;
        }
        let offenders = is_freed.clone();
        let kept = |is_freed: &[bool]| -> Vec<Option<TileId>> {
            tiles.iter().zip(is_freed).map(|(&tile, &is_freed)| if is_freed { None } else { tile }).collect()
        };
        for _ in 0..=MAX_RINGS {
            let trial = kept(&is_freed);
            if self.has_map(&trial, rule_check, constraints) {
                tiles.copy_from_slice(&trial);
                return;
            }
            let grown = |site| self.grid.around(site, 1).any(|near| is_freed[near]);
            is_freed = (0..tiles.len()).map(grown).collect();
        }
        // The jobs will say where they fail.
        let least = kept(&offenders);
        tiles.copy_from_slice(&least);
    }

    /// For each site, whether it is part of a forbidden pair or figure.
    fn offenders(&self, tiles: &[Option<TileId>]) -> Vec<bool> {
        let mut offends = vec![false; tiles.len()];
        for (site, &tile) in tiles.iter().enumerate() {
            let Some(tile) = tile else { continue };
            for &way in self.grid.directions() {
                let next = self.grid.neighbour(site, way).and_then(|next| tiles[next]);
                offends[site] |= next.is_some_and(|next| (self.forbids)(tile, way, next));
            }
            let holds = |(site, named): &(usize, Vec<TileId>)| tiles[*site].is_some_and(|tile| named.contains(&tile));
            offends[site] |= self.figures_through(site, tile).any(|figure| figure.iter().all(holds));
        }
        offends
    }

    /// Each way to lay a figure so that it has this tile at this site.
    fn figures_through(&self, site: usize, tile: TileId) -> impl Iterator<Item = Exclusion> {
        let lay = move |figure: &Figure, own: [usize; 3]| {
            let place = |(offset, tiles): &([usize; 3], Vec<TileId>)| {
                let shift = [0, 1, 2].map(|axis| offset[axis] as isize - own[axis] as isize);
                Some((self.grid.shifted(self.grid.position(site), shift)?, tiles.clone()))
            };
            figure.cells.iter().map(place).collect::<Option<Exclusion>>()
        };
        self.figures.iter().flat_map(move |figure| {
            let matching = figure.cells.iter().filter(move |(_, tiles)| tiles.contains(&tile));
            matching.filter_map(move |(own, _)| lay(figure, *own))
        })
    }

    /// What may not stand round this tile at this site.
    pub fn round(&self, site: usize, tile: TileId) -> Vec<Exclusion> {
        let pairs = edits::beside(self.model, &self.grid, site, tile, |way, next| (self.forbids)(tile, way, next));
        pairs.into_iter().chain(self.figures_through(site, tile)).collect()
    }

    /// Whether a short search fills the free sites, under the rules and the limits on single cells.
    fn has_map(&self, tiles: &[Option<TileId>], rule_check: &RuleCheck, constraints: &ConstraintSet) -> bool {
        let mut problem = self.model.problem(self.grid);
        let limits = constraints.list.iter().filter(|limit| matches!(limit.kind, ConstraintKind::Allow { .. }));
        constraints.apply_only(limits, self.model, &mut problem);
        problem.search.filler = None;
        problem.search.budget = Some(TRIAL_STEPS + TRIAL_STEPS_PER_SITE * tiles.len() as u64);

        let is_broken = edits::broken_sites(&self.model.rules, rule_check, &self.grid, tiles);
        let mut sites_of = vec![Vec::new(); self.model.tileset.tiles.len()];
        for (site, &tile) in tiles.iter().enumerate() {
            match tile {
                Some(_) if is_broken[site] => problem.void.get_or_insert_default().0.push(site),
                Some(tile) => sites_of[usize::from(tile)].push(site),
                None => {}
            }
        }
        for (tile, sites) in (0..).zip(sites_of) {
            problem.limits.push(CellConstraint::Tiles { sites, tiles: vec![tile] });
        }
        Plan::new(problem).is_ok_and(|plan| Solver::new(plan).solve(0).status == Status::Solved)
    }
}

//! Edits by hand: the cells of a level that break the rules, and what still may not stand beside them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::constraints::{Conflict, Constraint};
use wavemill_engine::{Direction, Grid, Rules, TileId, TileMask, Wave};

use crate::model::Model;
use crate::model::rule_check::RuleCheck;

/// Sites that may not all hold one of their tiles.
pub type Exclusion = Vec<(usize, Vec<TileId>)>;

/// The sites of tiles and patterns that the rules lack, and a few that between them touch every such pair.
pub fn broken_sites(rules: &Rules, rule_check: &RuleCheck, grid: &Grid, tiles: &[Option<TileId>]) -> Vec<bool> {
    let faults = rule_check.faults(grid, &|site| tiles[site]);
    let mut fault_counts = vec![0u32; tiles.len()];
    for &site in faults.iter().flatten() {
        fault_counts[site] += 1;
    }
    let is_foreign = foreign_sites(rules, tiles);
    let mut is_broken = is_foreign.clone();
    // Patterns of hexagons must agree even on a cell that is exempt, so none that holds a fault may stand.
    for centre in rule_check.faulty_centres(grid, &|site| tiles[site]) {
        is_broken[centre] = true;
    }
    for sites in faults {
        if !rule_check.has_pairs() && !sites.iter().any(|&site| is_foreign[site]) {
            // With one cell left out, the rest of a pattern may still fit none.
            sites.iter().for_each(|&site| is_broken[site] = true);
        } else if !sites.iter().any(|&site| is_broken[site]) {
            // An edited cell lies in more faults than its neighbours do.
            let worst = sites.iter().copied().max_by_key(|&site| fault_counts[site]);
            is_broken[worst.expect("a fault has sites")] = true;
        }
    }
    is_broken
}

/// Whether each site holds a tile that no rule knows.
pub fn foreign_sites(rules: &Rules, tiles: &[Option<TileId>]) -> Vec<bool> {
    let placeable: FxHashSet<TileId> = (0..rules.values()).flat_map(|value| rules.tiles_of(value)).copied().collect();
    tiles.iter().map(|tile| tile.is_some_and(|tile| !placeable.contains(&tile))).collect()
}

/// For each side of this tile at this site, the neighbours that are `excluded` there.
pub fn beside(
    model: &Model,
    grid: &Grid,
    site: usize,
    tile: TileId,
    excluded: impl Fn(Direction, TileId) -> bool,
) -> Vec<Exclusion> {
    let mut exclusions = Vec::new();
    for &way in grid.directions() {
        let tiles: Vec<TileId> = model.tileset.iter().map(|(id, _)| id).filter(|&id| excluded(way, id)).collect();
        if let Some(next) = grid.neighbour(site, way)
            && !tiles.is_empty()
        {
            exclusions.push(vec![(site, vec![tile]), (next, tiles)]);
        }
    }
    exclusions
}

/// The neighbours with which a large tile would be cut at this site, other than those that are kept there.
pub fn cutting(
    model: &Model,
    rule_check: &RuleCheck,
    grid: &Grid,
    tiles: &[Option<TileId>],
    site: usize,
) -> Vec<Exclusion> {
    let Some(tile) = tiles[site] else { return Vec::new() };
    beside(model, grid, site, tile, |way, next| {
        let is_joint = model.tileset.joins(tile, way) || model.tileset.joins(next, way.opposite());
        let is_kept = grid.neighbour(site, way).is_some_and(|other| tiles[other] == Some(next));
        is_joint && !is_kept && !rule_check.allows(tile, way, next)
    })
}

/// An [`Exclusion`] as the wave reads it.
type MaskedExclusion = Vec<(usize, Arc<TileMask>)>;

/// The constraint that holds exclusions where the rules do not reach.
#[derive(Clone)]
pub struct Exclusions {
    list: Arc<[MaskedExclusion]>,
    /// The places in `list` that name each site.
    by_site: Arc<FxHashMap<usize, Vec<usize>>>,
}

impl Exclusions {
    pub fn new(rules: &Rules, exclusions: &[Exclusion]) -> Self {
        let mut masks = FxHashMap::<&[TileId], Arc<TileMask>>::default();
        let mut by_site = FxHashMap::<usize, Vec<usize>>::default();
        let mut list = vec![Vec::new(); exclusions.len()];
        for (index, exclusion) in exclusions.iter().enumerate() {
            for (site, tiles) in exclusion {
                let mask = masks.entry(tiles).or_insert_with(|| Arc::new(rules.mask(tiles.iter().copied())));
                list[index].push((*site, mask.clone()));
                by_site.entry(*site).or_default().push(index);
            }
        }
        Self { list: list.into(), by_site: Arc::new(by_site) }
    }

    /// Once all sites but one must hold their tiles, that one may not.
    fn enforce(&self, wave: &mut Wave, index: usize) -> Result<(), Conflict> {
        let exclusion = &self.list[index];
        let mut open = exclusion.iter().filter(|(site, tiles)| !wave.must(*site, tiles));
        match (open.next(), open.next()) {
            (Some((site, tiles)), None) => wave.ban(*site, tiles),
            (Some(_), Some(_)) => Ok(()),
            (None, _) => Err(Conflict::at(exclusion[exclusion.len() - 1].0)),
        }
    }
}

impl Constraint for Exclusions {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (0..self.list.len()).try_for_each(|index| self.enforce(wave, index))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        let mut touched = changed.iter().filter_map(|&site| self.by_site.get(&(site as usize))).flatten();
        touched.try_for_each(|&index| self.enforce(wave, index))
    }
}

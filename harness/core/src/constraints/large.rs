//! What keeps a large tile whole where its rules cannot, and makes constraints take it as one.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::constraints::{Conflict, Constraint};
use wavemill_engine::{Direction, Grid, Rules, TileId, TileMask, Wave};

use super::{ConstraintKind, ResolvedConstraint};
use crate::base::numbers::gcd;
use crate::tiles::{Tile, Tileset};

/// For each side, a ban on the parts that would need a cell past the map's edge or outside its mask.
pub fn edge_limits(tileset: &Tileset, grid: &Grid, outside: &[usize]) -> Vec<ResolvedConstraint> {
    let is_void = |site: usize| outside.binary_search(&site).is_ok();
    let mut limits = Vec::new();
    for &side in grid.directions() {
        let tiles: Vec<TileId> = tileset.iter().map(|(id, _)| id).filter(|&id| !tileset.joins(id, side)).collect();
        if tiles.len() == tileset.tiles.len() {
            continue;
        }
        let is_last = |&site: &usize| !is_void(site) && grid.neighbour(site, side).is_none_or(is_void);
        let sites: Vec<usize> = (0..grid.sites()).filter(is_last).collect();
        if !sites.is_empty() {
            let label = format!("whole tiles at the {} edge", side.name());
            limits.push(ResolvedConstraint { label, kind: ConstraintKind::Allow { sites, tiles } });
        }
    }
    limits
}

/// The tiles, with each large tile among them standing as its first part alone.
pub fn first_parts(tileset: &Tileset, mut tiles: Vec<TileId>) -> Vec<TileId> {
    let part = |tile: TileId| tileset[tile].part.as_ref();
    let wholes: FxHashSet<&str> =
        tiles.iter().filter_map(|&tile| part(tile)).filter(|part| part.is_first()).map(|part| &*part.whole).collect();
    tiles.retain(|&tile| part(tile).is_none_or(|part| part.is_first() || !wholes.contains(&*part.whole)));
    tiles
}

/// The tiles, with every other part of the large tiles that they are parts of.
pub fn all_parts(tileset: &Tileset, tiles: &[TileId]) -> Vec<TileId> {
    let wholes: FxHashSet<&str> = tiles.iter().filter_map(|&tile| Some(&*tileset[tile].part.as_ref()?.whole)).collect();
    let parts = tileset.parts().filter(|(_, part)| wholes.contains(&*part.whole));
    let mut all: Vec<TileId> = parts.map(|(id, _)| id).chain(tiles.iter().copied()).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// The number that the cells which hold these tiles always come to a multiple of.
pub fn cells_at_a_time(tileset: &Tileset, tiles: &[TileId]) -> usize {
    let whole = |tile: TileId| tileset[tile].part.as_ref().map(|part| &part.whole);
    let placed_together = tiles.chunk_by(|&a, &b| whole(a).is_some() && whole(a) == whole(b));
    placed_together.map(<[TileId]>::len).fold(0, gcd).max(1)
}

/// For each tile, its offset in the tile that it is a part of, and that tile's size. Empty if none of `tiles` is a part.
pub fn extents(tileset: &Tileset, tiles: &[TileId]) -> Vec<[[usize; 3]; 2]> {
    if tiles.iter().all(|&tile| tileset[tile].part.is_none()) {
        return Vec::new();
    }
    let extent = |tile: &Tile| tile.part.as_ref().map_or([[0; 3], [1; 3]], |part| [part.offset, part.size]);
    tileset.tiles.iter().map(extent).collect()
}

/// The filler may stand beside anything under the rules. This keeps it from standing in for a part.
#[derive(Clone)]
pub struct NoFilledParts {
    /// For each side, the parts whose large tile goes on past it.
    joining: Vec<(Direction, Arc<TileMask>)>,
}

impl NoFilledParts {
    pub fn new(tileset: &Tileset, rules: &Rules, grid: &Grid) -> Self {
        let joining = |side| rules.mask(tileset.parts().filter(|(_, part)| part.joins(side)).map(|(id, _)| id));
        Self { joining: grid.directions().iter().map(|&side| (side, Arc::new(joining(side)))).collect() }
    }

    fn check_site(&self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let is_filled = |wave: &Wave, site: usize| !wave.is_void(site) && wave.values(site).next().is_none();
        for (side, parts) in &self.joining {
            if wave.grid().neighbour(site, *side).is_some_and(|next| is_filled(wave, next)) {
                wave.ban(site, parts)?;
            }
            if is_filled(wave, site)
                && let Some(before) = wave.grid().neighbour(site, side.opposite())
            {
                wave.ban(before, parts)?;
            }
        }
        Ok(())
    }
}

impl Constraint for NoFilledParts {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (0..wave.grid().sites()).try_for_each(|site| self.check_site(wave, site))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        changed.iter().try_for_each(|&site| self.check_site(wave, site as usize))
    }
}

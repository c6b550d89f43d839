//! Turning constraints into the engine's limits, zones and constraints.

mod weights;

use std::sync::Arc;

use wavemill_engine::constraints::{Connect, Count, Mirror, NoDeadEnds, NoLoops, Passage, Route, Run, Spacing};
use wavemill_engine::{CellConstraint, Problem, TileId};

use self::weights::Factor;
use super::{ConstraintKind, ConstraintSet, End, ResolvedConstraint, large};
use crate::model::Model;

impl ConstraintSet {
    /// Adds the mask, the filler and every constraint to a problem.
    pub fn apply(&self, model: &Model, problem: &mut Problem) {
        self.apply_only(&self.list, model, problem);
    }

    /// Adds the mask, the filler and these constraints alone, to find out which cannot stand together.
    pub(crate) fn apply_only<'a>(
        &self,
        chosen: impl IntoIterator<Item = &'a ResolvedConstraint>,
        model: &Model,
        problem: &mut Problem,
    ) {
        (problem.void, problem.search.filler) = (self.void.clone(), self.filler);
        model.follow_outline(problem);
        let (rules, grid) = (&model.rules, problem.grid);
        let passage = || {
            let walkable = model.tileset.iter().filter(|(_, tile)| tile.walkable);
            Passage::new(rules, &walkable.map(|(id, tile)| (id, tile.opens)).collect::<Vec<_>>())
        };
        let mut factors = Vec::new();
        let mut counts = Vec::new();
        let mut mirrors = Vec::new();
        let constraints = &mut problem.constraints;
        for constraint in chosen {
            match &constraint.kind {
                ConstraintKind::Allow { sites, tiles } => {
                    problem.limits.push(CellConstraint::Tiles { sites: sites.clone(), tiles: tiles.clone() });
                }
                ConstraintKind::Weight { sites, tiles, factor } => {
                    factors.push(Factor { sites, tiles, factor: *factor })
                }
                ConstraintKind::Connect => constraints.push(Arc::new(Connect::new(passage()))),
                ConstraintKind::NoLoops => constraints.push(Arc::new(NoLoops::new(rules, &grid, passage()))),
                ConstraintKind::NoDeadEnds => constraints.push(Arc::new(NoDeadEnds::new(rules, passage()))),
                ConstraintKind::Count { tiles, min, max } => counts.push((tiles.clone(), *min, *max)),
                ConstraintKind::Run { tiles, longest, axes } => {
                    constraints.push(Arc::new(Run::new(rules, tiles, *longest, *axes)))
                }
                ConstraintKind::Spacing { tiles: [first, second], distance } => {
                    let extents = large::extents(&model.tileset, &[&first[..], second].concat());
                    constraints
                        .push(Arc::new(Spacing::new(rules, first, second, *distance).with_large_tiles(&extents)));
                }
                ConstraintKind::Mirror { axis, images } => {
                    constraints.push(Arc::new(Mirror::new(rules, &grid, *axis, images)));
                    mirrors.push((*axis, images));
                }
                ConstraintKind::Path(ends) => {
                    let (mut sites, mut all_tiles) = (Vec::new(), Vec::new());
                    for end in ends {
                        match end {
                            End::Site(site) => sites.push(*site),
                            End::Tiles(tiles) => {
                                all_tiles.extend(tiles);
                                counts.push((tiles.clone(), 1, usize::MAX));
                            }
                        }
                    }
                    constraints.push(Arc::new(Route::new(rules, passage(), &sites, &all_tiles)));
                }
            }
        }
        if self.filler.is_some() && model.tileset.parts().next().is_some() {
            constraints.push(Arc::new(large::NoFilledParts::new(&model.tileset, rules, &grid)));
        }
        constraints.extend(self.aims.base.as_ref().and_then(|base| base.constraint(rules)));
        let kinds = model.tileset.tiles.len() - usize::from(self.void.is_some());
        let cells = self.cells(&grid);
        if rules.weights().contains(&0.0) {
            for (axis, images) in mirrors {
                mirror_limits(axis, images, problem);
            }
            for (tiles, ..) in counts.iter().filter(|(_, min, _)| *min > 0) {
                weights::admit(&large::all_parts(&model.tileset, tiles), problem);
            }
            weights::admit_large(&model.tileset, problem);
        }
        weights::scale(&factors, model.tileset.tiles.len(), cells, problem);
        counts.extend(hopeless_count(&counts, kinds, cells));
        for (tiles, min, max) in counts {
            problem.constraints.push(Arc::new(Count::new(&problem.rules, &tiles, min..=max)));
        }
    }
}

/// Some tiles, and the fewest and most cells that may hold them.
type Bounded = (Vec<TileId>, usize, usize);

/// A count that the others imply and that no map meets. With it, the search proves at once what it
/// would never find out by trying maps.
fn hopeless_count(counts: &[Bounded], kinds: usize, cells: usize) -> Option<Bounded> {
    let (mut union, mut least, mut most) = (Vec::new(), 0usize, 0usize);
    for (tiles, min, max) in counts {
        let holds_these = |other: &&Bounded| tiles.iter().all(|tile| other.0.contains(tile));
        if let Some((.., ceiling)) = counts.iter().filter(holds_these).find(|(.., ceiling)| ceiling < min) {
            return Some((tiles.clone(), *min, *ceiling));
        } else if !tiles.iter().any(|tile| union.contains(tile)) {
            union.extend(tiles);
            (least, most) = (least.saturating_add(*min), most.saturating_add(*max));
        }
    }
    (least > cells || union.len() == kinds && most < cells).then_some((union, least, most))
}

/// Adds the mirror image of each limit on tiles. The mirror implies it, but only a limit can place a tile of weight 0.
fn mirror_limits(axis: usize, images: &[TileId], problem: &mut Problem) {
    let grid = problem.grid;
    let is_void = |site: &usize| problem.void.as_ref().is_some_and(|(void, _)| void.binary_search(site).is_ok());

    let mut mirrored = Vec::new();
    for limit in &problem.limits {
        if let CellConstraint::Tiles { sites, tiles } = limit {
            let sites =
                sites.iter().filter(|site| !is_void(site)).filter_map(|&site| grid.mirrored(site, axis)).collect();
            let tiles = tiles.iter().map(|&tile| images[usize::from(tile)]).collect();
            mirrored.push(CellConstraint::Tiles { sites, tiles });
        }
    }
    problem.limits.extend(mirrored);
}

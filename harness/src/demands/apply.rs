//! Turning demands into the engine's limits, zones and constraints.

use std::sync::Arc;

use indexmap::IndexSet;
use wavemill_engine::constraints::{Connect, Count, Mirror, Passage, Route, Run, Spacing};
use wavemill_engine::{Limit, Pick, Problem, TileId, Zone};

use super::{Demand, Demands, End, Kind};
use crate::model::{Model, weight_factor};

impl Demands {
    /// Adds the mask, the filler and every demand to a problem.
    pub fn apply(&self, model: &Model, problem: &mut Problem) {
        self.apply_only(&self.list, model, problem);
    }

    /// Adds the mask, the filler and these demands alone, to find out which cannot stand together.
    pub(crate) fn apply_only<'a>(
        &self,
        demands: impl IntoIterator<Item = &'a Demand>,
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
        let (mut weights, mut counts, constraints) = (Vec::new(), Vec::new(), &mut problem.constraints);
        for demand in demands {
            match &demand.kind {
                Kind::Limit { sites, tiles } => {
                    problem.limits.push(Limit::Tiles { sites: sites.clone(), tiles: tiles.clone() });
                }
                Kind::Weight { sites, tiles, factor } => weights.push((&sites[..], &tiles[..], *factor)),
                Kind::Connect => constraints.push(Arc::new(Connect::new(&grid, passage()))),
                Kind::Count { tiles, min, max } => counts.push((tiles.clone(), *min, *max)),
                Kind::Run { tiles, longest, axes } => {
                    constraints.push(Arc::new(Run::new(rules, tiles, *longest, *axes)))
                }
                Kind::Spacing { tiles: [first, second], distance } => {
                    constraints.push(Arc::new(Spacing::new(rules, first, second, *distance)));
                }
                Kind::Mirror { axis, images } => constraints.push(Arc::new(Mirror::new(rules, &grid, *axis, images))),
                Kind::Path(ends) => {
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
        let kinds = model.tileset.tiles.len() - usize::from(self.void.is_some());
        counts.extend(hopeless_count(&counts, kinds, self.cells(&grid)));
        for (tiles, min, max) in counts {
            constraints.push(Arc::new(Count::new(rules, &tiles, min..=max)));
        }
        add_zones(&weights, model, problem);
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

/// Adds a zone for each way in which the areas overlap. Where they do, their factors multiply.
fn add_zones(areas: &[(&[usize], &[TileId], f64)], model: &Model, problem: &mut Problem) {
    if areas.is_empty() {
        return;
    }
    // Zone k + 1 is an earlier zone with one more area laid over it, and zone 0 is the rest of the map.
    let (mut zone_of, mut zones) = (vec![0; problem.grid.sites()], IndexSet::new());
    for (area, (sites, ..)) in areas.iter().enumerate() {
        for run in sites.chunk_by(|&a, &b| zone_of[a] == zone_of[b]).collect::<Vec<_>>() {
            let zone = zones.insert_full((zone_of[run[0]], area)).0 + 1;
            run.iter().for_each(|&site| zone_of[site] = zone);
        }
    }
    let mut members = vec![Vec::new(); zones.len() + 1];
    zone_of.iter().enumerate().for_each(|(site, &zone)| members[zone].push(site));
    for (mut zone, sites) in members.into_iter().enumerate().skip(1).filter(|(_, sites)| !sites.is_empty()) {
        let mut factors = vec![1.0f64; model.tileset.tiles.len()];
        while zone > 0 {
            let (below, area) = zones[zone - 1];
            let (_, tiles, factor) = areas[area];
            for &tile in tiles {
                factors[usize::from(tile)] = (factors[usize::from(tile)] * factor).clamp(1e-100, 1e100);
            }
            zone = below;
        }
        let weights = model.rules.weights().iter().enumerate().map(|(value, &weight)| {
            let weight = if problem.search.pick == Pick::Uniform { 1.0 } else { weight };
            weight * weight_factor(model.rules.tiles_of(value), &factors)
        });
        problem.zones.push(Zone { sites, weights: weights.collect() });
    }
}

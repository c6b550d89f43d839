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
    pub fn apply_only<'a>(&self, demands: impl IntoIterator<Item = &'a Demand>, model: &Model, problem: &mut Problem) {
        (problem.void, problem.search.filler) = (self.void.clone(), self.filler);
        let (rules, grid) = (&model.rules, problem.grid);
        let passage = || {
            let walkable = model.tileset.iter().filter(|(_, tile)| tile.walkable);
            Passage::new(rules, &walkable.map(|(id, tile)| (id, tile.opens)).collect::<Vec<_>>())
        };
        let (mut weights, constraints) = (Vec::new(), &mut problem.constraints);
        for demand in demands {
            match &demand.kind {
                Kind::Limit { sites, tiles } => {
                    problem.limits.push(Limit::Tiles { sites: sites.clone(), tiles: tiles.clone() });
                }
                Kind::Weight { sites, tiles, factor } => weights.push((&sites[..], &tiles[..], *factor)),
                Kind::Connect => constraints.push(Arc::new(Connect::new(&grid, passage()))),
                Kind::Count { tiles, min, max } => constraints.push(Arc::new(Count::new(rules, tiles, *min..=*max))),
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
                                constraints.push(Arc::new(Count::new(rules, tiles, 1..=usize::MAX)));
                            }
                        }
                    }
                    constraints.push(Arc::new(Route::new(rules, passage(), &sites, &all_tiles)));
                }
            }
        }
        add_zones(&weights, model, problem);
    }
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

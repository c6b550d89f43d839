//! What constraints do to the weights of a problem.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use wavemill_engine::{CellConstraint, Pick, Problem, Rules, TileId, Zone};

use crate::constraints::large::all_parts;
use crate::model::weight_factor;
use crate::tiles::Tileset;

/// The bounds of a product of factors, which keep every weight finite and above 0.
const MIN_FACTOR: f64 = 1e-100;
const MAX_FACTOR: f64 = 1e100;
/// The share of all weight that a counted tile of weight 0 gets: too little to be chosen unless the count steers to it.
const COUNTED_SHARE: f64 = 1e-6;

/// A factor on some tiles' weights at some sites.
#[derive(Clone, Copy)]
pub struct Factor<'a> {
    pub sites: &'a [usize],
    pub tiles: &'a [TileId],
    pub factor: f64,
}

/// Lets the search place `tiles`, of which a count needs some, if all have weight 0.
pub fn admit(tiles: &[TileId], problem: &mut Problem) {
    let rules = &problem.rules;
    let choosable = (0..rules.values()).filter(|&value| rules.weights()[value] > 0.0);
    let usual: FxHashSet<TileId> = choosable.flat_map(|value| rules.tiles_of(value)).copied().collect();
    if tiles.iter().any(|tile| usual.contains(tile)) {
        return;
    }
    let holds_only_these_besides = |value: &usize| {
        let own = rules.tiles_of(*value);
        own.iter().any(|tile| tiles.contains(tile))
            && own.iter().all(|tile| tiles.contains(tile) || usual.contains(tile))
    };
    let admitted: Vec<usize> = (0..rules.values()).filter(holds_only_these_besides).collect();
    let mut weights = rules.weights().to_vec();
    let total: f64 = weights.iter().sum();
    for &value in &admitted {
        weights[value] = if total > 0.0 { total * COUNTED_SHARE / admitted.len() as f64 } else { 1.0 };
    }
    set_weights(weights, problem);
}

/// Lets a large tile of weight 0 stand where a limit leaves nothing else. The solver would allow only
/// the part that is asked for, so the tile gets a little weight, and is banned away from those sites.
pub fn admit_large(tileset: &Tileset, problem: &mut Problem) {
    if tileset.parts().next().is_none() {
        return;
    }
    let is_weightless =
        |tile: &TileId| problem.rules.weights().get(usize::from(*tile)).is_none_or(|&weight| weight == 0.0);
    let mut asked: Vec<(&[usize], Vec<TileId>)> = Vec::new();
    for limit in &problem.limits {
        if let CellConstraint::Tiles { sites, tiles } = limit
            && tiles.iter().all(is_weightless)
        {
            asked.push((sites, all_parts(tileset, tiles)));
        }
    }
    let mut admitted = Vec::new();
    let mut bans = Vec::new();
    for (first, part) in tileset.parts().filter(|(_, part)| part.is_first()) {
        let sites = asked.iter().filter(|(_, tiles)| tiles.contains(&first)).flat_map(|(sites, _)| sites.iter());
        let reach = part.size.into_iter().max().unwrap_or(1) - 1;
        let near: FxHashSet<usize> = sites.flat_map(|&site| problem.grid.around(site, reach)).collect();
        if !near.is_empty() {
            admitted.push(first);
            let sites = (0..problem.grid.sites()).filter(|site| !near.contains(site)).collect();
            let tiles = tileset.iter().map(|(id, _)| id).filter(|&id| id != first).collect();
            bans.push(CellConstraint::Tiles { sites, tiles });
        }
    }
    if !admitted.is_empty() {
        problem.limits.extend(bans);
        admit(&all_parts(tileset, &admitted), problem);
    }
}

/// Multiplies weights by the factors. One for all of the map's `cells` changes the rules' own weights,
/// by which cells are also ranked, just as a weight in a recipe does.
pub fn scale(factors: &[Factor<'_>], tile_count: usize, cells: usize, problem: &mut Problem) {
    // A uniform pick ignores the rules' weights, so there only a zone has any effect.
    let is_uniform = problem.search.pick == Pick::Uniform;
    let (everywhere, areas): (Vec<Factor>, Vec<Factor>) =
        factors.iter().partition(|factor| factor.sites.len() == cells && !is_uniform);
    if !everywhere.is_empty() {
        for zone in &mut problem.zones {
            zone.weights = scaled(&zone.weights, &everywhere, tile_count, &problem.rules);
        }
        set_weights(scaled(problem.rules.weights(), &everywhere, tile_count, &problem.rules), problem);
    }
    if !areas.is_empty() {
        add_zones(&areas, tile_count, problem);
    }
}

fn scaled(weights: &[f64], factors: &[Factor<'_>], tile_count: usize, rules: &Rules) -> Vec<f64> {
    let mut by_tile = vec![1.0f64; tile_count];
    for factor in factors {
        for &tile in factor.tiles {
            let product = &mut by_tile[usize::from(tile)];
            *product = (*product * factor.factor).clamp(MIN_FACTOR, MAX_FACTOR);
        }
    }
    (0..weights.len()).map(|value| weights[value] * weight_factor(rules.tiles_of(value), &by_tile)).collect()
}

fn set_weights(weights: Vec<f64>, problem: &mut Problem) {
    let rules = Rules::clone(&problem.rules).with_weights(weights);
    problem.rules = Arc::new(rules.expect("bounded factors keep weights finite"));
}

/// Adds a zone for each way in which the areas overlap each other and the problem's own zones.
fn add_zones(areas: &[Factor<'_>], tile_count: usize, problem: &mut Problem) {
    // Number 0 is the rest of the map, and the problem's own zones follow. Each number from
    // `first_new` on is an earlier one with one more area laid over it.
    let first_new = problem.zones.len() + 1;
    let mut zone_of = vec![0; problem.grid.sites()];
    for (index, zone) in problem.zones.iter().enumerate() {
        for &site in &zone.sites {
            zone_of[site] = index + 1;
        }
    }
    let mut layers = IndexSet::new();
    for (index, area) in areas.iter().enumerate() {
        for &site in area.sites {
            zone_of[site] = first_new + layers.insert_full((zone_of[site], index)).0;
        }
    }
    let mut members = vec![Vec::new(); layers.len()];
    for (site, zone) in zone_of.into_iter().enumerate().filter(|&(_, zone)| zone >= first_new) {
        members[zone - first_new].push(site);
    }

    let rules = &problem.rules;
    let usual = if problem.search.pick == Pick::Uniform { vec![1.0; rules.values()] } else { rules.weights().to_vec() };
    for (layer, sites) in members.into_iter().enumerate().filter(|(_, sites)| !sites.is_empty()) {
        let mut factors = Vec::new();
        let mut zone = first_new + layer;
        while zone >= first_new {
            let (below, area) = layers[zone - first_new];
            factors.push(areas[area]);
            zone = below;
        }
        let base = if zone == 0 { &usual } else { &problem.zones[zone - 1].weights };
        let weights = scaled(base, &factors, tile_count, rules);
        problem.zones.push(Zone { sites, weights });
    }
}

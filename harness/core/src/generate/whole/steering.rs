//! Steering refinement by what the user said of the mix: shares, a guide, and weights by area.

use std::sync::Arc;

use wavemill_engine::refine::{Change, Cost};
use wavemill_engine::{CellConstraint, Grid, Map, Rules, TileId, Zone};

use crate::constraints::aims::{Aims, Guide, ShareAim, mean_distances};
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::model::{Model, weight_factor};

/// The cost of each cell by which a share is missed. It outweighs all that resemblance can gain by a cell.
const SHARE_COST: f64 = 3.0;
/// The cost of a tile that lies in a guide's region and belongs far from it.
const GUIDE_COST: f64 = 3.0;
/// A tile is that far from a region if in the sample it lies this many steps nearer to another.
const FAR_STEPS: f64 = 3.0;
/// The cells along a region's outline that are left to the search, in each try.
const GUIDE_MARGINS: [u8; 4] = [1, 2, 3, 5];
/// On the map's rim, the cells this far within a region hold only the tiles that the guide names.
const RIM_MARGIN: u8 = 3;
/// The cost of a cell that is solved again and gets its old tile back, unless that is the commonest.
const UNCHANGED_COST: f64 = 0.5;
/// Rounds of scaling, after which overlapping groups have all come near their shares.
const FITTING_ROUNDS: usize = 20;

/// A cost for each tile, which differs from zone to zone.
#[derive(Clone)]
struct ZoneCosts {
    zone_of: Arc<[Option<u16>]>,
    costs: Arc<[Vec<f64>]>,
}

/// The costs of a generator that depend only on how many of a tile there are, and where.
#[derive(Default)]
pub struct Steering {
    shares: Vec<ShareAim>,
    zones: Vec<ZoneCosts>,
    /// The shares that follow from the guide's regions.
    guided_shares: Vec<ShareAim>,
    tile_count: usize,
}

impl Steering {
    /// With `resembles`, a guide's region also takes the things that the sample has in such a region.
    pub fn new(aims: &Aims, constraints: &ConstraintSet, model: &Model, sites: usize, resembles: bool) -> Self {
        let tile_count = model.tileset.tiles.len();
        let mut steering = Self { shares: aims.shares.clone(), tile_count, ..Self::default() };
        if let Some(guide) = &aims.guide {
            let costs = guide_costs(guide, model, resembles);
            steering.guided_shares = guided_shares(guide, &costs, &model.tile_weights());
            steering.zones.push(ZoneCosts { zone_of: guide.region_of.clone().into(), costs: costs.into() });
        }
        let cells = sites - constraints.void.as_ref().map_or(0, |(void, _)| void.len());
        for constraint in &constraints.list {
            if let ConstraintKind::Weight { sites: area, tiles, factor } = &constraint.kind
                && area.len() < cells
            {
                let mut zone_of = vec![None; sites];
                area.iter().for_each(|&site| zone_of[site] = Some(0));
                let mut costs = vec![0.0; tile_count];
                tiles.iter().for_each(|&tile| costs[usize::from(tile)] = -libm::log(*factor));
                steering.zones.push(ZoneCosts { zone_of: zone_of.into(), costs: [costs].into() });
            }
        }
        steering
    }

    /// Whether there are shares or a guide. Weights by area alone are no reason to refine.
    pub fn has_aims(&self) -> bool {
        !self.shares.is_empty() || !self.guided_shares.is_empty()
    }

    /// Weights for the first search, which then already follows the guide roughly.
    pub fn guide_zones(&self, guide: &Guide, rules: &Rules) -> Vec<Zone> {
        let zone = |(sites, costs): (Vec<usize>, &Vec<f64>)| {
            let factors: Vec<f64> = costs.iter().map(|cost| libm::exp(-2.0 * cost)).collect();
            let weight = |value| rules.weights()[value] * weight_factor(rules.tiles_of(value), &factors);
            Zone { sites, weights: (0..rules.values()).map(weight).collect() }
        };
        guide.sites().into_iter().zip(self.zones[0].costs.iter()).map(zone).collect()
    }

    /// Limits that keep the inside of each region to the tiles that belong there, from the strictest to
    /// the loosest. Small changes cannot move a whole coast, so the search has to put it near its place.
    pub fn guide_limits(&self, guide: &Guide, grid: &Grid) -> Vec<Vec<CellConstraint>> {
        let depths = depths(guide, grid);
        let limit = |margin: u8, (sites, costs): (&Vec<usize>, &Vec<f64>)| CellConstraint::Tiles {
            sites: sites.iter().copied().filter(|&site| depths[site] >= margin).collect(),
            tiles: (0..).zip(costs).filter(|&(_, &cost)| cost < GUIDE_COST).map(|(tile, _)| tile).collect(),
        };
        let sites = guide.sites();
        let regions = || sites.iter().zip(self.zones[0].costs.iter());
        let inner = |margin: u8| regions().map(|region| limit(margin, region)).collect::<Vec<_>>();
        // Along the rim a tile needs no neighbours outside, so refinement would put all its spare ones there.
        let is_on_rim = |site: usize| grid.directions().iter().any(|&way| grid.neighbour(site, way).is_none());
        let rim = sites.iter().zip(&guide.regions).map(|(sites, tiles)| CellConstraint::Tiles {
            sites: sites.iter().copied().filter(|&site| depths[site] >= RIM_MARGIN && is_on_rim(site)).collect(),
            tiles: tiles.clone(),
        });
        let with_rim = GUIDE_MARGINS.map(|margin| inner(margin).into_iter().chain(rim.clone()).collect());
        with_rim.into_iter().chain(GUIDE_MARGINS.map(inner)).collect()
    }

    /// What each tile's amount has to be multiplied by for the mix to have the shares that are aimed at.
    pub fn factors(&self, amounts: &[f64]) -> Vec<f64> {
        let mut factors = vec![1.0; amounts.len()];
        let aims = self.guided_shares.iter().chain(&self.shares);
        for aim in std::iter::repeat_n(aims, FITTING_ROUNDS).flatten() {
            let amount = |tile: usize| amounts[tile] * factors[tile];
            let theirs: f64 = aim.tiles.iter().map(|&tile| amount(tile.into())).sum();
            let others = (0..amounts.len()).map(amount).sum::<f64>() - theirs;
            if theirs > 0.0 && others > 0.0 {
                let share = aim.share.clamp(1e-4, 1.0 - 1e-4);
                let factor = share / (1.0 - share) * others / theirs;
                aim.tiles.iter().for_each(|&tile| factors[usize::from(tile)] *= factor);
            }
        }
        factors
    }

    /// The costs of a map with this many cells inside its mask.
    pub fn costs(&self, map: &Map, cells: usize) -> Vec<Box<dyn Cost>> {
        let mut costs: Vec<Box<dyn Cost>> = Vec::new();
        for aim in &self.shares {
            let mut is_counted = vec![false; self.tile_count];
            aim.tiles.iter().for_each(|&tile| is_counted[usize::from(tile)] = true);
            let count = map.tiles.iter().filter(|&&tile| is_counted[usize::from(tile)]).count();
            costs.push(Box::new(ShareCost { is_counted, excess: count as f64 - aim.share * cells as f64 }));
        }
        for zones in &self.zones {
            costs.push(Box::new(zones.clone()));
        }
        costs
    }
}

/// How many steps each site lies within its region, up to the widest margin.
fn depths(guide: &Guide, grid: &Grid) -> Vec<u8> {
    let mut depths = vec![0u8; grid.sites()];
    for depth in 0..GUIDE_MARGINS[GUIDE_MARGINS.len() - 1] {
        for site in 0..grid.sites() {
            let is_inside = |next: usize| guide.region_of[next] == guide.region_of[site] && depths[next] >= depth;
            if depths[site] == depth
                && grid.directions().iter().filter_map(|&way| grid.neighbour(site, way)).all(is_inside)
            {
                depths[site] += 1;
            }
        }
    }
    depths
}

/// For each kind of region, the cost of each tile in it.
fn guide_costs(guide: &Guide, model: &Model, resembles: bool) -> Vec<Vec<f64>> {
    let tile_count = model.tileset.tiles.len();
    let distances = |tiles: &Vec<TileId>| match &model.learned {
        Some(learned) if resembles => mean_distances(learned, tiles, tile_count),
        _ => (0..tile_count as TileId).map(|tile| if tiles.contains(&tile) { 0.0 } else { f64::INFINITY }).collect(),
    };
    let distances: Vec<Vec<f64>> = guide.regions.iter().map(distances).collect();
    let is_named = |tile: usize| guide.regions.iter().any(|tiles| tiles.contains(&(tile as TileId)));
    let cost = |region: &Vec<f64>, tile: usize| {
        let nearest = distances.iter().map(|region| region[tile]).fold(f64::INFINITY, f64::min);
        if region[tile].is_infinite() || is_named(tile) && region[tile] > 0.0 {
            return GUIDE_COST;
        }
        GUIDE_COST * ((region[tile] - nearest) / FAR_STEPS).min(1.0)
    };
    distances.iter().map(|region| (0..tile_count).map(|tile| cost(region, tile)).collect()).collect()
}

/// The share of the map that the tiles at home in each kind of region get: its area, and their part of the free sites.
fn guided_shares(guide: &Guide, costs: &[Vec<f64>], weights: &[f64]) -> Vec<ShareAim> {
    let all_sites = guide.region_of.len() as f64;
    let free_share = guide.region_of.iter().filter(|region| region.is_none()).count() as f64 / all_sites;
    let home = |tile: usize| costs.iter().position(|costs| costs[tile] == 0.0);
    let aim = |(region, sites): (usize, &Vec<usize>)| {
        let tiles: Vec<TileId> =
            (0..weights.len() as TileId).filter(|&tile| home(tile.into()) == Some(region)).collect();
        let usual = tiles.iter().map(|&tile| weights[usize::from(tile)]).sum::<f64>() / weights.iter().sum::<f64>();
        ShareAim { tiles, share: sites.len() as f64 / all_sites + free_share * usual }
    };
    guide.sites().iter().enumerate().map(aim).collect()
}

impl Cost for ZoneCosts {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        let mut rise = 0.0;
        for change in changes {
            if let Some(zone) = self.zone_of[change.site] {
                let costs = &self.costs[usize::from(zone)];
                rise += costs[usize::from(change.to)] - costs[usize::from(change.from)];
            }
        }
        rise
    }

    fn undo(&mut self, _: &[Change]) {}
}

struct ShareCost {
    is_counted: Vec<bool>,
    /// The cells that the tiles have beyond their share.
    excess: f64,
}

impl ShareCost {
    fn gained(&self, changes: &[Change]) -> f64 {
        let counted = |tile: TileId| f64::from(self.is_counted[usize::from(tile)]);
        changes.iter().map(|change| counted(change.to) - counted(change.from)).sum()
    }
}

impl Cost for ShareCost {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        let before = self.excess.abs();
        self.excess += self.gained(changes);
        SHARE_COST * (self.excess.abs() - before)
    }

    fn undo(&mut self, changes: &[Change]) {
        self.excess -= self.gained(changes);
    }
}

/// Keeps what is solved again from coming back as it was.
#[derive(Clone)]
pub struct Unchanged {
    pub level: Arc<Map>,
    pub commonest: TileId,
}

impl Cost for Unchanged {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        let is_old = |site: usize, tile: TileId| f64::from(tile != self.commonest && self.level.tiles[site] == tile);
        UNCHANGED_COST
            * changes
                .iter()
                .map(|change| is_old(change.site, change.to) - is_old(change.site, change.from))
                .sum::<f64>()
    }

    fn undo(&mut self, _: &[Change]) {}
}

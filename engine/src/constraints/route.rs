//! A walk joins some sites, and every site that holds certain tiles.
//!
//! Left alone, the decided part of the map would push the [`Network`]'s witness ahead of it until it is
//! pinched against an edge. So the more often it has been cut, the more decisions are steered to spare it.

use std::sync::Arc;

use super::network::{Break, Network};
use super::walker::{self, Walker};
use super::{Conflict, Constraint, Passage};
use crate::{Rules, TileId, TileMask, Wave};

/// While ends may still be placed, those so far must have room in the map's sites divided by this.
const ROOM_DIVISOR: usize = 8;

/// A walk joins some sites, and every site that holds certain tiles. In 3D a walker must stand at each.
///
/// While such tiles may still be placed, walling the ends into a small part of the map counts as a
/// conflict that is not firm.
#[derive(Clone)]
pub struct Route {
    walker: Walker,
    fixed: Vec<usize>,
    /// The tiles that make a site an end, and all the others.
    tiles: Option<[Arc<TileMask>; 2]>,
    network: Network,
}

impl Route {
    /// The sites `fixed` are walkable, and a walk joins them and all sites that hold one of `tiles`.
    pub fn new(rules: &Rules, passage: Passage, fixed: &[usize], tiles: &[TileId]) -> Self {
        let others = (0..rules.values()).flat_map(|value| rules.tiles_of(value)).filter(|tile| !tiles.contains(tile));
        let masks = || [rules.mask(tiles.iter().copied()), rules.mask(others.copied())].map(Arc::new);
        Self {
            walker: Walker::new(passage),
            fixed: fixed.to_vec(),
            tiles: (!tiles.is_empty()).then(masks),
            network: Network::default(),
        }
    }

    fn is_end(&self, wave: &Wave, site: usize) -> bool {
        self.fixed.contains(&site) || self.tiles.as_ref().is_some_and(|[tiles, _]| wave.must(site, tiles))
    }

    fn take_in(&mut self, wave: &mut Wave, sites: impl Iterator<Item = usize>) -> Result<(), Conflict> {
        for site in sites {
            let (sides, is_end) = (self.walker.sides(wave, site), self.is_end(wave, site));
            if is_end && !sides.is_possible() {
                self.network.abandon();
                return Err(Conflict::at(site));
            }
            self.network.update(site, sides, is_end);
        }
        let [width, height, _] = wave.grid().size();
        let needs_room = self.tiles.is_some() && !wave.is_lenient();
        let min_room = if needs_room { (width * height).div_ceil(ROOM_DIVISOR) } else { 0 };
        self.network.rejoin(wave, min_room).map_err(|failure| match failure {
            Break::Cut { node, way } => self.walker.blocked(wave, node, way, true),
            Break::Confined { node, way } => self.walker.blocked(wave, node, way, false),
            Break::Stranded { node } => {
                Conflict { mend: self.tiles.as_ref().map(|[_, others]| others.clone()), ..Conflict::at(node) }
            }
        })
    }
}

impl Constraint for Route {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        self.fixed.iter().try_for_each(|&site| self.walker.require(wave, site))?;
        self.network.reset(self.walker.neighbours(wave.grid()));
        self.take_in(wave, 0..wave.grid().sites())
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        let grid = *wave.grid();
        self.take_in(wave, changed.iter().flat_map(|&site| walker::affected(&grid, site as usize)))
    }

    fn steers(&mut self) -> bool {
        self.network.cuts > 0
    }

    fn steer(&mut self, wave: &Wave, site: usize, odds: &mut [(usize, f64)]) {
        let strain = 1.0 + (8.0 * self.network.cuts as f64 / (self.network.length + 1) as f64).min(15.0);
        self.walker.spare(&self.network, wave, site, 1.0 / (strain * strain * strain), odds);
    }
}

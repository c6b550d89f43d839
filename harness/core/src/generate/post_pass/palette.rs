//! Which tiles the post-pass may put at each site.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{CellConstraint, Problem, TileId, TileMask};

use crate::constraints::{ConstraintSet, End};
use crate::model::Model;
use crate::tiles::Tile;

/// What a site's tile has to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passability {
    Any,
    /// Not walkable.
    Solid,
    /// Walkable, and open on these sides at least.
    Open(u8),
}

impl Passability {
    /// What keeps every walk over this tile, or keeps it solid. `sides` are those that walks use.
    pub fn of(tile: &Tile, sides: u8) -> Self {
        if tile.walkable { Self::Open(tile.opens & sides) } else { Self::Solid }
    }

    #[inline]
    pub fn is_met_by(self, tile: &Tile) -> bool {
        match self {
            Self::Any => true,
            Self::Solid => !tile.walkable,
            Self::Open(sides) => tile.walkable && tile.opens & sides == sides,
        }
    }

    /// Both targets, unless they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Open(these), Self::Open(those)) => Some(Self::Open(these | those)),
            (Self::Any, target) | (target, Self::Any) => Some(target),
            _ => (self == other).then_some(self),
        }
    }

    fn bit(self) -> u128 {
        match self {
            Self::Open(sides) => 1 << sides,
            Self::Solid => 1 << 64,
            Self::Any => 1 << 65,
        }
    }
}

/// The tiles allowed at some sites.
struct Class {
    /// In rising order.
    tiles: Vec<TileId>,
    /// A bit for each target that one of them meets.
    meets: u128,
}

/// The tiles allowed at each site. A tile that its own site's class lacks is never changed: it has
/// weight 0, is the end of a path, or is a part of a large tile.
pub struct Palette {
    model: Arc<Model>,
    sites: usize,
    filler: Option<TileId>,
    /// The job's own pins, sorted by site. They are never changed either.
    pins: Vec<(usize, TileId)>,
    pub weights: Vec<f64>,
    /// Empty while every site is of class 0.
    class_of: Vec<u32>,
    classes: Vec<Class>,
    masks: FxHashMap<(usize, Passability), Arc<TileMask>>,
}

impl Palette {
    pub fn new(model: &Arc<Model>, constraints: &ConstraintSet, problem: &Problem) -> Self {
        let tileset = &model.tileset;
        let weights = model.tile_weights();
        let ends = || constraints.paths().flatten();
        let is_end = |tile| ends().any(|end| matches!(end, End::Tiles(tiles) if tiles.contains(tile)));
        let ids: Vec<TileId> = tileset.iter().map(|(id, _)| id).collect();
        let is_usual = |tile: TileId| weights[usize::from(tile)] > 0.0 && tileset[tile].part.is_none();
        let usual = ids.iter().filter(|&tile| is_usual(*tile) && !is_end(tile)).copied().collect();
        let mut palette = Self {
            model: model.clone(),
            sites: problem.grid.sites(),
            filler: constraints.filler,
            pins: Vec::new(),
            weights,
            class_of: Vec::new(),
            classes: Vec::new(),
            masks: FxHashMap::default(),
        };
        palette.add_class(usual);
        for limit in &problem.limits {
            if let CellConstraint::Tiles { sites, tiles } = limit {
                palette.narrow(sites, |tile| tiles.contains(&tile));
            }
        }
        for end in ends() {
            if let End::Site(site) = *end {
                palette.narrow(&[site], |tile| tileset[tile].walkable);
            }
        }
        problem.void.iter().for_each(|(sites, _)| palette.narrow(sites, |_| false));
        palette
    }

    pub fn pins(&self) -> &[(usize, TileId)] {
        &self.pins
    }

    pub fn set_pins(&mut self, pins: &[(usize, TileId)]) {
        pins.clone_into(&mut self.pins);
    }

    fn add_class(&mut self, tiles: Vec<TileId>) -> u32 {
        let targets =
            (0..=self.model.tileset.walk_sides()).map(Passability::Open).chain([Passability::Solid, Passability::Any]);
        let met = targets.filter(|target| tiles.iter().any(|&tile| target.is_met_by(&self.model.tileset[tile])));
        self.classes.push(Class { meets: met.map(Passability::bit).sum(), tiles });
        self.classes.len() as u32 - 1
    }

    fn narrow(&mut self, sites: &[usize], keep: impl Fn(TileId) -> bool) {
        self.class_of.resize(self.sites, 0);
        let mut narrowed = FxHashMap::default();
        for &site in sites {
            let class = self.class(site);
            self.class_of[site] = *narrowed.entry(class).or_insert_with(|| {
                self.add_class(self.classes[class].tiles.iter().copied().filter(|&tile| keep(tile)).collect())
            });
        }
    }

    #[inline]
    fn class(&self, site: usize) -> usize {
        self.class_of.get(site).map_or(0, |&class| class as usize)
    }

    /// Whether `tile`, which stands at the site, may give way to another.
    #[inline]
    fn is_movable(&self, site: usize, tile: TileId) -> bool {
        let is_usual = self.classes[self.class(site)].tiles.binary_search(&tile).is_ok();
        (is_usual || self.filler == Some(tile)) && self.pins.binary_search_by_key(&site, |pin| pin.0).is_err()
    }

    /// Whether `tile`, which stands at the site, may give way to one that meets the target.
    #[inline]
    pub fn can_replace(&self, site: usize, tile: TileId, target: Passability) -> bool {
        self.classes[self.class(site)].meets & target.bit() != 0 && self.is_movable(site, tile)
    }

    /// The tiles that may stand at the site and meet the target.
    pub fn tiles(&self, site: usize, target: Passability) -> impl Iterator<Item = TileId> {
        let allowed = self.classes[self.class(site)].tiles.iter().copied();
        allowed.filter(move |&tile| target.is_met_by(&self.model.tileset[tile]))
    }

    /// The same, for the solver.
    pub fn mask(&mut self, site: usize, target: Passability) -> Arc<TileMask> {
        let key = (self.class(site), target);
        if !self.masks.contains_key(&key) {
            self.masks.insert(key, Arc::new(self.model.rules.mask(self.tiles(site, target))));
        }
        self.masks[&key].clone()
    }
}

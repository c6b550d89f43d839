//! Where a walker under gravity can stay on one map, and the moves that lead from place to place.
//!
//! A move follows some cells and then falls straight down. A jump may end in that way at any cell
//! of its arc. Nothing leaves the map: its top and sides block, and a fall out of its bottom is no move.

use std::sync::Arc;

use wavemill_engine::{Map, TileId};

use crate::tiles::Tileset;
use crate::tiles::platformer::{Footing, Platformer};

/// In place of a landing: a walker cannot be in the cell, or falls from it to its end.
const NOWHERE: u32 = u32::MAX;

/// A step, a climb or a jump, with the fall that ends it.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    /// The place where it ends.
    pub to: usize,
    /// The cells that it covers, along and up or down.
    pub steps: u32,
    /// Whether it is a jump.
    pub is_jump: bool,
    /// The cells that it passes before it falls, from where it began.
    cells: &'a [[isize; 2]],
}

/// The footing of one map after another.
#[derive(Clone)]
pub struct Terrain {
    /// The map's columns.
    pub width: usize,
    height: usize,
    /// The jumps to both sides.
    arcs: Arc<[Vec<[isize; 2]>]>,
    footing_of: Arc<[Footing]>,
    footings: Vec<Footing>,
    /// For each site, the place where a walker who is there comes to rest.
    landings: Vec<u32>,
}

impl Terrain {
    /// For maps of these tiles.
    pub fn new(platformer: &Platformer, tileset: &Tileset) -> Self {
        let mirrored = platformer.arcs.iter().map(|arc| arc.iter().map(|&[x, y]| [-x, y]).collect());
        let arcs = platformer.arcs.iter().cloned().chain(mirrored).collect();
        let footing_of = platformer.footings(tileset).into();
        Self { width: 0, height: 0, arcs, footing_of, footings: Vec::new(), landings: Vec::new() }
    }

    /// Turns to another map.
    pub fn read(&mut self, map: &Map) {
        [self.width, self.height, _] = map.size;
        self.footings.clear();
        self.footings.extend(map.tiles.iter().map(|&tile| self.footing_of[usize::from(tile)]));
        self.landings.resize(map.tiles.len(), NOWHERE);
        for site in (0..map.tiles.len()).rev() {
            self.find_landing(site);
        }
    }

    /// Puts a tile at a site, and says whether that matters to a walker.
    pub fn set(&mut self, site: usize, tile: TileId) -> bool {
        let footing = self.footing_of[usize::from(tile)];
        if std::mem::replace(&mut self.footings[site], footing) == footing {
            return false;
        }
        for above in (0..=site).rev().step_by(self.width) {
            self.find_landing(above);
        }
        true
    }

    /// The landing of the site below must be known.
    fn find_landing(&mut self, site: usize) {
        let here = self.footings[site];
        self.landings[site] = if here.holds(self.below(site)) {
            site as u32
        } else if here.is_passable() {
            self.landings.get(site + self.width).copied().unwrap_or(NOWHERE)
        } else {
            NOWHERE
        };
    }

    fn below(&self, site: usize) -> Footing {
        self.footings.get(site + self.width).copied().unwrap_or(Footing::Hazard)
    }

    /// How many cells the map has.
    pub fn sites(&self) -> usize {
        self.footings.len()
    }

    /// The place where a walker at this site comes to rest, if it does.
    #[inline]
    pub fn landing(&self, site: usize) -> Option<usize> {
        let landing = self.landings[site];
        (landing != NOWHERE).then_some(landing as usize)
    }

    /// Whether a walker can stay at the site.
    pub fn is_place(&self, site: usize) -> bool {
        self.landing(site) == Some(site)
    }

    /// The sites of a column, from the bottom up.
    pub fn column(&self, x: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (x..self.sites()).step_by(self.width).rev()
    }

    /// Whether a walker may be anywhere in the column.
    pub fn has_room(&self, x: usize) -> bool {
        self.column(x).any(|site| self.footings[site].is_passable())
    }

    /// Visits each move from a place. Several may end at the same one.
    pub fn each_move<'a>(&'a self, place: usize, mut visit: impl FnMut(Move<'a>)) {
        let here = self.footings[place];
        self.follow(place, &[[1, 0]], false, &mut visit);
        self.follow(place, &[[-1, 0]], false, &mut visit);
        self.follow(place, &[[0, 1]], false, &mut visit);
        if here == Footing::Ladder {
            self.follow(place, &[[0, -1]], false, &mut visit);
        }
        let is_on_rungs = here == Footing::Ladder && self.below(place) == Footing::Ladder;
        if self.below(place).is_floor() && !is_on_rungs {
            for arc in self.arcs.iter() {
                self.follow(place, arc, true, &mut visit);
            }
        }
    }

    /// Goes along `cells` until one blocks, and visits the fall from each.
    #[inline]
    fn follow<'a>(&self, place: usize, cells: &'a [[isize; 2]], is_jump: bool, visit: &mut impl FnMut(Move<'a>)) {
        let start = [place % self.width, place / self.width];
        let mut last = start;
        let mut steps = 0;
        for (index, cell) in cells.iter().enumerate() {
            let [x, y] = [start[0].wrapping_add_signed(cell[0]), start[1].wrapping_add_signed(cell[1])];
            if x >= self.width || y >= self.height {
                return;
            }
            let site = y * self.width + x;
            let footing = self.footings[site];
            if !footing.is_passable() || footing == Footing::OneWay && y > last[1] {
                return;
            }
            let is_open = |[x, y]: [usize; 2]| self.footings[y * self.width + x].is_passable();
            // A diagonal step may round a corner, but not slip between two.
            if x != last[0] && y != last[1] && !is_open([x, last[1]]) && !is_open([last[0], y]) {
                return;
            }
            steps += x.abs_diff(last[0]) + y.abs_diff(last[1]);
            last = [x, y];
            if let Some(to) = self.landing(site).filter(|&to| to != place) {
                let steps = (steps + (to - site) / self.width) as u32;
                visit(Move { to, steps, is_jump, cells: &cells[..=index] });
            }
        }
    }

    /// The sites that a move from `place` passes, up to and with its end.
    pub fn trace(&self, place: usize, taken: &Move<'_>) -> Vec<usize> {
        let site = |&[x, y]: &[isize; 2]| place.wrapping_add_signed(y * self.width as isize + x);
        let mut sites: Vec<usize> = taken.cells.iter().map(site).collect();
        let last = sites[sites.len() - 1];
        sites.extend((last..=taken.to).step_by(self.width).skip(1));
        sites
    }
}

//! Granting wishes on a solved map: within the rules where that can be done, and otherwise by force.
//!
//! Invariant: every pair or pattern of the map that has no inert site obeys the rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{Map, Plan, Problem, Random, Recover, Search, Status, TileId};

use super::likeness::Likeness;
use super::palette::{Need, Palette};
use crate::method::patch::{Patch, Patcher};
use crate::{Cancel, Generator, Level, Tile};

/// How far around a wish other sites may change, in each attempt at it.
const RADII: [usize; 3] = [0, 2, 5];

/// A box that takes more steps than this for each site is given up.
const STEPS_PER_SITE: u64 = 40;

/// A site, and what it has to become.
pub type Wish = (usize, Need);

/// What a site near a wish has to remain, given the site and its tile.
pub type Keep<'a> = &'a dyn Fn(usize, &Tile) -> Need;

/// Edits one map after another.
pub struct Editor {
    pub generator: Generator,
    pub palette: Palette,
    /// The map being edited.
    pub map: Map,
    pub random: Random,
    /// Once it is set, nothing more is solved.
    pub cancel: Cancel,
    /// False while wishes are to be granted by force alone.
    pub may_solve: bool,
    likeness: Likeness,
    patcher: Patcher,
    /// The axes that a box must span: the model's limits, and a walker's support, depend on them.
    whole: [bool; 3],
    /// Whether the rules leave each site alone: it is void, holds the filler, or was forced.
    inert: Vec<bool>,
    forced: Vec<u32>,
    /// For each site of a box, the map's site there.
    sites: Vec<usize>,
    /// For each site of a box, what its tile has to be, if it may change.
    needs: Vec<Option<Need>>,
}

impl Editor {
    pub fn new(generator: &Generator, problem: &Problem) -> Self {
        let last = generator.grid().axes() - 1;
        let likeness = Likeness::default();
        let (shared, owner) = (Arc::new(likeness.clone()), generator.clone());
        let patcher = Patcher::new(move |grid| {
            let budget = Some(STEPS_PER_SITE * grid.sites() as u64);
            Plan::new(Problem {
                search: Search { recover: Recover::Backtrack, budget, ..Search::default() },
                order: Some(shared.clone()),
                picker: Some(shared.clone()),
                ..owner.model().problem(grid)
            })
        });
        Self {
            generator: generator.clone(),
            palette: Palette::new(generator, problem),
            map: Map::default(),
            random: Random::new(0, 0),
            cancel: Cancel::default(),
            may_solve: true,
            likeness,
            patcher,
            whole: std::array::from_fn(|axis| axis == 2 || axis == last && generator.model().has_limits()),
            inert: Vec::new(),
            forced: Vec::new(),
            sites: Vec::new(),
            needs: Vec::new(),
        }
    }

    /// Takes the level's map, until [`Self::close`] gives it back.
    pub fn open(&mut self, level: &mut Level) {
        std::mem::swap(&mut self.map, &mut level.map);
        self.forced.clear();
        let (void, filler) = (self.generator.demands().void_tile(), self.generator.demands().filler);
        self.inert.clear();
        self.inert.extend(self.map.tiles.iter().map(|&tile| Some(tile) == void));
        // The filler may be an ordinary tile too, which stands within the rules at other sites.
        for site in (0..self.inert.len()).take_while(|_| level.filled > 0) {
            self.inert[site] |= Some(self.map.tiles[site]) == filler && !self.is_lawful(site);
        }
    }

    /// Gives the map back, and lists as broken the forced sites that the rules do not allow after all.
    pub fn close(&mut self, level: &mut Level) {
        self.forced.sort_unstable();
        self.forced.dedup();
        for index in 0..self.forced.len() {
            let site = self.forced[index] as usize;
            if std::mem::take(&mut self.inert[site]) && !self.is_lawful(site) {
                self.inert[site] = true;
                level.broken.push(site as u32);
            }
        }
        if let Some(filler) = self.generator.demands().filler {
            level.filled = level.filled.min(self.map.tiles.iter().filter(|&&tile| tile == filler).count());
        }
        std::mem::swap(&mut self.map, &mut level.map);
    }

    #[inline]
    pub fn tile(&self, site: usize) -> &Tile {
        &self.generator.tileset()[self.map.tiles[site]]
    }

    /// Whether the site meets the need, or the limits allow a tile there that does.
    #[inline]
    pub fn allows(&self, (site, need): Wish) -> bool {
        need.is_met_by(self.tile(site)) || self.palette.can_replace(site, self.map.tiles[site], need)
    }

    /// Grants wishes that the limits allow, by solving the sites around them again. If the rules
    /// leave no way, it changes nothing and returns false.
    pub fn grant(&mut self, wishes: &[Wish], keep: Keep<'_>) -> bool {
        wishes.iter().all(|&(site, need)| need.is_met_by(self.tile(site)))
            || self.may_solve
                && !self.cancel.is_set()
                && RADII.into_iter().any(|radius| self.solve_within(radius, wishes, keep).is_some())
    }

    /// Grants wishes that the limits allow, whatever the rules say, with the tiles that are
    /// commonest around them.
    pub fn force(&mut self, wishes: &[Wish]) {
        let mut nearby = FxHashMap::<TileId, usize>::default();
        for site in wishes.iter().flat_map(|&(site, _)| self.generator.grid().around(site, 1)) {
            *nearby.entry(self.map.tiles[site]).or_default() += 1;
        }
        for &(site, need) in wishes {
            let merit = |&tile: &TileId| {
                let closed_sides = self.generator.tileset()[tile].opens.count_zeros();
                let closed_sides = if need == Need::Solid { 0 } else { closed_sides };
                (closed_sides, nearby.get(&tile), self.palette.weights[usize::from(tile)].to_bits())
            };
            let best = self.palette.tiles(site, need).max_by_key(merit);
            if let Some(tile) = best.filter(|_| !need.is_met_by(self.tile(site))) {
                (self.map.tiles[site], self.inert[site]) = (tile, true);
                self.forced.push(site as u32);
            }
        }
    }

    /// How far the rules carry a tile's influence.
    fn reach(&self) -> usize {
        self.generator.model().rules.footprint()[0].max(2) - 1
    }

    /// Notes what each site within `radius` of a wish has to be, and lists them, nearest first.
    fn free_sites(&mut self, patch: &Patch, radius: usize, wishes: &[Wish], keep: Keep<'_>) {
        let free = &mut self.likeness.original().free;
        free.clear();
        free.extend(wishes.iter().map(|&(site, _)| patch.inner(site)));
        self.needs.clear();
        self.needs.resize(patch.grid().sites(), None);
        free.iter().zip(wishes).for_each(|(&inner, wish)| self.needs[inner] = Some(wish.1));
        let mut ring = 0..free.len();
        for _ in 0..radius {
            for index in ring.clone() {
                for inner in patch.grid().around(free[index], 1) {
                    self.needs[inner].get_or_insert_with(|| {
                        free.push(inner);
                        keep(self.sites[inner], &self.generator.tileset()[self.map.tiles[self.sites[inner]]])
                    });
                }
            }
            ring = ring.end..free.len();
        }
        for &inner in free.iter() {
            let (site, tile) = (self.sites[inner], self.map.tiles[self.sites[inner]]);
            let stays = |need: Need| self.inert[site] && need.is_met_by(&self.generator.tileset()[tile]);
            self.needs[inner].take_if(|need| stays(*need) || !self.palette.can_replace(site, tile, *need));
        }
    }

    fn solve_within(&mut self, radius: usize, wishes: &[Wish], keep: Keep<'_>) -> Option<()> {
        let wished = wishes.iter().map(|wish| wish.0);
        let patch = Patch::around(*self.generator.grid(), wished, radius + self.reach(), self.whole);
        self.sites.clear();
        patch.sites().for_each(|site| self.sites.push(site));
        self.free_sites(&patch, radius, wishes, keep);

        self.patcher.open(patch).ok()?;
        let mut original = self.likeness.original();
        original.tiles.clear();
        for (inner, &site) in self.sites.iter().enumerate() {
            let tile = self.map.tiles[site];
            original.tiles.push(tile);
            debug_assert!(
                self.needs[inner].is_none() || !patch.is_rim(inner, self.generator.model().rules.footprint())
            );
            match self.needs[inner] {
                Some(need) => self.patcher.limit(inner, self.palette.mask(site, need)),
                None if self.inert[site] => self.patcher.exempt(inner),
                None => self.patcher.keep(inner, tile),
            }
        }
        drop(original);

        self.patcher.solve(self.random.bits(), &self.cancel).filter(|outcome| outcome.status == Status::Solved)?;
        self.patcher.write(&mut self.map);
        self.patcher.tiles().for_each(|(site, _)| self.inert[site] = false);
        Some(())
    }

    /// Whether the pairs or patterns around a site obey the rules.
    fn is_lawful(&self, site: usize) -> bool {
        let grid = self.generator.grid();
        let patch = Patch::around(*grid, [site].into_iter(), self.reach(), [false; 3]);
        let is_near = |other: usize| {
            let (here, there) = (grid.position(site), grid.position(other));
            (0..3).all(|axis| {
                let apart = here[axis].abs_diff(there[axis]);
                apart <= self.reach() || grid.wrap()[axis] && grid.size()[axis] - apart <= self.reach()
            })
        };
        let part = Map { size: patch.grid().size(), tiles: patch.sites().map(|site| self.map.tiles[site]).collect() };
        let exempt: Vec<bool> = patch.sites().map(|site| self.inert[site] || !is_near(site)).collect();
        self.generator.model().law.check(&part, grid.axes(), patch.grid().wrap(), &exempt).is_ok()
    }
}

//! Making sites of a solved map open or solid, by solving the sites around them again.
//!
//! Invariant: every pair or pattern of the map that has no exempt site obeys the rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{CellConstraint, Grid, Map, Plan, Problem, Random, Recover, Search, Status, TileId};

use super::nearest::Nearest;
use super::palette::{Palette, Passability};
use crate::base::Cancel;
use crate::constraints::ConstraintSet;
use crate::generate::patch::{Patch, Patcher};
use crate::model::Model;
use crate::model::rule_check::RuleCheck;
use crate::tiles::{Level, Tile};

/// A box that takes more steps than this for each site is given up.
const STEPS_PER_SITE: u64 = 40;

/// A site, and what it has to become.
pub type Edit = (usize, Passability);

/// What a site near an exact edit has to remain, given the site and its tile.
pub type Keep<'a> = &'a dyn Fn(usize, &Tile) -> Passability;

/// How much an edit may change besides its own sites.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Tiles around it, as far as [`Keep`] allows.
    Exact,
    /// Any tiles close to it.
    Near,
    /// Any tiles in a wide ring.
    Far,
    /// As `Exact`, and where that fails, the rules are broken.
    ExactOrForced,
    /// Nothing: the rules are broken at once.
    Forced,
}

impl Reach {
    /// How far around an edit other sites may change, in each attempt at it.
    fn radii(self) -> &'static [usize] {
        match self {
            Self::Exact | Self::ExactOrForced => &[0, 2, 5],
            Self::Near => &[1, 2, 3],
            Self::Far => &[5, 9],
            Self::Forced => &[],
        }
    }

    pub fn forces(self) -> bool {
        matches!(self, Self::ExactOrForced | Self::Forced)
    }
}

/// Edits one map after another.
pub struct Editor {
    pub model: Arc<Model>,
    pub grid: Grid,
    pub palette: Palette,
    /// The map being edited.
    pub map: Map,
    pub random: Random,
    /// Once it is set, nothing more is solved.
    pub cancel: Cancel,
    pub reach: Reach,
    void_tile: Option<TileId>,
    filler: Option<TileId>,
    nearest: Nearest,
    patcher: Patcher,
    /// Made once it is needed.
    rule_check: Option<RuleCheck>,
    /// The axes that a box must span: the model's limits, and a walker's support, depend on them.
    spanned: [bool; 3],
    /// Where a ground follows a mask's outline: sites in rising order, and the values allowed there.
    outline_limits: Vec<(Vec<usize>, Vec<usize>)>,
    /// Whether the rules leave each site alone: it is void, holds the filler, was edited by hand, or was forced.
    exempt: Vec<bool>,
    forced: Vec<u32>,
    /// For each site of a box, the map's site there.
    sites: Vec<usize>,
    /// For each site of a box, what its tile has to be, if it may change.
    targets: Vec<Option<Passability>>,
}

impl Editor {
    pub fn new(model: &Arc<Model>, constraints: &ConstraintSet, problem: &Problem) -> Self {
        let nearest = Nearest::default();
        let heuristic = Arc::new(nearest.clone());
        let patch_model = model.clone();
        // Under a mask the model's limits differ from box to box. The palette has those on tiles.
        let follows_outline = problem.void.is_some() && model.learned.is_some();
        let mut outline_limits = Vec::new();
        for limit in problem.limits.iter().filter(|_| follows_outline) {
            if let CellConstraint::Values { sites, values } = limit {
                let mut sites = sites.clone();
                sites.sort_unstable();
                outline_limits.push((sites, values.clone()));
            }
        }
        let patcher = Patcher::new(move |grid| {
            let budget = Some(STEPS_PER_SITE * grid.sites() as u64);
            let rules_alone =
                if follows_outline { Problem::new(patch_model.rules.clone(), grid) } else { patch_model.problem(grid) };
            Plan::new(Problem {
                search: Search { recover: Recover::Backtrack, budget, ..Search::default() },
                order: Some(heuristic.clone()),
                picker: Some(heuristic.clone()),
                ..rules_alone
            })
        });
        let last_axis = problem.grid.axes() - 1;
        Self {
            model: model.clone(),
            grid: problem.grid,
            palette: Palette::new(model, constraints, problem),
            map: Map::default(),
            random: Random::new(0, 0),
            cancel: Cancel::default(),
            reach: Reach::Exact,
            void_tile: constraints.void_tile(),
            filler: constraints.filler,
            nearest,
            patcher,
            rule_check: None,
            spanned: std::array::from_fn(|axis| axis == 2 || axis == last_axis && model.has_limits()),
            outline_limits,
            exempt: Vec::new(),
            forced: Vec::new(),
            sites: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// Takes the level's map, until [`Self::close`] gives it back.
    pub fn open(&mut self, level: &mut Level) {
        std::mem::swap(&mut self.map, &mut level.map);
        self.forced.clear();
        self.exempt.clear();
        self.exempt.extend(self.map.tiles.iter().map(|&tile| Some(tile) == self.void_tile));
        for &site in &level.broken {
            self.exempt[site as usize] = true;
        }
        if level.filled > 0 {
            // The filler may be an ordinary tile too, which stands within the rules at other sites.
            for site in 0..self.exempt.len() {
                if Some(self.map.tiles[site]) == self.filler && !self.obeys_rules(site) {
                    self.exempt[site] = true;
                }
            }
        }
    }

    /// Gives the map back, and lists as broken the forced sites that the rules do not allow after all.
    pub fn close(&mut self, level: &mut Level) {
        self.forced.sort_unstable();
        self.forced.dedup();
        for index in 0..self.forced.len() {
            let site = self.forced[index] as usize;
            if std::mem::take(&mut self.exempt[site]) && !self.obeys_rules(site) {
                self.exempt[site] = true;
                level.broken.push(site as u32);
            }
        }
        if let Some(filler) = self.filler {
            level.filled = level.filled.min(self.map.tiles.iter().filter(|&&tile| tile == filler).count());
        }
        std::mem::swap(&mut self.map, &mut level.map);
    }

    #[inline]
    pub fn tile(&self, site: usize) -> &Tile {
        &self.model.tileset[self.map.tiles[site]]
    }

    /// Whether the site is already as the edit asks, or the limits allow a tile there that is.
    #[inline]
    pub fn allows(&self, (site, target): Edit) -> bool {
        target.is_met_by(self.tile(site)) || self.palette.can_replace(site, self.map.tiles[site], target)
    }

    /// Makes edits that the limits allow, by solving the sites around them again. If the rules
    /// leave no way, it changes nothing and returns false.
    pub fn solve(&mut self, edits: &[Edit], keep: Keep<'_>) -> bool {
        if edits.iter().all(|&(site, target)| target.is_met_by(self.tile(site))) {
            return true;
        }
        let keep: Keep<'_> =
            if matches!(self.reach, Reach::Near | Reach::Far) { &|_, _| Passability::Any } else { keep };
        !self.cancel.is_set() && self.reach.radii().iter().any(|&radius| self.solve_within(radius, edits, keep))
    }

    /// If the reach allows it, makes edits that the limits allow whatever the rules say, with the
    /// tiles that are commonest around them.
    pub fn force(&mut self, edits: &[Edit]) {
        if !self.reach.forces() {
            return;
        }
        let mut nearby = FxHashMap::<TileId, usize>::default();
        for site in edits.iter().flat_map(|&(site, _)| self.grid.around(site, 1)) {
            *nearby.entry(self.map.tiles[site]).or_default() += 1;
        }
        for &(site, target) in edits {
            if target.is_met_by(self.tile(site)) {
                continue;
            }
            let merit = |&tile: &TileId| {
                let closed_sides = self.model.tileset[tile].opens.count_zeros();
                let closed_sides = if target == Passability::Solid { 0 } else { closed_sides };
                (closed_sides, nearby.get(&tile), self.palette.weights[usize::from(tile)].to_bits())
            };
            if let Some(tile) = self.palette.tiles(site, target).max_by_key(merit) {
                self.map.tiles[site] = tile;
                self.exempt[site] = true;
                self.forced.push(site as u32);
            }
        }
    }

    /// Notes what each site within `radius` of an edit has to be, and lists them, nearest first.
    fn free_sites(&mut self, patch: &Patch, radius: usize, edits: &[Edit], keep: Keep<'_>) {
        let tileset = &self.model.tileset;
        let free = &mut self.nearest.original().free;
        free.clear();
        self.targets.clear();
        self.targets.resize(patch.grid().sites(), None);
        for &(site, target) in edits {
            free.push(patch.inner(site));
            self.targets[patch.inner(site)] = Some(target);
        }
        let mut ring = 0..free.len();
        for _ in 0..radius {
            for index in ring.clone() {
                for inner in patch.grid().around(free[index], 1) {
                    if self.targets[inner].is_none() {
                        let site = self.sites[inner];
                        self.targets[inner] = Some(keep(site, &tileset[self.map.tiles[site]]));
                        free.push(inner);
                    }
                }
            }
            ring = ring.end..free.len();
        }
        for &inner in free.iter() {
            debug_assert!(!patch.is_rim(inner, self.model.rules.footprint()));
            let site = self.sites[inner];
            let tile = self.map.tiles[site];
            let stays = |target: Passability| self.exempt[site] && target.is_met_by(&tileset[tile]);
            self.targets[inner].take_if(|target| stays(*target) || !self.palette.can_replace(site, tile, *target));
        }
    }

    fn solve_within(&mut self, radius: usize, edits: &[Edit], keep: Keep<'_>) -> bool {
        let rim = Patch::rim_depth(&self.grid, self.model.rules.footprint()[0]);
        let patch = Patch::around(self.grid, edits.iter().map(|edit| edit.0), radius + rim, self.spanned);
        if self.patcher.open(patch).is_err() {
            return false;
        }
        self.sites.clear();
        patch.sites().for_each(|site| self.sites.push(site));
        self.free_sites(&patch, radius, edits, keep);

        let mut original = self.nearest.original();
        original.tiles.clear();
        for (inner, &site) in self.sites.iter().enumerate() {
            let tile = self.map.tiles[site];
            original.tiles.push(tile);
            match self.targets[inner] {
                Some(target) => self.patcher.limit(inner, self.palette.mask(site, target)),
                None if self.exempt[site] => self.patcher.exempt(inner),
                None => self.patcher.keep(inner, tile),
            }
        }
        drop(original);
        self.limit_along_outline(patch.grid());

        let outcome = self.patcher.solve(self.random.bits(), &self.cancel);
        let is_solved = outcome.is_some_and(|outcome| outcome.status == Status::Solved);
        if is_solved {
            self.patcher.write(&mut self.map);
            self.patcher.tiles().for_each(|(site, _)| self.exempt[site] = false);
        }
        is_solved
    }

    fn limit_along_outline(&mut self, grid: &Grid) {
        let footprint = self.model.rules.footprint();
        let is_corner = |&inner: &usize| {
            let at = grid.position(inner);
            (0..3).all(|axis| grid.wrap()[axis] || at[axis] + footprint[axis] <= grid.size()[axis])
        };
        for (sites, values) in &self.outline_limits {
            let corners = (0..grid.sites()).filter(is_corner);
            let limited = corners.filter(|&inner| sites.binary_search(&self.sites[inner]).is_ok());
            self.patcher.limit_values(limited.collect(), values.clone());
        }
    }

    fn obeys_rules(&mut self, site: usize) -> bool {
        let rule_check = self.rule_check.get_or_insert_with(|| RuleCheck::new(self.model.rules.clone()));
        rule_check.passes(&self.grid, &self.map, site, &self.exempt)
    }
}

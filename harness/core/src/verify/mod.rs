//! The verifier: checks a finished map against its rules and constraints as the user states them.
//!
//! It shares no code with the solver or its tables, not even for finding a neighbour.

mod constraints;
mod exceptions;
mod finishable;
mod ground;
mod hexagons;
mod melody;
mod rules;
mod stages;

use std::fmt;

use wavemill_engine::{Grid, Lattice, TileId};

use self::hexagons::Hexagons;
use crate::constraints::Drawn;
use crate::generate::Generator;
use crate::model::{Model, StatedRules};
use crate::recipe::Constraints;
use crate::tiles::Level;
use crate::tiles::music::Sound;

/// How a map breaks its rules or constraints.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// Where, as x, y and z.
    pub position: [usize; 3],
    /// What is wrong there.
    pub reason: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.position;
        write!(out, "at {x},{y},{z}: {}", self.reason)
    }
}

impl std::error::Error for Violation {}

/// Checks a level against its generator's size, rules and constraints, and its rooms if it has stages.
pub fn verify(generator: &Generator, level: &Level) -> Result<(), Violation> {
    let recipe = &generator.source().recipe;
    let resolved = generator.constraints();
    let statement = Statement {
        model: generator.model(),
        grid: generator.grid(),
        constraints: &recipe.constraints,
        drawn: &resolved.drawn,
        filler: resolved.filler,
        void_tile: resolved.void_tile(),
        has_sides: generator.plan().is_some(),
        is_edited: recipe.finishing.fix.is_some(),
    };
    statement.check(level)?;
    if let Some(count) = recipe.finishing.locks.filter(|&count| count > 0) {
        constraints::check_locks(&statement, level, count)?;
    }
    if recipe.moving.finishable == Some(true) {
        finishable::check(&level.map, generator.tileset(), &resolved.paths().collect::<Vec<_>>())?;
    }
    stages::check(generator, level)
}

/// A problem as the user stated it.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    /// The tiles and rules.
    pub model: &'a Model,
    /// The shape of a map.
    pub grid: &'a Grid,
    /// The constraints, as they were written.
    pub constraints: &'a Constraints,
    /// The mask and the painted file that they name.
    pub drawn: &'a Drawn,
    /// The tile that they name as the filler.
    pub filler: Option<TileId>,
    /// The tile that marks the sites outside the mask.
    pub void_tile: Option<TileId>,
    /// False for a window on a world.
    pub has_sides: bool,
    /// Whether a post-pass may have changed what stands beside the filler, which it does not count.
    pub is_edited: bool,
}

impl Statement<'_> {
    /// Checks a level's size, rules and constraints. The rules are not held against cells that are outside
    /// the mask or listed as broken, nor against as many cells of the filler as were filled.
    pub fn check(&self, level: &Level) -> Result<(), Violation> {
        let map = &level.map;
        let tiles = &self.model.tileset.tiles;
        let are_known = map.tiles.iter().all(|&tile| usize::from(tile) < tiles.len());
        if map.size != self.grid.size() || map.tiles.len() != self.grid.sites() || !are_known {
            let reason = "the map has the wrong size, or a tile that does not exist".into();
            return Err(Violation { position: [0; 3], reason });
        }
        let outside = constraints::outside_mask(self, map);
        constraints::check_mask(self, map, &outside)?;
        let mut excused = outside.clone();
        for &site in &level.broken {
            excused[site as usize] = true;
        }
        let may_be_filled = |tile: TileId| level.filled > 0 && Some(tile) == self.filler;
        let exempt: Vec<bool> =
            map.tiles.iter().zip(&excused).map(|(&tile, &is_excused)| is_excused || may_be_filled(tile)).collect();

        if let Some(harmony) = self.model.harmony() {
            let sounds: Vec<_> = tiles.iter().map(|tile| Some(Sound::of(tile)?.0)).collect();
            let heard =
                |(&tile, &is_exempt): (&TileId, &bool)| if is_exempt { None } else { sounds[usize::from(tile)] };
            let heard: Vec<_> = map.tiles.iter().zip(&exempt).map(heard).collect();
            melody::check(harmony, &heard, self.grid.wrap()[0])?;
        }
        let has_exceptions = matches!(self.model.stated, StatedRules::Excepted { .. });
        if has_exceptions || self.model.has_rules() && self.model.harmony().is_none() {
            self.check_rules(level, excused, &exempt)?;
        }
        ground::check(self, map, &exempt, &outside)?;
        constraints::check(self, map, &outside)
    }

    /// A level does not say which of the `exempt` cells were filled. But each fault must touch one that
    /// was, so faults that share none of them can be no more than `level.filled`.
    fn check_rules(&self, level: &Level, mut excused: Vec<bool>, exempt: &[bool]) -> Result<(), Violation> {
        let mut spare = if self.is_edited { usize::MAX } else { level.filled };
        let is_excused = |sites: &[usize]| {
            if spare > 0 && !sites.iter().any(|&site| excused[site]) {
                spare -= 1;
                for &site in sites {
                    excused[site] = exempt[site];
                }
            }
            sites.iter().any(|&site| excused[site])
        };
        match self.hexagons() {
            Some(hexagons) => hexagons.check(&self.model.stated, &level.map, is_excused),
            None => self.model.stated.check_unless(&level.map, self.grid.axes(), self.grid.wrap(), is_excused),
        }
    }

    fn hexagons(&self) -> Option<Hexagons> {
        let Lattice::Hex(stagger) = self.grid.lattice() else { return None };
        Some(Hexagons { stagger, size: self.grid.size(), wrap: self.grid.wrap() })
    }
}

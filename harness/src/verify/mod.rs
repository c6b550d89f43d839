//! The verifier: checks a finished map against the rules as the source states them.
//!
//! It shares no code with the solver or its tables, not even for finding a neighbour.

mod demands;
mod ground;
mod law;
mod melody;
mod stages;

use std::fmt;

pub use law::{Law, Pair};

use crate::model::music::Sound;
use crate::{Generator, Level};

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

/// Checks a level against its generator's size, rules and constraints. The rules are not held
/// against cells that are void or listed as broken, nor against as many cells of the filler as were filled.
pub fn verify(generator: &Generator, level: &Level) -> Result<(), Violation> {
    let (grid, map) = (generator.grid(), &level.map);
    let known = map.tiles.iter().all(|&tile| usize::from(tile) < generator.tileset().tiles.len());
    if map.size != grid.size() || map.tiles.len() != map.size.iter().product::<usize>() || !known {
        return Err(Violation {
            position: [0; 3],
            reason: "the map has the wrong size, or a tile that does not exist".into(),
        });
    }
    let mut exempt = demands::exempt(generator, level);
    level.broken.iter().for_each(|&site| exempt[site as usize] = true);
    match generator.model().harmony() {
        Some(harmony) => {
            let sounds: Vec<_> = generator.tileset().tiles.iter().map(|tile| Some(Sound::of(tile)?.0)).collect();
            let heard =
                map.tiles.iter().zip(&exempt).map(|(&tile, exempt)| sounds[usize::from(tile)].filter(|_| !exempt));
            melody::check(harmony, &heard.collect::<Vec<_>>(), grid.wrap()[0])?;
        }
        None if generator.model().stages().is_some() => stages::check(generator, level)?,
        None => check_law(generator, level, &exempt)?,
    }
    ground::check(generator, map, &exempt)?;
    demands::check(generator, level)
}

/// A level does not say which of the filler's cells were filled. But each fault must touch one that
/// was, so faults that share none of them can be no more than `level.filled`.
fn check_law(generator: &Generator, level: &Level, exempt: &[bool]) -> Result<(), Violation> {
    let (grid, map, filler) = (generator.grid(), &level.map, generator.demands().filler);
    let may_be_filled = |site: &usize| exempt[*site] && Some(map.tiles[*site]) == filler;
    let mut excused: Vec<bool> = (0..exempt.len()).map(|site| exempt[site] && !may_be_filled(&site)).collect();
    level.broken.iter().for_each(|&site| excused[site as usize] = true);
    // A post-pass may change what stands beside the filler, and does not count that.
    let mut spare = if generator.source().recipe.finishing.fix.is_some() { usize::MAX } else { level.filled };
    generator.model().law.check_unless(map, grid.axes(), grid.wrap(), |sites| {
        if spare > 0 && !sites.iter().any(|&site| excused[site]) {
            spare -= 1;
            sites.iter().copied().filter(may_be_filled).for_each(|site| excused[site] = true);
        }
        sites.iter().any(|&site| excused[site])
    })
}

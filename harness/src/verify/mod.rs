//! The verifier: checks a finished map against the rules as the source states them.
//!
//! It shares no code with the solver or its tables, not even for finding a neighbour.

mod demands;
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
/// against cells that are void, hold the filler, or are listed as broken.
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
        None => generator.model().law.check(map, grid.axes(), grid.wrap(), &exempt)?,
    }
    demands::check(generator, level)
}

//! Solving other maps, from a job's own seed, while its markers find no room.

use wavemill_engine::{Outcome, Random, Recover};

use crate::base::Error;
use crate::generate::Generator;

/// The stream that gives each further map its seed.
const STREAM: u64 = 5 << 40;
/// A job solves maps of about this many cells in all, but no fewer and no more maps than these.
const MAX_CELLS: usize = 1 << 22;
const MIN_MAPS: usize = 8;
const MAX_MAPS: usize = 256;
/// A map that is refined takes far longer.
const MAX_REFINED_MAPS: usize = 32;

pub struct Retries {
    /// The seed of the map under way. That of the first is the job's.
    pub seed: u64,
    /// What the maps before it took.
    pub effort: Outcome,
    maps: usize,
}

impl Retries {
    pub fn new(seed: u64) -> Self {
        Self { seed, effort: Outcome::default(), maps: 1 }
    }

    /// Turns to another map, if the job may have one. `effort` is that of all so far.
    pub fn next(&mut self, generator: &Generator, effort: Outcome) -> bool {
        let settings = generator.settings();
        let limit = if settings.refine.resemble { MAX_REFINED_MAPS } else { MAX_MAPS };
        let max_maps = (MAX_CELLS / generator.grid().sites()).clamp(MIN_MAPS, limit);
        let may_retry = settings.post_pass.needs_suitable_map() && settings.search.recover != Recover::None;
        if !may_retry || self.maps >= max_maps {
            return false;
        }
        *self = Self { seed: Random::new(self.seed, STREAM).bits(), effort, maps: self.maps + 1 };
        true
    }

    /// The last map's error, saying how many were tried.
    pub fn explain(&self, error: Error) -> Error {
        if self.maps == 1 {
            return error;
        }
        let explained = Error::new(error.kind(), format!("{}, in any of {} maps", error.message(), self.maps));
        match error.help_text() {
            Some(help) => explained.help(help),
            None => explained,
        }
    }
}

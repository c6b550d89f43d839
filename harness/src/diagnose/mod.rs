//! Finding out what is wrong with rules, and why a job failed.

use wavemill_engine::{Outcome, Status};

use crate::{Error, Exit, Generator};

/// Why a job that was not solved has no map, and what to try.
pub(crate) fn failure(_generator: &Generator, seed: u64, outcome: &Outcome) -> Error {
    let exit = if outcome.status == Status::Impossible { Exit::Impossible } else { Exit::NoMap };
    Error::new(exit, format!("seed {seed} has no map: {}", outcome.status.name()))
}

/// What is cheap to see and worth a warning before any job runs.
pub fn warnings(_generator: &Generator) -> Vec<String> {
    Vec::new()
}

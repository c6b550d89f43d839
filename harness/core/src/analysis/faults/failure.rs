//! Why a job has no map, and what to try.

use wavemill_engine::{Outcome, Recover, Status};

use super::attempts::DeadEnd;
use super::{Request, conflict, words};
use crate::base::text::count;
use crate::base::{Error, ErrorKind};
use crate::model::StatedRules;

/// Why a job that was not solved has no map, and what to try. `first` is its first contradiction.
pub fn failure(request: Request<'_>, seed: u64, outcome: &Outcome, first: Option<&DeadEnd>) -> Error {
    if outcome.status == Status::Impossible {
        let (why, mut help) = match request.plan {
            Some(_) => conflict::explain(request, seed, outcome),
            None => (
                "one of its parts cannot be filled".into(),
                "check each of its stages on its own, with `wavemill check`".into(),
            ),
        };
        if matches!(request.model.stated, StatedRules::Excepted { .. }) {
            help += "; the exceptions to the rules may be the cause, so try without --forbid and --negative";
        }
        return Error::new(ErrorKind::Impossible, format!("a map is impossible: {why}")).help(help);
    }
    let first = first.map(|dead_end| sentence(request, dead_end));
    let (message, help) = match outcome.status {
        Status::Contradiction => (
            format!("seed {seed} met a contradiction{}", first.map(|first| format!(" {first}")).unwrap_or_default()),
            "let the search recover with --recover auto, or try another --seed",
        ),
        _ => (
            format!(
                "seed {seed} gave up after {} and {} steps; a map may still exist{}",
                words::counted(outcome.contradictions as usize, "contradiction"),
                count(outcome.steps),
                first.map(|first| format!(". The first came {first}")).unwrap_or_default()
            ),
            match request.search.recover {
                Recover::Auto if request.constraints.filler.is_some() => "try another --seed, or loosen a constraint",
                Recover::Auto => "try another --seed, a higher --budget, a smaller --size, or --filler TILE",
                _ => "try --recover auto, another --seed or a higher --budget",
            },
        ),
    };
    Error::new(ErrorKind::NoMap, message).help(help)
}

pub fn sentence(request: Request<'_>, dead_end: &DeadEnd) -> String {
    let grid = request.grid;
    format!(
        "at the cell {}, with {}: {}",
        words::cell(grid, grid.site(dead_end.cell)),
        dead_end.neighbourhood,
        dead_end.verdict
    )
}

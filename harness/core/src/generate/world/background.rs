//! Finding a world's background: a valid map that wraps, and so tiles the plane.
//!
//! The largest one that comes cheaply is best. It has the look and the tile shares of any other map,
//! so the blocks solved against it lean no way, and one that is left as it was hardly shows.

use wavemill_engine::{Map, Plan, Problem, Recover, Solver, Status};

use crate::base::{Error, Result};

/// Periods with many divisors, to suit rules that repeat, and none that divides a chunk's side.
const LARGE_PERIODS: [usize; 3] = [120, 60, 30];
/// Every period up to this one is tried.
const MAX_SMALL_PERIOD: usize = 24;
const STEPS_PER_SITE: u64 = 200;
const BASE_STEPS: u64 = 20_000;

/// `problem_for` gives the problem of filling a wrapped map with these sides on x and y. `own` is a
/// period that is likely to work, such as a sample's size.
pub fn find(chunk: usize, own: Option<[usize; 2]>, problem_for: impl Fn([usize; 2]) -> Result<Problem>) -> Result<Map> {
    let large = LARGE_PERIODS.into_iter().filter(|&period| period < 2 * chunk);
    let periods = large.chain((1..=MAX_SMALL_PERIOD).rev()).map(|period| [period; 2]);
    for period in periods.chain(own) {
        let mut problem = problem_for(period)?;
        problem.search.recover = Recover::Auto;
        problem.search.budget = Some(BASE_STEPS + STEPS_PER_SITE * problem.grid.sites() as u64);
        let mut solver = Solver::new(Plan::new(problem)?);
        if solver.solve(0).status == Status::Solved {
            return Ok(solver.map().clone());
        }
    }
    let message = format!(
        "an endless world needs a background that repeats, and none was found for these rules with a period of \
         1 to {MAX_SMALL_PERIOD} or {} tiles",
        LARGE_PERIODS
            .iter()
            .rev()
            .filter(|&&period| period < 2 * chunk)
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    );
    Err(Error::input(message)
        .at_key(&["origin"])
        .help("add a tile that may stand beside itself on every side, or learn from a sample with --periodic-input"))
}

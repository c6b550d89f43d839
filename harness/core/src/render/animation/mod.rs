//! Showing a job as it runs: the wave collapsing, with each undecided cell as the blend of its options.
//!
//! A job is run once to learn its length, and then again step by step. So the frames are evenly
//! spaced and bounded in number, and none is kept after it is shown.

mod blend;
mod canvas;
mod view;

use std::sync::Arc;

use wavemill_engine::{Outcome, Plan, Solver, Wave};

pub use self::blend::Mixer;
pub(crate) use self::canvas::Canvas;
pub use self::view::View;
use crate::base::Result;

/// The fewest frames that the cost of drawing may leave an animation.
const MIN_FRAMES: u64 = 10;
/// The most options that the frames of one animation may read.
const MAX_OPTIONS: u64 = 1 << 27;
/// Calls of the solver for each frame. More make the spacing more even.
const CALLS_PER_FRAME: u64 = 8;

/// Runs the job that ended in `outcome` again, and shows its wave at most `frames` times, beginning
/// before the first decision. The wave that the job ends with is not shown.
pub fn replay(
    plan: &Arc<Plan>,
    seed: u64,
    outcome: &Outcome,
    frames: u64,
    mut show: impl FnMut(&Wave) -> Result<()>,
) -> Result<()> {
    let decisions = (outcome.decisions / (frames.max(1) * CALLS_PER_FRAME)).max(1);
    // A call also returns after each recovery.
    let most_calls = outcome.decisions / decisions + outcome.contradictions + 1;
    let mut solver = Solver::new(plan.clone());
    solver.start(seed);
    let mut shown = 0;
    for call in 0.. {
        if shown < frames && call * frames >= shown * most_calls {
            show(solver.wave())?;
            shown += 1;
        }
        if solver.advance(decisions).is_some() {
            break;
        }
    }
    Ok(())
}

/// How many of the frames `wanted` can be afforded when each draws that many sites.
pub fn affordable(plan: &Plan, sites: usize, wanted: u64) -> u64 {
    let options = sites as u64 * plan.problem().rules.values() as u64;
    (MAX_OPTIONS / options.max(1)).min(wanted).max(MIN_FRAMES)
}

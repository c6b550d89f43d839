//! Showing a job as it runs: the wave collapsing, with each undecided cell as the blend of its options.
//!
//! A job is run once to learn its length, and then again step by step. So the frames are evenly
//! spaced and bounded in number, and none is kept after it is shown.

mod blend;
mod canvas;
mod entropy;
mod view;

use std::sync::Arc;

use wavemill_engine::{Map, Outcome, Plan, Solver, Wave};

pub use self::blend::Mixer;
pub use self::canvas::Canvas;
pub use self::entropy::entropy;
pub use self::view::View;
use crate::base::{Cancel, Result};
use crate::generate::Generator;

/// The fewest frames that the cost of drawing may leave an animation.
const MIN_FRAMES: u64 = 10;
/// The most options that the frames of one animation may read.
const MAX_OPTIONS: u64 = 1 << 27;
/// Calls of the solver for each frame. More make the spacing more even.
const CALLS_PER_FRAME: u64 = 8;
/// During refinement a call does the work of a decision for one site in this many, which is a fraction of a frame.
const REFINEMENT_CALLS_DIVISOR: u64 = 8;

/// Runs the job that ended in `outcome` again, and shows its wave at most `frames` times, beginning
/// before the first decision. The wave that the job ends with is not shown.
pub fn replay(
    plan: &Arc<Plan>,
    seed: u64,
    outcome: &Outcome,
    frames: u64,
    mut show: impl FnMut(&Wave) -> Result<()>,
) -> Result<()> {
    let mut pace = Pace::new(outcome, frames);
    let mut solver = Solver::new(plan.clone());
    solver.start(seed);
    loop {
        if pace.is_frame_due() {
            show(solver.wave())?;
        }
        if solver.advance(pace.decisions).is_some() {
            return Ok(());
        }
    }
}

/// A job as it stands.
#[derive(Clone, Copy)]
pub enum Frame<'a> {
    /// During its search.
    Wave(&'a Wave),
    /// During its refinement.
    Map(&'a Map),
}

/// As [`replay`], for all that a generator does to a map before the post-pass. Refinement gets half of the frames.
pub fn replay_job(
    generator: &Generator,
    seed: u64,
    outcome: &Outcome,
    frames: u64,
    mut show: impl FnMut(Frame<'_>) -> Result<()>,
) -> Result<()> {
    let refinement_frames = if generator.settings().refine.resemble { frames / 2 } else { 0 };
    let mut pace = Pace::new(outcome, frames - refinement_frames);
    let mut maps_shown = 0;
    let mut worker = generator.worker();
    worker.start(seed, &[])?;
    loop {
        let mut decisions = pace.decisions;
        if let Some(refinement) = worker.refinement() {
            decisions = (generator.grid().sites() as u64).div_ceil(REFINEMENT_CALLS_DIVISOR);
            if (maps_shown as f64) < refinement.progress() * refinement_frames as f64 {
                show(Frame::Map(refinement.map()))?;
                maps_shown += 1;
            }
        } else if let Some(wave) = worker.wave().filter(|_| pace.is_frame_due()) {
            show(Frame::Wave(wave))?;
        }
        if worker.advance(decisions, &Cancel::default())?.is_some() {
            return Ok(());
        }
    }
}

/// Spaces frames evenly over the calls that a search is cut into.
struct Pace {
    /// The decisions of each call.
    decisions: u64,
    frames: u64,
    max_calls: u64,
    calls: u64,
    shown: u64,
}

impl Pace {
    fn new(outcome: &Outcome, frames: u64) -> Self {
        let decisions = (outcome.decisions / (frames.max(1) * CALLS_PER_FRAME)).max(1);
        // A call also returns after each recovery.
        let max_calls = outcome.decisions / decisions + outcome.contradictions + 1;
        Self { decisions, frames, max_calls, calls: 0, shown: 0 }
    }

    /// Asked once before each call.
    fn is_frame_due(&mut self) -> bool {
        let is_due = self.shown < self.frames && self.calls * self.frames >= self.shown * self.max_calls;
        self.calls += 1;
        self.shown += u64::from(is_due);
        is_due
    }
}

/// How many of the frames `wanted` can be afforded when each draws that many sites.
pub fn affordable(plan: &Plan, sites: usize, wanted: u64) -> u64 {
    let options = sites as u64 * plan.problem().rules.values() as u64;
    (MAX_OPTIONS / options.max(1)).min(wanted).max(MIN_FRAMES)
}

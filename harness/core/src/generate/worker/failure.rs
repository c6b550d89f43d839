//! What went wrong in a worker's last job.

use wavemill_engine::{Outcome, Status};

use super::{Runner, Worker};
use crate::analysis::faults::{self, Request};
use crate::base::{Error, ErrorKind, Result};
use crate::generate::whole::Stopped;
use crate::model::StatedRules;

impl Worker {
    /// Why the last job, which had this seed and outcome, has no level. It knows of pins and of a failed post-pass too.
    pub fn failure(&self, seed: u64, outcome: &Outcome) -> Error {
        if let Some(error) = &self.unfinished {
            return error.clone();
        }
        if let Runner::Whole(runner) = &self.runner
            && let Some(error) = runner.failure(seed)
        {
            return error;
        }
        if let Err(refusal) = self.generator.check_solver() {
            return refusal;
        }
        let request = self.generator.request();
        let first = self.first_contradiction(request, outcome).ok().flatten().map(|(dead_end, _)| dead_end);
        if !self.blames_pins() {
            return faults::failure(request, seed, outcome, first.as_ref());
        }
        let place = first.map(|first| format!("; the first contradiction was {}", faults::sentence(request, &first)));
        let place = place.unwrap_or_default();
        let (exit, what) = match outcome.status {
            Status::Impossible => (ErrorKind::Impossible, "a map is impossible".to_owned()),
            _ => (ErrorKind::NoMap, format!("seed {seed} found no map")),
        };
        if request.constraints.aims.base.is_none() {
            return Error::new(exit, format!("{what} with these pins{place}"))
                .help("move the pins apart, or leave some out");
        }
        let mut help = String::from("solve more of it again, with a larger --redo or --change");
        if matches!(request.model.stated, StatedRules::Excepted { .. }) {
            help += ", or forbid less";
        }
        Error::new(exit, format!("{what} with what is kept of the level{place}")).help(help)
    }

    /// Whether the last job found a map and could not finish it, so that no dead cell is to blame.
    pub fn failed_after_search(&self) -> bool {
        let is_stuck = matches!(&self.runner, Runner::Whole(runner) if runner.failure(self.seed).is_some());
        self.unfinished.is_some() || is_stuck
    }

    /// Whether the last job's own pins, or what it keeps of a level, may be why it failed.
    pub(crate) fn blames_pins(&self) -> bool {
        let has_pins = !self.pins.is_empty() || !self.choices.is_empty() || !self.trusted.is_empty();
        has_pins && !self.is_plan_dead()
    }

    /// Runs the last job, which had this outcome, again up to its first contradiction. A world or a map in stages has none.
    pub(crate) fn first_contradiction<'a>(&self, request: Request<'a>, outcome: &Outcome) -> Result<Stopped<'a>> {
        match &self.runner {
            Runner::Whole(runner) => runner.first_contradiction(request, self.seed, outcome),
            _ => Ok(None),
        }
    }

    /// The same, as if the job had propagated fully.
    pub(crate) fn textbook_contradiction<'a>(&self, request: Request<'a>) -> Result<Stopped<'a>> {
        match &self.runner {
            Runner::Whole(runner) => runner.textbook_contradiction(request, self.seed),
            _ => Ok(None),
        }
    }
}

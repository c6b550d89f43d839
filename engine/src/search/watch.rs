//! Telling constraints and a user's cell order which sites changed.
//!
//! Invariant: each constraint has accepted every change before its place in `changed`.

use crate::constraints::{Conflict, Constraint, Steering};
use crate::{Plan, Wave};

pub struct Watchers {
    constraints: Vec<(Box<dyn Constraint>, usize)>,
    has_order: bool,
    steering: Steering,
    /// The sites that changed since the last decision.
    changed: Vec<u32>,
    /// For each cell, whether this batch of changes already has it.
    listed: Vec<bool>,
}

impl Watchers {
    pub fn new(plan: &Plan) -> Self {
        let problem = plan.problem();
        let own = problem.constraints.iter().map(|constraint| constraint.fork());
        let overlaps = plan.overlaps.iter().map(Constraint::fork);
        let constraints = overlaps.chain(own).map(|constraint| (constraint, 0)).collect();
        let mut watchers = Self {
            constraints,
            has_order: problem.order.is_some(),
            steering: Steering::default(),
            changed: Vec::new(),
            listed: Vec::new(),
        };
        watchers.listed.resize(if watchers.any() { problem.grid.sites() } else { 0 }, false);
        watchers
    }

    pub fn any(&self) -> bool {
        self.has_order || self.has_constraints()
    }

    pub fn has_constraints(&self) -> bool {
        !self.constraints.is_empty()
    }

    /// Starts constraint number `index`, if there is one, on a wave that has settled.
    pub fn start(&mut self, index: usize, wave: &mut Wave) -> Option<Result<(), Conflict>> {
        let (constraint, seen) = self.constraints.get_mut(index)?;
        *seen = self.changed.len();
        wave.spend(wave.cell_count() / 4);
        Some(constraint.start(wave))
    }

    /// Takes in the wave's log.
    pub fn note(&mut self, wave: &Wave) {
        if !self.any() {
            return;
        }
        for &cell in &wave.log {
            if !std::mem::replace(&mut self.listed[cell as usize], true) {
                wave.layout.each_site_of(cell as usize, |site| self.changed.push(site as u32));
            }
        }
        wave.log.iter().for_each(|&cell| self.listed[cell as usize] = false);
    }

    /// Lets the constraints speak, stopping after one that narrows the wave: each sees it settled.
    pub fn check(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        for (constraint, seen) in &mut self.constraints {
            if *seen < self.changed.len() && wave.queue.is_empty() {
                wave.spend((self.changed.len() - *seen) / 2);
                constraint.check(wave, &self.changed[*seen..])?;
                *seen = self.changed.len();
            }
        }
        Ok(())
    }

    /// How far off the constraints are that can say, if any can.
    pub fn shortfall(&self) -> Option<usize> {
        self.constraints.iter().filter_map(|(constraint, _)| constraint.shortfall()).reduce(|sum, more| sum + more)
    }

    pub fn next_site(&mut self) -> Option<usize> {
        self.constraints.iter_mut().find_map(|(constraint, _)| constraint.next_site())
    }

    /// The weights for the decision at `site`, once the constraints have had their say.
    pub fn steer<'a>(&'a mut self, wave: &Wave, site: usize, weights: &'a [u32]) -> &'a [u32] {
        self.steering.weights(self.constraints.iter_mut().map(|(constraint, _)| &mut **constraint), wave, site, weights)
    }

    /// Adds to `cells` those that the constraints tie to them.
    pub fn add_twins(&self, wave: &Wave, cells: &mut Vec<usize>) {
        for (constraint, _) in &self.constraints {
            for index in 0..cells.len() {
                cells.extend(constraint.twin(wave.layout.site_of(cells[index])).map(|site| wave.layout.place(site).0));
            }
        }
    }

    pub fn since_decision(&self) -> &[u32] {
        &self.changed
    }

    /// Forgets the changes, which all constraints have accepted.
    pub fn decided(&mut self) {
        self.changed.clear();
        self.constraints.iter_mut().for_each(|(_, seen)| *seen = 0);
    }
}

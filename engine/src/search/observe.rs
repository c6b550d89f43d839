//! Making decisions: all inside the propagation loop where nothing needs to watch them, and
//! otherwise one at a time. Both ways draw the same numbers, so they make the same decisions.

use super::{Solver, Trouble};
use crate::heuristics::weighted_pick;
use crate::propagate::Stop;
use crate::{Choice, bits};

impl Solver {
    /// Settles the wave, then makes up to `allowed` decisions, settling after each.
    pub(super) fn observe(&mut self, allowed: u64) -> Result<Stop, Trouble> {
        let allowed = allowed.min(self.attempt.backoff.relax(&mut self.wave));
        if !self.wave.logging && self.picker.is_none() && self.plan.problem().zones.is_empty() {
            return match self.wave.decide(&mut self.random, allowed) {
                Stop::Dead(cell) => Err(Trouble::Dead(cell)),
                stop => Ok(stop),
            };
        }
        self.settle()?;
        for _ in 0..allowed {
            let (cell_draw, value_draw) = self.random.decision();
            let Some(cell) = self.next_cell(cell_draw) else { return Ok(Stop::Done) };
            let value = self.next_value(cell, value_draw);
            if self.attempt.keeps_trail() {
                self.trail.open_level(cell, value);
            }
            self.wave.decide_cell(cell, value);
            self.settle()?;
        }
        Ok(Stop::Paused)
    }

    fn next_cell(&mut self, draw: u32) -> Option<usize> {
        let wave = &self.wave;
        let site =
            self.order.as_mut().and_then(|order| order.next(wave, self.watchers.since_decision(), &mut self.random));
        self.watchers.decided();
        if self.attempt.keeps_trail()
            && let Some(cell) = self.trail.suspect(wave)
        {
            return Some(cell);
        }
        let site = site.filter(|&site| site < wave.grid().sites() && !wave.is_decided(site));
        let urged =
            || Some(wave.layout.cell_around(self.watchers.next_site().filter(|&site| site < wave.grid().sites())?));
        let cell = site.map(|site| wave.layout.place(site).0).or_else(urged);
        // Neither an order of the user's nor a constraint may run ahead of a sweep.
        let cell = cell.filter(|&cell| cell < wave.agenda.horizon && bits::count(wave.domain(cell)) > 1);
        cell.or_else(|| self.wave.agenda.next(&self.wave.cells, draw))
    }

    fn next_value(&mut self, cell: usize, draw: u32) -> usize {
        let (domain, site) = (self.wave.domain(cell), self.wave.layout.site_of(cell));
        let weights = self.watchers.steer(&self.wave, site, self.plan.weights_at(cell));
        let picked = self
            .picker
            .as_mut()
            .map(|picker| picker.pick(&Choice { wave: &self.wave, site, weights }, &mut self.random));
        let possible = |&value: &usize| domain.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1);
        picked.filter(possible).unwrap_or_else(|| weighted_pick(domain, weights, draw))
    }

    /// Propagates and lets the constraints speak, until neither changes anything.
    pub(super) fn settle(&mut self) -> Result<(), Trouble> {
        loop {
            let propagated = self.wave.propagate();
            self.read_log();
            propagated.map_err(Trouble::Dead)?;
            self.watchers.check(&mut self.wave).map_err(Trouble::Conflict)?;
            if self.wave.queue.is_empty() {
                return Ok(());
            }
        }
    }

    fn read_log(&mut self) {
        if self.attempt.keeps_trail() {
            self.trail.record(&self.wave, self.wave.log.iter().map(|&cell| cell as usize));
        }
        self.watchers.note(&self.wave);
        self.wave.log.clear();
    }
}

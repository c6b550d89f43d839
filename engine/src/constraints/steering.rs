//! Letting constraints tilt a decision towards maps that will satisfy them.

use super::Constraint;
use crate::Wave;

/// Scratch space for the weights of one decision.
#[derive(Default)]
pub struct Steering {
    odds: Vec<(usize, f64)>,
    weights: Vec<u32>,
}

impl Steering {
    /// The weights for the decision at `site`, once the constraints have had their say. Only those
    /// of the values still possible there mean anything.
    pub fn weights<'a, 'b>(
        &'a mut self,
        constraints: impl Iterator<Item = &'b mut (dyn Constraint + 'static)>,
        wave: &Wave,
        site: usize,
        weights: &'a [u32],
    ) -> &'a [u32] {
        self.odds.clear();
        for constraint in constraints {
            if constraint.steers() {
                if self.odds.is_empty() {
                    self.odds.extend(wave.values(site).map(|value| (value, f64::from(weights[value]))));
                }
                constraint.steer(wave, site, &mut self.odds);
            }
        }
        if self.odds.is_empty() {
            return weights;
        }
        let scale = f64::from(1u32 << 31) / self.odds.iter().map(|(_, odds)| odds).sum::<f64>();
        self.weights.resize(weights.len(), 1);
        for &(value, odds) in &self.odds {
            self.weights[value] = ((odds * scale) as u32).max(1);
        }
        &self.weights
    }
}

//! Lazy propagation: a cell that is narrowed, and still has many values, is neither queued nor ranked.
//!
//! Such a cell seldom takes anything from its neighbours, and is not the next to be decided. Leaving
//! it prunes less and never wrongly. A cell with one value or none is always queued, so a finished
//! map obeys the rules, and a search that runs out of options has still proved that there is no map.

use crate::rules::MAX_TINY_VALUES;
use crate::{Propagation, Recover, Rules, Search, Wave, bits};

/// A value with this share of all weight is common.
const COMMON_SHARE: f64 = 0.1;
/// A threshold is raised after this many contradictions, and one more for every so many decisions.
const FREE_CONTRADICTIONS: u64 = 4;
const DECISIONS_PER_CONTRADICTION: u64 = 64;
/// It is lowered again after this many decisions without one.
const CALM_DECISIONS: u64 = 128;

impl Search {
    /// How the jobs of this search propagate under these rules, at least to begin with.
    pub fn propagation_under(&self, rules: &Rules) -> Propagation {
        // Each of the extra contradictions would leave a filler in the map.
        let is_lazy_by_default = self.recover == Recover::Auto && self.filler.is_none();
        match self.propagation {
            _ if rules.values() <= MAX_TINY_VALUES => Propagation::Full,
            Some(propagation) => propagation,
            None if is_lazy_by_default => Propagation::Lazy,
            None => Propagation::Full,
        }
    }
}

/// The most values that a narrowed cell may have and still be queued. `None` for full propagation.
pub fn threshold(search: &Search, rules: &Rules) -> Option<u32> {
    if search.propagation_under(rules) == Propagation::Full {
        return None;
    }
    let values = rules.values() as u32;
    let longest = longest_row(rules, 0.0);
    // Lower thresholds are quicker still, but they shift how often each value is used.
    let reach =
        if rules.footprint() == [1; 3] { longest } else { (values / 14).clamp(longest + longest / 4, 2 * longest) };
    // The cells beside a common value must be ranked, or the decided region stops growing at its rim.
    Some(reach.min(values / 4).max(longest_row(rules, COMMON_SHARE)).max(1))
}

/// The most values that may stand on one side of a value that has at least this share of all weight.
fn longest_row(rules: &Rules, share: f64) -> u32 {
    let min_weight = share * rules.weights().iter().sum::<f64>();
    let mut longest = 0;
    for value in (0..rules.values()).filter(|&value| rules.weights()[value] >= min_weight) {
        for relation in &rules.relations {
            longest = longest.max(bits::count(relation.row(value)));
        }
    }
    longest
}

/// The next threshold to try where one is too low.
pub fn raised(threshold: u32) -> u32 {
    threshold.saturating_add(threshold.div_ceil(2))
}

/// Raises the threshold while an attempt's contradictions come too often, and lowers it once they stop.
#[derive(Debug, Clone, Copy, Default)]
pub struct Backoff {
    /// The contradictions since the threshold was last set, and the job's count of decisions then.
    contradictions: u64,
    first_decision: u64,
    /// While the threshold is raised: the count of decisions at which that ends, and the attempt's own threshold.
    raised: Option<(u64, u32)>,
}

impl Backoff {
    pub fn new(wave: &Wave) -> Self {
        Self { first_decision: wave.decisions, ..Self::default() }
    }

    pub fn note_contradiction(&mut self, wave: &mut Wave) {
        let Some(threshold) = wave.lazy_threshold else { return };
        self.contradictions += 1;
        let calm = wave.decisions + CALM_DECISIONS;
        self.raised = self.raised.map(|(_, own)| (calm, own));
        let decisions = wave.decisions - self.first_decision;
        if self.contradictions > FREE_CONTRADICTIONS + decisions / DECISIONS_PER_CONTRADICTION {
            wave.lazy_threshold = Some(raised(threshold));
            *self = Self { raised: self.raised.or(Some((calm, threshold))), ..Self::new(wave) };
        }
    }

    /// Lowers the threshold if its time has come. Returns how many decisions may pass before the next call.
    pub fn relax(&mut self, wave: &mut Wave) -> u64 {
        let Some((calm, own)) = self.raised else { return u64::MAX };
        if wave.decisions < calm {
            return calm - wave.decisions;
        }
        wave.lazy_threshold = Some(own);
        *self = Self::new(wave);
        u64::MAX
    }
}

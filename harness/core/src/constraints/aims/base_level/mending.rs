//! Solving an edit by hand again. The cells that were exempt from the rules only for its sake are then no longer so.

use rustc_hash::FxHashSet;
use wavemill_engine::{Status, TileId};

use super::edits;
use super::trial::Trial;
use crate::model::rule_check::RuleCheck;

/// After this many failed trials, every cell that was exempt stays so.
const MAX_TRIALS: usize = 8;

/// The faults among kept tiles that the rules know, each as its sites.
#[derive(Debug, Clone)]
pub struct Faults(Vec<Vec<usize>>);

impl Faults {
    pub fn new(trial: &Trial<'_>, rule_check: &RuleCheck, tiles: &[Option<TileId>]) -> Self {
        let is_foreign = edits::foreign_sites(&trial.model.rules, tiles);
        let mut faults = rule_check.faults(&trial.grid, &|site| tiles[site]);
        faults.retain(|sites| !sites.iter().any(|&site| is_foreign[site]));
        Self(faults)
    }

    /// Frees each broken site once a cell of each of its faults is free. Either may have been the edit.
    pub fn free_remains(&self, tiles: &mut [Option<TileId>], is_broken: &[bool]) {
        let (whole, cut): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|sites| sites.iter().all(|&site| tiles[site].is_some()));
        let still_faulty: FxHashSet<usize> = whole.into_iter().flatten().copied().collect();
        for &site in cut.into_iter().flatten() {
            if is_broken[site] && !still_faulty.contains(&site) {
                tiles[site] = None;
            }
        }
    }

    /// Puts the broken sites that are in no fault any more back under the rules, wherever that leaves a map.
    pub fn restore_rules(&self, trial: &Trial<'_>, tiles: &[Option<TileId>], is_broken: &mut [bool]) {
        let mut stays_broken = edits::foreign_sites(&trial.model.rules, tiles);
        for &site in self.0.iter().flatten() {
            stays_broken[site] = is_broken[site];
        }
        // A cell that still cannot keep the rules lies within a pattern's side of where the trial fails.
        let reach = trial.model.rules.footprint().into_iter().fold(2, usize::max);
        for _ in 0..MAX_TRIALS {
            let is_mended = |&site: &usize| tiles[site].is_some() && is_broken[site] && !stays_broken[site];
            if !(0..tiles.len()).any(|site| is_mended(&site)) {
                return;
            }
            let outcome = trial.run(tiles, &stays_broken);
            if outcome.status == Status::Solved {
                is_broken.copy_from_slice(&stays_broken);
                return;
            }
            let Some(dead) = outcome.dead_site else { return };
            let blamed: Vec<usize> = trial.grid.around(dead, reach).filter(is_mended).collect();
            if blamed.is_empty() {
                return;
            }
            for site in blamed {
                stays_broken[site] = true;
            }
        }
    }
}

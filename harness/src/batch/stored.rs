//! What a finished batch left in its folder: the summary, and the winners that it names.

use rustc_hash::FxHashMap;

use super::Summary;
use crate::store::maps::Record;
use crate::store::{self, Run, SUMMARY, Stored};
use wavemill_core::base::Result;

impl Run {
    /// The summary. A run that is still going, or that crashed, has none.
    pub fn summary(&self) -> Result<Summary> {
        let path = self.path().join(SUMMARY);
        if path.exists() { store::read_json(&path) } else { Err(store::unfinished(self.path())) }
    }

    /// The winners, best first.
    pub fn winners(&self) -> Result<Vec<Stored>> {
        let summary = self.summary()?;
        let ranks: FxHashMap<u64, usize> = summary.winners.iter().map(|winner| (winner.seed, winner.rank)).collect();
        let mut maps = self.maps()?;
        let mut record = Record::default();
        let mut found = Vec::new();
        while found.len() < ranks.len() && maps.next(&mut record)? {
            if ranks.contains_key(&record.level.seed) {
                found.push(record.unpacked_copy(maps.header())?);
            }
        }
        maps.intact()?;
        found.sort_by_key(|stored| ranks[&stored.level.seed]);
        Ok(found)
    }
}

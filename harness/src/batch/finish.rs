//! What follows the last job: choosing the winners, and writing them, the report and the summary.

use super::report::Report;
use super::{End, Summary, Winner};
use crate::choose::Ranking;
use crate::store::folder::Folder;
use crate::store::maps::{MapReader, Record};
use crate::store::{self, BEST, Manifest, SUMMARY, Scorer, Stored};
use wavemill_core::base::{Cancel, ErrorKind, Result};
use wavemill_core::generate::Generator;

/// With `--accept N` and no `--top`, all N maps are winners, up to this many.
const MAX_ACCEPTED_WINNERS: u64 = 100;
/// How many maps a report shows when there are no winners, and the most cells that it draws for them.
const SAMPLES: usize = 12;
const SAMPLE_CELLS: usize = 1 << 20;

/// How to choose a run's winners, if any are wanted.
pub(super) fn winner_ranking(manifest: &Manifest) -> Option<Ranking> {
    let Manifest { ranking, require, goal, .. } = manifest;
    let default_top = goal.accept.map_or(ranking.wanted(), |accept| accept.min(MAX_ACCEPTED_WINNERS) as usize);
    let is_wanted = ranking.is_set() || !require.is_empty() || goal.accept.is_some();
    is_wanted.then(|| Ranking { top: ranking.top.or(Some(default_top)), ..ranking.clone() })
}

pub(super) struct Results {
    pub generator: Generator,
    pub manifest: Manifest,
    pub summary: Summary,
    pub maps: Option<MapReader>,
    pub scorer: Scorer,
    pub folder: Option<Folder>,
    pub plot: Vec<String>,
    pub sample: Vec<f64>,
}

impl Results {
    pub fn finish(mut self, cancel: &Cancel) -> Result<Summary> {
        let mut shown = match self.choose(cancel) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                self.summary.end = End::Interrupted;
                Vec::new()
            }
            winners => winners?,
        };
        self.explain_failure(cancel);
        let Some(folder) = self.folder.take() else { return Ok(self.summary) };
        if shown.is_empty() {
            shown = self.first_maps()?;
        } else {
            self.write_winners(&folder, &shown)?;
        }
        let Self { generator, manifest, summary, plot, sample, .. } = &mut self;
        folder.write_results(manifest, |manifest| {
            Report { generator, manifest, summary, plot, sample, folder: &folder.path }.write(&shown)?;
            // Written last: a folder that has a summary has all the rest.
            store::write_json(&folder.path.join(SUMMARY), summary)
        })?;
        Ok(self.summary)
    }

    fn choose(&mut self, cancel: &Cancel) -> Result<Vec<Stored>> {
        let ranking = winner_ranking(&self.manifest).filter(|_| self.summary.end != End::Interrupted);
        let (Some(ranking), Some(maps)) = (ranking, &mut self.maps) else { return Ok(Vec::new()) };
        let header = maps.header().clone();
        let void = self.manifest.void_tile();
        let chosen = store::winners(maps, &ranking, void, |record| self.scorer.score(record, &header), cancel)?;
        maps.intact()?;
        let winners =
            chosen.records.into_iter().map(|record| self.scorer.stored(record, &header)).collect::<Result<Vec<_>>>()?;
        let winner = |(rank, stored): (usize, &Stored)| Winner {
            rank,
            seed: stored.level.seed,
            file: None,
            metrics: stored.metrics.iter().cloned().collect(),
        };
        self.summary.winners = (1..).zip(&winners).map(winner).collect();
        if self.manifest.ranking.is_set() && !winners.is_empty() {
            self.summary.advice.extend(ranking.shortfall(winners.len(), self.summary.accepted));
        }
        self.summary.advice.extend(self.scorer.tie_warning());
        self.summary.ranking = Some(ranking);
        self.summary.grid = chosen.grid;
        Ok(winners)
    }

    /// If no job was solved, says why the first was not.
    fn explain_failure(&mut self, cancel: &Cancel) {
        if self.summary.solved == 0
            && self.manifest.is_current()
            && self.summary.end != End::Interrupted
            && let Err(error) = self.generator.generate_until(self.manifest.goal.seed, cancel)
            && error.kind() != ErrorKind::Interrupted
        {
            self.summary.advice.push(format!("no job was solved: {error}"));
        }
    }

    fn write_winners(&mut self, folder: &Folder, winners: &[Stored]) -> Result<()> {
        let tileset = self.generator.tileset();
        let name = |winner: &Winner| format!("{}-{}.{}", winner.rank, winner.seed, tileset.native.extension());
        let named: Vec<_> =
            self.summary.winners.iter().map(name).zip(winners.iter().map(|w| w.output(tileset))).collect();
        match folder.write_best(&mut self.manifest, &named) {
            // Art that cannot be read is no reason to lose the rest of a run.
            Err(error) if error.kind() == ErrorKind::Input => self.summary.advice.push(format!(
                "the winners could not be written, but `wavemill export` can write them in another format: {error}"
            )),
            written => {
                written?;
                self.summary
                    .winners
                    .iter_mut()
                    .for_each(|winner| winner.file = Some(format!("{BEST}/{}", name(winner))));
            }
        }
        Ok(())
    }

    fn first_maps(&mut self) -> Result<Vec<Stored>> {
        let Some(maps) = &mut self.maps else { return Ok(Vec::new()) };
        let wanted = (SAMPLE_CELLS / maps.header().cells()).clamp(1, SAMPLES);
        let (mut record, mut levels) = (Record::default(), Vec::new());
        maps.rewind()?;
        while levels.len() < wanted && maps.next(&mut record)? {
            levels.push(record.unpacked_copy(maps.header())?);
        }
        Ok(levels)
    }
}

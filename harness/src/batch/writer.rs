//! The one writer of a run. It takes pieces in seed order, counts them, and appends them to the files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

use wavemill_engine::Status;

use super::finish::{Results, winner_ranking};
use super::piece::{JobSummary, Piece, PieceLayout};
use super::recheck::recheck;
use super::resume::{self, Start};
use super::tally::Tally;
use super::{Options, Prepared, Summary, Task};
use crate::choose::{Filter, column_of, named_metrics};
use crate::store::folder::{Folder, Found, durably};
use crate::store::log::{self, Lengths, Log};
use crate::store::{Identity, Manifest, Scorer, Seal, Timing};
use wavemill_core::analysis::metrics::{Metric, Metrics};
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::generate::Generator;

/// How far a batch has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    /// The jobs done, with those of the run that was resumed.
    pub jobs: u64,
    /// The maps accepted.
    pub accepted: u64,
    /// How many jobs there will be in all. With `accept` it is a guess from the yield so far.
    pub expected_jobs: u64,
}

/// Gathers a run from pieces, wherever they were made. With no `out` it writes nothing.
///
/// ```
/// use wavemill::batch::{Options, Task, Writer};
/// use wavemill::{Cancel, Generator, Recipe, Source};
///
/// let (generator, cancel) = (Generator::new(Source::open("terrain", Recipe::default())?)?, Cancel::default());
/// let mut writer = Writer::open(&generator, &Options { jobs: Some(25), ..Options::default() }, &cancel)?;
/// // These bytes could go to another machine, and each piece's bytes come back.
/// let mut runner = Task::from_bytes(&writer.task().to_bytes())?.prepare()?.runner();
/// while let Some(seed) = writer.remaining().next() {
///     writer.push(&runner.run(seed..seed + 10, &cancel)?)?;
/// }
/// assert_eq!(writer.finish(&cancel)?.solved, 25);
/// # Ok::<(), wavemill::Error>(())
/// ```
pub struct Writer {
    generator: Generator,
    manifest: Manifest,
    layout: PieceLayout,
    scorer: Scorer,
    plot: Vec<String>,
    folder: Option<Folder>,
    log: Option<Log>,
    tally: Tally,
    /// The jobs and time that were already spent, and when this writer began.
    earlier: Timing,
    began: (u64, Instant),
    /// The summary of a run that needed no work, or the error after which nothing may be written.
    settled: Option<Result<Box<Summary>>>,
    /// What the user should know of this sitting, such as that an edited file was set aside.
    notices: Vec<String>,
}

impl Writer {
    /// Begins a run, or takes up the one in `options.out`.
    pub fn open(generator: &Generator, options: &Options, cancel: &Cancel) -> Result<Self> {
        Self::with_metrics(generator, options, &[], cancel)
    }

    /// The same with metrics of your own. Some of the jobs of a run that is taken up are done again, and it is
    /// refused if these metrics no longer give their values.
    pub(super) fn with_metrics(
        generator: &Generator,
        options: &Options,
        own: &[Box<dyn Metric>],
        cancel: &Cancel,
    ) -> Result<Self> {
        generator.check_solver()?;
        let void_cells = generator.constraints().void.as_ref().map_or(0, |(sites, _)| sites.len());
        let cells = generator.grid().sites() - void_cells;
        Self::begin(generator, describe(generator, options, own)?, cells, options, own, cancel)
    }

    /// `cells` is how many cells of a map lie inside the mask.
    pub(super) fn begin(
        generator: &Generator,
        mut manifest: Manifest,
        cells: usize,
        options: &Options,
        own: &[Box<dyn Metric>],
        cancel: &Cancel,
    ) -> Result<Self> {
        let scorer = |manifest: &Manifest| {
            let mut plotted = options.plotted().into_iter().map(|name| column_of(&name, &manifest.columns).map(drop));
            plotted.try_for_each(|found| found.map_err(|error| error.in_place("--plot")))?;
            Scorer::new(generator, own, &manifest.columns, &[], &manifest.ranking)
        };
        // Bad options are refused before a folder is made.
        scorer(&manifest)?;
        let mut folder = None;
        let mut start = Start::Replay;
        let mut earlier_versions = BTreeMap::new();
        if let Some(path) = &options.out {
            let (claimed, found) = Folder::claim(path, &manifest)?;
            if let Found::Run(earlier) = &found {
                earlier_versions.clone_from(&earlier.own_metrics);
            }
            start = resume::reconcile(path, found, &mut manifest, options)?;
            folder = Some(claimed);
        }
        let has_folder = folder.is_some();
        let mut writer = Self {
            generator: generator.clone(),
            layout: PieceLayout::new(&manifest, has_folder, has_folder || winner_ranking(&manifest).is_some()),
            scorer: scorer(&manifest)?,
            plot: options.plotted(),
            tally: Tally::new(&manifest, cells)?,
            earlier: Timing::default(),
            began: (0, Instant::now()),
            manifest,
            folder,
            log: None,
            settled: None,
            notices: Vec::new(),
        };
        if let Some(path) = &options.out
            && !(own.is_empty() && generator.own_metrics().is_empty())
        {
            let metrics = writer.metrics(own)?;
            writer.notices.extend(recheck(path, &writer.manifest, &earlier_versions, generator, &metrics, cancel)?);
            // Even a finished run must record the new version.
            if writer.manifest.changed_metric(&earlier_versions).is_some() {
                start = Start::Replay;
            }
        }
        match start {
            Start::Finished(summary) => writer.settled = Some(Ok(summary)),
            Start::Replay => writer.replay(cancel).and_then(|kept| writer.open_log(kept))?,
        }
        writer.began = (writer.tally.jobs, Instant::now());
        writer.note_kept_jobs(options);
        Ok(writer)
    }

    /// Says so if fewer jobs or maps were asked for than the folder holds.
    fn note_kept_jobs(&mut self, options: &Options) {
        let goal = self.manifest.goal;
        let asked_end = options.jobs.map(|jobs| options.seed.unwrap_or(goal.seed).saturating_add(jobs));
        let held_maps = self.manifest.seal.map_or(self.tally.accepted, |seal| seal.maps);
        if asked_end.is_some_and(|end| end < goal.end()) || options.accept.is_some_and(|maps| maps < held_maps) {
            self.notices.push("the folder holds more than was asked for, and all of it is kept".to_owned());
        }
    }

    /// Counts the jobs that the folder holds, and says how much of its files they fill.
    fn replay(&mut self, cancel: &Cancel) -> Result<Lengths> {
        let Some(folder) = &self.folder else { return Ok(Lengths::default()) };
        self.notices.extend(log::set_aside_edited_rows(&folder.path, &self.manifest)?);
        let kept = log::replay(&folder.path, &self.manifest, |entry| {
            self.tally.add(JobSummary::new(entry.row, entry.record.map(|record| &record.packed[..])), entry.values);
            cancel.check()
        })?;
        // No job that is done is ever dropped.
        let goal = &mut self.manifest.goal;
        goal.jobs = goal.jobs.max(self.tally.jobs);
        goal.accept = goal.accept.map(|wanted| wanted.max(self.tally.accepted));
        if self.tally.jobs > 0 {
            self.earlier = self.manifest.seal.map(|seal| seal.timing).unwrap_or_default();
        }
        Ok(kept)
    }

    fn open_log(&mut self, kept: Lengths) -> Result<()> {
        let manifest = &mut self.manifest;
        manifest.seal = None;
        if let Some(folder) = &self.folder {
            self.notices.extend(folder.set_aside_edited_manifest()?);
            self.notices.extend(folder.clear_results(manifest)?);
            manifest.write(&folder.path)?;
            self.notices.extend(manifest.write_inputs(&folder.path, &self.generator)?);
            self.log = Some(Log::open(&folder.path, manifest, kept)?);
        } else if winner_ranking(manifest).is_some() {
            self.log = Some(Log::scratch(manifest)?);
        }
        Ok(())
    }

    /// With no folder, maps are kept only to choose winners. Whether those kept so far hold them all.
    fn has_all_winners(&self) -> bool {
        let Some(ranking) = winner_ranking(&self.manifest) else { return false };
        let takes_the_first = ranking.metrics().next().is_none() && ranking.min_distance.is_none();
        self.folder.is_none() && takes_the_first && self.tally.first_hashes.len() >= ranking.wanted()
    }

    /// What a worker elsewhere needs to make pieces for this run.
    pub fn task(&self) -> Task {
        Task::new(&self.generator, &self.manifest, self.layout)
    }

    /// The same for threads of this process.
    pub(super) fn prepared(&self, own: &[Box<dyn Metric>]) -> Result<Prepared> {
        Prepared::new(self.generator.clone(), self.metrics(own)?, &self.manifest.require, self.layout)
    }

    fn metrics(&self, own: &[Box<dyn Metric>]) -> Result<Metrics> {
        let metrics = Metrics::with(&self.generator, &self.manifest.measure, own)?;
        if !metrics.columns().iter().map(|column| &column.name).eq(&self.manifest.header().metrics) {
            return Err(
                Error::input("the run's metrics are not those that its options give").help("choose another --out")
            );
        }
        Ok(metrics)
    }

    pub(super) fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub(super) fn empty_piece(&self) -> Piece {
        Piece::new(self.layout, self.remaining().start, [0; 4])
    }

    /// Counts this time in place of the writer's own, for jobs that were run before.
    pub(super) fn set_timing(&mut self, timing: Timing) {
        (self.earlier, self.began) = (timing, (self.tally.jobs, Instant::now()));
    }

    /// The seeds still to run, the next first. It is empty once the run is over, as when `accept` is met.
    pub fn remaining(&self) -> Range<u64> {
        let goal = self.manifest.goal;
        let is_over = self.settled.is_some() || goal.is_reached(self.tally.jobs, self.tally.accepted);
        if is_over { goal.end()..goal.end() } else { goal.seed + self.tally.jobs..goal.end() }
    }

    /// How far the run has got.
    pub fn progress(&self) -> Progress {
        let (goal, jobs, accepted) = (self.manifest.goal, self.tally.jobs, self.tally.accepted);
        let expected = match goal.accept {
            Some(wanted) if accepted > 0 => (jobs as f64 * wanted as f64 / accepted as f64) as u64,
            _ => goal.patience.unwrap_or(goal.jobs),
        };
        Progress { jobs, accepted, expected_jobs: expected.min(goal.jobs).max(jobs) }
    }

    /// Takes the piece that begins with the next seed. What lies past the run's end is dropped.
    pub fn push(&mut self, piece: &Piece) -> Result<()> {
        let Some(next) = self.remaining().next() else { return Ok(()) };
        if piece.layout != self.layout {
            return Err(Error::input("the piece belongs to a different run"));
        } else if piece.seeds().start != next {
            let first = piece.seeds().start;
            return Err(Error::input(format!("the piece begins at seed {first}, and the run needs seed {next} next")));
        }
        let has_all_winners = self.has_all_winners();
        let (mut values, mut ends) = (&piece.values[..], (0, 0));
        for mark in &piece.marks {
            let measured = if mark.job.status == Status::Solved { self.manifest.columns.len() } else { 0 };
            self.tally.add(mark.job, &values[..measured]);
            (values, ends) = (&values[measured..], (mark.rows_end, mark.maps_end));
            if self.manifest.goal.is_reached(self.tally.jobs, self.tally.accepted) {
                break;
            }
        }
        if has_all_winners {
            return Ok(());
        }
        let written = self.log.iter_mut().try_for_each(|log| log.append(&piece.rows[..ends.0], &piece.maps[..ends.1]));
        written.inspect_err(|error| self.settled = Some(Err(error.clone())))
    }

    /// Leaves a valid partial run as far as it can, for a caller that has an error of its own to report.
    pub fn abandon(self) {
        let cancel = Cancel::default();
        cancel.set();
        self.finish(&cancel).ok();
    }

    /// Seals the files, chooses the winners, and writes them with the summary and the report. If
    /// seeds remain or `cancel` is set, it leaves a valid partial run, and the summary says so.
    pub fn finish(mut self, cancel: &Cancel) -> Result<Summary> {
        if let Some(settled) = self.settled {
            let mut summary = *settled?;
            summary.advice.extend(self.notices);
            return Ok(summary);
        }
        let (jobs, maps) = (self.tally.jobs, self.tally.accepted);
        let seconds = if jobs > self.began.0 { self.began.1.elapsed().as_secs_f64() } else { 0.0 };
        let timing = self.earlier + Timing { jobs: jobs - self.began.0, seconds };
        if let Some(log) = &mut self.log {
            if self.manifest.goal.is_reached(jobs, maps) {
                log.cut()?;
            }
            // Files that hold more than was counted stay unsealed, as after a crash.
            if self.folder.is_some() && !log.is_behind() {
                self.manifest.seal = Some(Seal { jobs, maps, jobs_crc32: log.checksum(), timing });
            }
            self.notices.extend(log.notices());
        }
        self.folder.iter().try_for_each(|folder| self.manifest.write(&folder.path))?;
        let path = self.folder.as_ref().map(|folder| folder.path.clone());
        let results = Results {
            summary: Summary::new(&self.generator, &self.manifest, &mut self.tally, timing),
            maps: self.log.map(|log| log.into_maps(&self.manifest)).transpose()?,
            generator: self.generator,
            manifest: self.manifest,
            scorer: self.scorer,
            folder: self.folder,
            plot: self.plot,
            sample: self.tally.sample,
        };
        let mut summary = match path {
            Some(path) => durably(&path, || results.finish(cancel)),
            None => results.finish(cancel),
        }?;
        // These are of this sitting and not of the run, so summary.json does not have them.
        summary.advice.extend(self.notices);
        Ok(summary)
    }
}

/// The manifest of the run that these options ask for.
fn describe(generator: &Generator, options: &Options, own: &[Box<dyn Metric>]) -> Result<Manifest> {
    options.validate()?;
    let plot = options.plotted();
    let plotted = plot.iter().map(|name| ("--plot", name));
    for (flag, name) in named_metrics(&options.require, &options.ranking).chain(plotted) {
        Metrics::column(generator, name, own).map_err(|error| error.in_place(flag))?;
    }
    let mut measure: Vec<String> = options.require.iter().map(|requirement| requirement.metric.clone()).collect();
    measure.sort();
    measure.dedup();
    let identity = Identity::new(generator, Metrics::with(generator, &measure, own)?.columns(), &options.require);
    measure.extend(options.ranking.metrics().map(|(_, name)| name).chain(&plot).cloned());
    let columns = Metrics::with(generator, &measure, own)?.columns().to_vec();
    Filter::new(&options.require, &columns)?;
    let (require, ranking) = (options.require.clone(), options.ranking.clone());
    let all_own = own.iter().chain(generator.own_metrics());
    let own_metrics = all_own.map(|metric| (metric.column().name, metric.version())).collect();
    let blank = Manifest::new(generator, identity, options.goal(None)?);
    Ok(Manifest { columns, measure, own_metrics, require, ranking, ..blank })
}

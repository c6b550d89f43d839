//! Short batches. A pilot stops each job at its first contradiction, to see how often, where and why
//! they come. A trial runs jobs as the user would, to see what comes out.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;
use wavemill_engine::{Grid, Status};

use wavemill_core::analysis::faults::attempts::{Attempts, DeadEnd};
use wavemill_core::analysis::faults::dead_cell::Cause;
use wavemill_core::analysis::faults::effort::Effort;
use wavemill_core::analysis::faults::symmetry::symmetries;
use wavemill_core::analysis::stats::{Estimate, wilson};
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::generate::Generator;
use wavemill_core::generate::jobs::JobRunner;
use wavemill_core::tiles::Level;

const MAX_DEAD_ENDS: usize = 8;
/// The share of a map that one tile must fill for the map to be blank.
const BLANK: f64 = 0.98;

/// The most levels that a trial keeps.
const MAX_EXAMPLES: usize = 3;
/// Jobs that were stopped at their first contradiction.
#[derive(Debug, Clone, Serialize)]
pub struct Pilot {
    /// How many ran, from seed 0.
    pub jobs: u64,
    /// How many met a contradiction.
    pub contradicted: u64,
    /// The commonest causes, commonest first.
    pub dead_ends: Vec<DeadEnd>,
    /// The shape of their maps.
    #[serde(skip)]
    pub grid: Grid,
    /// The site of each contradiction.
    #[serde(skip)]
    pub sites: Vec<usize>,
}

impl Pilot {
    /// Runs up to `jobs` jobs, until the effort is spent.
    pub(super) fn run(generator: &Generator, jobs: u64, mut effort: Effort) -> Result<Self> {
        let mut attempts = Attempts::new(generator.request())?;
        let grid = *attempts.solver.wave().grid();
        let mut pilot = Self { jobs: 0, contradicted: 0, dead_ends: Vec::new(), grid, sites: Vec::new() };
        // Each cause as it was met: the first seed and site, and how many jobs it ended.
        let mut met = IndexMap::<Cause, (u64, usize, u64), FxBuildHasher>::default();
        for seed in 0..jobs {
            if !effort.allows(&grid) {
                break;
            }
            let outcome = attempts.solver.solve(seed);
            effort.spend(&grid, &outcome);
            pilot.jobs += 1;
            if let Some((site, cause)) = attempts.cause(&outcome) {
                met.entry(cause).or_insert((seed, site, 0)).2 += 1;
                pilot.sites.push(site);
            }
        }
        pilot.contradicted = pilot.sites.len() as u64;

        let symmetries = if met.len() > 1 { symmetries(generator.model()) } else { Vec::new() };
        let mut alike = IndexMap::<_, Vec<_>>::new();
        for entry in &met {
            alike.entry(symmetries.iter().map(|symmetry| entry.0.under(symmetry)).min()).or_default().push(entry);
        }
        let ended = |causes: &[(&Cause, &(u64, usize, u64))]| causes.iter().map(|(_, (.., jobs))| jobs).sum::<u64>();
        alike.sort_by_key(|_, causes| Reverse(ended(causes)));
        for causes in alike.values().take(MAX_DEAD_ENDS) {
            let (cause, &(seed, site, _)) = causes[0];
            pilot.dead_ends.push(DeadEnd {
                jobs: ended(causes),
                turned: causes.len() > 1,
                ..attempts.dead_end(seed, site, cause)
            });
        }
        Ok(pilot)
    }

    /// The share of jobs that met a contradiction, with its 95% interval.
    pub fn rate(&self) -> Estimate {
        wilson(self.contradicted, self.jobs)
    }

    /// `road to the west and water to the north: 61% of failures; no tile fits`.
    pub fn sentence(&self, dead_end: &DeadEnd) -> String {
        let DeadEnd { neighbourhood, verdict, jobs, .. } = dead_end;
        let turned = if dead_end.turned { " (any way round)" } else { "" };
        format!(
            "{neighbourhood}{turned}: {}% of failures; {verdict}",
            (100 * jobs + self.contradicted / 2) / self.contradicted
        )
    }
}

/// Jobs that ran with the source's own recovery.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Trial {
    /// How many ran, from seed 0.
    pub jobs: u64,
    /// How many gave a map.
    pub solved: u64,
    /// How many of those maps differ.
    pub distinct: u64,
    /// How many of them are nearly all one tile.
    pub blank: u64,
    /// The first few levels.
    #[serde(skip)]
    pub examples: Vec<Level>,
    /// Why the first job with no map has none, or the proof that no job can have one.
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl Trial {
    /// Runs up to `jobs` jobs, until the effort is spent or one proves that there is no map.
    pub(super) fn run(generator: &Generator, jobs: u64, mut effort: Effort) -> Self {
        let mut trial = Self::default();
        if !effort.allows(generator.grid()) {
            return trial;
        }
        let mut seen = FxHashSet::default();
        let ran = JobRunner::new(generator, None).run(0..jobs, &Cancel::default(), |job| {
            effort.spend(generator.grid(), &job.outcome);
            trial.jobs += 1;
            if let Some(level) = job.level() {
                trial.solved += 1;
                trial.distinct += u64::from(seen.insert(FxBuildHasher.hash_one(&level.map.tiles)));
                trial.blank += u64::from(is_blank(level, generator.tileset().tiles.len()));
                if trial.examples.len() < MAX_EXAMPLES {
                    trial.examples.push(level.clone());
                }
            } else if job.outcome.status == Status::Impossible {
                trial.failure = Some(job.failure());
                return ControlFlow::Break(());
            } else {
                trial.failure.get_or_insert_with(|| job.failure());
            }
            let has_more = trial.jobs < jobs && effort.allows(generator.grid());
            if has_more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ran.expect("nothing can cancel it");
        trial
    }
}

/// Whether one of that many kinds of tile fills nearly all the level.
fn is_blank(level: &Level, kinds: usize) -> bool {
    let mut counts = vec![0; kinds];
    for &tile in &level.map.tiles {
        counts[usize::from(tile)] += 1;
    }
    counts.iter().any(|&count| f64::from(count) >= BLANK * level.map.tiles.len() as f64)
}

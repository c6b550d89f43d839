//! Whether a program's own metrics still give the values that a run holds.
//!
//! Code cannot be compared: the same text may read other data, and a function that was mended after it failed is
//! other text with the same values. So some of the run's jobs are done again.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use wavemill_engine::Status;

use crate::store::{Manifest, log};
use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::base::text::count;
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::generate::Generator;
use wavemill_core::generate::jobs::JobRunner;

/// The most jobs that are done again. Of a longer run, at least half as many are.
const MAX_CHECKED: usize = 128;
/// Floating-point code may round differently on another machine, by up to this share of a value.
const TOLERANCE: f64 = 1e-9;

/// Solved jobs at even steps through a run.
struct Sample {
    /// Each one's seed and metrics.
    jobs: Vec<(u64, Vec<f64>)>,
    /// How many solved jobs the run holds.
    solved: u64,
}

/// Refuses metrics that give other values than the folder holds. `earlier` has the versions that measured those.
/// Returns a warning if a version has changed, and some jobs were not checked.
pub(super) fn recheck(
    folder: &Path,
    manifest: &Manifest,
    earlier: &BTreeMap<String, String>,
    generator: &Generator,
    metrics: &Metrics,
    cancel: &Cancel,
) -> Result<Option<String>> {
    // No row of an edited table is kept.
    if log::check_rows(folder, manifest).is_err() {
        return Ok(None);
    }
    let sample = sample(folder, manifest, cancel)?;
    let mut runner = JobRunner::new(generator, Some(metrics));
    for (seed, stored) in &sample.jobs {
        let mut values = Vec::new();
        runner.run(*seed..seed + 1, cancel, |mut job| {
            values = job.measure().to_vec();
            ControlFlow::Continue(())
        })?;
        compare(manifest, *seed, stored, &values).map_err(|error| {
            let help = "give the function that began the run, or choose another --out; it must depend on the map alone";
            error.in_file(folder).help(help)
        })?;
    }
    let checked = sample.jobs.len() as u64;
    match manifest.changed_metric(earlier) {
        Some(name) if checked < sample.solved => Ok(Some(format!(
            "`{name}` has changed since the run began. It gives the stored values on the {} of {} maps that were \
             checked; if it differs on others, start again with another --out",
            count(checked),
            count(sample.solved)
        ))),
        _ => Ok(None),
    }
}

fn sample(folder: &Path, manifest: &Manifest, cancel: &Cancel) -> Result<Sample> {
    let mut sample = Sample { jobs: Vec::new(), solved: 0 };
    let mut step = 1;
    log::replay(folder, manifest, |entry| {
        if entry.row.status != Status::Solved {
            return cancel.check();
        }
        if sample.solved.is_multiple_of(step) {
            if sample.jobs.len() == MAX_CHECKED {
                sample.jobs = sample.jobs.drain(..).step_by(2).collect();
                step *= 2;
            }
            sample.jobs.push((entry.row.seed, entry.values.to_vec()));
        }
        sample.solved += 1;
        cancel.check()
    })?;
    Ok(sample)
}

fn compare(manifest: &Manifest, seed: u64, stored: &[f64], values: &[f64]) -> Result<()> {
    if values.len() != stored.len() {
        return Err(Error::input(format!("the folder holds a different run: seed {seed} no longer gives a map")));
    }
    // From the last, where a program's own metrics are.
    for ((column, stored), value) in manifest.columns.iter().zip(stored).zip(values).rev() {
        if (stored - value).abs() > TOLERANCE * stored.abs() {
            return Err(Error::input(format!(
                "the folder holds a different run: `{}` was {stored} for seed {seed}, and is now {value}",
                column.name
            )));
        }
    }
    Ok(())
}

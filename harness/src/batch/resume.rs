//! What to do with a folder that already holds this run: show it, go on with it, or refuse.

use std::path::Path;

use super::{End, Goal, Options, Summary};
use crate::report::text::count;
use crate::store::folder::Found;
use crate::store::{self, Manifest, REPORT, SUMMARY, log};
use crate::{Error, Result};

/// Where a run starts from.
pub(super) enum Start {
    Afresh,
    /// From the jobs that the files hold.
    Replay,
    /// There is nothing to do.
    Finished(Box<Summary>),
}

/// Decides where to start, and gives `wanted` what it must keep of the run that was found.
pub(super) fn reconcile(path: &Path, found: Found, wanted: &mut Manifest, options: &Options) -> Result<Start> {
    let earlier = match found {
        Found::Nothing => return Ok(Start::Afresh),
        Found::Remains if options.resume => return Ok(Start::Replay),
        Found::Remains => return Err(store::unfinished(path).help("run this command again with --resume")),
        Found::Run(earlier) => *earlier,
    };
    wanted.goal = goal(path, &earlier, options)?;
    if options.resume || !wanted.ranking.is_set() {
        wanted.ranking = wanted.ranking.over(&earlier.ranking);
    }
    wanted.columns.clone_from(&earlier.columns);
    wanted.measure.clone_from(&earlier.measure);
    wanted.best.clone_from(&earlier.best);
    wanted.seal = earlier.seal;

    let is_over = earlier.final_seal().is_some();
    if is_over && wanted.goal == earlier.goal {
        match store::verify(path, &earlier) {
            Ok(()) if wanted.ranking == earlier.ranking && options.plot.is_empty() => {
                return Ok(results(path, &earlier).map_or(Start::Replay, Start::Finished));
            }
            Err(damage) if !options.resume => return Err(damage),
            _ => {}
        }
    } else if !options.resume {
        return Err(if is_over { other_seeds(path, earlier.goal) } else { store::unfinished(path) });
    }
    // A row that was changed may look sound, so none can be trusted.
    Ok(if log::check_rows(path, &earlier).is_ok() { Start::Replay } else { Start::Afresh })
}

/// The goal of the run as a whole. A resumed run may be given just the seeds that it lacks.
fn goal(path: &Path, earlier: &Manifest, options: &Options) -> Result<Goal> {
    let (first, asked) = (earlier.goal.seed, options.goal(options.resume.then_some(earlier.goal))?);
    if options.resume && (first..=earlier.goal.end()).contains(&asked.seed) {
        let done = earlier.seal.map_or(0, |seal| seal.jobs);
        Ok(Goal { seed: first, jobs: (asked.end() - first).max(done), ..asked })
    } else if asked.seed == first {
        Ok(asked)
    } else {
        Err(other_seeds(path, earlier.goal))
    }
}

fn other_seeds(path: &Path, Goal { seed, jobs, accept, .. }: Goal) -> Error {
    let asked = accept.map_or(format!("{} jobs", count(jobs)), |accept| format!("{} accepted maps", count(accept)));
    Error::input(format!("the folder holds this run for other seeds: {asked} from seed {seed}"))
        .in_file(path)
        .help("add --resume to take it further, or choose another --out and join the two with `wavemill merge`")
}

/// The summary, if everything that goes with it is in place.
fn results(path: &Path, manifest: &Manifest) -> Option<Box<Summary>> {
    let summary: Box<Summary> = store::read_json(&path.join(SUMMARY)).ok()?;
    let files: Vec<&str> = summary.winners.iter().filter_map(|winner| winner.file.as_deref()).chain([REPORT]).collect();
    let is_whole = files.iter().all(|file| path.join(file).exists()) && manifest.bundle(path).is_ok();
    (is_whole && summary.end != End::Interrupted).then_some(summary)
}

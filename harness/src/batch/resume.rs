//! What to do with a folder that already holds this run: show it, go on with it, or refuse.

use std::path::Path;

use super::{End, Goal, Options, Summary};
use crate::store::folder::{Found, hash_of};
use crate::store::{self, MANIFEST, Manifest, REPORT, SUMMARY, log};
use wavemill_core::base::text::count;
use wavemill_core::base::{Error, Result};

/// Where a run starts from.
pub(super) enum Start {
    /// From the jobs that the files hold, if any.
    Replay,
    /// There is nothing to do.
    Finished(Box<Summary>),
}

/// Decides where to start, and gives `wanted` what it must keep of the run that was found. It writes nothing.
pub(super) fn reconcile(path: &Path, found: Found, wanted: &mut Manifest, options: &Options) -> Result<Start> {
    let earlier = match found {
        Found::Nothing => return Ok(Start::Replay),
        Found::MapsOnly => return without_manifest(path, wanted, options),
        Found::Run(earlier) => *earlier,
    };
    if earlier.identity.has_custom_code() {
        earlier.check_resumable(path)?;
    }
    wanted.goal = goal(path, &earlier, options)?;
    if options.resume || !wanted.ranking.is_set() {
        wanted.ranking = wanted.ranking.over(&earlier.ranking);
    }
    wanted.columns.clone_from(&earlier.columns);
    wanted.measure.clone_from(&earlier.measure);
    wanted.best.clone_from(&earlier.best);
    wanted.results.clone_from(&earlier.results);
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
    keep_stored_maps(path, wanted)?;
    Ok(Start::Replay)
}

/// With no manifest, only the command that wrote every job in the files can go on with them.
fn without_manifest(path: &Path, wanted: &Manifest, options: &Options) -> Result<Start> {
    let jobs = log::count_whole(path, wanted)?;
    if options.resume && !wanted.identity.has_custom_code() && jobs.is_some_and(|jobs| jobs <= wanted.goal.jobs) {
        return Ok(Start::Replay);
    }
    Err(Error::input(format!("the folder holds maps, but its {MANIFEST} is missing or damaged"))
        .in_file(path)
        .help("put the manifest back, or give the command that began the run with --resume, or choose another --out"))
}

/// Widens the goal to every map in the folder, whatever became of their rows.
fn keep_stored_maps(path: &Path, wanted: &mut Manifest) -> Result<()> {
    let stored = log::stored_maps(path, wanted)?;
    let Some(seeds) = stored.seeds else { return Ok(()) };
    let goal = &mut wanted.goal;
    if *seeds.start() < goal.seed {
        let error = format!("{MANIFEST} begins at seed {}, but there is a map for seed {}", goal.seed, seeds.start());
        return Err(Error::input(error).in_file(path).help("put the manifest back as it was, or choose another --out"));
    }
    goal.jobs = goal.jobs.max(seeds.end() - goal.seed + 1);
    goal.accept = goal.accept.map(|accept| accept.max(stored.count));
    Ok(())
}

/// The goal of the run as a whole. A resumed run may be given just the seeds that it lacks.
fn goal(path: &Path, earlier: &Manifest, options: &Options) -> Result<Goal> {
    let first = earlier.goal.seed;
    let asked = options.goal(options.resume.then_some(earlier.goal))?;
    if options.resume && (first..=earlier.goal.end()).contains(&asked.seed) {
        let (done, accepted) = earlier.seal.map_or((0, 0), |seal| (seal.jobs, seal.maps));
        // Until a run has the maps that it was to accept, --jobs only raises its cap.
        let accept = asked.accept.or(earlier.goal.accept.filter(|&wanted| accepted < wanted));
        Ok(Goal { seed: first, jobs: (asked.end() - first).max(done), accept, ..asked })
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
    let mut files = files.into_iter().chain(manifest.results.keys().map(String::as_str));
    let is_whole = files.all(|file| path.join(file).exists()) && manifest.bundle(path).is_ok();
    let is_unchanged = match manifest.results.get(SUMMARY) {
        Some(Some(hash)) => hash_of(&path.join(SUMMARY)).is_ok_and(|found| found == *hash),
        _ => true,
    };
    (is_whole && is_unchanged && summary.end != End::Interrupted).then_some(summary)
}

//! Joining shards of one run into the folder that a single batch would have written.

use std::path::{Path, PathBuf};

use super::{Options, Summary, Writer};
use crate::choose::{Ranking, column_of};
use crate::store::{self, Manifest, Run, Seal, Timing, log};
use wavemill_core::base::{Cancel, Error, Result};

/// About how many bytes of maps and rows are gathered before they are written.
const PIECE_BYTES: usize = 1 << 18;

struct Shard<'a> {
    path: &'a Path,
    manifest: Manifest,
    seal: Seal,
}

impl Shard<'_> {
    /// The seed after the last that it holds.
    fn end(&self) -> u64 {
        self.manifest.goal.seed.saturating_add(self.seal.jobs)
    }
}

/// Joins run folders, given in any order, whose seeds follow on from one another. What `ranking` leaves
/// unset comes from the earliest shard that has one. `resume` finishes a merge that was stopped.
pub fn merge(runs: &[PathBuf], out: &Path, ranking: &Ranking, resume: bool, cancel: &Cancel) -> Result<Summary> {
    ranking.validate()?;
    let shards = shards(runs, out)?;
    let (Some(first), Some(last)) = (shards.first(), shards.last()) else {
        return Err(Error::input("there are no runs to merge"));
    };
    shards.iter().try_for_each(|shard| store::verify(shard.path, &shard.manifest).and_then(|()| cancel.check()))?;

    let seed = first.manifest.goal.seed;
    let options = Options {
        seed: Some(seed),
        jobs: Some(last.end() - seed),
        out: Some(out.into()),
        resume,
        ..Options::default()
    };
    let theirs = shards.iter().map(|shard| &shard.manifest.ranking).find(|ranking| ranking.is_set());
    let mut manifest = Manifest {
        goal: options.goal(None)?,
        ranking: ranking.over(theirs.unwrap_or(ranking)),
        seal: None,
        best: Default::default(),
        results: Default::default(),
        ..first.manifest.clone()
    };
    // A metric that only some shards were ranked by is dropped.
    let is_shared = |name: &str| shards.iter().all(|shard| column_of(name, &shard.manifest.columns).is_ok());
    manifest.columns.retain(|column| is_shared(&column.name));
    manifest.measure.retain(|name| is_shared(name));

    let run = Run::open(first.path)?;
    run.check_measurable(&[], &manifest.ranking)?;
    let with_maps = shards.iter().find(|shard| shard.seal.maps > 0).unwrap_or(first);
    let cells = store::cells_inside(&mut store::open_maps(with_maps.path, &with_maps.manifest)?, manifest.void_tile())?;
    let mut writer = Writer::begin(run.generator(), manifest, cells, &options, &[], cancel)?;
    shards.iter().try_for_each(|shard| copy(shard, &mut writer, cancel))?;
    writer.set_timing(shards.iter().fold(Timing::default(), |sum, shard| sum + shard.seal.timing));
    writer.finish(cancel)
}

/// The shards in seed order, if they are of one run and leave no gap and no overlap.
fn shards<'a>(runs: &'a [PathBuf], out: &Path) -> Result<Vec<Shard<'a>>> {
    let open = |path: &'a PathBuf| {
        let manifest = Manifest::read(path)?;
        if path.canonicalize().ok() == out.canonicalize().ok() {
            return Err(Error::input("this is one of the runs to merge").in_file(out).help("choose another --out"));
        }
        Ok(Shard { path, seal: manifest.final_seal().ok_or_else(|| store::unfinished(path))?, manifest })
    };
    let mut shards = runs.iter().map(open).collect::<Result<Vec<_>>>()?;
    shards.sort_by_key(|shard| (shard.manifest.goal.seed, shard.end()));
    for (before, after) in shards.iter().zip(shards.iter().skip(1)) {
        let both = format!("{} and {}", before.path.display(), after.path.display());
        let (end, start) = (before.end(), after.manifest.goal.seed);
        if let Some(difference) = before.manifest.identity.difference(&after.manifest.identity) {
            return Err(Error::input(format!("{both} are different runs: they differ in {difference}"))
                .help("shards may differ only in their seeds, threads and ranking"));
        } else if let Some(name) = before.manifest.changed_metric(&after.manifest.own_metrics) {
            return Err(Error::input(format!("{both} were measured by different versions of `{name}`"))
                .help("resume each with the same function, which checks that it gives the stored values"));
        } else if end < start {
            let mend = format!("run the batch with --seed {end} --jobs {}, and merge that too", start - end);
            return Err(Error::input(format!("there is a gap between {both}: seeds {end} to {}", start - 1)).help(mend));
        } else if end > start {
            let last = end.min(after.end()).max(start + 1) - 1;
            return Err(Error::input(format!("{both} overlap: both hold seeds {start} to {last}"))
                .help("leave one out, or run it again with seeds of its own"));
        }
    }
    Ok(shards)
}

/// Gives the writer those of the shard's jobs that it lacks.
fn copy(shard: &Shard<'_>, writer: &mut Writer, cancel: &Cancel) -> Result<()> {
    let (columns, next) = (writer.manifest().columns.clone(), writer.remaining().start);
    let places = columns.iter().map(|column| column_of(&column.name, &shard.manifest.columns));
    let places = places.collect::<Result<Vec<_>>>()?;
    let (mut piece, mut values) = (writer.empty_piece(), Vec::new());
    log::replay(shard.path, &shard.manifest, |entry| {
        if entry.row.seed >= next {
            values.clear();
            values.extend(places.iter().filter_map(|&place| entry.values.get(place)));
            piece.push(entry.row, &columns, &values, entry.record.map(|record| (&record.level, &record.packed[..])));
        }
        if piece.rows.len() + piece.maps.len() >= PIECE_BYTES {
            writer.push(&piece)?;
            piece = writer.empty_piece();
        }
        cancel.check()
    })?;
    writer.push(&piece)?;
    match writer.remaining().start {
        seed if seed < shard.end() => {
            Err(Error::input(format!("jobs.csv and maps.bin disagree at seed {seed}")).in_file(shard.path))
        }
        _ => Ok(()),
    }
}

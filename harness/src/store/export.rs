//! Writing a run's maps as files: all of them, chosen seeds, or the best by new requirements and ranks.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::maps::Record;
use super::{Run, Scorer, Stored};
use crate::choose::{Ranking, Requirement};
use wavemill_core::base::words::{as_text, one_or_many};
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::export;
use wavemill_core::export::disk::{OutFolder, markers_name};

/// Levels are held until they have about this many cells, and then written in parallel.
const CELLS_AT_ONCE: usize = 1 << 20;

/// What to export, and where.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct ExportOptions {
    /// The folder for the files, which are named SEED.EXT
    #[arg(short, long, value_name = "DIR")]
    pub out: PathBuf,
    /// The files' extension, such as png, txt, csv, json or tmx; the source's own by default
    #[arg(long, value_name = "EXT")]
    pub format: Option<String>,
    /// Replace files of the same names, even if they differ
    #[arg(long)]
    pub overwrite: bool,
    /// Only these seeds, such as 3,17,100..200 (a range leaves out its end)
    #[arg(long, alias = "seed", value_name = "LIST", value_delimiter = ',')]
    #[serde(deserialize_with = "one_or_many")]
    pub seeds: Vec<Seeds>,
    /// Only maps that meet this, such as connected or 'regions<=2'; repeat for more
    #[arg(long, value_name = "TEST", help_heading = "Choosing levels")]
    #[serde(deserialize_with = "one_or_many")]
    pub require: Vec<Requirement>,
    /// Only the best. With no `rank` or `spread`, the run's own is used.
    #[command(flatten)]
    #[serde(flatten)]
    pub ranking: Ranking,
}

/// One seed, written `7`, or those from one up to but not including another, written `100..200`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seeds {
    first: u64,
    end: Option<u64>,
}

impl Seeds {
    fn holds(&self, seed: u64) -> bool {
        self.end.map_or(seed == self.first, |end| (self.first..end).contains(&seed))
    }
}

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let ends: Option<Vec<u64>> = text.split("..").map(|end| end.trim().parse().ok()).collect();
        match ends.as_deref() {
            Some(&[first]) => Ok(Self { first, end: None }),
            Some(&[first, end]) if first < end => Ok(Self { first, end: Some(end) }),
            _ => Err(format!("`{text}` is not a seed: write a whole number, or a range such as 100..200")),
        }
    }
}

impl fmt::Display for Seeds {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.first)?;
        self.end.iter().try_for_each(|end| write!(out, "..{end}"))
    }
}

as_text!(Seeds, "..");

/// What an export wrote.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Exported {
    /// How many maps.
    pub maps: u64,
    /// The seeds, best first, if they were ranked.
    pub ranked: Vec<u64>,
    /// What the user should know, such as that there were fewer maps than asked for.
    pub notes: Vec<String>,
}

/// Every file is checked before any is written, so that a refusal leaves the folder as it was.
#[derive(Clone, Copy)]
enum Pass {
    Check,
    Write,
}

impl Run {
    /// Writes stored maps as files. Metrics that the run lacks are measured on its maps; nothing is
    /// solved. From a damaged store it writes what can be read, and then returns the error.
    pub fn export(&self, export: &ExportOptions, cancel: &Cancel) -> Result<Exported> {
        let asked = export.format.as_deref().unwrap_or(self.tileset().native.extension());
        let extension = asked.trim_start_matches('.').to_lowercase();
        export::check_output(&extension).map_err(|error| error.in_place("--format"))?;
        export.ranking.validate()?;
        let ranking =
            if export.ranking.is_set() { export.ranking.over(&self.manifest().ranking) } else { Ranking::default() };
        let columns = &self.manifest().columns;
        self.check_measurable(&export.require, &ranking)?;
        let mut scorer = Scorer::new(self.generator(), &[], columns, &export.require, &ranking)?;
        let mut maps = self.maps()?;
        let header = maps.header().clone();
        let mut absent: BTreeSet<u64> =
            export.seeds.iter().filter(|seeds| seeds.end.is_none()).map(|seeds| seeds.first).collect();
        let wanted = |seed| export.seeds.is_empty() || export.seeds.iter().any(|seeds| seeds.holds(seed));

        let mut exported = Exported::default();
        let folder = OutFolder::new(&export.out).overwrite(export.overwrite).sparing(&self.generator().source().files);
        folder.reserve(&[])?;
        let visit = |levels: &[Stored], pass: Pass| {
            levels.par_iter().try_for_each(|stored| {
                cancel.check()?;
                let name = format!("{}.{extension}", stored.level.seed);
                let encode = || {
                    let encoded = stored.output(self.tileset()).encode(&extension);
                    encoded.map_err(|error| error.in_file(&export.out.join(&name)))
                };
                match pass {
                    Pass::Check if folder.has(&name) || folder.has(&markers_name(&name)) => {
                        folder.check_level(&name, &encode()?)
                    }
                    Pass::Check => Ok(()),
                    Pass::Write => folder.save_level(&name, &encode()?),
                }
            })
        };
        let is_empty = std::fs::read_dir(&export.out).is_ok_and(|mut entries| entries.next().is_none());
        let passes = if is_empty { &[Pass::Write][..] } else { &[Pass::Check, Pass::Write] };
        let mut score = |record: &mut Record| {
            absent.remove(&record.level.seed);
            if wanted(record.level.seed) { scorer.score(record, &header) } else { Ok(None) }
        };
        if ranking.is_set() {
            let winners = super::winners(&mut maps, &ranking, self.manifest().void_tile(), score, cancel)?.records;
            let levels =
                winners.into_iter().map(|record| scorer.stored(record, &header)).collect::<Result<Vec<_>>>()?;
            let ranked: Vec<u64> = levels.iter().map(|stored| stored.level.seed).collect();
            for &pass in passes {
                visit(&levels, pass)?;
            }
            exported.maps = levels.len() as u64;
            exported
                .notes
                .extend(ranking.shortfall(ranked.len(), self.manifest().seal.map_or(u64::MAX, |seal| seal.maps)));
            // With all its winners found, the choice may not have read the whole store.
            let mut record = Record::default();
            while !absent.is_empty() && maps.next(&mut record)? {
                cancel.check()?;
                absent.remove(&record.level.seed);
            }
            exported.notes.extend(scorer.tie_warning());
            exported.ranked = ranked;
        } else {
            for &pass in passes {
                maps.rewind()?;
                exported.maps = 0;
                let (mut record, mut levels) = (Record::default(), Vec::new());
                while maps.next(&mut record)? {
                    cancel.check()?;
                    if score(&mut record)?.is_some() {
                        levels.push(record.unpacked_copy(&header)?);
                        exported.maps += 1;
                    }
                    if levels.len() * record.level.map.tiles.len().max(256) >= CELLS_AT_ONCE {
                        visit(&levels, pass)?;
                        levels.clear();
                    }
                }
                visit(&levels, pass)?;
            }
        }
        let written = format!("{} maps were written", exported.maps);
        maps.intact()
            .map_err(|error| error.help(format!("{written}; the batch with --resume makes the rest again")))?;
        if let Some(seed) = absent.first() {
            let error = Error::input(format!("the run holds no map for seed {seed}")).in_place("--seeds");
            return Err(error.help(format!("{written}; only accepted maps are stored, and jobs.csv lists every job")));
        }
        if exported.maps == 0 {
            exported.notes = vec!["no stored map has those seeds and meets those requirements".to_owned()];
        }
        if self.manifest().final_seal().is_none() {
            exported.notes.push("the run is not finished: these are of the maps that it holds so far".to_owned());
        }
        Ok(exported)
    }
}

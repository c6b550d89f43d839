//! `wavemill compare`.

use std::path::PathBuf;

use clap::{ArgAction, ArgMatches, Args, Command, FromArgMatches};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::{Value, json};
use wavemill_engine::{Heuristic, Pick, Recover};

use crate::cli;
use crate::experiment::{self, Comparison, Effort, Experiment, Progress};
use crate::pool::Pool;
use wavemill_core::analysis::metrics::split_list;
use wavemill_core::base::{Error, Result, text};
use wavemill_core::export::disk::OutFolder;
use wavemill_core::recipe::{Recipe, Size};

/// How many metrics fit a terminal.
const MAX_METRICS: usize = 5;

/// Run a grid of sources and options on the same seeds, and say which differences are significant
#[derive(Args)]
#[command(after_help = "Examples:
  wavemill compare beach --heuristic entropy,mrv,scanline --jobs 10000 --out study
  wavemill compare island dungeon --size 24,48 --recover none,backtrack,auto
  wavemill compare island --vary pattern-size=2,3,4 --metrics copied,regions
  wavemill compare beach --margin 0.2%
  wavemill compare samples.xml --jobs 20 --time-limit 5 --out samples
  wavemill compare experiment.toml --out results")]
pub struct Compare {
    /// Datasets, recipes, tilesets, samples or Gumin's samples.xml; or one experiment file
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// Give each value of any other option its own rows, as in pattern-size=2,3; repeat for more
    #[arg(long, value_name = "OPTION=LIST")]
    vary: Vec<String>,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    grid: Grid,
}

/// What `compare` and `reproduce` both take.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct Running {
    /// The folder for report.html, the CSV tables and the SVG plots
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace files in the folder that were edited, or that other work wrote
    #[arg(long, requires = "out")]
    pub overwrite: bool,
    /// Worker threads; one per core by default
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// Print one JSON object in place of the tables
    #[arg(long)]
    pub json: bool,
    /// Show no progress or warnings
    #[arg(long)]
    pub quiet: bool,
}

/// A recipe's flags, of which those that span the grid take lists.
struct Grid {
    options: Recipe,
    lists: Vec<(&'static str, Vec<Value>)>,
}

impl Args for Grid {
    fn augment_args(command: Command) -> Command {
        let listed = |command: Command, key| {
            command.mut_arg(key, |flag| flag.action(ArgAction::Append).value_delimiter(',').value_name("LIST"))
        };
        ["size", "heuristic", "pick", "recover"].into_iter().fold(Recipe::augment_args(command), listed).mut_arg(
            "recover",
            |flag| {
                flag.help("What follows a contradiction: none (the default here), restart, backtrack, repair or auto")
            },
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Grid {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        fn take<T: Serialize + Clone + Send + Sync + 'static>(
            from: &mut ArgMatches,
            key: &'static str,
        ) -> Option<(&'static str, Vec<Value>)> {
            Some((key, from.remove_many::<T>(key)?.map(|value| json!(value)).collect()))
        }
        let rest = &mut matches.clone();
        let lists = [
            take::<Size>(rest, "size"),
            take::<Heuristic>(rest, "heuristic"),
            take::<Pick>(rest, "pick"),
            take::<Recover>(rest, "recover"),
        ];
        Ok(Self { lists: lists.into_iter().flatten().collect(), options: Recipe::from_arg_matches_mut(rest)? })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|grid| *self = grid)
    }
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let experiment = self.experiment()?;
        let Running { out, overwrite, .. } = &self.running;
        let folder = out.as_ref().map(|path| experiment.reserve(path, *overwrite)).transpose()?;
        let ((pool, bar), cancel) = (self.running.start()?, cli::cancel_on_interrupt());
        let comparison = experiment::compare(&experiment, &pool, &cancel, |so_far| show(&bar, "", so_far));
        bar.finish_and_clear();
        let comparison = comparison?;
        let interrupted = cancel.is_set();
        // The figures are printed even if the folder cannot take them, and saved even if they cannot be printed.
        let printed = match self.running.json {
            true => cli::print_json(&comparison.to_json()),
            false => cli::print(tables(&comparison)),
        };
        self.running.save(folder, |folder| comparison.save(folder, &cancel)).and(printed)?;
        if interrupted {
            return Err(Error::interrupted());
        }
        let Some((row, error)) = comparison.faults().next() else { return Ok(()) };
        let (faulty, all) = (comparison.faults().count(), comparison.rows.len());
        cli::note(format_args!("{faulty} of {all} rows could not run. The first is `{}`:", row.label));
        Err(error.clone())
    }

    fn experiment(&self) -> Result<Experiment> {
        let mut experiment = Experiment::open(&self.sources)?;
        experiment.effort = self.effort.clone().over(experiment.effort);
        experiment.set(&self.grid.options)?;
        for varied in &self.vary {
            let malformed = || Error::input(format!("`{varied}` is not OPTION=LIST")).help("write, say, symmetry=1,8");
            let value = |word: &str| serde_json::from_str(word).unwrap_or_else(|_| json!(word.trim()));
            let done = varied.split_once('=').ok_or_else(malformed).and_then(|(key, list)| {
                experiment.vary(key.trim_start_matches('-'), split_list(list).into_iter().map(value)).map(drop)
            });
            done.map_err(|error| error.in_place("--vary"))?;
        }
        for (key, values) in &self.grid.lists {
            experiment.vary(key, values)?;
        }
        Ok(experiment)
    }
}

impl Running {
    /// The pool and a progress bar.
    pub fn start(&self) -> Result<(Pool, ProgressBar)> {
        let pool = Pool::new(self.threads)?;
        let style =
            ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed}  {wide_msg}").expect("a sound template");
        Ok((pool, if self.quiet { ProgressBar::hidden() } else { ProgressBar::new(0).with_style(style) }))
    }

    /// Calls `save` with the folder, if one was asked for.
    pub fn save(&self, folder: Option<OutFolder>, save: impl FnOnce(&OutFolder) -> Result<()>) -> Result<()> {
        let Some(folder) = &folder else { return Ok(()) };
        save(folder)?;
        if !self.quiet {
            cli::note(format_args!(
                "wrote {}, with its tables and plots beside it",
                folder.path().join("report.html").display()
            ));
        }
        Ok(())
    }
}

pub(super) fn show(bar: &ProgressBar, experiment: &str, Progress { row, done, total }: Progress<'_>) {
    bar.set_length(total);
    bar.set_position(done);
    bar.set_message(format!("{experiment} {row}"));
}

fn tables(comparison: &Comparison) -> String {
    let table = |(header, rows): (Vec<String>, Vec<Vec<String>>)| cli::table(header).add_rows(rows).trim_fmt();
    let jobs = text::count(comparison.rows.iter().map(experiment::Row::jobs).sum());
    let heading = [comparison.shared_settings(), format!("{jobs} jobs in all, 95% intervals")].join("; ");
    let tables =
        [Some(comparison.search_cells(false)), comparison.metric_cells(MAX_METRICS)].into_iter().flatten().map(table);
    let parts: Vec<String> = tables.chain([comparison.findings().join("\n").replace('`', "")]).collect();
    format!("{}\n\n{}\n", heading.trim_start_matches("; "), parts.join("\n\n"))
}

//! `wavemill batch`, and the summary that it shares with `merge`.

use std::fmt::Write;
use std::path::Path;

use clap::Args;
use comfy_table::{CellAlignment, Table};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::SourceArgs;
use crate::batch::{self, Distribution, End, Options, Progress, Summary};
use crate::cli::{self};
use crate::report::text::{rate_of, seconds};
use crate::store::{BEST, REPORT, Run, resume_command};
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::base::text::{count, number, percent, shortened};
use wavemill_core::base::{Error, Result};
use wavemill_core::generate::Generator;
use wavemill_core::recipe::Recipe;
use wavemill_engine::Propagation;

/// The most lines for winners, and for the shares of a rich tileset.
const MAX_LINES: usize = 20;
const MINOR_LINES: usize = 3;

/// Run many seeds on all cores: measure rates, keep the maps that pass, and choose the best
#[derive(Args)]
#[command(after_help = "Examples:
  wavemill batch beach --jobs 10000 --recover none
  wavemill batch dungeon --size 24x16 --jobs 100000 --require connected --rank path_length --out levels
  wavemill batch island --require 'share.water<=0.5' --accept 50 --out islands
  wavemill batch island --require 'share.water<=0.5' --accept 80 --out islands --resume
  wavemill batch levels --resume --jobs 200000")]
pub struct Batch {
    #[command(flatten)]
    showing: Showing,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    source: SourceArgs,
}

impl Batch {
    pub fn run(mut self) -> Result<()> {
        cli::exit_on_interrupt();
        let generator = match &self.source.names[..] {
            [folder] if self.options.resume && self.options.out.is_none() && folder.is_dir() => {
                reopen(folder, &self.source.options, &mut self.options)?
            }
            _ => self.source.generator()?,
        };
        if !self.showing.quiet {
            cli::warn(&generator);
        }
        let (mut bar, options) = (None, &self.options);
        let progress = move |Progress { jobs, accepted, expected_jobs }| {
            let bar = bar.get_or_insert_with(|| progress_bar(jobs, self.showing.quiet));
            if !bar.is_hidden() {
                bar.set_length(expected_jobs);
                bar.set_position(jobs);
                bar.set_message(format!(
                    "{} accepted ({})",
                    count(accepted),
                    percent(accepted as f64 / jobs.max(1) as f64)
                ));
            }
        };
        let summary = batch::run(&generator, options, &cli::cancel_on_interrupt(), progress)?;
        self.showing.show(&summary, options.out.as_deref())
    }
}

/// The generator of the run whose folder stands in place of the source. Points `options` at that run.
fn reopen(folder: &Path, recipe: &Recipe, options: &mut Options) -> Result<Generator> {
    if !recipe.to_toml().is_empty() {
        return Err(Error::input("a run keeps the options that it began with")
            .in_file(folder)
            .help("give only the jobs, threads or ranking, or start another run from its source"));
    }
    let run = Run::open(folder)?;
    run.manifest().check_resumable(folder)?;
    if options.require.is_empty() {
        options.require.clone_from(&run.manifest().require);
    }
    options.out = Some(folder.to_owned());
    Ok(run.generator().clone())
}

/// A bar that goes when it is dropped. Jobs that were `done` before do not count toward the rate.
fn progress_bar(done: u64, quiet: bool) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} jobs, {msg}, {eta} left");
    let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(done) };
    let bar = bar.with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear);
    bar.set_position(done);
    bar.reset_eta();
    bar
}

/// How a summary is shown.
#[derive(Args, Clone, Copy)]
#[command(about = None, long_about = None)]
pub(super) struct Showing {
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Print no progress and no warnings
    #[arg(long)]
    quiet: bool,
}

impl Showing {
    /// Prints the summary, and fails if the run fell short.
    pub(super) fn show(self, summary: &Summary, folder: Option<&Path>) -> Result<()> {
        if self.json { cli::print_json(summary) } else { cli::print(text(summary, folder)) }?;
        match (summary.verdict(), summary.end, folder) {
            (Ok(()), ..) => {
                summary.advice.iter().filter(|_| !self.quiet).for_each(cli::warning);
                Ok(())
            }
            (Err(error), End::Interrupted, Some(folder)) => {
                summary.advice.iter().filter(|_| !self.quiet).for_each(cli::warning);
                Err(error.help(format!("finish it with {}", resume_command(folder))))
            }
            (Err(error), End::Capped, _) => Err(error.help(summary.advice.join("\nhelp: "))),
            (failed, ..) => failed,
        }
    }
}

fn text(summary: &Summary, folder: Option<&Path>) -> String {
    let mut out = format!("{} at {}: {} jobs", summary.source, summary.size, count(summary.jobs));
    if summary.jobs_per_second > 0.0 {
        write!(out, " in {}, {} jobs a second", seconds(summary.seconds), number(summary.jobs_per_second)).ok();
    }
    let tables = [(counts(summary), 1..2), (metrics(summary), 2..4), (winners(summary), 0..usize::MAX)];
    for (mut table, numeric) in tables.into_iter().filter(|(table, _)| !table.is_empty()) {
        let columns = table.column_iter_mut().enumerate().filter(|(at, _)| numeric.contains(at));
        columns.for_each(|(_, column)| column.set_cell_alignment(CellAlignment::Right));
        write!(out, "\n\n{}", table.trim_fmt()).ok();
    }
    out.push('\n');
    if let Some(folder) = folder {
        if summary.winners.iter().any(|winner| winner.file.is_some()) {
            write!(out, "\nwinners: {}", folder.join(BEST).display()).ok();
        }
        writeln!(out, "\nreport: {}", folder.join(REPORT).display()).ok();
    }
    out
}

fn counts(summary: &Summary) -> Table {
    let mut table = cli::table(["", "jobs", "share (95% interval)"]);
    table.add_rows(
        summary.counts().into_iter().map(|(name, jobs, share)| [name.to_owned(), count(jobs), rate_of(jobs, share)]),
    );
    table.add_rows(summary.requirements.iter().map(|each| {
        let share = percent(each.rejected as f64 / summary.solved.max(1) as f64);
        [format!("rejected by {}", each.require), count(each.rejected), share + " of those solved"]
    }));
    let note = if summary.distinct.exact { "" } else { "(an estimate)" };
    table.add_row(["distinct maps", &summary.distinct.to_string(), note]);
    if summary.propagation == Propagation::Lazy {
        table.add_row(["propagation", "lazy", "--recover none gives the textbook contradiction rate"]);
    }
    table
}

fn metrics(summary: &Summary) -> Table {
    let mut table = cli::table(["metric", "mean (95% interval)", "least", "most", "distribution"]);
    let (minor, major): (Vec<_>, Vec<_>) = summary.metrics.iter().partition(|(name, _)| summary.is_minor(name));
    let (shown, hidden) = minor.split_at(minor.len().min(MINOR_LINES));
    table.add_rows(major.iter().chain(shown).map(|(name, metric)| {
        [shortened(name, 32), metric.mean_in_words(), number(metric.min), number(metric.max), bars(metric)]
    }));
    table.add_row_if(|_, _| !hidden.is_empty(), [format!("{} more shares", hidden.len()), "see --json".to_owned()]);
    table
}

/// A histogram in one short line.
fn bars(metric: &Distribution) -> String {
    let counts = &metric.histogram.counts;
    let joined: Vec<u64> = counts.chunks(counts.len().div_ceil(16).max(1)).map(|bins| bins.iter().sum()).collect();
    let most = joined.iter().copied().max().unwrap_or(0).max(1);
    let bar = |&count: &u64| [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(8 * count).div_ceil(most) as usize];
    if metric.kind == Kind::Flag || joined.len() < 2 { String::new() } else { joined.iter().map(bar).collect() }
}

fn winners(summary: &Summary) -> Table {
    let names = summary.notable(summary.winners.iter().take(1).flat_map(|winner| winner.metrics.keys()));
    let mut table =
        cli::table(["rank", "seed"].into_iter().chain(names.iter().map(|name| name.as_str())).collect::<Vec<_>>());
    table.add_rows(summary.winners.iter().take(MAX_LINES).map(|winner| {
        let values = names.iter().map(|&name| winner.metrics.get(name).map_or(String::new(), |&value| number(value)));
        [winner.rank.to_string(), winner.seed.to_string()].into_iter().chain(values).collect::<Vec<_>>()
    }));
    let more = summary.winners.len().saturating_sub(MAX_LINES);
    table.add_row_if(|_, _| more > 0, [format!("{more} more")]);
    table
}

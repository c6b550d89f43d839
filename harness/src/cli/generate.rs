//! `wavemill generate`.

use std::io::stderr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use wavemill_engine::{Outcome, Status};

use super::{SourceArgs, watch};
use crate::cli::{self};
use crate::single::{self, Attempt};
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::export::{Output, disk};
use wavemill_core::generate::Generator;
use wavemill_core::render::terminal;

/// Make one map, and show it or write it to a file
#[derive(Args)]
#[command(after_help = "Examples:
  wavemill generate island --seed 3
  wavemill generate dungeon --size 64x40 --connect -o level.png
  wavemill generate sample.png --pattern-size 2 --periodic -o texture.png
  wavemill generate island -o collapse.gif")]
pub struct Generate {
    /// The same seed always gives the same map
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The file to write; its extension picks the format, and .gif animates the search
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace the file of markers beside --out, even if it was edited
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Play the search in the terminal
    #[arg(long)]
    watch: bool,
    /// Print the map, its metrics and how the job went as one JSON object
    #[arg(long)]
    json: bool,
    /// Threads for a large window on a world; one per core by default
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print no warnings
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    source: SourceArgs,
}

/// What `--json` prints: how the job went, and then the level or why there is none.
#[derive(Serialize)]
struct Printed<T> {
    status: Status,
    contradictions: u64,
    #[serde(flatten)]
    rest: T,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let Self { seed, out, overwrite, watch, json, threads, quiet, source } = self;
        cli::exit_on_interrupt();
        if let Some(out) = &out {
            single::check_format(out)?;
        }
        let generator = source.generator()?;
        if let Some(out) = &out {
            disk::check_output(out, &generator.source().files)?;
        }
        if !quiet {
            cli::warn(&generator);
            if (watch || out.as_deref().is_some_and(single::is_animation)) && generator.plan().is_none() {
                cli::warning(
                    "a world or a map in stages has no single wave to animate, so only the finished map is shown",
                );
            }
        }

        let Attempt { outcome, has_dead_cell, result } =
            single::generate(&generator, seed, threads.map(usize::from), &Cancel::default(), progress_bar(quiet))?;
        if watch {
            play(&generator, seed, &outcome, quiet)?;
        }
        let Outcome { status, contradictions, .. } = outcome;
        let finished = match result {
            Ok(finished) => finished,
            Err(error) => {
                if json {
                    let rest = serde_json::json!({ "seed": seed, "error": error.message(), "help": error.help_text() });
                    cli::print_json(&Printed { status, contradictions, rest })?;
                }
                return Err(if has_dead_cell { suggest_explain(error, &generator, seed) } else { error });
            }
        };

        let (level, tileset) = (&finished.level, generator.tileset());
        if !quiet && let Some(warning) = level.blocks.warning() {
            cli::warning(warning);
        }
        if let Some(out) = &out {
            finished.save(out, overwrite)?;
        }
        if json {
            let output = Output { level, tileset, metrics: &finished.metrics() };
            cli::print_json(&Printed { status, contradictions, rest: output.document() })?;
        } else if out.is_none() {
            cli::print(terminal::view(level, tileset, cli::stdout_is_coloured()))?;
        }
        Ok(())
    }
}

/// Shows how far a job is on standard error, once it has run for a while. The bar goes when this is dropped.
fn progress_bar(quiet: bool) -> impl FnMut(f64) {
    const DELAY: Duration = Duration::from_millis(500);
    const LENGTH: u64 = 1000;
    let began = Instant::now();
    let mut bar = None;
    move |refined| {
        if quiet || began.elapsed() < DELAY {
            return;
        }
        let bar = bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_bar} {msg}, {elapsed}").expect("the template is valid");
            ProgressBar::new(LENGTH).with_style(style).with_finish(ProgressFinish::AndClear)
        });
        bar.set_message(if refined > 0.0 { "refining" } else { "solving" });
        bar.set_position((refined * LENGTH as f64) as u64);
    }
}

/// Adds the command that shows a failed job's dead cell.
fn suggest_explain(error: Error, generator: &Generator, seed: u64) -> Error {
    let Some(help) = error.help_text() else { return error };
    let help =
        format!("{help}; `wavemill explain {} --seed {seed}` shows the dead cell", generator.source().arguments());
    error.help(help)
}

/// Plays the job on standard error, which leaves standard output to the map.
fn play(generator: &Generator, seed: u64, outcome: &Outcome, quiet: bool) -> Result<()> {
    let Some((columns, lines)) = terminal_size::terminal_size_of(stderr()) else {
        if !quiet {
            cli::warning("--watch needs a terminal; write the animation to a file with -o FILE.gif");
        }
        return Ok(());
    };
    let mut screen = anstream::AutoStream::always(stderr().lock());
    watch::watch(generator, seed, outcome, [columns.0.into(), lines.0.into()], &mut screen)
}

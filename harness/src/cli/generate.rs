//! `wavemill generate`.

use std::io::stderr;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use wavemill_engine::{Outcome, Status};

use super::SourceArgs;
use crate::formats::{self, Output, terminal};
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::{Error, Generator, Result, animation, files};

/// The formats whose files hold a level's metrics.
const WITH_METRICS: [&str; 2] = ["json", "tmx"];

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
        let Self { seed, out, watch, json, threads, quiet, source } = self;
        super::exit_on_interrupt();
        let extension = out.as_deref().map(files::extension).unwrap_or_default();
        let is_gif = extension == "gif";
        let known = || formats::outputs().chain(["gif"]);
        if let Some(out) = out.as_ref().filter(|_| !known().any(|known| known == extension)) {
            return Err(Error::unknown("output format", &extension, known()).in_file(out));
        }
        let generator = source.generator()?;
        out.iter().try_for_each(|out| generator.source().files.spare(out))?;
        let metrics = Metrics::new(&generator, &[])?;
        if !quiet {
            super::warn(&generator);
            if (watch || is_gif) && generator.plan().is_none() {
                super::warning(
                    "a world or a map in stages has no single wave to animate, so only the finished map is shown",
                );
            }
        }

        let mut worker = generator.worker();
        // One plan is solved on one thread, so only a map that is put together from parts needs a pool.
        let outcome = match threads.filter(|_| generator.plan().is_none()) {
            Some(threads) => Pool::new(Some(threads.into()))?.install(|| worker.run(seed)),
            None => worker.run(seed),
        };
        if watch {
            play(&generator, seed, &outcome, quiet)?;
        }
        let Outcome { status, contradictions, .. } = outcome;
        if status != Status::Solved {
            let error = worker.failure(seed, &outcome);
            if json {
                let rest = serde_json::json!({ "seed": seed, "error": error.message(), "help": error.mend() });
                super::print_json(&Printed { status, contradictions, rest })?;
            }
            let has_dead_cell = status != Status::Impossible && contradictions > 0 && generator.plan().is_some();
            let explain =
                format!("`wavemill explain {} --seed {seed}` shows the dead cell", generator.source().arguments());
            let help = error.mend().filter(|_| has_dead_cell).map(|mend| format!("{mend}; {explain}"));
            return Err(help.into_iter().fold(error, Error::help));
        }

        let level = worker.level();
        level.blocks.warning().into_iter().filter(|_| !quiet).for_each(super::warning);
        let metrics = if json || WITH_METRICS.contains(&&*extension) { metrics.of(level) } else { Vec::new() };
        let output = Output { level, tileset: generator.tileset(), metrics: &metrics };
        match &out {
            Some(out) if is_gif => animation::save_gif(out, &generator, level, &outcome)?,
            Some(out) => output.save(out)?,
            None if json => {}
            None => super::print(terminal::view(level, generator.tileset(), super::stdout_is_coloured()))?,
        }
        if json { super::print_json(&Printed { status, contradictions, rest: output.document() }) } else { Ok(()) }
    }
}

/// Plays the job on standard error, which leaves standard output to the map.
fn play(generator: &Generator, seed: u64, outcome: &Outcome, quiet: bool) -> Result<()> {
    let Some((columns, lines)) = terminal_size::terminal_size_of(stderr()) else {
        if !quiet {
            super::warning("--watch needs a terminal; write the animation to a file with -o FILE.gif");
        }
        return Ok(());
    };
    let mut screen = anstream::AutoStream::always(stderr().lock());
    animation::watch(generator, seed, outcome, [columns.0.into(), lines.0.into()], &mut screen)
}

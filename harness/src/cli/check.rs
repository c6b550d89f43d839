//! `wavemill check`.

use std::path::PathBuf;

use clap::Args;

use super::{RED, SourceArgs, YELLOW};
use crate::check::{self, Checkup};
use crate::cli::{self};
use wavemill_core::analysis::faults::{self, Severity};
use wavemill_core::base::{Error, Result};

/// The most tiles, neighbours of each, and dead ends that the terminal is shown.
const MAX_TILES: usize = 24;
const MAX_NAMES: usize = 3;
const MAX_DEAD_ENDS: usize = 5;
/// The widest table of tiles that keeps its columns of neighbours.
const MAX_COLUMNS: usize = 140;

/// Show what was read from a source, what is wrong with it, and why its jobs fail
#[derive(Args)]
#[command(after_help = "Exits 4 if no map exists and 2 if the rules are too large, after printing its findings.

Examples:
  wavemill check beach
  wavemill check my-tiles.toml --size 64 --out checkup
  wavemill check sample.png --pattern-size 4 --json")]
pub struct Check {
    /// Jobs in the pilot batch; by default, as many of 1,000 as take a second
    #[arg(long, value_name = "N")]
    jobs: Option<u64>,
    /// A folder for a page with a sheet of the tiles, the expanded rules and a heat map
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace files in the folder that were edited, or that other work wrote
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Print one JSON object, with `patterns` and `findings`
    #[arg(long)]
    json: bool,
    /// Print the findings alone
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    source: SourceArgs,
}

impl Check {
    pub fn run(self) -> Result<()> {
        cli::exit_on_interrupt();
        let source = self.source.open()?;
        let folder = self.out.map(|path| Checkup::reserve(&path, &source, self.overwrite)).transpose()?;
        let checkup = check::check(source, self.jobs)?;
        match (self.json, self.quiet) {
            (true, _) => cli::print_json(&checkup)?,
            (_, true) => cli::print(findings(&checkup))?,
            _ => cli::print(overview(&checkup) + &findings(&checkup))?,
        }
        if let Some(folder) = folder {
            let page = checkup.save(&folder)?;
            if !self.quiet {
                cli::note(format_args!("wrote {}", page.display()));
            }
        }
        checkup
            .error()
            .map_or(Ok(()), |error| Err(Error::new(error.kind(), "no map can be made; see the first finding")))
    }
}

fn overview(checkup: &Checkup) -> String {
    let mut text = String::new();
    if let Some((header, rows)) = checkup.tile_table(MAX_TILES, MAX_NAMES, true) {
        let table = |columns: usize| {
            let mut table = cli::table(&header[..columns]);
            table.add_rows(rows.iter().map(|row| &row[..columns])).trim_fmt()
        };
        let whole =
            Some(table(header.len())).filter(|table| table.lines().all(|line| line.chars().count() <= MAX_COLUMNS));
        let is_cut = whole.is_none() || rows.len() < checkup.tiles.len();
        text += &whole.unwrap_or_else(|| table(3));
        text += if is_cut { "\n ... --out DIR shows the tiles and their rules in full\n\n" } else { "\n\n" };
    }
    text.extend(checkup.facts().iter().map(|(name, fact)| format!(" {name:<12}{fact}\n")));
    if let Some(pilot) = checkup.pilot.as_ref().filter(|pilot| pilot.contradicted > 0) {
        text += &format!("\nDead ends, each with a seed for `{}`:\n", checkup.explain_command());
        let shown = pilot.dead_ends.iter().take(MAX_DEAD_ENDS);
        text.extend(shown.map(|dead_end| format!(" {} (seed {})\n", pilot.sentence(dead_end), dead_end.seed)));
    }
    text + if checkup.findings.is_empty() { "\nNothing wrong was found.\n" } else { "\n" }
}

fn findings(checkup: &Checkup) -> String {
    let line = |finding: &faults::Finding| {
        let style = match finding.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Note => anstyle::Style::new().bold(),
        };
        format!("{style}{}:{style:#} {finding}\n", finding.severity.name())
    };
    checkup.findings.iter().map(line).collect()
}

//! Finding out what is wrong with rules, and why a job failed.
//!
//! ```
//! use wavemill::{Recipe, Source, diagnose};
//!
//! let source = Source::open("terrain", Recipe::from_toml("pin = ['0,0=water', '1,0=forest']")?)?;
//! let checkup = diagnose::check(source, Some(10))?;
//! assert_eq!(checkup.findings[0].kind, "impossible");
//! # Ok::<(), wavemill::Error>(())
//! ```

// The analysis, and the pictures of one job.
mod attempts;
mod conflict;
mod dead_cell;
mod effort;
mod explain;
mod memory;
mod pictures;
mod placing;
mod rules;
mod sample;
mod symmetry;
mod weights;
mod words;

// `check`, which adds batches, statistics and a report. Nothing above imports these.
mod checkup;
mod heat_map;
mod page;
mod summary;
mod trial_runs;

use std::fmt;

use serde::Serialize;

pub use attempts::DeadEnd;
pub use checkup::{Checkup, check};
pub(crate) use explain::failure;
pub use explain::{Explanation, explain};
pub use memory::Memory;
pub use trial_runs::{Pilot, Trial};

use crate::Generator;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// No map can be made.
    Error,
    /// Maps can be made, but probably not those that were meant.
    Warning,
    /// It may be just as intended.
    Note,
}

/// Something that is wrong with a source, or worth knowing about it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// A fixed word for scripts, such as `never-placed`.
    pub kind: &'static str,
    /// What was found.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

impl Severity {
    fn finding(self, kind: &'static str, message: impl ToString, help: impl ToString) -> Finding {
        Finding { severity: self, kind, message: message.to_string(), help: help.to_string() }
    }

    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}\nhelp: {}", self.message, self.help)
    }
}

/// What is cheap to see and worth a warning before any job runs.
pub fn warnings(generator: &Generator) -> Vec<String> {
    let model = generator.model();
    let findings = sample::findings(model).into_iter().chain(placing::at_a_glance(generator));
    let findings = findings.chain(weights::findings(generator));
    let findings = findings.chain(rules::unknown_sides(model));
    let findings = findings.chain(Memory::of(generator).and_then(Memory::finding));
    findings.map(|finding| finding.to_string()).chain(misspelt_filler(generator)).collect()
}

/// A filler may be a new tile, so a slip in its name cannot be refused.
fn misspelt_filler(generator: &Generator) -> Option<String> {
    let (filler, rules, tileset) = (generator.demands().filler?, &generator.model().rules, generator.tileset());
    let is_new = (0..rules.values()).all(|value| !rules.tiles_of(value).contains(&filler));
    let name = &tileset[filler].name;
    let is_near = |other: &str| name.len() > 3 && strsim::damerau_levenshtein(other, name) == 1;
    let meant = tileset.tiles.iter().find(|tile| is_new && is_near(&tile.name))?;
    Some(format!("the filler `{name}` is a new tile: did you mean `{}`?", meant.name))
}

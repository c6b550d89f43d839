//! What is wrong with rules, and why a search failed, in words.

pub mod attempts;
mod conflict;
pub mod dead_cell;
pub mod effort;
mod failure;
pub mod placing;
pub mod rules;
pub mod sample;
pub mod symmetry;
pub mod words;

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use wavemill_engine::{Grid, Plan, Search};

pub use attempts::DeadEnd;
pub use failure::failure;
pub(crate) use failure::sentence;

use crate::constraints::ConstraintSet;
use crate::model::Model;

/// What a generator was asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The tiles and rules.
    pub model: &'a Model,
    /// The shape of the maps.
    pub grid: &'a Grid,
    /// What they must hold.
    pub constraints: &'a ConstraintSet,
    /// How they are searched for.
    pub search: Search,
    /// The solver's plan, unless the map is put together from parts.
    pub plan: Option<&'a Arc<Plan>>,
}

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
    /// A finding that matters this much.
    pub fn finding(self, kind: &'static str, message: impl ToString, help: impl ToString) -> Finding {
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

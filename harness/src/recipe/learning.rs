//! How rules are taken from a sample or a tileset.

use std::fmt;
use std::str::FromStr;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{as_text, word};

/// How rules are taken from a sample or a tileset. Each kind of sample has defaults of its own.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Rules from a sample or tileset", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Learning {
    /// overlapping (the sample's N×N windows) or adjacent (its neighbouring pairs)
    #[arg(long, value_parser = word::<ModelKind>)]
    pub model: Option<ModelKind>,
    /// The side of a window under the overlapping model
    #[arg(long, value_name = "N")]
    pub pattern_size: Option<usize>,
    /// How many of the sample's 8 turns and mirror images to learn from
    #[arg(long, value_name = "1..8")]
    pub symmetry: Option<usize>,
    /// Let windows run over the sample's edges and come in at the other side
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub periodic_input: Option<bool>,
    /// Lay the sample's ground along the bottom: for a PNG its last pattern, or the pattern with this index
    #[arg(long, value_name = "INDEX", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub ground: Option<Ground>,
    /// Skip the first row of a .csv sample, mask or painted file; =false keeps what only looks like a header or row numbers
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub header: Option<bool>,
    /// The tiles that are empty space in a 3D map
    #[arg(long, value_name = "TILE")]
    #[serde(deserialize_with = "super::one_or_many")]
    pub air: Vec<String>,
    /// Use one named subset of an .xml tileset
    #[arg(long, value_name = "NAME")]
    pub subset: Option<String>,
    /// Learn from this track of a .mid file, counted from 1
    #[arg(long, value_name = "N")]
    pub track: Option<usize>,
}

/// What is learned from a sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModelKind {
    /// Every window of the map is a window of the sample.
    Overlapping,
    /// Every pair of neighbours in the map is one in the sample.
    Adjacent,
}

/// The ground pattern's index in a row-by-row scan, counted from the end if negative. Written
/// `true` for the last and `false` for none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ground(pub Option<i64>);

impl FromStr for Ground {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "true" => Ok(Self(Some(-1))),
            "false" => Ok(Self(None)),
            index => index
                .parse()
                .map(|index| Self(Some(index)))
                .map_err(|_| format!("`{text}` is not true, false or a pattern's index")),
        }
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            None | Some(-1) => write!(out, "{}", self.0.is_some()),
            Some(index) => write!(out, "{index}"),
        }
    }
}

as_text!(Ground, "");

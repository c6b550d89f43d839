//! How rules are taken from a sample or a tileset.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags::FlagKinds;

use super::Weight;
use crate::base::words::as_text;

/// How rules are taken from a sample or a tileset. Each kind of sample has defaults of its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Rules from a sample or tileset", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Learning {
    /// overlapping (the sample's N×N windows) or adjacent (its neighbouring pairs)
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::base::words::word::<ModelKind>))]
    pub model: Option<ModelKind>,
    /// The side of a window under the overlapping model
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub pattern_size: Option<usize>,
    /// How many of the sample's 8 rotations and reflections to learn from; hexagons have 12
    #[cfg_attr(feature = "clap", arg(long, value_name = "1..8"))]
    pub symmetry: Option<usize>,
    /// Let windows run over the sample's edges and come in at the other side
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub periodic_input: Option<bool>,
    /// Lay the sample's ground along the bottom: for a PNG its last pattern, or the pattern with this index
    #[cfg_attr(feature = "clap", arg(long, value_name = "INDEX", optional_value()))]
    pub ground: Option<Ground>,
    /// Skip the first row of a .csv sample, mask, level, guide or painted file; =false keeps what only looks like a header or row numbers
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub header: Option<bool>,
    /// The tiles that are empty space in a 3D map
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE"))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub air: Vec<String>,
    /// How much each of several samples counts, in their order: 3,1 learns as if the first were given three times
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST", value_delimiter = ','))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub sample_weights: Vec<Weight>,
    /// Use one named subset of an .xml tileset
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub subset: Option<String>,
    /// Learn from this track of a .mid file, counted from 1
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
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

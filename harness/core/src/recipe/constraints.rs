//! What the map must hold.

mod values;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags::FlagKinds;

pub use self::values::*;
use super::Periodic;
use crate::base::words::one_or_many;

/// What the map must hold. Wherever a tile is named, `a|b` means either.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Constraints", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Constraints {
    /// Fix a cell, as in 3,4=water, or an area, as in 0..9,4=water. 'water|sand' allows either
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y=TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub pin: Vec<Written<Pin>>,
    /// Keep a tile off the map, or out of a cell or an area
    #[cfg_attr(feature = "clap", arg(long, value_name = "[X,Y=]TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub ban: Vec<Written<Ban>>,
    /// Fix the outermost ring, or one side: north, east, south, west, and in 3D sides, ground or sky
    #[cfg_attr(feature = "clap", arg(long, value_name = "[SIDE=]TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub border: Vec<Written<Border>>,
    /// The map's outline: text with `.` outside it, or a PNG that is transparent or black outside it
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub mask: Option<PathBuf>,
    /// Finish this map: text or CSV with `?` for a free cell, a PNG with transparent cells, or .tmx
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    pub paint: Option<PathBuf>,
    /// What a character or colour of the painted file stands for, as in 'W=water|sand'
    #[cfg_attr(feature = "clap", arg(long, value_name = "MARK=TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub legend: Vec<Written<Legend>>,
    /// A tile, new or known, that goes wherever no other fits
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE", allow_hyphen_values = true))]
    pub filler: Option<String>,
    /// Tile B is never next to A, or never on that side of it, whatever the rules say
    #[cfg_attr(feature = "clap", arg(long, value_name = "A:B[:SIDE]", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub forbid: Vec<String>,
    /// Tile B may be next to A, or on that side of it, whatever the rules say
    #[cfg_attr(feature = "clap", arg(long, value_name = "A:B[:SIDE]", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub allow: Vec<String>,
    /// A negative sample: small figures that no map may hold, drawn as for --paint with free cells between them
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE"))]
    #[serde(deserialize_with = "one_or_many")]
    pub negative: Vec<PathBuf>,
    /// All walkable cells form one region
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub connect: Option<bool>,
    /// No path loops around an obstacle, so there is one route between any two places
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub no_loops: Option<bool>,
    /// Every walkable cell has two exits or more
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub no_dead_ends: Option<bool>,
    /// A walk joins these cells, or these tiles, as in start:goal
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y:X,Y", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub path: Vec<Written<Route>>,
    /// How many cells hold a tile: water=10..40, water=25%.., water=..5 or key=1
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE=MIN..MAX", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub count: Vec<Written<Count>>,
    /// At most N of a tile in a line; TILE=N:x limits rows alone
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE=N", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub max_run: Vec<Written<MaxRun>>,
    /// At least N steps between two of a tile, or with A:B=N between the one and the other
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE=N", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub spacing: Vec<Written<Spacing>>,
    /// Make the map its own mirror image: x (left and right), y or xy
    #[cfg_attr(feature = "clap", arg(long, value_name = "AXES"))]
    pub mirror: Option<Periodic>,
    /// Multiply a tile's weight, everywhere or in an area, as in 0..19,..:water=8
    #[cfg_attr(feature = "clap", arg(long, value_name = "[X,Y:]TILE=FACTOR", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub weight: Vec<Written<Reweigh>>,
}

impl Constraints {
    /// The options that name files.
    pub(super) fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.mask.iter_mut().chain(&mut self.paint).chain(&mut self.negative).collect()
    }
}

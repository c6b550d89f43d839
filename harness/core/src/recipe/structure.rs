//! Worlds and stages.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Size;
use crate::base::words::{as_text, one_or_many};

/// Worlds and stages.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Worlds", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Structure {
    /// Make the map a window on the seed's endless world, with its top left corner here
    #[cfg_attr(feature = "clap", arg(long, value_name = "X,Y", allow_hyphen_values = true))]
    pub origin: Option<Origin>,
    /// The coarse map of a recipe in stages.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub layout: Option<LayoutSpec>,
    /// What fills the coarse map's tiles, by their name or tag.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub rooms: IndexMap<String, RoomSpec>,
}

impl Structure {
    /// The options that name files.
    pub(super) fn paths(&mut self) -> Vec<&mut PathBuf> {
        let layout = self.layout.iter_mut().map(|layout| &mut layout.source);
        layout.chain(self.rooms.values_mut().map(|room| &mut room.source)).flatten().collect()
    }
}

/// A recipe's `[layout]` table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct LayoutSpec {
    /// The recipe, sample or dataset that makes the coarse map.
    pub source: Option<PathBuf>,
    /// How many tiles of the finished map one coarse cell covers: `6` or `8x6`.
    pub scale: Option<Size>,
}

/// A recipe's `[rooms.NAME]` table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct RoomSpec {
    /// The recipe, sample or dataset that fills the room.
    pub source: Option<PathBuf>,
    /// The tiles of its outermost ring, but for the doors.
    #[serde(deserialize_with = "one_or_many")]
    pub border: Vec<String>,
    /// The tiles that serve as its doors. Any walkable tile, unless some are named.
    #[serde(deserialize_with = "one_or_many")]
    pub door: Vec<String>,
    /// Up to how many coarse cells along each axis one room may take in.
    pub merge: Option<usize>,
    /// Whether neighbouring rooms of this kind run into each other, with no border between them.
    /// They do if there is no `border`.
    pub join: Option<bool>,
}

/// A place in an endless world, written `X,Y`. `X` alone is `X,0`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin(pub [i64; 2]);

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (x, y) = text.split_once(',').unwrap_or((text, "0"));
        match (x.trim().parse(), y.trim().parse()) {
            (Ok(x), Ok(y)) => Ok(Self([x, y])),
            _ => Err(format!(
                "`{text}` is not an origin: write X,Y with whole numbers from {} to {}",
                i64::MIN,
                i64::MAX
            )),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.0[0], self.0[1])
    }
}

as_text!(Origin, ",");

//! A `[tiles.NAME]` table of a recipe.

use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wavemill_engine::{Direction, Lattice};

use super::Size;
use crate::base::{Error, Result};
use crate::tiles::Colour;

use crate::base::words::one_or_many;

/// One tile of a recipe. With a `source`, it names or changes a tile that the source has.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct TileSpec {
    /// How often it is chosen, shared among its variants. With a `source`, a factor on its weight.
    pub weight: Option<Weight>,
    /// Its character in text, or one for each variant.
    pub glyph: Option<String>,
    /// Its colour where there is no art.
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    /// Its picture: a .png image or a .vox model.
    pub art: Option<PathBuf>,
    /// The cells that it covers, such as `2x3`.
    pub size: Option<Size>,
    /// Other names, which it may share with other tiles.
    #[serde(deserialize_with = "one_or_many")]
    pub tags: Vec<String>,
    /// The sides through which a walk may pass. All of them, unless some are named.
    #[serde(deserialize_with = "one_or_many")]
    pub opens: Vec<Side>,
    /// Tiles that may stand on any side of it.
    #[serde(alias = "neighbors", deserialize_with = "one_or_many")]
    pub neighbours: Vec<String>,
    /// Tiles that may stand north of it.
    #[serde(deserialize_with = "one_or_many")]
    pub north: Vec<String>,
    /// Tiles that may stand east of it.
    #[serde(deserialize_with = "one_or_many")]
    pub east: Vec<String>,
    /// Tiles that may stand south of it.
    #[serde(deserialize_with = "one_or_many")]
    pub south: Vec<String>,
    /// Tiles that may stand west of it.
    #[serde(deserialize_with = "one_or_many")]
    pub west: Vec<String>,
    /// Tiles that may stand north-east of a hexagon.
    #[serde(deserialize_with = "one_or_many")]
    pub north_east: Vec<String>,
    /// Tiles that may stand south-east of a hexagon.
    #[serde(deserialize_with = "one_or_many")]
    pub south_east: Vec<String>,
    /// Tiles that may stand south-west of a hexagon.
    #[serde(deserialize_with = "one_or_many")]
    pub south_west: Vec<String>,
    /// Tiles that may stand north-west of a hexagon.
    #[serde(deserialize_with = "one_or_many")]
    pub north_west: Vec<String>,
    /// Tiles that may stand above it.
    #[serde(deserialize_with = "one_or_many")]
    pub up: Vec<String>,
    /// Tiles that may stand below it.
    #[serde(deserialize_with = "one_or_many")]
    pub down: Vec<String>,
    /// Its sockets: north, east, south, west, and in 3D up and down; a hexagon's clockwise from the top.
    /// One stands for all sides.
    #[serde(deserialize_with = "one_or_many")]
    pub sockets: Vec<String>,
    /// Whether its four turns, or a hexagon's six, are tiles too.
    pub rotate: Option<bool>,
    /// Whether its mirror images are tiles too.
    pub reflect: Option<bool>,
}

impl TileSpec {
    /// Whether it has sockets or lists any neighbour.
    pub fn states_neighbours(&self) -> bool {
        let has_lists = self.lists().next().is_some();
        has_lists || !self.neighbours.is_empty() || !self.sockets.is_empty()
    }

    /// The sides that have a list of neighbours of their own, each with its list.
    pub fn lists(&self) -> impl Iterator<Item = (Side, &[String])> {
        use Side::*;
        let lists = [
            (East, &self.east),
            (West, &self.west),
            (South, &self.south),
            (North, &self.north),
            (Up, &self.up),
            (Down, &self.down),
            (NorthEast, &self.north_east),
            (SouthEast, &self.south_east),
            (SouthWest, &self.south_west),
            (NorthWest, &self.north_west),
        ];
        lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(side, list)| (side, &list[..]))
    }
}

/// A side of a tile or a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Side {
    #[serde(alias = "right")]
    East,
    #[serde(alias = "left")]
    West,
    #[serde(alias = "bottom")]
    South,
    #[serde(alias = "top")]
    North,
    Up,
    Down,
    #[serde(alias = "northeast")]
    NorthEast,
    #[serde(alias = "southeast")]
    SouthEast,
    #[serde(alias = "southwest")]
    SouthWest,
    #[serde(alias = "northwest")]
    NorthWest,
}

impl Side {
    /// The lower-case English name, such as `north-east`.
    pub fn name(self) -> &'static str {
        ["east", "west", "south", "north", "up", "down", "north-east", "south-east", "south-west", "north-west"]
            [self as usize]
    }

    /// Its direction on cells of this shape, unless they have no such side.
    pub fn on(self, lattice: Lattice) -> Result<Direction> {
        if let Some(&direction) = Direction::ALL.iter().find(|&&way| lattice.name(way) == self.name()) {
            return Ok(direction);
        }
        let (shape, other) = match lattice {
            Lattice::Square => ("a square", "or ask for hexagons with grid = \"hex\""),
            Lattice::Hex(_) => ("a hexagon of this map", "or choose another `stagger`"),
        };
        let names = lattice.clockwise().map(|way| lattice.name(way)).join(", ");
        Err(Error::input(format!("{shape} has no side that faces {}", self.name()))
            .help(format!("choose from {names}, {other}")))
    }
}

/// A finite number of 0 or more.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Weight(f64);

impl Weight {
    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Weight {
    type Error = String;

    fn try_from(weight: f64) -> Result<Self, String> {
        let fits = (0.0..=1e15).contains(&weight);
        fits.then_some(Self(weight)).ok_or_else(|| format!("{weight} is not a weight: write a number from 0 to 1e15"))
    }
}

impl FromStr for Weight {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.trim()
            .parse::<f64>()
            .map_err(|_| format!("`{text}` is not a weight: write a number such as 2 or 0.5"))?
            .try_into()
    }
}

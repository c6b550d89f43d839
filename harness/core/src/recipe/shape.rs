//! The map's size and wrap.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags::FlagKinds;
use wavemill_engine::{Grid, Lattice, Stagger};

use crate::base::words::as_text;
use crate::base::{Error, Result};

/// The map's size and wrap.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Map", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Shape {
    /// Size in tiles: W, WxH or WxHxD. W alone is W on each of the source's axes
    #[cfg_attr(feature = "clap", arg(long))]
    pub size: Option<Size>,
    /// Wrap the map on every axis, or on some, as in --periodic=x
    #[cfg_attr(feature = "clap", arg(long, value_name = "AXES", optional_value()))]
    pub periodic: Option<Periodic>,
    /// The shape of a cell. A Tiled map brings its own
    #[cfg_attr(feature = "clap", arg(long, value_name = "square|hex", value_parser = crate::base::words::word::<GridKind>))]
    pub grid: Option<GridKind>,
    /// Which hexagons are moved by half a cell: odd-rows (the default), even-rows, odd-columns or even-columns
    #[cfg_attr(feature = "clap", arg(long, value_name = "LINES", value_parser = crate::base::words::word::<Stagger>))]
    pub stagger: Option<Stagger>,
    /// How many axes a recipe's own tiles have, where that is not plain from them.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub axes: Option<usize>,
}

/// The shape of a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GridKind {
    /// Squares, or cubes.
    Square,
    /// Hexagons.
    Hex,
}

impl Shape {
    /// The cells that the options ask for, where the source does not bring its own.
    pub(crate) fn lattice(&self) -> Lattice {
        match self.grid {
            Some(GridKind::Hex) => Lattice::Hex(self.stagger.unwrap_or_default()),
            _ => Lattice::Square,
        }
    }

    /// Refuses options that say something else than the cells that the source turned out to have.
    pub(crate) fn check_lattice(&self, lattice: Lattice) -> Result<()> {
        let (key, message, help) = match lattice {
            Lattice::Square if self.grid == Some(GridKind::Hex) => {
                ("grid", "the source's cells are squares", "leave it out")
            }
            Lattice::Square if self.stagger.is_some() => ("stagger", "only hexagons are staggered", "add --grid hex"),
            Lattice::Hex(_) if self.grid == Some(GridKind::Square) => {
                ("grid", "the source's cells are hexagons", "leave it out")
            }
            Lattice::Hex(own) if self.stagger.is_some_and(|asked| asked != own) => {
                ("stagger", "the source is staggered in another way", "leave it out: a Tiled map brings its own")
            }
            _ => return Ok(()),
        };
        Err(Error::input(message).at_key(&[key]).help(help))
    }

    /// How many axes the options call for, if they say.
    pub(crate) fn stated_axes(&self) -> Option<usize> {
        self.axes.or(self.size.as_ref().map(|size| size.0.len()).filter(|&axes| axes > 1))
    }

    /// The grid for rules with `axes` axes, whose maps have the size `usual` unless one is asked for.
    pub(crate) fn grid(&self, axes: usize, usual: [usize; 3]) -> Result<Grid> {
        let sides = match self.size.as_ref().map(|size| &size.0[..]) {
            None => usual[..axes].to_vec(),
            Some(&[side]) => vec![side; axes],
            Some(sides) if sides.len() >= axes && sides[axes..].iter().all(|&side| side == 1) => sides[..axes].to_vec(),
            Some(sides) => {
                let error = Error::input(format!("the size has {} sides, but the source is {axes}D", sides.len()));
                return Err(error.at_key(&["size"]).help(format!("write it as {}", ["W", "WxH", "WxHxD"][axes - 1])));
            }
        };
        if let Some(stated) = self.axes.filter(|&stated| stated != axes) {
            let error = Error::input(format!("the source is {axes}D, and cannot have {stated} axes"));
            return Err(error.at_key(&["axes"]).help("leave it out"));
        }
        let wrap = self.periodic.unwrap_or_default().0;
        if wrap != [true; 3] && wrap[axes..].contains(&true) {
            let error = Error::input(format!("a {axes}D map has no such axis")).at_key(&["periodic"]);
            return Err(error.help(format!("choose from {}", ["x", "y", "z"][..axes].join(", "))));
        }
        Ok(Grid::new(&sides)?.wrapping(wrap))
    }
}

/// Refuses hexagons that wrap over an odd number of staggered lines. `key` asked for the wrap, and `what` has the lines.
pub(crate) fn check_seam(grid: &Grid, key: &str, what: &str) -> Result<()> {
    let Some(axis) = grid.broken_seam() else { return Ok(()) };
    let (count, lines) = (grid.size()[axis], ["columns", "rows"][axis]);
    let error =
        Error::input(format!("{count} staggered {lines} cannot wrap: the first and the last would not interlock"));
    Err(error.at_key(&[key]).help(format!("give {what} an even number of {lines}")))
}

/// One to three sides, written `40x20`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Size(pub Vec<usize>);

impl Size {
    /// The sides of a grid.
    pub fn of(grid: &Grid) -> Self {
        Self(grid.size()[..grid.axes()].to_vec())
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides = text.split(['x', 'X', '×']).map(|side| side.trim().parse().ok().filter(|&side| side > 0));
        let sides = sides.collect::<Option<Vec<usize>>>().filter(|sides| sides.len() <= 3);
        sides
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a size: write W, WxH or WxHxD with whole numbers of 1 or more"))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(usize::to_string).collect::<Vec<_>>().join("x"))
    }
}

as_text!(Size, "x");

/// Whether x, y and z wrap, written `true`, `false` or as letters such as `xy`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Periodic(pub [bool; 3]);

impl FromStr for Periodic {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "true" => Ok(Self([true; 3])),
            "false" => Ok(Self([false; 3])),
            axes if axes.chars().all(|axis| "xyz,".contains(axis)) => {
                Ok(Self(['x', 'y', 'z'].map(|axis| axes.contains(axis))))
            }
            _ => Err(format!("`{text}` is not a set of axes: write true, false, or letters such as x or xy")),
        }
    }
}

impl fmt::Display for Periodic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [x, y, z] if x == y && y == z => write!(out, "{x}"),
            wraps => {
                "xyz".chars().zip(wraps).filter(|&(_, wraps)| wraps).try_for_each(|(axis, _)| write!(out, "{axis}"))
            }
        }
    }
}

as_text!(Periodic, ",");

//! The one reader of grids: a text, CSV or PNG file as a box of names.
//!
//! Samples, masks and paint all come through [`read`], so a title, a header, row numbers, a blank
//! row and a separator mean the same in each. What could be read in two ways is refused.

#[cfg(feature = "csv")]
mod csv;
#[cfg(feature = "csv")]
mod dialect;
mod header;
mod shape;
mod spelling;
mod table;
mod text;

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wavemill_engine::{Map, TileId};

pub use self::header::Header;
pub use self::spelling::{number, whole_number};
use super::array::{self, Array};
use super::png;
use crate::base::{Error, Files, Result, files};
use crate::tiles::{Colour, Native};

/// The most cells in a grid: 4096 × 4096.
const MAX_CELLS: usize = 1 << 24;

/// A box of names, which mean nothing yet.
#[derive(Debug, Clone)]
pub struct NameGrid {
    /// The kind of file that it came from.
    pub format: Native,
    /// Each name once, in reading order. A blank cell's is empty, and a pixel's is its [`Colour`].
    pub names: Vec<String>,
    /// Each cell's index into `names`.
    pub map: Map,
    /// Whether the file had a header, which is left out.
    pub had_header: bool,
}

impl NameGrid {
    /// The file at `path` and the first cell that holds the name with this index, for an error.
    pub fn first_place(&self, index: usize, path: &Path) -> String {
        let map = &self.map;
        let [x, y, z] = map.positions().find(|&at| usize::from(map.at(at)) == index).unwrap_or_default();
        let layer = if map.size[2] > 1 { format!(",{z}") } else { String::new() };
        format!("{}, cell {x},{y}{layer}", path.display())
    }
}

/// What a grid is read as, which decides what a blank cell is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Every cell has a name.
    Sample,
    /// A blank cell is outside the map.
    Mask,
    /// A blank cell is free.
    Paint,
    /// As paint, but the file's size matters, so blanks after a full box are a spreadsheet's margin. Guides are read so too.
    Level,
}

impl Role {
    /// Whether `name` is a blank cell written out.
    pub fn spells_blank(self, name: &str) -> bool {
        const OUTSIDE: [&str; 9] = [".", "false", "no", "nan", "na", "n/a", "null", "none", "void"];
        match self {
            Self::Sample => false,
            Self::Mask => {
                OUTSIDE.iter().any(|word| name.eq_ignore_ascii_case(word)) || matches!(number(name), Some(0.0 | -1.0))
            }
            Self::Paint | Self::Level => name == "?" || number(name) == Some(-1.0),
        }
    }
}

/// How to read a grid.
#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// What it is read as.
    pub role: Role,
    /// Whether the map is 3D, so that a blank row parts layers.
    pub has_layers: bool,
    /// What to make of a CSV file's first row.
    pub header: Header,
}

/// Reads a .txt, .csv or .png file.
pub fn read(files: &Files, path: &Path, options: Options) -> Result<NameGrid> {
    let grid = match &*files::extension(path) {
        "txt" => text::read(path, &table::text(files, path)?, options),
        #[cfg(feature = "csv")]
        "csv" => csv::read(path, &table::text(files, path)?, options),
        "png" => pixels(files, path),
        array::EXTENSION => from_memory(files, path, options),
        other => Err(Error::input(format!("a grid cannot be a .{other} file"))
            .help("use .txt, .csv or .png, or for --paint also .tmx")),
    };
    grid.map_err(|error| error.in_file(path))
}

fn from_memory(files: &Files, path: &Path, options: Options) -> Result<NameGrid> {
    let (names, map) = Array::read(files, path)?;
    check_cells(map.tiles.len())?;
    if map.size[2] > 1 && !options.has_layers {
        let error = Error::input(format!("the array has {} layers, and the map is flat", map.size[2]));
        return Err(error.help("give it two axes, or give --size three sides"));
    }
    // Maps of it are written as CSV, unless a space is a tile, which only text can hold.
    let is_text = names.iter().any(|name| name == " ") && names.iter().all(|name| name.chars().count() == 1);
    Ok(NameGrid { format: if is_text { Native::Text } else { Native::Csv }, names, map, had_header: false })
}

fn pixels(files: &Files, path: &Path) -> Result<NameGrid> {
    check_pixels(png::dimensions(files, path)?)?;
    of_pixels(&png::image(files, path)?)
}

/// Refuses a picture of this size if it has too many pixels for each to be a cell.
pub(super) fn check_pixels((width, height): (u32, u32)) -> Result<()> {
    check_cells(width as usize * height as usize)
}

/// A picture as a grid of colours.
pub(crate) fn of_pixels(picture: &image::RgbaImage) -> Result<NameGrid> {
    let (width, height) = picture.dimensions();
    let mut colours = IndexSet::<Colour, FxBuildHasher>::default();
    let mut map = Map { size: [width as usize, height as usize, 1], tiles: Vec::new() };
    for pixel in picture.pixels() {
        let (index, _) = colours.insert_full(Colour(pixel.0));
        map.tiles.push(name_id(index)?);
    }
    let names = colours.iter().map(Colour::to_string).collect();
    Ok(NameGrid { format: Native::Pixels, names, map, had_header: false })
}

fn check_cells(cells: usize) -> Result<()> {
    if cells > MAX_CELLS {
        let error = Error::input(format!("there are more cells than the limit of {MAX_CELLS}"));
        return Err(error.help("use a part of it"));
    }
    Ok(())
}

fn name_id(index: usize) -> Result<TileId> {
    TileId::try_from(index).map_err(|_| {
        Error::input(format!("there are more than {} different tiles", TileId::MAX))
            .help("reduce the colours or tiles used")
    })
}

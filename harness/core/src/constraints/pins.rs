//! Pins and paint for one job, read without compiling the rules again.

use std::path::PathBuf;

use wavemill_engine::{Grid, TileId};

use super::drawing::Drawings;
use super::{ConstraintKind, ConstraintSet, resolve};
use crate::base::{Error, Files, Result, files};
use crate::recipe::{Constraints, Keywords, Legend, Pin, Recipe, Size, Source, Written};
use crate::tiles::Tileset;

/// The formats of paint that hold nothing but cells. A Tiled map may bring tiles and layers of its own.
const PLAIN_FORMATS: [&str; 4] = ["txt", "csv", "png", "array"];

/// Cells of one job that must each hold one of some tiles.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PinnedCells {
    /// The x, y and z of each.
    pub positions: Vec<[usize; 3]>,
    /// The tiles' numbers.
    pub tiles: Vec<TileId>,
}

/// Pins and paint as a recipe writes them.
#[derive(Debug, Clone, Default)]
pub struct WrittenPins {
    /// As `--pin`.
    pub pin: Vec<Written<Pin>>,
    /// As `--paint`.
    pub paint: Option<PathBuf>,
    /// As `--legend`.
    pub legend: Vec<Written<Legend>>,
}

impl WrittenPins {
    /// Takes the keywords `pin`, `paint` and `legend`.
    pub fn take(keywords: &mut Keywords<'_>) -> Result<Self> {
        Ok(Self { pin: keywords.list("pin")?, paint: keywords.one("paint")?, legend: keywords.list("legend")? })
    }
}

/// Reads the pins and paint of job after job, as a recipe's are read.
pub struct PinReader {
    /// Its recipe holds only the pins and paint that were read last.
    source: Source,
    tileset: Tileset,
    grid: Grid,
    outside: Vec<usize>,
}

impl PinReader {
    /// A reader for the maps of a source, which has these tiles and constraints.
    pub fn new(source: &Source, tileset: &Tileset, grid: Grid, constraints: &ConstraintSet) -> Self {
        let mut source = source.clone();
        source.recipe = Recipe::default();
        source.options = Recipe::default();
        // Paint would otherwise set the size.
        source.options.shape.size = Some(Size::of(&grid));
        let outside = constraints.void.as_ref().map(|(sites, _)| sites.clone()).unwrap_or_default();
        Self { source, tileset: tileset.clone(), grid, outside }
    }

    /// The cells that are asked for. Paint is read from `files`, and its cells outside the mask are left out.
    pub fn read(&mut self, written: WrittenPins, files: Files) -> Result<Vec<PinnedCells>> {
        let WrittenPins { pin, paint, legend } = written;
        if let Some(path) = &paint
            && !PLAIN_FORMATS.contains(&&*files::extension(path))
        {
            let error = Error::input("the paint of one job must be text, CSV, a PNG or an array").in_file(path);
            return Err(error.help("give a Tiled map as the generator's own paint"));
        }
        self.source.files = files;
        self.source.recipe.constraints = Constraints { pin, paint, legend, ..Constraints::default() };
        self.resolve().map_err(|error| match error.blamed_key().0.first().cloned() {
            Some(key) => error.in_place(format_args!("--{key}")),
            None => error,
        })
    }

    fn resolve(&mut self) -> Result<Vec<PinnedCells>> {
        let Self { source, tileset, grid, outside } = self;
        let painted = Drawings::read(source, tileset, &mut { *grid })?.painted(grid)?;
        let mut pinned = Vec::new();
        for constraint in resolve::all(&source.recipe.constraints, tileset, grid, outside, painted)? {
            if let ConstraintKind::Allow { sites, tiles } = constraint.kind {
                let inside = sites.into_iter().filter(|site| outside.binary_search(site).is_err());
                pinned.push(PinnedCells { positions: inside.map(|site| grid.position(site)).collect(), tiles });
            }
        }
        Ok(pinned)
    }
}

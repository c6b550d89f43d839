//! Tiled maps.

use std::path::Path;

use image::RgbaImage;

use super::Output;
use crate::model::{Model, Sample};
use crate::{Error, Level, Result, Source, Tileset};

/// A Tiled map's layers and tilesets, and what each of our tiles is in them.
#[derive(Debug)]
pub struct Layout {}

pub(crate) fn read(_source: &Source, _path: &Path) -> Result<Sample> {
    Err(Error::input("not written yet"))
}

/// The rules of a Wang set, if the recipe asks for one or its source is a .tsx tileset.
pub(crate) fn wang_model(_source: &Source) -> Option<Result<Model>> {
    None
}

/// A partly drawn map: its size, and for each site the tiles that it allows, or `None` if it is free.
pub(crate) fn paint(_source: &Source, _path: &Path, _tileset: &Tileset) -> Result<([usize; 3], Vec<Option<Vec<u16>>>)> {
    Err(Error::input("not written yet"))
}

pub(crate) fn write(_output: &Output<'_>, _path: &Path) -> Result<()> {
    Err(Error::input("not written yet"))
}

pub(crate) fn draw(_layout: &Layout, _level: &Level, _tileset: &Tileset) -> Result<RgbaImage> {
    Err(Error::input("not written yet"))
}

//! One map: generating it, and saving or drawing it.

use std::io::Cursor;
use std::path::PathBuf;

use image::ImageFormat;
use image::imageops::{self, FilterType};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::json;
use wavemill::engine::TileId;
use wavemill::formats::{picture, terminal};
use wavemill::single::{self, Finished};
use wavemill::store::Stored;
use wavemill::{Error, Generator, Recipe, Result, diagnose};

use crate::calls::{briefly, patiently, raise, warn};
use crate::keywords::{Given, Keywords};

/// A picture for a notebook is scaled up or down by a whole factor, toward this many pixels a side.
const SHOWN_SIDES: std::ops::Range<u32> = 480..1280;

/// Builds the generator, and warns of what is wrong with its source.
pub fn build(py: Python<'_>, source: &Given, options: Recipe, quiet: bool) -> PyResult<Generator> {
    let generator = briefly(py, || Generator::new(source.open(options)?))?;
    warn(py, if quiet { Vec::new() } else { py.detach(|| diagnose::warnings(&generator)) })?;
    Ok(generator)
}

#[pyfunction]
pub fn generate(py: Python<'_>, source: Given, keywords: &str) -> PyResult<Level> {
    let read = || {
        let mut keywords = Keywords::parse(keywords)?;
        let read = (keywords.one("seed")?, keywords.one("threads")?, keywords.one("quiet")?, keywords.group()?);
        keywords.finish().map(|()| read)
    };
    let (seed, threads, quiet, options) = read().map_err(raise)?;
    let (seed, quiet) = (seed.unwrap_or(0), quiet.unwrap_or(false));
    let generator = build(py, &source, options, quiet)?;
    let finished = patiently(py, None, |watch| single::generate(&generator, seed, threads, &watch.cancel)?.result)?;
    if !quiet {
        warn(py, finished.level.blocks.warning())?;
    }
    Ok(Level(finished))
}

#[pyclass(frozen)]
pub struct Level(Finished);

impl Level {
    pub fn stored(generator: &Generator, stored: Stored) -> Self {
        Self(Finished::stored(generator, stored))
    }

    fn draw(&self) -> Result<Vec<u8>> {
        let picture = picture::draw(&self.0.level, self.0.generator.tileset())?;
        let (width, height) = picture.dimensions();
        let picture = match (SHOWN_SIDES.start / width.max(height), width.max(height).div_ceil(SHOWN_SIDES.end)) {
            (grow @ 2.., _) => imageops::resize(&picture, width * grow, height * grow, FilterType::Nearest),
            (_, shrink @ 2..) => imageops::thumbnail(&picture, width.div_ceil(shrink), height.div_ceil(shrink)),
            _ => picture,
        };
        let mut bytes = Cursor::new(Vec::new());
        picture.write_to(&mut bytes, ImageFormat::Png).map_err(Error::input)?;
        Ok(bytes.into_inner())
    }
}

#[pymethods]
impl Level {
    #[getter]
    fn seed(&self) -> u64 {
        self.0.level.seed
    }

    fn form(&self) -> String {
        form(&self.0.generator)
    }

    fn tiles<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        PyByteArray::new(py, &Vec::from_iter(bytes_of(&self.0.level.map.tiles)))
    }

    fn markers(&self) -> Vec<(String, [usize; 3])> {
        self.0.level.markers.iter().map(|marker| (marker.name.clone(), marker.position)).collect()
    }

    fn metrics(&self, py: Python<'_>) -> Vec<(String, f64)> {
        py.detach(|| self.0.metrics())
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&terminal::view(&self.0.level, self.0.generator.tileset(), false)).into_owned()
    }

    fn picture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        briefly(py, || self.draw())
    }

    fn edited(&self, tiles: &[u8]) -> PyResult<Self> {
        self.0.edited(tiles_of(tiles)).map(Self).map_err(raise)
    }

    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        briefly(py, || self.0.save(&path, overwrite))
    }
}

/// As JSON, what a generator's maps share: their sides, their tiles' names, and the sample behind them.
pub fn form(generator: &Generator) -> String {
    let names: Vec<&str> = generator.tileset().tiles.iter().map(|tile| &*tile.name).collect();
    let (grid, sample) = (generator.grid(), generator.source().recipe.source.as_ref());
    let sample = sample.map(|path| path.to_string_lossy()).unwrap_or_default();
    json!({ "size": grid.size()[..grid.axes()], "names": names, "sample": sample }).to_string()
}

pub fn bytes_of(tiles: &[TileId]) -> impl Iterator<Item = u8> {
    tiles.iter().flat_map(|tile| tile.to_ne_bytes())
}

pub fn tiles_of(bytes: &[u8]) -> Vec<TileId> {
    bytes.as_chunks().0.iter().map(|&tile| TileId::from_ne_bytes(tile)).collect()
}

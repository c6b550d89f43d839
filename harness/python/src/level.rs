//! One map: its cells and metrics, and saving or drawing it.

pub mod rules;

use std::io::Cursor;
use std::path::PathBuf;

use image::ImageFormat;
use image::imageops::{self, FilterType};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use wavemill::engine::TileId;
use wavemill::formats::{picture, terminal};
use wavemill::single::Finished;
use wavemill::store::{self, Stored};
use wavemill::{Error, Generator, Result};

use self::rules::Rules;
use crate::calls::{raise, without_gil};

/// A picture for a notebook is scaled up or down by a whole factor, toward this many pixels a side.
const SHOWN_SIDES: std::ops::Range<u32> = 480..1280;

#[pyclass(frozen)]
pub struct Level(pub Finished);

impl Level {
    pub fn stored(generator: &Generator, stored: Stored) -> Self {
        Self(Finished::stored(generator, stored.level, stored.metrics))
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

    fn rules(&self) -> Rules {
        Rules::of(&self.0.generator)
    }

    /// What [`Rules`] make a level of again.
    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        without_gil(py, || Ok(store::to_bytes(&(&self.0.level, self.0.metrics()))))
    }

    fn tiles<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        PyByteArray::new(py, bytemuck::cast_slice(&self.0.level.map.tiles))
    }

    fn markers(&self) -> Vec<(String, [usize; 3])> {
        self.0.level.markers.iter().map(|marker| (marker.name.clone(), marker.position)).collect()
    }

    fn metrics(&self, py: Python<'_>) -> PyResult<Vec<(String, f64)>> {
        without_gil(py, || Ok(self.0.metrics()))
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&terminal::view(&self.0.level, self.0.generator.tileset(), false)).into_owned()
    }

    fn picture(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        without_gil(py, || self.draw())
    }

    fn edited(&self, tiles: &[u8]) -> PyResult<Self> {
        self.0.edited(tiles_of(tiles)).map(Self).map_err(raise)
    }

    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        without_gil(py, || self.0.save(&path, overwrite))
    }
}

pub fn tiles_of(bytes: &[u8]) -> Vec<TileId> {
    bytes.as_chunks().0.iter().map(|&tile| TileId::from_ne_bytes(tile)).collect()
}

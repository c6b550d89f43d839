//! Reading a run folder.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use serde_json::json;
use wavemill::{Generator, store};

use crate::calls::{briefly, lock, raise};
use crate::level::{self, Level};

#[pyclass(frozen)]
pub struct Run(store::Run);

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        briefly(py, || store::Run::open(folder).map(Self))
    }

    fn form(&self) -> String {
        level::form(self.0.generator())
    }

    fn summary(&self) -> PyResult<String> {
        Ok(json!(self.0.summary().map_err(raise)?).to_string())
    }

    fn jobs_file(&self, py: Python<'_>) -> PyResult<PathBuf> {
        briefly(py, || self.0.jobs_file())
    }

    fn winners(&self, py: Python<'_>) -> PyResult<Vec<Level>> {
        let winners = briefly(py, || self.0.winners())?;
        Ok(winners.into_iter().map(|stored| Level::stored(self.0.generator(), stored)).collect())
    }

    fn levels(&self) -> PyResult<Levels> {
        Ok(Levels { generator: self.0.generator().clone(), levels: Mutex::new(self.0.levels().map_err(raise)?) })
    }
}

#[pyclass(frozen)]
pub struct Levels {
    generator: Generator,
    levels: Mutex<store::Levels>,
}

#[pymethods]
impl Levels {
    fn next(&self, py: Python<'_>) -> PyResult<Option<Level>> {
        let stored = briefly(py, || lock(&self.levels).next().transpose())?;
        Ok(stored.map(|stored| Level::stored(&self.generator, stored)))
    }

    /// The seeds and the tiles of up to `most` more maps.
    fn read(&self, py: Python<'_>, most: usize) -> PyResult<(Vec<u8>, Vec<u8>)> {
        briefly(py, || {
            let (mut seeds, mut tiles) = (Vec::new(), Vec::new());
            for stored in lock(&self.levels).by_ref().take(most) {
                let level = stored?.level;
                seeds.extend(level.seed.to_ne_bytes());
                tiles.extend(level::bytes_of(&level.map.tiles));
            }
            Ok((seeds, tiles))
        })
    }
}

//! Reading a run folder.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;
use serde_json::json;
use wavemill::{Generator, store};

use crate::calls::{interruptibly, lock, raise, without_gil};
use crate::level::Level;
use crate::level::rules::Rules;

#[pyclass(frozen)]
pub struct Run(store::Run);

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python<'_>, folder: PathBuf) -> PyResult<Self> {
        without_gil(py, || store::Run::open(folder).map(Self))
    }

    fn rules(&self) -> Rules {
        Rules::of_run(&self.0)
    }

    fn index(&self, py: Python<'_>) -> PyResult<Index> {
        let index = interruptibly(py, None, |watch| self.0.index(&watch.cancel))?;
        Ok(Index { generator: self.0.generator().clone(), index })
    }

    fn summary(&self) -> PyResult<String> {
        Ok(json!(self.0.summary().map_err(raise)?).to_string())
    }

    fn jobs_file(&self, py: Python<'_>) -> PyResult<PathBuf> {
        without_gil(py, || self.0.jobs_file())
    }

    fn winners(&self, py: Python<'_>) -> PyResult<Vec<Level>> {
        let winners = without_gil(py, || self.0.winners())?;
        Ok(winners.into_iter().map(|stored| Level::stored(self.0.generator(), stored)).collect())
    }

    fn levels(&self) -> PyResult<Levels> {
        Ok(Levels { generator: self.0.generator().clone(), levels: Mutex::new(self.0.levels().map_err(raise)?) })
    }
}

#[pyclass(frozen)]
pub struct Index {
    generator: Generator,
    index: store::Index,
}

#[pymethods]
impl Index {
    #[getter]
    fn maps(&self) -> u64 {
        self.index.maps()
    }

    fn get(&self, py: Python<'_>, place: u64) -> PyResult<Option<Level>> {
        let stored = without_gil(py, || self.index.get(place))?;
        Ok(stored.map(|stored| Level::stored(&self.generator, stored)))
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
        let stored = without_gil(py, || lock(&self.levels).next().transpose())?;
        Ok(stored.map(|stored| Level::stored(&self.generator, stored)))
    }

    /// The seeds and the tiles of up to `most` more maps.
    fn read(&self, py: Python<'_>, most: usize) -> PyResult<(Vec<u8>, Vec<u8>)> {
        without_gil(py, || {
            let (mut seeds, mut tiles) = (Vec::new(), Vec::new());
            for stored in lock(&self.levels).by_ref().take(most) {
                let level = stored?.level;
                seeds.extend(level.seed.to_ne_bytes());
                tiles.extend(bytemuck::cast_slice::<_, u8>(&level.map.tiles));
            }
            Ok((seeds, tiles))
        })
    }
}

//! What a source's maps have in common, and sending it to another process.

use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::json;
use wavemill::store::{self, Snapshot, Stored};
use wavemill::{Error, Generator, Result};

use super::Level;
use crate::calls::{raise, without_gil};

#[pyclass(frozen)]
pub struct Rules {
    generator: Generator,
    /// How the generator was recorded, if it was not built from its source here.
    snapshot: Option<Snapshot>,
}

impl Rules {
    pub fn of(generator: &Generator) -> Self {
        Self { generator: generator.clone(), snapshot: None }
    }

    pub fn of_run(run: &store::Run) -> Self {
        Self { generator: run.generator().clone(), snapshot: Some(Snapshot::of_run(run)) }
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        without_gil(py, || {
            let snapshot: Snapshot = unpickle(bytes)?;
            Ok(Self { generator: snapshot.generator()?, snapshot: Some(snapshot) })
        })
    }

    fn to_bytes(&self) -> Vec<u8> {
        match &self.snapshot {
            Some(snapshot) => store::to_bytes(snapshot),
            None => store::to_bytes(&Snapshot::of(&self.generator)),
        }
    }

    /// As JSON: the maps' sides, their tiles' names, and the sample behind them.
    fn form(&self) -> String {
        let generator = &self.generator;
        let names: Vec<&str> = generator.tileset().tiles.iter().map(|tile| &*tile.name).collect();
        let (grid, sample) = (generator.grid(), generator.source().recipe.source.first());
        let sample = sample.map(|path| path.to_string_lossy()).unwrap_or_default();
        json!({ "size": grid.size()[..grid.axes()], "names": names, "sample": sample }).to_string()
    }

    /// The level that gave these bytes.
    fn level(&self, bytes: &[u8]) -> PyResult<Level> {
        let (level, metrics) = unpickle(bytes).map_err(raise)?;
        Ok(Level::stored(&self.generator, Stored { level, metrics }))
    }
}

pub fn unpickle<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    store::from_bytes(bytes).ok_or_else(|| {
        Error::input("the pickle is damaged, or is from another version of wavemill")
            .help("keep maps in a run folder, which every later version opens")
    })
}

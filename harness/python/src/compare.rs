//! An experiment: run here, or cut into tasks for a cluster.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::{Map, Value};
use wavemill::disk::OutFolder;
use wavemill::experiment::{self, Comparison, Effort, Experiment, Piece};
use wavemill::pool::Pool;
use wavemill::recipe::Keywords;
use wavemill::store::{from_bytes, to_bytes};
use wavemill::{Cancel, Error, Recipe, Result};

use crate::calls::{UntilFinished, interruptibly, without_gil};
use crate::given::Given;

/// The comparison as JSON, and what is wrong with the rows that could not run.
type Ended = (String, Option<String>);

fn ended(comparison: &Comparison, out: Option<&OutFolder>, cancel: &Cancel) -> Result<Ended> {
    out.into_iter().try_for_each(|folder| comparison.save(folder, cancel))?;
    let (faulty, all) = (comparison.faults().count(), comparison.rows.len());
    let fault = comparison.faults().next();
    let fault = fault
        .map(|(row, error)| format!("{faulty} of {all} rows could not run. The first is `{}`:\n{error}", row.label));
    Ok((comparison.to_json().to_string(), fault))
}

#[pyclass(frozen)]
pub struct Compare {
    experiment: Experiment,
    out: Option<PathBuf>,
    overwrite: bool,
    threads: Option<usize>,
}

impl Compare {
    fn read(sources: &[Given], keywords: &str) -> Result<Self> {
        let mut keywords = Keywords::parse(keywords)?;
        let (out, threads, effort) = (keywords.one("out")?, keywords.one("threads")?, keywords.group::<Effort>()?);
        let overwrite = keywords.one("overwrite")?.unwrap_or(false);
        keywords.one::<bool>("quiet")?;
        let vary = keywords.one::<Map<String, Value>>("vary")?.unwrap_or_default();
        // An option that holds one value spans the grid when it is given a list.
        let unset = serde_json::json!(Recipe::default());
        let lists = keywords.take_if(|key, value| value.is_array() && unset.get(key).is_some_and(Value::is_null));
        let options = keywords.recipe()?;
        keywords.finish()?;

        let mut experiment = match sources.iter().all(Given::is_on_disk) {
            true => Experiment::open(&Vec::from_iter(sources.iter().map(|source| &source.name)))?,
            false => {
                Experiment::new(sources.iter().map(|one| one.open(Recipe::default())).collect::<Result<Vec<_>>>()?)
            }
        };
        experiment.effort = effort.over(experiment.effort);
        experiment.set(&options)?;
        for (key, values) in vary.into_iter().chain(lists) {
            let key = key.replace('_', "-");
            let values = values.as_array().map_or(std::slice::from_ref(&values), Vec::as_slice);
            let values = values.iter().map(|value| option(&key, value)).collect::<Result<Vec<_>>>()?;
            experiment.vary(&key, values)?;
        }
        Ok(Self { experiment, out, overwrite, threads })
    }

    fn reserve(&self) -> Result<Option<OutFolder>> {
        self.out.as_ref().map(|path| self.experiment.reserve(path, self.overwrite)).transpose()
    }
}

/// One value of a recipe's option, as a file would have it.
fn option(key: &str, value: &Value) -> Result<Value> {
    let mut keywords = Keywords::new(Map::from_iter([(key.to_owned(), value.clone())]));
    let recipe: Recipe = keywords.group()?;
    keywords.finish().map(|()| serde_json::json!(recipe)[key].take())
}

#[pymethods]
impl Compare {
    #[new]
    fn new(py: Python<'_>, sources: Vec<Given>, keywords: &str) -> PyResult<Self> {
        without_gil(py, || Self::read(&sources, keywords))
    }

    fn run(&self, py: Python<'_>, progress: Option<Py<PyAny>>) -> PyResult<Ended> {
        interruptibly(py, progress.as_ref(), |watch| {
            let pool = Pool::new(self.threads)?;
            let out = self.reserve()?;
            let report = |so_far: experiment::Progress<'_>| watch.report(so_far.done, so_far.total);
            let comparison = experiment::compare(&self.experiment, &pool, &watch.cancel, report)?;
            ended(&comparison, out.as_ref(), &watch.cancel)
        })
    }

    fn begin(&self, py: Python<'_>) -> PyResult<Study> {
        let out = without_gil(py, || self.reserve())?;
        let study = without_gil(py, || experiment::Study::new(&self.experiment))?;
        Ok(Study { study: UntilFinished::new(study), out })
    }
}

/// The driver's side of an experiment on a cluster.
#[pyclass(frozen)]
pub struct Study {
    study: UntilFinished<experiment::Study>,
    out: Option<OutFolder>,
}

impl Study {
    fn end(&self, cancel: &Cancel) -> Result<Ended> {
        ended(&self.study.take().finish()?, self.out.as_ref(), cancel)
    }
}

#[pymethods]
impl Study {
    fn shared(&self, row: usize) -> Vec<u8> {
        self.study.with(|study| to_bytes(&study.bundle(row)))
    }

    fn next_task(&self, py: Python<'_>, sizes: Vec<u64>) -> Option<(usize, u64, Vec<u8>)> {
        let task = py.detach(|| self.study.with(|study| study.next_task_of(|row| sizes.get(row).map_or(1, |&n| n))))?;
        Some((task.row, task.seeds.end - task.seeds.start, to_bytes(&task)))
    }

    fn take(&self, py: Python<'_>, piece: &[u8]) -> PyResult<()> {
        without_gil(py, || self.study.with(|study| study.take(decode(piece)?)))
    }

    fn is_over(&self) -> bool {
        let (done, total) = self.progress();
        done == total
    }

    fn progress(&self) -> (u64, u64) {
        self.study.with(|study| study.progress())
    }

    fn finish(&self, py: Python<'_>) -> PyResult<Ended> {
        interruptibly(py, None, |watch| self.end(&watch.cancel))
    }

    /// Saves the rows as they stand.
    fn abandon(&self, py: Python<'_>) {
        let cancel = Cancel::default();
        cancel.set();
        py.detach(|| self.end(&cancel).ok());
    }
}

/// A worker's side of an experiment. It gives the piece, and the seconds that its jobs took.
#[pyfunction]
pub fn run_row(py: Python<'_>, shared: &[u8], task: &[u8]) -> PyResult<(Vec<u8>, f64)> {
    without_gil(py, || {
        let (bundle, task, pool) = (decode(shared)?, decode(task)?, Pool::new(Some(1))?);
        let piece = Piece::compute(&bundle, &task, &pool, &Cancel::default())?;
        Ok((to_bytes(&piece), piece.seconds()))
    })
}

fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    from_bytes(bytes).ok_or_else(|| Error::input("a part of the experiment was damaged on its way"))
}

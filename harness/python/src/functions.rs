//! Python functions as metrics.

use std::sync::Arc;

use pyo3::prelude::*;
use wavemill::metrics::{self, Column, Formula, Kind, Metric, Metrics, Survey};
use wavemill::single::Finished;
use wavemill::{Error, Generator, Result, Source};

use crate::calls::throw;
use crate::level::Level;

/// The columns of jobs.csv that are no metrics.
const JOB_COLUMNS: [&str; 4] = ["seed", "status", "contradictions", "tactic"];

/// A function, as `_functions.py` describes it.
#[derive(FromPyObject)]
pub struct Function {
    name: String,
    kind: String,
    about: String,
    version: String,
    /// From a [`Level`] to a finite number.
    measure: Py<PyAny>,
}

impl Function {
    fn column(&self) -> Column {
        let kind = match &*self.kind {
            "flag" => Kind::Flag,
            "count" => Kind::Count,
            _ => Kind::Real,
        };
        Column::new(&self.name, kind, &self.about)
    }
}

/// A generator that has the functions as metrics.
pub fn compile(source: Source, functions: Vec<Function>) -> Result<Generator> {
    Generator::with_metrics(source, |plain| metrics_of(plain, functions))
}

pub fn metrics_of(generator: &Generator, functions: Vec<Function>) -> Result<Vec<Box<dyn Metric>>> {
    if functions.is_empty() {
        return Ok(Vec::new());
    }
    let names: Vec<String> = functions.iter().map(|function| function.name.clone()).collect();
    if let Some(name) = names.iter().find(|name| metrics::is_built_in(name) || JOB_COLUMNS.contains(&name.as_str())) {
        return Err(Error::input(format!("`{name}` is the name of one of wavemill's own metrics or columns"))
            .help(format!("give the function another, as in metrics={{\"my_{name}\": function}}")));
    }
    // The recipe may name the functions, but the map that one is given must not measure them again.
    let stand_ins: Vec<_> = functions.iter().map(|function| Formula::boxed(function.column(), |_| 0.0)).collect();
    let all = Metrics::with(generator, &[], &stand_ins)?;
    let uses_function = |text: &String| {
        let mut words = text.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
        words.any(|word| names.iter().any(|name| name == word))
    };
    let columns = all.columns().iter().map(|column| column.name.clone());
    let built_in = all.without(&Vec::from_iter(columns.filter(uses_function)));
    let metric = |function| -> Box<dyn Metric> {
        Box::new(PythonMetric {
            function: Arc::new(function),
            generator: generator.clone(),
            built_in: built_in.clone(),
        })
    };
    Ok(functions.into_iter().map(metric).collect())
}

#[derive(Clone)]
struct PythonMetric {
    function: Arc<Function>,
    generator: Generator,
    built_in: Metrics,
}

impl Metric for PythonMetric {
    fn column(&self) -> Column {
        self.function.column()
    }

    fn version(&self) -> String {
        self.function.version.clone()
    }

    fn fork(&self) -> Box<dyn Metric> {
        Box::new(self.clone())
    }

    fn measure(&mut self, survey: &mut Survey<'_>) -> f64 {
        let level = Level(Finished::solved(&self.generator, survey.level.clone(), None, &self.built_in));
        let value = Python::attach(|py| self.function.measure.call1(py, (level,))?.extract(py));
        value.unwrap_or_else(|exception| throw(exception))
    }
}

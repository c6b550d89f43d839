//! Measuring, filtering and ranking the jobs of a batch.

use wasm_bindgen::prelude::*;
use wavemill_core::analysis::choose::{Filter, Rank, Requirement, column_of};
use wavemill_core::analysis::metrics::{Measurer, Metrics};
use wavemill_core::engine::Status;
use wavemill_core::{Generator, Result};

use crate::convert::{JsResult, to_js};
use crate::job::Job;
use crate::recipe;

#[wasm_bindgen]
pub struct Scorer {
    metrics: Metrics,
    measurer: Measurer,
    filter: Filter,
    /// The rank, and the place of its metric.
    rank: Option<(Rank, usize)>,
}

impl Scorer {
    /// `keywords` is JSON with `rank` and `require`.
    pub fn new(generator: &Generator, keywords: &str) -> Result<Self> {
        let mut keywords = recipe::keywords(keywords)?;
        let rank: Option<Rank> = keywords.one("rank")?;
        let require: Vec<Requirement> = keywords.list("require")?;
        keywords.finish_spelt(recipe::camel_case)?;
        let mut needed = Vec::new();
        let required = require.iter().map(|requirement| ("--require", &requirement.metric));
        for (flag, metric) in required.chain(rank.iter().map(|rank| ("--rank", &rank.metric))) {
            Metrics::column(generator, metric, &[]).map_err(|error| error.in_place(flag))?;
            needed.push(metric.clone());
        }
        let metrics = Metrics::new(generator, &needed)?;
        let rank = match rank {
            Some(rank) => Some((rank.clone(), column_of(&rank.metric, metrics.columns())?)),
            None => None,
        };
        Ok(Self { filter: Filter::new(&require, metrics.columns())?, measurer: metrics.measurer(), metrics, rank })
    }
}

#[wasm_bindgen]
impl Scorer {
    pub fn columns(&self) -> JsResult<JsValue> {
        to_js(&self.metrics.columns())
    }

    /// The metrics of the job's level, if it has one.
    pub fn measure(&mut self, job: &Job) -> Option<Vec<f64>> {
        Some(self.measurer.measure(job.level()?).to_vec())
    }

    /// What the rank makes of a level with these metrics, unless it fails a requirement. Lower is better.
    pub fn cost(&self, values: &[f64]) -> Option<f64> {
        if !self.filter.accepts(Status::Solved, values) {
            return None;
        }
        Some(self.rank.as_ref().map_or(0.0, |(rank, column)| rank.cost(values[*column])))
    }
}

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
pub struct Judge {
    metrics: Metrics,
    measurer: Measurer,
    filter: Filter,
    /// The rank, and the place of its metric.
    rank: Option<(Rank, usize)>,
}

impl Judge {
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
impl Judge {
    pub fn columns(&self) -> JsResult<JsValue> {
        to_js(&self.metrics.columns())
    }

    /// For a job with a level: the cost by which it is ranked, or NaN if it is not accepted, and then its metrics.
    pub fn judge(&mut self, job: &Job) -> Option<Vec<f64>> {
        let values = self.measurer.measure(job.level()?);
        let cost = match &self.rank {
            _ if !self.filter.accepts(Status::Solved, values) => f64::NAN,
            // A map with no value comes last.
            Some((rank, column)) => rank.cost(values[*column]).min(f64::INFINITY),
            None => 0.0,
        };
        Some([&[cost], values].concat())
    }
}

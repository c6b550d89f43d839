//! Filtering and scoring stored maps, measuring on them any metric that was not stored.

use wavemill_engine::Status;

use super::{Filter, Rank, Requirement, column_of};
use crate::metrics::{Column, Measurer, Metric, Metrics};
use crate::store::Stored;
use crate::store::maps::{Header, Record};
use crate::{Generator, Result};

pub(crate) struct Judge {
    /// The stored columns, and then those of `measurer`.
    columns: Vec<Column>,
    measurer: Option<Measurer>,
    filter: Filter,
    rank: Option<(Rank, usize)>,
    values: Vec<f64>,
}

impl Judge {
    pub fn new(
        generator: &Generator,
        own: &[Box<dyn Metric>],
        stored: &[Column],
        require: &[Requirement],
        rank: Option<&Rank>,
    ) -> Result<Self> {
        let names = require.iter().map(|requirement| &requirement.metric).chain(rank.map(|rank| &rank.metric));
        let missing: Vec<String> = names.filter(|name| column_of(name, stored).is_err()).cloned().collect();
        let more = if missing.is_empty() { None } else { Some(Metrics::with(generator, &missing, own)?) };
        let columns = [stored, more.as_ref().map_or(&[], |more| more.columns())].concat();
        let place = |rank: &Rank| column_of(&rank.metric, &columns).map(|column| (rank.clone(), column));
        Ok(Self {
            filter: Filter::new(require, &columns)?,
            rank: rank.map(place).transpose().map_err(|error| error.in_place("--rank"))?,
            measurer: more.map(|more| more.measurer()),
            values: Vec::new(),
            columns,
        })
    }

    /// How bad the map is, or `None` if it fails a requirement.
    pub fn score(&mut self, record: &mut Record, header: &Header) -> Result<Option<f64>> {
        self.values.clone_from(&record.metrics);
        if let Some(measurer) = &mut self.measurer {
            self.values.extend(measurer.measure(record.unpack(header)?));
        }
        let cost = self.rank.as_ref().map_or(0.0, |(rank, column)| rank.cost(self.values[*column]));
        Ok(self.filter.accepts(Status::Solved, &self.values).then_some(cost))
    }

    /// The level, with the stored metrics and any that were measured to judge it.
    pub fn stored(&mut self, mut record: Record, header: &Header) -> Result<Stored> {
        self.score(&mut record, header)?;
        let mut stored = record.unpacked_copy(header)?;
        let measured =
            self.columns.iter().zip(&self.values).filter(|(column, _)| !header.metrics.contains(&column.name));
        stored.metrics.extend(measured.map(|(column, value)| (column.name.clone(), *value)));
        Ok(stored)
    }
}

//! Filtering and scoring stored maps, measuring on them any metric that was not stored.

use wavemill_engine::Status;

use super::Stored;
use super::maps::{Header, Record};
use crate::choose::{Filter, Rank, Requirement, column_of};
use wavemill_core::analysis::metrics::{Column, Measurer, Metric, Metrics};
use wavemill_core::base::Result;
use wavemill_core::generate::Generator;

pub(crate) struct Scorer {
    /// The stored columns, and then those of `measurer`.
    columns: Vec<Column>,
    measurer: Option<Measurer>,
    filter: Filter,
    rank: Option<(Rank, usize)>,
    values: Vec<f64>,
    /// The seed and ranked value of the first map that passed, whether another passed, and whether its value differed.
    first_ranked: Option<(u64, f64)>,
    has_several: bool,
    rank_varies: bool,
}

impl Scorer {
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
            first_ranked: None,
            has_several: false,
            rank_varies: false,
            columns,
        })
    }

    /// How bad the map is, or `None` if it fails a requirement.
    pub fn score(&mut self, record: &mut Record, header: &Header) -> Result<Option<f64>> {
        self.values.clone_from(&record.metrics);
        if let Some(measurer) = &mut self.measurer {
            self.values.extend(measurer.measure(record.unpack(header)?));
        }
        if !self.filter.accepts(Status::Solved, &self.values) {
            return Ok(None);
        }
        let Some((rank, column)) = &self.rank else { return Ok(Some(0.0)) };
        let value = self.values[*column];
        let (first_seed, first_value) = *self.first_ranked.get_or_insert((record.level.seed, value));
        self.has_several |= record.level.seed != first_seed;
        self.rank_varies |= value != first_value;
        Ok(Some(rank.cost(value)))
    }

    /// A warning if the rank could not tell apart the maps that were scored.
    pub fn tie_warning(&self) -> Option<String> {
        let (rank, _) = self.rank.as_ref()?;
        let (_, value) = self.first_ranked?;
        (self.has_several && !self.rank_varies).then(|| {
            format!(
                "--rank {rank} is the same in every map ({value}), so the winners are just the first seeds; \
                 rank by a metric that varies"
            )
        })
    }

    /// The level, with the stored metrics and any that were measured to score it.
    pub fn stored(&mut self, mut record: Record, header: &Header) -> Result<Stored> {
        self.score(&mut record, header)?;
        let mut stored = record.unpacked_copy(header)?;
        let measured =
            self.columns.iter().zip(&self.values).filter(|(column, _)| !header.metrics.contains(&column.name));
        stored.metrics.extend(measured.map(|(column, value)| (column.name.clone(), *value)));
        Ok(stored)
    }
}

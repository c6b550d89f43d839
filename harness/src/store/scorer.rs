//! Filtering and scoring stored maps, measuring on them any metric that was not stored.

use wavemill_engine::Status;

use super::Stored;
use super::maps::{Header, Record};
use crate::choose::{Filter, Rank, Ranking, Requirement, column_of, named_metrics};
use wavemill_core::analysis::metrics::{Column, Measurer, Metric, Metrics};
use wavemill_core::base::Result;
use wavemill_core::generate::Generator;

/// How a map that meets the requirements stands among the others.
#[derive(Clone, Copy)]
pub(crate) struct Score {
    /// How bad it is by the rank.
    pub cost: f64,
    /// Its values of the metrics that winners are spread over, and 0 where there is none.
    pub position: [f64; 2],
}

pub(crate) struct Scorer {
    /// The stored columns, and then those of `measurer`.
    columns: Vec<Column>,
    measurer: Option<Measurer>,
    filter: Filter,
    rank: Option<(Rank, usize)>,
    spread: Vec<usize>,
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
        ranking: &Ranking,
    ) -> Result<Self> {
        let mut missing = Vec::new();
        for (flag, name) in named_metrics(require, ranking).filter(|(_, name)| column_of(name, stored).is_err()) {
            Metrics::column(generator, name, own).map_err(|error| error.in_place(flag))?;
            missing.push(name.clone());
        }
        let spread = ranking.spread.iter().flat_map(|spread| spread.metrics());
        let more = if missing.is_empty() { None } else { Some(Metrics::with(generator, &missing, own)?) };
        let columns = [stored, more.as_ref().map_or(&[], |more| more.columns())].concat();
        let place = |rank: &Rank| column_of(&rank.metric, &columns).map(|column| (rank.clone(), column));
        Ok(Self {
            filter: Filter::new(require, &columns)?,
            rank: ranking.rank.as_ref().map(place).transpose().map_err(|error| error.in_place("--rank"))?,
            spread: spread.map(|name| column_of(name, &columns)).collect::<Result<_>>()?,
            measurer: more.map(|more| more.measurer()),
            values: Vec::new(),
            first_ranked: None,
            has_several: false,
            rank_varies: false,
            columns,
        })
    }

    /// The map's score, or `None` if it fails a requirement.
    pub fn score(&mut self, record: &mut Record, header: &Header) -> Result<Option<Score>> {
        self.values.clone_from(&record.metrics);
        if let Some(measurer) = &mut self.measurer {
            self.values.extend(measurer.measure(record.unpack(header)?));
        }
        if !self.filter.accepts(Status::Solved, &self.values) {
            return Ok(None);
        }
        let position = [0, 1].map(|axis| self.spread.get(axis).map_or(0.0, |&column| self.values[column]));
        let Some((rank, column)) = &self.rank else { return Ok(Some(Score { cost: 0.0, position })) };
        let value = self.values[*column];
        let (first_seed, first_value) = *self.first_ranked.get_or_insert((record.level.seed, value));
        self.has_several |= record.level.seed != first_seed;
        self.rank_varies |= value != first_value;
        Ok(Some(Score { cost: rank.cost(value), position }))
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

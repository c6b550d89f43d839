//! A recipe's goals, with the metrics that they name and the targets that seeds draw.

use wavemill_engine::Random;

use super::TARGET_STREAM;
use crate::analysis::metrics::{Column, Formula, Inputs, Kind, Metric, Metrics};
use crate::base::{Error, Result};
use crate::recipe::{Aim, Comparison, MetricGoal, RefineSettings};

/// The column of a drawn target is its metric's name after this.
const TARGET_PREFIX: &str = "target.";
/// By default a map gets this many steps for each cell...
const DEFAULT_STEPS_PER_CELL: u64 = 50;
/// ...or this many if a goal is open-ended...
const DEFAULT_OPEN_STEPS_PER_CELL: u64 = 180;
/// ...a small one no fewer than this...
const MIN_DEFAULT_STEPS: u64 = 20_000;
/// ...and a large one only as many as measure this many cells in all.
const MAX_DEFAULT_CELLS_MEASURED: u64 = 1_000_000_000;

/// A generator's goals, shared by its threads.
pub struct Goals {
    pub(super) list: Vec<Goal>,
    /// A metric for each goal.
    pub(super) metrics: Metrics,
    pub(super) steps: u64,
    /// Whether some metric is to be as high or as low as it can.
    pub(super) is_open_ended: bool,
    /// What each job records: the goals' metrics and the targets that are drawn.
    pub recorded: Vec<Box<dyn Metric>>,
}

#[derive(Clone, Copy)]
pub(super) struct Goal {
    aim: Aim,
    is_whole: bool,
    stream: u64,
}

impl Goals {
    /// `None` if there are no goals.
    pub fn new(settings: &RefineSettings, inputs: &Inputs<'_>, own: &[Box<dyn Metric>]) -> Result<Option<Self>> {
        if settings.goals.is_empty() {
            return Ok(None);
        }
        let mut list = Vec::new();
        let mut metrics: Vec<Box<dyn Metric>> = Vec::new();
        let mut recorded: Vec<Box<dyn Metric>> = Vec::new();
        for (asked, stream) in settings.goals.iter().zip(TARGET_STREAM..) {
            let blame = |error: Error| error.at_key(&["improve"]).about(&asked.metric);
            let metric = Metrics::one(inputs, &asked.metric, own).map_err(blame)?;
            let column = metric.column();
            let goal = Goal::new(asked, &column, stream).map_err(blame)?;
            recorded.push(metric.fork());
            if let Aim::Range(..) = goal.aim {
                let target = goal.target_metric(&column);
                if recorded.iter().any(|other| other.column().name == target.column().name) {
                    let error = Error::input(format!("`{}` has two ranges to draw a target from", column.name));
                    return Err(blame(error.help("leave one out")));
                }
                recorded.push(target);
            }
            metrics.push(metric);
            list.push(goal);
        }
        let cells = inputs.grid.sites() as u64;
        let is_open_ended = list.iter().any(|goal| matches!(goal.aim, Aim::Highest | Aim::Lowest));
        let per_cell = if is_open_ended { DEFAULT_OPEN_STEPS_PER_CELL } else { DEFAULT_STEPS_PER_CELL };
        let default_steps = (per_cell * cells).max(MIN_DEFAULT_STEPS);
        let steps = settings.goal_steps.unwrap_or(default_steps.min(MAX_DEFAULT_CELLS_MEASURED.div_ceil(cells)));
        Ok(Some(Self { list, metrics: Metrics::from_list(inputs, metrics), steps, is_open_ended, recorded }))
    }
}

impl Goal {
    fn new(asked: &MetricGoal, column: &Column, stream: u64) -> Result<Self> {
        let name = &column.name;
        if ["filled", "background"].contains(&name.as_str()) {
            let error = Error::input(format!("`{name}` is settled by the search, and refinement cannot change it"));
            return Err(error.help("raise --budget, or use --require or --rank"));
        }
        let is_whole = column.kind != Kind::Real;
        let aim = match asked.aim {
            Aim::Range(low, high) if is_whole && low.ceil() > high.floor() => {
                let error = Error::input(format!("`{name}` is a whole number, and there is none in {low}..{high}"));
                return Err(error.help("widen the range"));
            }
            Aim::Range(low, high) if is_whole => Aim::Range(low.ceil(), high.floor()),
            Aim::Highest if column.kind == Kind::Flag => Aim::Compared(Comparison::Equal, 1.0),
            Aim::Lowest if column.kind == Kind::Flag => Aim::Compared(Comparison::Equal, 0.0),
            aim => aim,
        };
        Ok(Self { aim, is_whole, stream })
    }

    /// What the job with this seed aims at. It is never a range.
    pub fn aim(&self, seed: u64) -> Aim {
        match self.aim {
            Aim::Range(low, high) => Aim::Compared(Comparison::Equal, self.draw(low, high, seed)),
            aim => aim,
        }
    }

    fn draw(&self, low: f64, high: f64, seed: u64) -> f64 {
        let fraction = 1.0 - Random::new(seed, self.stream).fraction();
        if self.is_whole { low + (fraction * (high - low + 1.0)).floor() } else { low + fraction * (high - low) }
    }

    fn target_metric(self, Column { name, .. }: &Column) -> Box<dyn Metric> {
        let Aim::Range(low, high) = self.aim else { unreachable!("only a range has a target to draw") };
        let kind = if self.is_whole { Kind::Count } else { Kind::Real };
        let column = Column::new(format!("{TARGET_PREFIX}{name}"), kind, format!("the {name} that the job aimed at"));
        Formula::boxed(column, move |survey| self.draw(low, high, survey.level.seed))
    }
}

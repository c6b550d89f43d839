//! How winners are ordered, how many are kept, and how unlike they must be.

use std::fmt;
use std::str::FromStr;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::SpreadOver;
use wavemill_core::base::words::as_text;
use wavemill_core::base::{Error, Result};
use wavemill_core::recipe::{Aim, Comparison, MetricGoal};

const DEFAULT_TOP: usize = 20;
const MAX_TOP: usize = 100_000;

/// How winners are chosen from the accepted maps.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Choosing levels", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Ranking {
    /// What is best: METRIC for the highest, METRIC:lowest, or METRIC=V for the nearest to V
    #[arg(long, value_name = "METRIC")]
    pub rank: Option<Rank>,
    /// Winners that cover a metric's range evenly, from low to high, or two metrics as a grid
    #[arg(long, value_name = "METRIC[,METRIC]")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<SpreadOver>,
    /// How many winners to keep; 20 by default, or with --accept N that many, up to 100
    #[arg(long, value_name = "K")]
    pub top: Option<usize>,
    /// The least share of the cells inside the mask, from 0 to 1, in which any two winners differ
    #[arg(long, value_name = "F")]
    pub min_distance: Option<f64>,
}

impl Ranking {
    /// Whether any of the options is set.
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }

    /// How many winners are wanted.
    pub fn wanted(&self) -> usize {
        self.top.unwrap_or(DEFAULT_TOP)
    }

    /// The metrics that order the winners, each with its flag.
    pub(crate) fn metrics(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let spread = self.spread.iter().flat_map(SpreadOver::metrics).map(|name| ("--spread", name));
        spread.chain(self.rank.iter().map(|rank| ("--rank", &rank.metric)))
    }

    /// The order in words, such as "by highest loops".
    pub(crate) fn in_words(&self) -> String {
        match (&self.spread, &self.rank) {
            (None, None) => "in seed order".to_owned(),
            (None, Some(rank)) => format!("by {}", rank.in_words()),
            (Some(spread), None) => spread.in_words(),
            (Some(spread), Some(rank)) => format!("{}, each by {}", spread.in_words(), rank.in_words()),
        }
    }

    /// These options, with those of `below` wherever these are not set. A rank or a spread replaces both.
    pub(crate) fn over(&self, below: &Self) -> Self {
        let order = if self.metrics().next().is_some() { self } else { below };
        Self {
            rank: order.rank.clone(),
            spread: order.spread.clone(),
            top: self.top.or(below.top),
            min_distance: self.min_distance.or(below.min_distance),
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if !(1..=MAX_TOP).contains(&self.wanted()) {
            let error = Error::input(format!("there can be from 1 to {MAX_TOP} winners")).in_place("--top");
            Err(error.help("`wavemill export` with no --top writes every accepted map"))
        } else if self.min_distance.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            let error = Error::input("the distance is a share of the cells, from 0 to 1").in_place("--min-distance");
            Err(error.help("write 0.2 for a fifth of them"))
        } else {
            Ok(())
        }
    }

    /// In how many of this many cells two winners must differ: one at least.
    pub(crate) fn min_difference(&self, cells: usize) -> usize {
        let share = self.min_distance.unwrap_or(0.0);
        // The product may round up past a whole number, as 0.07 × 100 does.
        let near = (share * cells as f64).ceil().max(1.0) as usize;
        if near > 1 && (near - 1) as f64 / cells as f64 >= share { near - 1 } else { near }
    }

    /// What to say if only `found` winners exist among that many candidates.
    pub(crate) fn shortfall(&self, found: usize, candidates: u64) -> Option<String> {
        let wanted = self.wanted();
        let is_spaced = self.min_distance.is_some_and(|share| share > 0.0);
        let is_grid = self.spread.as_ref().is_some_and(|spread| spread.metrics().len() == 2);
        let has_others = found > 0 && (found as u64) < candidates;
        let reason = if has_others && is_grid {
            "the other cells of the grid have no map; aim at them with --improve METRIC=A..B, or run more jobs"
        } else if has_others && is_spaced {
            "no other map that passes is far enough from them; lower --min-distance, or run more jobs"
        } else {
            "no other different map was accepted; run more jobs, or require less"
        };
        (found < wanted).then(|| format!("only {found} of the {wanted} winners exist: {reason}"))
    }
}

/// An order on maps, written `METRIC` (highest first), `METRIC:lowest` or `METRIC=V` (nearest first).
#[derive(Debug, Clone, PartialEq)]
pub struct Rank {
    /// The metric's name, or arithmetic over metrics.
    pub metric: String,
    best: Best,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Best {
    Highest,
    Lowest,
    Nearest(f64),
}

impl Rank {
    /// How bad a map with this value of the metric is.
    pub(crate) fn cost(&self, value: f64) -> f64 {
        let cost = match self.best {
            Best::Highest => -value,
            Best::Lowest => value,
            // Rounded, so that 0.4 and 0.2 are equally near 0.3 and the seed decides.
            Best::Nearest(target) => ((value - target).abs() * 1e12).round(),
        };
        // Adding zero makes -0 and 0 the same.
        cost + 0.0
    }

    /// The order in words, such as "highest loops".
    pub(crate) fn in_words(&self) -> String {
        match self.best {
            Best::Highest => format!("highest {}", self.metric),
            Best::Lowest => format!("lowest {}", self.metric),
            Best::Nearest(target) => format!("{} nearest {target}", self.metric),
        }
    }
}

impl FromStr for Rank {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refusal = || format!("`{}` is not a rank: write METRIC, METRIC:lowest or METRIC=V", text.trim());
        let MetricGoal { metric, aim } = MetricGoal::parse(text, &[("=", Comparison::Equal)]).map_err(|_| refusal())?;
        let best = match aim {
            Aim::Highest => Best::Highest,
            Aim::Lowest => Best::Lowest,
            Aim::Compared(Comparison::Equal, target) => Best::Nearest(target),
            Aim::Compared(..) | Aim::Range(..) => return Err(refusal()),
        };
        Ok(Self { metric, best })
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.best {
            Best::Highest => write!(out, "{}", self.metric),
            Best::Lowest => write!(out, "{}:lowest", self.metric),
            Best::Nearest(target) => write!(out, "{}={target}", self.metric),
        }
    }
}

as_text!(Rank, "");

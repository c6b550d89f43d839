//! How winners are ordered, how many are kept, and how unlike they must be.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{Rank, SpreadOver};
use wavemill_core::base::{Error, Result};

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

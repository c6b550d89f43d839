//! Ranks: which of two maps is the better by a metric.

use std::fmt;
use std::str::FromStr;

use crate::base::Result;
use crate::base::words::as_text;
use crate::recipe::{Aim, Comparison, MetricGoal};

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
    pub fn cost(&self, value: f64) -> f64 {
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
    pub fn in_words(&self) -> String {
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

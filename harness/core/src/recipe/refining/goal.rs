//! What is wanted of a metric, as `--improve`, `--rank` and `--require` write it.

use std::fmt;
use std::str::FromStr;

use crate::base::words::as_text;

/// A metric and what is wanted of it: `METRIC`, `METRIC:lowest`, `METRIC=V`, `METRIC=A..B` or `METRIC>=V`.
#[derive(Debug, Clone, PartialEq)]
pub struct MetricGoal {
    /// The metric's name, or arithmetic over metrics.
    pub metric: String,
    /// What is wanted of it.
    pub aim: Aim,
}

/// What is wanted of a metric.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aim {
    /// As high as can be.
    Highest,
    /// As low as can be.
    Lowest,
    /// A value that compares so with this number, or else the nearest.
    Compared(Comparison, f64),
    /// A target that each seed draws from the first number to the second, both included.
    Range(f64, f64),
}

/// How a value must compare with a bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    /// `>=`
    AtLeast,
    /// `<=`
    AtMost,
    /// `!=`
    Unequal,
    /// `=` or `==`
    Equal,
    /// `>`
    Above,
    /// `<`
    Below,
}

impl Comparison {
    /// Each way to write one, the longest first.
    pub const SIGNS: [(&str, Self); 7] = [
        (">=", Self::AtLeast),
        ("<=", Self::AtMost),
        ("!=", Self::Unequal),
        ("==", Self::Equal),
        ("=", Self::Equal),
        (">", Self::Above),
        ("<", Self::Below),
    ];

    /// Whether the value passes.
    pub fn holds(self, value: f64, bound: f64) -> bool {
        match self {
            Self::AtLeast => value >= bound,
            Self::AtMost => value <= bound,
            Self::Unequal => value != bound,
            Self::Equal => value == bound,
            Self::Above => value > bound,
            Self::Below => value < bound,
        }
    }

    /// Its shortest sign.
    pub fn sign(self) -> &'static str {
        let found = Self::SIGNS.iter().rfind(|(_, comparison)| *comparison == self);
        found.expect("each comparison has a sign").0
    }

    /// Reads `METRIC>=V` and its like. A tile's name may hold a sign too, so the last one counts.
    pub fn split(text: &str) -> Option<(&str, Self, f64)> {
        Self::split_by(text, &Self::SIGNS)
    }

    fn split_by<'a>(text: &'a str, signs: &[(&str, Self)]) -> Option<(&'a str, Self, f64)> {
        signs.iter().find_map(|&(sign, comparison)| {
            let (metric, bound) = text.rsplit_once(sign)?;
            Some((metric_before_sign(metric)?, comparison, parse_number(bound)?))
        })
    }
}

fn metric_before_sign(text: &str) -> Option<&str> {
    // The share of the tile that is a space keeps its space.
    let metric = if text == "share. " { text } else { text.trim_end() };
    (!["", "share."].contains(&metric)).then_some(metric)
}

/// Reads a finite number, a percentage, `true` or `false`.
pub fn parse_number(text: &str) -> Option<f64> {
    match text.trim() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        // As an exponent, a percentage gives the very number that its decimal does.
        digits => digits.replace('%', "e-2").parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

fn split_range(text: &str) -> Option<(&str, f64, f64)> {
    let (metric, range) = text.rsplit_once('=')?;
    let (low, high) = range.split_once("..")?;
    Some((metric_before_sign(metric)?, parse_number(low)?, parse_number(high)?))
}

impl FromStr for MetricGoal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, &Comparison::SIGNS)
    }
}

impl MetricGoal {
    /// Reads a goal in which only these signs compare. Any other may be part of a tile's name.
    pub fn parse(text: &str, signs: &[(&str, Comparison)]) -> Result<Self, String> {
        let text = text.trim();
        let (metric, aim) = if let Some((metric, low, high)) = split_range(text) {
            if low > high || !(high - low).is_finite() {
                return Err(format!("`{text}` has no values in its range: write the lower end first"));
            }
            (metric, Aim::Range(low, high))
        } else if let Some((metric, comparison, bound)) = Comparison::split_by(text, signs) {
            (metric, Aim::Compared(comparison, bound))
        } else {
            match text.rsplit_once(':') {
                Some((metric, "lowest" | "low" | "min")) => (metric, Aim::Lowest),
                Some((metric, "highest" | "high" | "max")) => (metric, Aim::Highest),
                _ => (text, Aim::Highest),
            }
        };
        // Only a tile's name, or what stands in brackets, may hold a sign.
        let head = metric.split(['.', '(', '{']).next().unwrap_or_default();
        if metric.is_empty() || head.contains([':', '=', '<', '>']) {
            return Err(format!(
                "`{text}` is not a goal: write METRIC, METRIC:lowest, METRIC=V, METRIC=A..B or 'METRIC>=V'"
            ));
        }
        Ok(Self { metric: metric.to_owned(), aim })
    }
}

impl fmt::Display for MetricGoal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let metric = &self.metric;
        match self.aim {
            Aim::Highest => write!(out, "{metric}"),
            Aim::Lowest => write!(out, "{metric}:lowest"),
            Aim::Compared(comparison, bound) => write!(out, "{metric}{}{bound}", comparison.sign()),
            Aim::Range(low, high) => write!(out, "{metric}={low}..{high}"),
        }
    }
}

as_text!(MetricGoal, "");

//! Requirements: tests of a metric that a map must pass to be accepted.

use std::fmt;
use std::str::FromStr;

use wavemill_engine::Status;

use super::column_of;
use crate::analysis::metrics::{Column, Kind};
use crate::base::words::as_text;
use crate::base::{Error, Result};
use crate::recipe::Comparison;

const SIGNS: [char; 3] = ['<', '>', '='];

/// A test of a metric, written `connected` or `METRIC>=V`, with `>=`, `<=`, `>`, `<`, `=` or `!=`.
#[derive(Debug, Clone, PartialEq)]
pub struct Requirement {
    /// The metric's name, or arithmetic over metrics.
    pub metric: String,
    /// `None` for a flag that must be true.
    comparison: Option<(Comparison, f64)>,
}

impl Requirement {
    /// Whether a map whose metric has this value passes.
    pub fn holds(&self, value: f64) -> bool {
        self.comparison.map_or(value != 0.0, |(comparison, bound)| comparison.holds(value, bound))
    }
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some((metric, comparison, bound)) = Comparison::split(text) {
            return Ok(Self { metric: metric.to_owned(), comparison: Some((comparison, bound)) });
        }
        if text.is_empty() || text.starts_with(SIGNS) || text.ends_with(SIGNS) {
            return Err(format!("`{text}` is not a requirement: write connected, or a test such as 'regions<=2'"));
        }
        // A comparison of two metrics is itself a metric, which is true or false.
        let metric = if has_sign_outside_brackets(text) { format!("({text})") } else { text.to_owned() };
        Ok(Self { metric, comparison: None })
    }
}

fn has_sign_outside_brackets(text: &str) -> bool {
    let mut depth = 0;
    text.chars().any(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth <= 0 && SIGNS.contains(&letter)
    })
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.metric)?;
        self.comparison.iter().try_for_each(|(comparison, bound)| write!(out, "{}{bound}", comparison.sign()))
    }
}

as_text!(Requirement, "");

/// Requirements, each with the place of its metric among a job's values.
#[derive(Debug, Clone)]
pub struct Filter(pub Vec<(Requirement, usize)>);

impl Filter {
    /// Refuses a requirement whose metric is not among the columns, or that needs a test and has none.
    pub fn new(require: &[Requirement], columns: &[Column]) -> Result<Self> {
        let place = |requirement: &Requirement| {
            let (name, column) = (&requirement.metric, column_of(&requirement.metric, columns)?);
            if requirement.comparison.is_none() && columns[column].kind != Kind::Flag {
                return Err(Error::input(format!("`{name}` is a number, so it needs a test"))
                    .help(format!("write it in quotes, so that the shell keeps the sign: --require '{name}>=1'")));
            }
            Ok((requirement.clone(), column))
        };
        require.iter().map(place).collect::<Result<_>>().map(Self).map_err(|error| error.in_place("--require"))
    }

    /// Whether a job that ended so, with these metrics, is accepted.
    pub fn accepts(&self, status: Status, values: &[f64]) -> bool {
        status == Status::Solved && self.0.iter().all(|(requirement, column)| requirement.holds(values[*column]))
    }
}

//! Requirements: tests of a metric that a map must pass to be accepted.

use std::fmt;
use std::str::FromStr;

use wavemill_engine::Status;

use super::{column_of, split_number};
use wavemill_core::analysis::metrics::{Column, Kind};
use wavemill_core::base::words::as_text;
use wavemill_core::base::{Error, Result};

/// Each operator, longest first, with whether it holds below, at and above its value.
const OPERATORS: [(&str, [bool; 3]); 7] = [
    (">=", [false, true, true]),
    ("<=", [true, true, false]),
    ("!=", [true, false, true]),
    ("==", [false, true, false]),
    ("=", [false, true, false]),
    (">", [false, false, true]),
    ("<", [true, false, false]),
];

/// A test of a metric, written `connected` or `METRIC>=V`, with `>=`, `<=`, `>`, `<`, `=` or `!=`.
#[derive(Debug, Clone, PartialEq)]
pub struct Requirement {
    /// The metric's name.
    pub metric: String,
    /// `None` for a flag that must be true.
    comparison: Option<(&'static str, [bool; 3], f64)>,
}

impl Requirement {
    /// Whether a map whose metric has this value passes.
    pub fn holds(&self, value: f64) -> bool {
        self.comparison
            .map_or(value != 0.0, |(_, holds, bound)| holds[usize::from(value >= bound) + usize::from(value > bound)])
    }
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let compared = OPERATORS.iter().find_map(|&(operator, holds)| {
            let (metric, bound) = split_number(text, operator)?;
            let operator = if operator == "==" { "=" } else { operator };
            Some(Self { metric: metric.to_owned(), comparison: Some((operator, holds, bound)) })
        });
        match compared {
            Some(requirement) => Ok(requirement),
            None if !text.is_empty() && !text.contains(['<', '>', '=']) => {
                Ok(Self { metric: text.to_owned(), comparison: None })
            }
            None => Err(format!("`{text}` is not a requirement: write connected, or a test such as 'regions<=2'")),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.metric)?;
        self.comparison.iter().try_for_each(|(operator, _, bound)| write!(out, "{operator}{bound}"))
    }
}

as_text!(Requirement, "");

/// Requirements, each with the place of its metric among a job's values.
#[derive(Debug, Clone)]
pub(crate) struct Filter(pub Vec<(Requirement, usize)>);

impl Filter {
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

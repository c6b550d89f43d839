//! The metrics whose range the winners are to cover.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use wavemill_core::analysis::metrics::split_list;
use wavemill_core::base::words::as_text;

/// One metric, or two, written `METRIC[,METRIC]`.
#[derive(Debug, Clone, PartialEq)]
pub struct SpreadOver(Vec<String>);

impl SpreadOver {
    /// Their names, or their arithmetic.
    pub fn metrics(&self) -> &[String] {
        &self.0
    }

    pub(super) fn in_words(&self) -> String {
        format!("spread over {}", self.0.join(" and "))
    }
}

impl FromStr for SpreadOver {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names: Vec<String> = split_list(text).into_iter().map(|name| name.trim().to_owned()).collect();
        if names.len() > 2 || names.iter().any(String::is_empty) || names.first() == names.get(1) {
            return Err(format!("`{text}` is not one metric or two different ones: write path_length,loops"));
        }
        Ok(Self(names))
    }
}

impl fmt::Display for SpreadOver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join(","))
    }
}

as_text!(SpreadOver, ",");

/// The grid of winners that are spread over two metrics. A map belongs to the nearest column and row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SpreadGrid {
    /// The metric of the columns, and that of the rows.
    pub metrics: [String; 2],
    /// The first metric's value at each column, from low to high.
    pub columns: Vec<f64>,
    /// The second metric's value at each row.
    pub rows: Vec<f64>,
    /// Each winner's column and row.
    pub cells: Vec<[usize; 2]>,
}

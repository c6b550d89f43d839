//! What is done to a solved map.

use std::fmt;
use std::str::FromStr;

use clap::Args;
use serde::{Deserialize, Serialize};

use super::{as_text, one_or_many, word};

/// What is done to a solved map.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Post-pass", about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Finishing {
    /// Make the finished map connected: fill its pockets, or carve corridors to them
    #[arg(long, value_name = "fill|carve", value_parser = word::<Fix>)]
    pub fix: Option<Fix>,
    /// Let --fix force cells where the rules allow no way; the metric `broken` counts them
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub break_rules: Option<bool>,
    /// Mark a start and a goal: far apart in the largest region, or at the ends of --path
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub start_goal: Option<bool>,
    /// Markers to space out on reachable cells, such as treasure=5; repeat for more
    #[arg(long, value_name = "NAME=COUNT", allow_hyphen_values = true)]
    #[serde(deserialize_with = "one_or_many")]
    pub marker: Vec<MarkerSpec>,
    /// The fewest steps between a marker and any other; by default they are as far apart as fits
    #[arg(long, value_name = "STEPS")]
    pub marker_spacing: Option<u32>,
}

impl Finishing {
    /// How maps are to be made connected, if they are.
    pub(crate) fn mending(&self) -> Option<Fix> {
        self.fix.filter(|&fix| fix != Fix::None)
    }
}

/// How a map with several regions is made connected.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fix {
    /// Remove every region but the largest.
    Fill,
    /// Join the regions by the cheapest corridors.
    Carve,
    /// Leave the map as it is, whatever the recipe beneath says.
    None,
}

/// Some markers of one name, written `treasure=5`, or `key` for a single one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MarkerSpec {
    /// Their name.
    pub name: String,
    /// How many there are.
    pub count: u32,
}

impl FromStr for MarkerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, count) = text.rsplit_once('=').unwrap_or((text, "1"));
        match (name.trim(), count.trim().parse()) {
            (name, Ok(count)) if !name.is_empty() && !name.contains(char::is_control) => {
                Ok(Self { name: name.to_owned(), count })
            }
            _ => Err(format!("`{text}` is not a marker: write a name and a count, such as treasure=5")),
        }
    }
}

impl fmt::Display for MarkerSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.name, self.count)
    }
}

as_text!(MarkerSpec, "=");

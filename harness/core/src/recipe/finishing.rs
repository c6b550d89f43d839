//! What is done to a solved map.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags::FlagKinds;

use crate::base::words::{as_text, one_or_many};

/// What is done to a solved map.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Post-pass", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Finishing {
    /// Make the finished map connected: fill its pockets, or carve corridors to them
    #[cfg_attr(feature = "clap", arg(long, value_name = "fill|carve", value_parser = crate::base::words::word::<Fix>))]
    pub fix: Option<Fix>,
    /// Let --fix force cells where the rules allow no path; the metric `broken` counts them
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub break_rules: Option<bool>,
    /// Mark a start and a goal: far apart in the largest region, or at the ends of --path
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub start_goal: Option<bool>,
    /// Markers to space out on reachable cells, such as treasure=5; repeat for more
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME=COUNT", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub marker: Vec<MarkerSpec>,
    /// Block the path from a start to a goal with this many locks, on doors if there are any, each with its key before it
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub locks: Option<u32>,
    /// Where markers may be placed: on a TILE, in a room:KIND, in a dead-end or off-rim, as in treasure=dead-end,off-rim
    #[cfg_attr(feature = "clap", arg(long, value_name = "[NAME=]WHERE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub place: Vec<PlaceSpec>,
    /// The fewest steps between a marker and any other; by default they are as far apart as fits
    #[cfg_attr(feature = "clap", arg(long, value_name = "STEPS"))]
    pub marker_spacing: Option<u32>,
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

/// Where markers may stand, written `treasure=dead-end,off-rim`, or `off-rim` for those of every name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlaceSpec {
    /// The markers' name. `key` and `lock` stand for all keys and all locks.
    pub marker: Option<String>,
    /// The conditions, with commas between them.
    pub place: String,
}

impl FromStr for PlaceSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (marker, place) = match text.split_once('=') {
            Some((marker, place)) => (Some(marker.trim().to_owned()), place),
            None => (None, text),
        };
        if place.is_empty() || marker.as_deref() == Some("") {
            return Err(format!("`{text}` is not a place: write a marker's name and where, such as treasure=dead-end"));
        }
        Ok(Self { marker, place: place.to_owned() })
    }
}

impl fmt::Display for PlaceSpec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.marker {
            Some(marker) => write!(out, "{marker}={}", self.place),
            None => out.write_str(&self.place),
        }
    }
}

as_text!(PlaceSpec, "=");

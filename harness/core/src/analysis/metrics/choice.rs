//! From the names that a user gives to the metrics that they stand for.

use indexmap::IndexMap;

use super::{BUILT_IN, Inputs, Maker, Metric, distance, fallbacks, platformer, share};
use crate::base::{Error, Result};

/// The names that stand for several metrics.
const SETS: [&str; 4] = ["share", "default", "all", "none"];

/// The metrics chosen so far, by name.
struct Choice<'a> {
    inputs: &'a Inputs<'a>,
    own: &'a [Box<dyn Metric>],
    chosen: IndexMap<String, Box<dyn Metric>>,
}

/// The metrics that are `asked` for or `needed`, the user's own, and the counts of fallbacks, each once.
pub fn choose(
    inputs: &Inputs<'_>,
    asked: &[String],
    needed: &[String],
    own: &[Box<dyn Metric>],
) -> Result<Vec<Box<dyn Metric>>> {
    let mut choice = Choice { inputs, own, chosen: IndexMap::new() };
    if asked.is_empty() {
        choice.add("default")?;
    }
    for entry in asked {
        // A file may write the list as the flag does, unless the comma is part of a tile's name.
        let is_one_share = entry.strip_prefix(share::PREFIX).is_some_and(|tile| inputs.tileset.id(tile).is_some());
        for name in if is_one_share { vec![entry.as_str()] } else { split_list(entry) } {
            choice.add(name).map_err(|error| error.at_key(&["metrics"]).about(name))?;
        }
    }
    needed.iter().try_for_each(|name| choice.add(name))?;
    choice.extend(own.iter().map(|metric| metric.fork()));
    choice.extend(inputs.fallbacks.iter().copied().filter_map(fallbacks::named));
    Ok(choice.chosen.into_values().collect())
}

/// Whether the name stands for one or more of wavemill's own metrics.
pub fn is_built_in(name: &str) -> bool {
    name.starts_with(share::PREFIX) || name.starts_with(distance::PREFIX) || built_in_names().any(|known| known == name)
}

fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().chain(platformer::METRICS).map(|known| known.0).chain(fallbacks::NAMES).chain(SETS)
}

/// Each built-in metric. Of two with one name, the first is the one for the way that walkers move.
fn built_in(inputs: &Inputs<'_>) -> impl Iterator<Item = &'static (&'static str, bool, Maker)> + use<> {
    match inputs.tileset.platformer {
        Some(_) => platformer::METRICS.iter().chain(BUILT_IN),
        None => BUILT_IN.iter().chain(platformer::METRICS),
    }
}

impl Choice<'_> {
    fn extend(&mut self, metrics: impl IntoIterator<Item = Box<dyn Metric>>) {
        for metric in metrics {
            self.chosen.entry(metric.column().name).or_insert(metric);
        }
    }

    fn add(&mut self, name: &str) -> Result<()> {
        let (inputs, own) = (self.inputs, self.own);
        let applicable = |all: bool| {
            let wanted = built_in(inputs).filter(move |(_, by_default, _)| all || *by_default);
            wanted.filter_map(|(name, _, make)| make(inputs, name).ok())
        };
        match name.trim() {
            name if own.iter().any(|metric| metric.column().name == name) => {}
            "none" | "" => {}
            "share" => self.extend(share::commonest(inputs, usize::MAX)),
            "default" => self.extend(share::commonest(inputs, share::MAX_BY_DEFAULT).chain(applicable(false))),
            "all" => self.extend(share::commonest(inputs, usize::MAX).chain(applicable(true))),
            _ => self.extend([one(inputs, name, own)?]),
        }
        Ok(())
    }
}

/// The metric of this name, or else the one that computes this arithmetic.
pub fn one(inputs: &Inputs<'_>, text: &str, own: &[Box<dyn Metric>]) -> Result<Box<dyn Metric>> {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
    match named(inputs, text, own) {
        Err(error) if text.trim().chars().all(is_plain) => Err(error),
        #[cfg(feature = "expressions")]
        Err(_) => super::expression::new(text.trim(), &|name| named(inputs, name, own)),
        #[cfg(not(feature = "expressions"))]
        Err(error) => Err(error.help("arithmetic needs the `expressions` feature of wavemill-core")),
        found => found,
    }
}

fn named(inputs: &Inputs<'_>, name: &str, own: &[Box<dyn Metric>]) -> Result<Box<dyn Metric>> {
    if let Some(metric) = own.iter().find(|metric| metric.column().name == name.trim()) {
        return Ok(metric.fork());
    }
    // A tile's name may be, or end with, a space.
    if let Some(tile) = name.trim_start().strip_prefix(share::PREFIX) {
        return share::named(inputs, tile);
    }
    let name = name.trim();
    if let Some(ends) = name.strip_prefix(distance::PREFIX) {
        return distance::named(inputs, ends);
    }
    match built_in(inputs).find(|known| known.0 == name) {
        Some((_, _, make)) => make(inputs, name),
        None => fallbacks::named(name).ok_or_else(|| unknown(inputs, name, own)),
    }
}

fn unknown(inputs: &Inputs<'_>, name: &str, own: &[Box<dyn Metric>]) -> Error {
    if SETS.contains(&name) {
        let error = Error::input(format!("`{name}` is a set of metrics, and one is needed here"));
        return error.help("name one, such as regions or share.TILE");
    }
    let own = own.iter().map(|metric| metric.column().name).chain([format!("{}A:B", distance::PREFIX)]);
    let error = Error::unknown("metric", name, built_in_names().map(str::to_owned).chain(own));
    let tile = name.strip_prefix("share_").unwrap_or(name);
    match inputs.tileset.select(tile) {
        Ok(_) => error.help(format!("did you mean `{}{tile}`?", share::PREFIX)),
        Err(_) => error,
    }
}

/// Splits a list of metrics at each comma that is neither in brackets nor the name of a tile.
pub fn split_list(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, letter) in text.char_indices() {
        match letter {
            _ if text[..at].ends_with(share::PREFIX) => {}
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => {
                names.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    names.push(&text[start..]);
    names
}

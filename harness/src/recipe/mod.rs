//! Options, declared once: each field is a TOML key, a flag and a Python keyword.
//!
//! An option that is not set is `None` or empty, so that a flag can be laid over a file. Defaults
//! are applied where the option is used.

mod constraints;
mod finishing;
mod learning;
mod measuring;
mod melody;
mod parse;
mod shape;
mod solving;
mod structure;
mod tiled;
mod tiles;
mod words;

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::tiled::*;
pub use constraints::*;
pub use finishing::*;
pub use learning::*;
pub use measuring::*;
pub use melody::*;
pub(crate) use parse::{from_toml, resolve, span_of};
pub use shape::*;
pub use solving::*;
pub use structure::*;
pub use tiles::*;
pub use words::suggest;
pub(crate) use words::{as_text, one_or_many, word, word_of};

/// Every option that shapes a map or says what is measured on it.
#[derive(Debug, Clone, Default, PartialEq, Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Recipe {
    /// A line for `wavemill datasets` and reports.
    #[arg(skip)]
    pub description: Option<String>,
    /// The sample, tileset, dataset or recipe that this recipe builds on.
    #[arg(skip)]
    pub source: Option<PathBuf>,
    /// The tiles, or with a `source`, what to change about its tiles.
    #[arg(skip)]
    pub tiles: IndexMap<String, TileSpec>,
    /// Rules of harmony and rhythm, in place of tiles.
    #[arg(skip)]
    pub melody: Option<MelodySpec>,
    /// The map's size and wrap.
    #[command(flatten)]
    #[serde(flatten)]
    pub shape: Shape,
    /// How rules are taken from a sample or a tileset.
    #[command(flatten)]
    #[serde(flatten)]
    pub learning: Learning,
    /// Options for Tiled maps.
    #[command(flatten)]
    #[serde(flatten)]
    pub tiled: TiledOptions,
    /// How to search.
    #[command(flatten)]
    #[serde(flatten)]
    pub solving: Solving,
    /// What the map must hold.
    #[command(flatten)]
    #[serde(flatten)]
    pub constraints: Constraints,
    /// What is done to a solved map.
    #[command(flatten)]
    #[serde(flatten)]
    pub finishing: Finishing,
    /// What is measured.
    #[command(flatten)]
    #[serde(flatten)]
    pub measuring: Measuring,
    /// Worlds and stages.
    #[command(flatten)]
    #[serde(flatten)]
    pub structure: Structure,
}

impl Recipe {
    /// These options, with those of `below` wherever these are not set. Tables are merged key by key.
    pub fn over(&self, below: &Self) -> Self {
        let mut merged = below.to_json();
        overlay(&mut merged, self.to_json());
        serde_json::from_value(merged).expect("a recipe reads back from its own JSON")
    }

    /// The options that are set, as a JSON object.
    pub fn to_json(&self) -> Value {
        let mut value = serde_json::to_value(self).expect("a recipe is plain data");
        prune(&mut value);
        if let Value::Object(options) = &mut value {
            options.retain(|_, value| !value.as_object().is_some_and(serde_json::Map::is_empty));
        }
        value
    }

    /// The options that are set, as a recipe file.
    pub fn to_toml(&self) -> String {
        toml::to_string(&self.to_json()).expect("a recipe is plain data")
    }

    /// Every key that a recipe may have.
    pub fn keys() -> Vec<String> {
        let all = serde_json::to_value(Self::default()).expect("a recipe is plain data");
        all.as_object().into_iter().flat_map(|options| options.keys().cloned()).collect()
    }

    /// The options that are set, as flags. Those that only a file can hold are left out.
    pub fn flags(&self) -> Vec<String> {
        let command = Self::augment_args(clap::Command::new(""));
        let mut flags = Vec::new();
        for (key, value) in self.to_json().as_object().into_iter().flatten() {
            let Some(argument) = command.get_arguments().find(|argument| argument.get_long() == Some(key)) else {
                continue;
            };
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                match value {
                    Value::Bool(true) => flags.push(format!("--{key}")),
                    _ if argument.is_require_equals_set() || text.starts_with('-') => {
                        flags.push(format!("--{key}={text}"))
                    }
                    _ => flags.extend([format!("--{key}"), text]),
                }
            }
        }
        flags
    }

    pub(crate) fn sets(&self, key: &str) -> bool {
        self.to_json().get(key).is_some()
    }

    /// Makes the paths that were written in the file `within` lead where they should from anywhere.
    pub(crate) fn rebase(&mut self, within: &Path) {
        let paths = (self.source.iter_mut())
            .chain(self.tiles.values_mut().flat_map(|tile| &mut tile.art))
            .chain(self.constraints.paths())
            .chain(self.structure.paths());
        paths.for_each(|path| *path = resolve(within, path));
    }
}

fn prune(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.values_mut().for_each(prune);
            entries.retain(|_, value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
        }
        Value::Array(items) => items.iter_mut().for_each(prune),
        _ => {}
    }
}

fn overlay(below: &mut Value, above: Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            above.into_iter().for_each(|(key, value)| overlay(below.entry(key).or_insert(Value::Null), value));
        }
        (below, above) => *below = above,
    }
}

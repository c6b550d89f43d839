//! Options, declared once: each field is a TOML key, a flag and a Python keyword.
//!
//! An option that is not set is `None` or empty, so that a flag can be laid over a file. [`Settings`]
//! has the options of a generator with their defaults applied; each reader has defaults of its own.

mod constraints;
mod finishing;
mod flags;
mod harmony;
mod jump;
mod keywords;
mod learning;
mod measuring;
mod melody;
mod moving;
mod overlay;
mod parse;
mod pictures;
mod refining;
mod samples;
mod settings;
mod shape;
mod solving;
mod source;
mod structure;
mod table;
mod tiled;
mod tiles;

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::constraints::*;
pub use self::finishing::*;
pub use self::jump::Jump;
pub use self::keywords::Keywords;
pub use self::learning::*;
pub use self::measuring::*;
pub use self::melody::*;
pub use self::moving::*;
pub use self::parse::{from_toml, resolve, span_of};
pub use self::pictures::*;
pub use self::shape::*;
pub use self::solving::*;
pub use self::structure::*;
pub use self::tiled::*;
pub use self::tiles::*;
pub use refining::*;
pub use settings::{PostPassSettings, RefineSettings, Settings};
pub use source::{Bundle, Source};
pub use table::{SourceKind, Use};

/// Every option that shapes a map or says what is measured on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Recipe {
    /// A line for `wavemill datasets` and reports.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub description: Option<String>,
    /// The tileset, dataset or recipe that this recipe builds on, or its samples and folders of samples.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(serialize_with = "samples::serialize", deserialize_with = "crate::base::words::one_or_many")]
    pub source: Vec<PathBuf>,
    /// Discard the base recipe's value for this key, such as its pins. In a file, `pin = []` does the same
    #[cfg_attr(feature = "clap", arg(long, value_name = "KEY"))]
    #[serde(deserialize_with = "crate::base::words::one_or_many")]
    pub clear: Vec<String>,
    /// The tiles, or with a `source`, what to change about its tiles.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub tiles: IndexMap<String, TileSpec>,
    /// Rules of harmony and rhythm, in place of tiles.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub melody: Option<MelodySpec>,
    /// The map's size and wrap.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub shape: Shape,
    /// How rules are taken from a sample or a tileset.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub learning: Learning,
    /// How a picture is cut into tiles.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub pictures: PictureOptions,
    /// Options for Tiled maps.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub tiled: TiledOptions,
    /// How to search.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub solving: Solving,
    /// What the map must hold.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub constraints: Constraints,
    /// How a solved map is refined.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub refining: Refining,
    /// What is done to a solved map.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub finishing: Finishing,
    /// How a walker moves.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub moving: Moving,
    /// What is measured.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub measuring: Measuring,
    /// Worlds and stages.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub structure: Structure,
}

impl Recipe {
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

    /// Whether a key is set.
    pub fn sets(&self, key: &str) -> bool {
        self.to_json().get(key).is_some()
    }

    /// The file that `source` names, unless it names several or none.
    pub fn only_source(&self) -> Option<&Path> {
        if let [only] = &self.source[..] { Some(only) } else { None }
    }

    /// Makes the paths that were written in the file `within` lead where they should from anywhere.
    pub fn rebase(&mut self, within: &Path) {
        for path in self.input_paths() {
            *path = resolve(within, path);
        }
    }

    /// The options that name files.
    fn input_paths(&mut self) -> Vec<&mut PathBuf> {
        let paths = (self.source.iter_mut())
            .chain(self.tiles.values_mut().flat_map(|tile| &mut tile.art))
            .chain(self.constraints.paths())
            .chain(self.refining.guide.iter_mut().chain(&mut self.refining.from))
            .chain(self.structure.paths());
        paths.collect()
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

//! Python's keywords, read into the same groups of options that flags and recipe files fill.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Arg, Args, Command};
use image::RgbaImage;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wavemill::import::array::{self, Array};
use wavemill::{Error, Files, Recipe, Result, Source};

use crate::level::tiles_of;

/// The options in whose dicts a pair is a range. In the others, a list is a choice of tiles.
const RANGES: [&str; 2] = ["improve", "count"];
/// The options whose items can share one string, with commas between them.
const COMMA_LISTS: [&str; 3] = ["metrics", "plot", "heights"];

/// A source, as `_inputs.py` describes it.
#[derive(FromPyObject)]
pub struct Given {
    pub name: PathBuf,
    /// The JSON of a recipe that is to be the file `name`.
    recipe: Option<String>,
    arrays: Arrays,
}

/// An array, as `_arrays.py` describes it.
#[derive(FromPyObject)]
pub struct Cells {
    size: [usize; 3],
    packed: PyBackedBytes,
    names: Option<Vec<String>>,
}

impl Cells {
    fn insert(&self, files: &Files, path: &Path) -> Result<()> {
        if let Some(names) = &self.names {
            return Array { names: names.clone(), size: self.size, cells: tiles_of(&self.packed) }.insert(files, path);
        }
        let picture = RgbaImage::from_raw(self.size[0] as u32, self.size[1] as u32, self.packed.to_vec());
        array::insert_picture(files, path, &picture.ok_or_else(|| Error::input("the pixels do not fill the picture"))?)
    }
}

/// Arrays, by the names under which options know them.
pub type Arrays = BTreeMap<PathBuf, Cells>;

/// The disk, with the arrays as files.
pub fn files(arrays: &Arrays) -> Result<Files> {
    let files = Files::default();
    for (path, cells) in arrays {
        cells.insert(&files, path)?;
    }
    Ok(files)
}

impl Given {
    pub fn is_on_disk(&self) -> bool {
        self.recipe.is_none() && self.arrays.is_empty()
    }

    pub fn open(&self, options: Recipe) -> Result<Source> {
        let files = files(&self.arrays)?;
        if let Some(text) = &self.recipe {
            let mut keys = Keywords::parse(text)?;
            keys.within = Some(&self.name);
            let recipe = keys.recipe()?;
            keys.finish()?;
            files.insert(&self.name, recipe.to_toml().into_bytes());
        }
        Source::open_in(files, &self.name, options)
    }
}

/// Keywords that no group has taken yet, with hyphens for their underscores.
#[derive(Default)]
pub struct Keywords<'a> {
    left: Map<String, Value>,
    known: Vec<String>,
    /// The recipe that they are the keys of, if they are not those of a call.
    within: Option<&'a Path>,
}

impl Keywords<'_> {
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map(Self::new).map_err(Error::input)
    }

    pub fn new(given: Map<String, Value>) -> Self {
        Self { left: given.into_iter().map(|(key, value)| (key.replace('_', "-"), value)).collect(), ..Self::default() }
    }

    /// Takes one keyword that belongs to no group.
    pub fn one<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        self.known.push(key.to_owned());
        let value = self.left.shift_remove(key).unwrap_or_default();
        let read = Option::deserialize(&value).or_else(|error| Option::deserialize(loosely(value)).map_err(|_| error));
        read.map_err(|error| self.blame(key, Error::input(error)))
    }

    /// Takes one keyword that repeats, far sooner than [`Self::group`] would.
    pub fn list<T: FromStr<Err = String>>(&mut self, key: &str) -> Result<Vec<T>> {
        let Some(value) = self.one::<Value>(key)? else { return Ok(Vec::new()) };
        let parse = |item: &Value| text(item).parse().map_err(Error::input);
        let parsed = items(key, value).and_then(|value| match &value {
            Value::Array(items) => items.iter().map(parse).collect(),
            item => Ok(vec![parse(item)?]),
        });
        parsed.map_err(|error| self.blame(key, error))
    }

    /// Takes a recipe's keywords. As in a file, an empty list drops what the recipe below says.
    pub fn recipe(&mut self) -> Result<Recipe> {
        let unset = json!(Recipe::default());
        let mut cleared = Vec::new();
        for (key, value) in &self.left {
            let is_empty = *value == json!([]) || *value == json!({});
            if is_empty && unset[key].is_array() && key != "clear" {
                cleared.push(key.clone());
            }
        }
        let mut recipe: Recipe = self.group()?;
        recipe.clear.extend(cleared);
        Ok(recipe)
    }

    /// Takes the keywords that `wanted` picks by name and value.
    pub fn take_if(&mut self, wanted: impl Fn(&str, &Value) -> bool) -> Map<String, Value> {
        let taken;
        (taken, self.left) = std::mem::take(&mut self.left).into_iter().partition(|(key, value)| wanted(key, value));
        taken
    }

    /// Takes the keywords that are fields of `T`.
    pub fn group<T: Args + Default + Serialize + DeserializeOwned>(&mut self) -> Result<T> {
        let (flags, mut taken) = (T::augment_args(Command::new("")), Map::new());
        let Value::Object(mut fields) = json!(T::default()) else { unreachable!("a group is a struct") };
        // A field may be left out of the JSON while it is not set.
        for flag in flags.get_arguments() {
            fields.entry(flag.get_id().as_str().replace('_', "-")).or_insert(Value::Null);
        }
        fields.retain(|key, _| key != "source" || self.within.is_some());
        for (key, unset) in fields {
            let Some(value) = self.one::<Value>(&key)? else { continue };
            let flag = flags.get_arguments().find(|flag| flag.get_long() == Some(&key));
            let value =
                if unset.is_array() { items(&key, value).map_err(|error| self.blame(&key, error))? } else { value };
            let read = |value: Value| T::deserialize(json!({ &key: value })).map(|_| value);
            let value = read(value.clone())
                .or_else(|error| read(loosely(value.clone())).map_err(|_| error))
                .map_err(|error| explain(&error, flag))
                .and_then(|value| fits_toml(&key, value));
            taken.insert(key.clone(), value.map_err(|error| self.blame(&key, error))?);
        }
        T::deserialize(Value::Object(taken)).map_err(Error::input)
    }

    /// Refuses a keyword that nothing took.
    pub fn finish(self) -> Result<()> {
        let Some(key) = self.left.keys().next() else { return Ok(()) };
        let known = self.known.iter().map(|known| known.replace('-', "_"));
        let error =
            Error::unknown(if self.within.is_some() { "key" } else { "keyword" }, &key.replace('-', "_"), known);
        Err(self.within.into_iter().fold(error, Error::in_file))
    }

    fn blame(&self, key: &str, error: Error) -> Error {
        match self.within {
            Some(recipe) => error.in_place(format_args!("{}, `{key}`", recipe.display())),
            None => error.in_place(format_args!("--{key}")),
        }
    }
}

/// The items of an option that repeats. A dict gives `KEY=VALUE` for each entry, and cells make a route.
fn items(key: &str, value: Value) -> Result<Value> {
    let mut items = Vec::new();
    match value {
        Value::Object(entries) => {
            let glue = if RANGES.contains(&key) { ".." } else { "|" };
            items.extend(entries.iter().map(|(name, value)| format!("{name}={}", joined(value, glue))));
        }
        Value::Array(cells) if key == "path" && cells.iter().any(is_cell) => items.push(route(&cells)),
        Value::Array(routes) if key == "path" => {
            items.extend(routes.iter().map(|one| one.as_array().map_or_else(|| text(one), |cells| route(cells))));
        }
        Value::Array(markers) if key == "marker" && markers.iter().any(Value::is_number) => {
            return Err(Error::input("a number alone is no marker").help("give counts in a dict, as in {\"key\": 2}"));
        }
        Value::String(list) if COMMA_LISTS.contains(&key) => items.extend(list.split(',').map(str::to_owned)),
        other => return Ok(other),
    }
    Ok(items.into())
}

fn is_cell(value: &Value) -> bool {
    value.as_array().is_some_and(|coordinates| coordinates.iter().all(Value::is_number))
}

fn route(cells: &[Value]) -> String {
    cells.iter().map(|cell| joined(cell, ",")).collect::<Vec<_>>().join(":")
}

fn joined(value: &Value, glue: &str) -> String {
    match value {
        Value::Array(parts) => parts.iter().map(text).collect::<Vec<_>>().join(glue),
        one => text(one),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A second reading of a value that was refused. A flag's text may hold a number or capitals, and a
/// tile may be named by a number.
fn loosely(value: Value) -> Value {
    fn with_names(value: Value) -> Value {
        let name = |item: Value| if item.is_number() || item.is_boolean() { item.to_string().into() } else { item };
        match value {
            Value::Array(items) => items.into_iter().map(name).collect(),
            Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, with_names(value))).collect(),
            other => other,
        }
    }
    match value {
        Value::String(word) => word.to_lowercase().parse().unwrap_or_else(|_| word.to_lowercase().into()),
        Value::Number(_) | Value::Bool(_) => value.to_string().into(),
        other => with_names(other),
    }
}

fn notation(flag: &Arg) -> String {
    flag.get_value_names().unwrap_or_default().iter().map(ToString::to_string).collect()
}

fn explain(error: &serde_json::Error, flag: Option<&Arg>) -> Error {
    let error = wavemill::base::words::suggest(&error.to_string());
    let is_wrong_type = error.message().starts_with("invalid ");
    let help =
        flag.filter(|_| is_wrong_type).and_then(|flag| Some(format!("{}: {}", notation(flag), flag.get_help()?)));
    help.into_iter().fold(error, Error::help)
}

/// A recipe is stored as TOML, whose integers have a sign. A seed is no part of it.
fn fits_toml(key: &str, value: Value) -> Result<Value> {
    fn is_too_large(value: &Value) -> bool {
        let is_unsigned = value.is_u64() && !value.is_i64();
        is_unsigned
            || value.as_array().into_iter().flatten().any(is_too_large)
            || value.as_object().into_iter().flat_map(Map::values).any(is_too_large)
    }
    match is_too_large(&value) && Recipe::keys().iter().any(|known| known == key) {
        true => Err(Error::input(format!("a number here can be at most {}", i64::MAX))),
        false => Ok(value),
    }
}

//! The keywords of a call from Python or JavaScript, read into the same groups of options that flags and files fill.

use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Recipe;
use crate::base::{Error, Result, words};

/// The options in whose dicts a pair is a range. In the others, a list is a choice of tiles.
const RANGES: [&str; 2] = ["improve", "count"];

/// Keywords that no group has taken yet, with hyphens for their underscores.
#[derive(Default)]
pub struct Keywords<'a> {
    left: Map<String, Value>,
    known: Vec<String>,
    /// The recipe that they are the keys of, if they are not those of a call.
    within: Option<&'a Path>,
}

/// An option that a group has, and what to say of a value of the wrong type.
struct Flag {
    key: String,
    help: Option<String>,
}

impl<'a> Keywords<'a> {
    /// The entries of a JSON object.
    pub fn parse(json: &str) -> Result<Self> {
        serde_json::from_str(json).map(Self::new).map_err(Error::input)
    }

    /// These entries.
    pub fn new(given: Map<String, Value>) -> Self {
        Self { left: given.into_iter().map(|(key, value)| (key.replace('_', "-"), value)).collect(), ..Self::default() }
    }

    /// Makes them the keys of the recipe with this name, so that they may include `source`.
    pub fn within(self, recipe: &'a Path) -> Self {
        Self { within: Some(recipe), ..self }
    }

    /// Takes one keyword that belongs to no group.
    pub fn one<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        self.known.push(key.to_owned());
        let value = self.left.shift_remove(key).unwrap_or_default();
        let read = Option::deserialize(&value).or_else(|error| Option::deserialize(loosely(value)).map_err(|_| error));
        read.map_err(|error| self.blame(key, Error::input(error)))
    }

    /// Takes one keyword that repeats, far sooner than [`Self::recipe`] would.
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
        #[cfg(feature = "clap")]
        let mut recipe: Recipe = self.group()?;
        #[cfg(not(feature = "clap"))]
        let mut recipe: Recipe = self.fields(&[])?;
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
    #[cfg(feature = "clap")]
    pub fn group<T: clap::Args + Default + Serialize + DeserializeOwned>(&mut self) -> Result<T> {
        let flag = |arg: &clap::Arg| {
            let notation: String = arg.get_value_names().unwrap_or_default().iter().map(ToString::to_string).collect();
            let help = arg.get_help().map(|help| format!("{notation}: {help}"));
            Flag { key: arg.get_id().as_str().replace('_', "-"), help }
        };
        let flags: Vec<Flag> = T::augment_args(clap::Command::new("")).get_arguments().map(flag).collect();
        self.fields(&flags)
    }

    fn fields<T: Default + Serialize + DeserializeOwned>(&mut self, flags: &[Flag]) -> Result<T> {
        let mut taken = Map::new();
        let Value::Object(mut fields) = json!(T::default()) else { unreachable!("a group is a struct") };
        // A field may be left out of the JSON while it is not set.
        for flag in flags {
            fields.entry(&flag.key).or_insert(Value::Null);
        }
        fields.retain(|key, _| key != "source" || self.within.is_some());
        for (key, unset) in fields {
            let Some(value) = self.one::<Value>(&key)? else { continue };
            let flag = flags.iter().find(|flag| flag.key == key);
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
        self.finish_spelt(|key| key.replace('-', "_"))
    }

    /// The same, where `spell` writes a key as the caller's language does.
    pub fn finish_spelt(self, spell: impl Fn(&str) -> String) -> Result<()> {
        let Some(key) = self.left.keys().next() else { return Ok(()) };
        let known = self.known.iter().map(|known| spell(known));
        Err(match self.within {
            Some(recipe) => Error::unknown("key", &spell(key), known).in_file(recipe),
            None => Error::unknown("keyword", &spell(key), known),
        })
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
        Value::String(list) if key == "heights" => items.extend(list.split(',').map(str::to_owned)),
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

fn explain(error: &serde_json::Error, flag: Option<&Flag>) -> Error {
    let error = words::suggest(&error.to_string());
    match flag {
        Some(Flag { help: Some(help), .. }) if error.message().starts_with("invalid ") => error.help(help),
        _ => error,
    }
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

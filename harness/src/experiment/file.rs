//! Experiment files: TOML with a list of `sources`, the `[options]` they share and those to `[vary]`.

use std::path::Path;

use serde_json::{Map, Value};

use super::design::{entries, option};
use super::{Effort, Entry, Experiment};
use wavemill_core::base::{Error, Files, Result, files};
use wavemill_core::recipe::{self, Recipe};

/// Besides those of [`Effort`]. `published` and `claim` are read by `reproduce`.
const KEYS: [&str; 6] = ["description", "sources", "options", "vary", "published", "claim"];

struct File<'a> {
    path: &'a Path,
    text: &'a str,
}

/// The experiment at `path`, or `None` if that is some other kind of source.
pub fn read(path: &Path) -> Result<Option<Experiment>> {
    if files::extension(path) != "toml" {
        return Ok(None);
    }
    let text = Files::default().text(path)?;
    let root: Map<String, Value> = recipe::from_toml(path, &text)?;
    let is_experiment = ["sources", "vary", "options"].iter().any(|key| root.contains_key(*key));
    is_experiment.then(|| File { path, text: &text }.experiment(&root)).transpose()
}

impl File<'_> {
    fn experiment(&self, root: &Map<String, Value>) -> Result<Experiment> {
        self.refuse_unknown_keys(root)?;
        let mut experiment = Experiment::default();
        experiment.description = root.get("description").and_then(Value::as_str).map(str::to_owned);
        experiment.effort = recipe::from_toml(self.path, self.text)?;
        experiment.effort.seeds().map_err(|error| self.blame(&[&error.blamed_key().0.join("")], error.clone()))?;

        let shared = self.options(&["options"], &self.table(root, "options")?)?;
        let sources = root.get("sources").and_then(Value::as_array).filter(|sources| !sources.is_empty());
        let none =
            || Error::input("there is no list of `sources`").help(r#"write, say, sources = ["beach", "my.png"]"#);
        for (index, source) in sources.ok_or_else(|| self.blame(&["sources"], none()))?.iter().enumerate() {
            let at = ["sources", &index.to_string()];
            experiment.entries.extend(self.entries(&at, source, &shared).map_err(|error| self.blame(&at, error))?);
        }
        for (key, values) in &self.table(root, "vary")? {
            let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice).iter().enumerate();
            let values = values.map(|(index, value)| self.option(&["vary", key, &index.to_string()], key, value));
            let varied = values.collect::<Result<_>>().and_then(|values| experiment.vary_over(key, values));
            varied.map_err(|error| self.blame(&["vary", key], error))?;
        }
        Ok(experiment)
    }

    fn refuse_unknown_keys(&self, root: &Map<String, Value>) -> Result<()> {
        let effort = serde_json::to_value(Effort::default()).unwrap_or_default();
        let known: Vec<&str> = effort.as_object().into_iter().flatten().map(|(key, _)| &**key).chain(KEYS).collect();
        let Some(key) = root.keys().find(|key| !known.contains(&key.as_str())) else { return Ok(()) };
        let mut error = Error::unknown("key", key, known);
        if key != "source" && Recipe::keys().contains(key) {
            error = error.help("put it under [options], or under [vary] with a list of values");
        }
        Err(self.blame(&[key], error))
    }

    /// An item of `sources`: a name, or a table of a `source`, perhaps a `name`, and options of its own.
    fn entries(&self, at: &[&str], item: &Value, shared: &Recipe) -> Result<Vec<Entry>> {
        let mut own = item.as_object().cloned().unwrap_or_default();
        let (source, name) = (own.remove("source").unwrap_or_else(|| item.clone()), own.remove("name"));
        let malformed = || Error::input("this names no source").help(r#"write "beach", or { source = "beach", ... }"#);
        let written = source.as_str().ok_or_else(malformed)?;
        let options = self.options(at, &own)?.over(shared);

        let beside = recipe::resolve(self.path, written.as_ref());
        let is_folder = beside.is_dir() && !wavemill_datasets::names().into_iter().any(|name| name == written);
        let is_dataset = files::extension(written.as_ref()).is_empty() && !is_folder;
        let path = if is_dataset { written.into() } else { beside };
        let name = name.as_ref().and_then(Value::as_str);
        let named = |entry: Entry| {
            let name = match name {
                _ if Path::new(&entry.name) == path => name.unwrap_or(written).to_owned(),
                Some(name) => format!("{name} {}", entry.name),
                None => entry.name.clone(),
            };
            Entry { name, ..entry }.with(&options)
        };
        entries(&path)?.into_iter().map(named).collect()
    }

    fn table(&self, root: &Map<String, Value>, key: &str) -> Result<Map<String, Value>> {
        let table = root.get(key).map_or(Some(Map::new()), |value| value.as_object().cloned());
        table.ok_or_else(|| self.blame(&[key], Error::input("this is not a table").help(format!("write [{key}]"))))
    }

    fn options(&self, at: &[&str], table: &Map<String, Value>) -> Result<Recipe> {
        table.iter().try_fold(Recipe::default(), |options, (key, value)| {
            Ok(self.option(&[at, &[key]].concat(), key, value)?.over(&options))
        })
    }

    fn option(&self, at: &[&str], key: &str, value: &Value) -> Result<Recipe> {
        let mut option = option(key, value.clone()).map_err(|error| self.blame(at, error))?;
        option.rebase(self.path);
        Ok(option)
    }

    /// Points `error` at the value of a key, or at as much of the key as the file has.
    fn blame(&self, key: &[&str], error: Error) -> Error {
        let key: Vec<String> = key.iter().map(ToString::to_string).collect();
        match (1..=key.len()).rev().find_map(|depth| recipe::span_of(self.text, &key[..depth], None)) {
            Some(span) => error.at(self.path, self.text, span),
            None => error.in_file(self.path),
        }
    }
}

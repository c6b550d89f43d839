//! Reading a recipe from TOML, and finding a key's place in it again.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::*;
use crate::base::{Error, Result, files, words};

impl Recipe {
    /// Reads options from TOML. Paths in it are relative to the current folder.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::parse(Path::new("options"), text)
    }

    /// Reads the recipe file at `path`, whose content is `text`.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| explain(path, text, &error))?;
        let known = Self::keys();
        if let Some(key) = table.get_ref().keys().find(|key| !known.iter().any(|known| known == key.get_ref())) {
            return Err(Error::unknown("key", key.get_ref(), &known).at(path, text, key.span()));
        }
        let mut recipe: Self = from_toml(path, text).map_err(|error| {
            // Flattening loses the place of a bad value, which reading its group alone keeps.
            let groups = [
                from_toml::<Shape>(path, text).err(),
                from_toml::<Learning>(path, text).err(),
                from_toml::<PictureOptions>(path, text).err(),
                from_toml::<TiledOptions>(path, text).err(),
                from_toml::<Solving>(path, text).err(),
                from_toml::<Constraints>(path, text).err(),
                from_toml::<Refining>(path, text).err(),
                from_toml::<Finishing>(path, text).err(),
                from_toml::<Moving>(path, text).err(),
                from_toml::<Measuring>(path, text).err(),
                from_toml::<Structure>(path, text).err(),
            ];
            groups.into_iter().flatten().next().unwrap_or(error)
        })?;
        for (key, value) in table.get_ref() {
            if value.get_ref().as_array().is_some_and(|items| items.is_empty()) && key.get_ref() != "clear" {
                recipe.clear.push(key.get_ref().to_string());
            }
        }
        recipe.rebase(path);
        Ok(recipe)
    }
}

/// Reads any TOML file, with errors that point at the line and suggest the nearest name.
pub fn from_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| explain(path, text, &error))
}

fn explain(path: &Path, text: &str, error: &toml::de::Error) -> Error {
    let span = error.span().unwrap_or(0..0);
    let mut error = words::suggest(error.message());
    // These look right on the screen, so the parser's own message would puzzle.
    let found = text.get(span.clone()).unwrap_or_default();
    if error.help_text().is_none() && !found.starts_with(['"', '\'']) && found.contains(['\u{a0}', '“', '”', '‘', '’'])
    {
        error = error.help("this holds a no-break space or a curly quote; type a plain one in its place");
    }
    error.at(path, text, span)
}

/// Where a dataset's name or a path, as written in the file `within`, leads.
pub fn resolve(within: &Path, name: &Path) -> PathBuf {
    match files::datasets::names().into_iter().find(|known| name.as_os_str().eq_ignore_ascii_case(known)) {
        Some(known) => files::built_in(&format!("{known}.toml")),
        None if files::is_built_in(name) => name.to_owned(),
        None => files::beside(within, name),
    }
}

/// The bytes of `text` that hold the value of `key`, or `subject` within it. A part of the key that
/// is a number picks from an array.
pub fn span_of(text: &str, key: &[String], subject: Option<&str>) -> Option<Range<usize>> {
    let root = DeTable::parse(text).ok()?;
    let (first, rest) = key.split_first()?;
    let mut value = root.get_ref().get(first.as_str())?;
    for part in rest {
        value = match value.get_ref() {
            DeValue::Array(items) => items.get(part.parse::<usize>().ok()?)?,
            // Keys may be spelled the American way.
            table => table.get(part.as_str()).or_else(|| table.get(part.replace("our", "or").as_str()))?,
        };
    }
    let span = value.span();
    let quoted = |subject: &str| Some(text[span.clone()].find(&format!("\"{subject}\""))? + 1);
    let within = subject.and_then(|subject| {
        let start = span.start + quoted(subject).or_else(|| text[span.clone()].find(subject))?;
        Some(start..start + subject.len())
    });
    Some(within.unwrap_or(span))
}

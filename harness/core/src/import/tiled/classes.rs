//! The properties that say yes or no: an element's own, over those that its class has in the project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::json::items;
use crate::base::{Error, Files, Result, files};
use crate::tiles::tiled::Element;

/// How many folders, from a map's own upward, are searched for its project.
const MAX_FOLDERS: usize = 8;

type Switches = BTreeMap<String, bool>;

/// The classes of the project that a map belongs to. It is not looked for until a class is met.
pub struct Classes<'a> {
    files: &'a Files,
    map: &'a Path,
    defaults: Option<BTreeMap<String, Switches>>,
}

impl<'a> Classes<'a> {
    pub fn new(files: &'a Files, map: &'a Path) -> Self {
        Self { files, map, defaults: None }
    }

    pub fn switches(&mut self, element: &Element) -> Result<Switches> {
        let mut switches = Switches::new();
        let class = class(element);
        if !class.is_empty() {
            if self.defaults.is_none() {
                self.defaults = Some(self.read_projects()?);
            }
            switches = self.defaults.as_ref().and_then(|defaults| defaults.get(class)).cloned().unwrap_or_default();
        }
        for property in element.properties() {
            let name = property.string("name").to_owned();
            match switch(property.string("type"), property.get("value").unwrap_or(&property.text)) {
                Some(on) => switches.insert(name, on),
                None => switches.remove(&name),
            };
        }
        Ok(switches)
    }

    fn read_projects(&self) -> Result<BTreeMap<String, Switches>> {
        let mut defaults = BTreeMap::new();
        for path in self.nearest_projects() {
            let project: Value = serde_json::from_str(&self.files.text(&path)?).map_err(|error| {
                let error = Error::input(format!("the project, which has the map's classes, is damaged: {error}"));
                error.in_file(&path).help("mend it, or save it again from Tiled")
            })?;
            let string = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            for class in items(&project["propertyTypes"]) {
                let mut switches = Switches::new();
                for member in items(&class["members"]) {
                    if let Some(on) = switch(&string(&member["type"]), &string(&member["value"])) {
                        switches.insert(string(&member["name"]), on);
                    }
                }
                defaults.entry(string(&class["name"])).or_insert(switches);
            }
        }
        Ok(defaults)
    }

    fn nearest_projects(&self) -> Vec<PathBuf> {
        let mut folder = files::beside(self.map, Path::new("."));
        for _ in 0..MAX_FOLDERS {
            let found = self.files.list(&folder, "tiled-project");
            if !found.is_empty() || files::is_built_in(&folder) {
                return found;
            }
            folder.push("..");
        }
        Vec::new()
    }
}

/// Tiled 1.9 calls a tile's class `class`, and other versions `type`.
pub fn class(element: &Element) -> &str {
    element.get("type").filter(|class| !class.is_empty()).unwrap_or(element.string("class"))
}

/// Old files and hasty designers write yes and no as text or as numbers.
fn switch(kind: &str, value: &str) -> Option<bool> {
    match (kind, value.trim().to_lowercase().as_str()) {
        ("bool" | "int" | "string" | "", "true" | "yes" | "1") => Some(true),
        ("bool" | "int" | "string" | "", "false" | "no" | "0") | ("bool", _) => Some(false),
        _ => None,
    }
}

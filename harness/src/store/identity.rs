//! What makes two runs the same run: all that decides a seed's row and map, and no path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wavemill_engine::GENERATOR_VERSION;

use super::sha256;
use crate::choose::Requirement;
use wavemill_core::analysis::metrics::Column;
use wavemill_core::base::files;
use wavemill_core::base::words::word_of;
use wavemill_core::generate::Generator;
use wavemill_core::recipe::Edges;
use wavemill_core::recipe::{Periodic, Size};

/// A value that is longer than this stands as its hash.
const MAX_VALUE_LENGTH: usize = 64;
const CUSTOM_CODE: &str = "custom-code";

/// A run's rules, grid, search, constraints, metrics, requirements and generator version, by option.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity(BTreeMap<String, String>);

impl Identity {
    /// `columns` are those that the run would have with no ranking.
    pub(crate) fn new(generator: &Generator, columns: &[Column], require: &[Requirement]) -> Self {
        let (source, grid) = (generator.source(), generator.grid());
        let hashes: BTreeMap<_, _> =
            source.files.contents().into_iter().map(|(path, bytes)| (path, sha256(&bytes))).collect();
        let mut options = source.recipe.to_json();
        let mut named = BTreeSet::new();
        replace_paths(&mut options, &hashes, &mut named);
        let input_files = input_files(&source.name, &hashes, &named);
        let search = generator.settings().search;
        let refine = &generator.settings().refine;
        // An option that is spelled out is the same as its default.
        let mut settled = json!({
            "description": null,
            "plain": null,
            "generator-version": GENERATOR_VERSION,
            "input-files": input_files,
            CUSTOM_CODE: generator.is_customised().then_some(true),
            "size": Size::of(grid),
            "periodic": Periodic(grid.wrap()),
            "heuristic": word_of(search.heuristic),
            "pick": word_of(search.pick),
            "recover": word_of(search.recover),
            "resemble": refine.resemble.then_some(true),
            "edges": (refine.edges != Edges::Free).then_some(refine.edges),
            "metrics": columns.iter().map(|column| &column.name).collect::<Vec<_>>(),
            "require": require.iter().map(ToString::to_string).collect::<BTreeSet<_>>(),
        });
        if let Some(learned) = &generator.model().learned {
            settled["model"] = json!(learned.kind);
            settled["pattern-size"] = json!(learned.windows.size[0]);
            settled["symmetry"] = json!(learned.windows.symmetry);
            settled["periodic-input"] = json!(Periodic(learned.windows.wrap));
        }
        let entries = [options, settled].into_iter().flat_map(|value| value.as_object().cloned()).flatten();
        let mut parts: BTreeMap<String, Value> = BTreeMap::new();
        parts.extend(entries);
        parts.retain(|_, value| !value.is_null() && *value != json!([]));
        Self(parts.into_iter().map(|(key, value)| (key, brief(&value))).collect())
    }

    /// An option's value as the run had it, unless that is too long to be kept.
    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// Whether a program added a constraint, a cell order or a picker, of which nothing more is known.
    pub(crate) fn has_custom_code(&self) -> bool {
        self.0.contains_key(CUSTOM_CODE)
    }

    /// A hash of the whole.
    pub(crate) fn digest(&self) -> String {
        sha256(json!(self.0).to_string().as_bytes())[..32].to_owned()
    }

    /// The options in which `other` differs, as a phrase, or `None` if it is the same run.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let keys: BTreeSet<&String> = self.0.keys().chain(other.0.keys()).collect();
        let phrase = |key: &String| {
            let [ours, theirs] = [self, other].map(|identity| identity.0.get(key).map_or("not set", String::as_str));
            let hashed = ours.contains("sha256:") || theirs.contains("sha256:");
            (ours != theirs).then(|| if hashed { key.clone() } else { format!("{key} ({ours} against {theirs})") })
        };
        let phrases: Vec<String> = keys.into_iter().filter_map(phrase).collect();
        (!phrases.is_empty()).then(|| phrases.join(", "))
    }
}

/// The files' hashes. A file that another file leads to goes under its own name, which says what part it plays, so
/// that two such files cannot change places unseen. The part of one in `named` is told by its option.
fn input_files(
    source_name: &str,
    hashes: &BTreeMap<String, String>,
    named: &BTreeSet<String>,
) -> BTreeMap<String, Vec<String>> {
    let is_recipe = |path: &String| files::extension(Path::new(path)) == "toml";
    let has_stages = named.iter().any(is_recipe);
    let mut by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (path, hash) in hashes {
        // Without stages, all that the recipe files say is in the options, so comments do not count.
        if is_recipe(path) && !has_stages {
            continue;
        }
        let is_direct = named.contains(path) || *path == file_key(source_name);
        let name = if is_direct { "" } else { path.rsplit('/').next().unwrap_or(path) };
        by_name.entry(name.to_owned()).or_default().push(hash.clone());
    }
    if let Some(direct) = by_name.get_mut("") {
        direct.sort();
        direct.dedup();
    }
    by_name
}

fn file_key(path: &str) -> String {
    path_clean::clean(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Puts each file's kind and hash in place of its path, and notes the paths.
fn replace_paths(value: &mut Value, hashes: &BTreeMap<String, String>, named: &mut BTreeSet<String>) {
    match value {
        Value::Object(entries) => entries.values_mut().for_each(|value| replace_paths(value, hashes, named)),
        Value::Array(items) => items.iter_mut().for_each(|value| replace_paths(value, hashes, named)),
        Value::String(text) => {
            let key = file_key(text);
            if let Some(hash) = hashes.get(&key) {
                *text = format!("{} {hash}", files::extension(Path::new(&key)));
                named.insert(key);
            }
        }
        _ => {}
    }
}

fn brief(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if text.len() <= MAX_VALUE_LENGTH { text } else { format!("sha256:{}", &sha256(text.as_bytes())[..32]) }
}

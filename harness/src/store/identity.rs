//! What makes two runs the same run: all that decides a seed's row and map, and no path.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wavemill_engine::GENERATOR_VERSION;

use super::sha256;
use crate::choose::Requirement;
use crate::metrics::Column;
use crate::recipe::{Periodic, Size, word_of};
use crate::{Generator, files};

/// A value that is longer than this stands as its hash.
const LONGEST_VALUE: usize = 64;

/// A run's rules, grid, search, constraints, metrics, requirements and generator version, by option.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity(BTreeMap<String, String>);

impl Identity {
    /// `columns` are those that the run would have with no ranking.
    pub(crate) fn new(generator: &Generator, columns: &[Column], require: &[Requirement]) -> Self {
        let (source, grid) = (generator.source(), generator.grid());
        let mut hashes: BTreeMap<_, _> =
            source.files.contents().into_iter().map(|(path, bytes)| (path, sha256(&bytes))).collect();
        let mut options = source.recipe.to_json();
        let mut named = BTreeSet::new();
        replace_paths(&mut options, &hashes, &mut named);
        // Unless stages name others, all that the recipe files say is in the options, so comments do not count.
        if !named.contains("toml") {
            hashes.retain(|path, _| files::extension(Path::new(path)) != "toml");
        }
        let search = source.recipe.solving.search();
        // An option that is spelled out is the same as its default.
        let mut settled = json!({
            "description": null,
            "generator-version": GENERATOR_VERSION,
            "input-files": hashes.values().collect::<BTreeSet<_>>(),
            "size": Size::of(grid),
            "periodic": Periodic(grid.wrap()),
            "heuristic": word_of(search.heuristic),
            "pick": word_of(search.pick),
            "recover": word_of(search.recover),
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

/// Puts each file's kind and hash in place of its path, and notes the kinds.
fn replace_paths(value: &mut Value, hashes: &BTreeMap<String, String>, kinds: &mut BTreeSet<String>) {
    match value {
        Value::Object(entries) => entries.values_mut().for_each(|value| replace_paths(value, hashes, kinds)),
        Value::Array(items) => items.iter_mut().for_each(|value| replace_paths(value, hashes, kinds)),
        Value::String(text) => {
            let path = Path::new(text.as_str());
            let key = path_clean::clean(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if let Some(hash) = hashes.get(&key) {
                let kind = files::extension(path);
                *text = format!("{kind} {hash}");
                kinds.insert(kind);
            }
        }
        _ => {}
    }
}

fn brief(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if text.len() <= LONGEST_VALUE { text } else { format!("sha256:{}", &sha256(text.as_bytes())[..32]) }
}

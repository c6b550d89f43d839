//! What an experiment runs: its sources, the options that it varies, and the rows that they span.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::{Map, Value};
use wavemill_engine::Recover;

use super::{Effort, Row, file, samples};
use wavemill_core::base::shell::{self, quoted};
use wavemill_core::base::{Error, Files, Result, files};
use wavemill_core::recipe::{ModelKind, Recipe, Source};

const MAX_ROWS: usize = 10_000;
/// Options of the search alone. They change fastest, so that their rows stand together.
const SEARCH: [&str; 5] = ["heuristic", "pick", "recover", "propagation", "budget"];

/// A source under the name that its rows go by.
#[derive(Debug, Clone)]
pub struct Entry {
    /// Its name in tables.
    pub name: String,
    /// The source, with its options.
    pub source: Source,
}

impl From<Source> for Entry {
    fn from(source: Source) -> Self {
        Self { name: source.name.clone(), source }
    }
}

impl Entry {
    /// The same source, with `options` laid over its own.
    pub(super) fn with(&self, options: &Recipe) -> Result<Self> {
        let Source { files, name, options: own, .. } = &self.source;
        Ok(Self { name: self.name.clone(), source: Source::open_in(files.clone(), name.as_ref(), options.over(own))? })
    }
}

/// A grid of sources and options. There is a row for each combination.
#[derive(Debug, Clone, Default)]
pub struct Experiment {
    /// Its title, if it has one.
    pub description: Option<String>,
    /// Which seeds each row runs.
    pub effort: Effort,
    pub(super) entries: Vec<Entry>,
    /// For each option that is varied, a recipe for each of its values.
    pub(super) varied: IndexMap<String, Vec<Recipe>>,
    /// What follows `wavemill compare` to ask for the same.
    words: Vec<String>,
    /// The options that [`Self::set`] or [`Self::vary`] gave, which a later `vary` would silently undo.
    given: Vec<String>,
    /// What [`Self::set`] gave, to whose lists the varied items are added.
    fixed: Recipe,
}

impl Experiment {
    /// An experiment on these sources, with nothing varied yet.
    pub fn new(entries: impl IntoIterator<Item = impl Into<Entry>>) -> Self {
        let entries: Vec<Entry> = entries.into_iter().map(Into::into).collect();
        Self { words: entries.iter().map(|entry| entry.source.arguments()).collect(), entries, ..Self::default() }
    }

    /// Opens one experiment file, or any number of sources, among which may be a `samples.xml`.
    pub fn open(names: &[impl AsRef<Path>]) -> Result<Self> {
        let mut experiment = Self::default();
        for name in names.iter().map(AsRef::as_ref) {
            match file::read(name)? {
                Some(read) if names.len() == 1 => experiment = read,
                Some(_) => {
                    let error = Error::input("an experiment file stands alone").in_file(name);
                    return Err(error.help("add the other sources to its `sources`"));
                }
                None => experiment.entries.extend(entries(name)?),
            }
            let name = name.to_string_lossy();
            experiment.words.push(shell::path(&name));
        }
        Ok(experiment)
    }

    /// Lays options over those of every source. One that was varied no longer is.
    pub fn set(&mut self, options: &Recipe) -> Result<&mut Self> {
        self.entries = self.entries.iter().map(|entry| entry.with(options)).collect::<Result<_>>()?;
        self.varied.retain(|key, _| !options.sets(key));
        // A list, such as the weights, takes the varied items as well as its own.
        let values = options.to_json();
        let single = Recipe::keys().into_iter().filter(|key| options.sets(key) && !values[key].is_array());
        self.given.extend(single);
        self.fixed = options.over(&self.fixed);
        self.words.extend(options.flags().iter().map(|word| quoted(word)));
        Ok(self)
    }

    /// Gives each of an option's values rows of its own. `key` is a recipe key, such as `pattern-size`.
    pub fn vary(&mut self, key: &str, values: impl IntoIterator<Item = impl Serialize>) -> Result<&mut Self> {
        if self.given.iter().any(|given| given == key) {
            return Err(Error::input(format!("`{key}` is given twice")).help("put all its values in one list"));
        }
        self.given.push(key.to_owned());
        let parse = |value| option(key, serde_json::to_value(value).map_err(Error::input)?);
        self.vary_over(key, values.into_iter().map(parse).collect::<Result<_>>()?)?;
        let list = self.varied[key].iter().map(|recipe| value_text(recipe, key)).collect::<Vec<_>>().join(",");
        self.words.push(match key {
            "size" | "heuristic" | "pick" | "recover" => format!("--{key} {list}"),
            _ => format!("--vary {key}={}", quoted(&list)),
        });
        Ok(self)
    }

    pub(super) fn vary_over(&mut self, key: &str, values: Vec<Recipe>) -> Result<()> {
        if !(1..=MAX_ROWS).contains(&values.len()) {
            return Err(Error::input(format!("`{key}` needs from 1 to {MAX_ROWS} values")));
        }
        let distinct: IndexMap<String, Recipe> =
            values.into_iter().map(|each| (value_text(&each, key), each)).collect();
        self.varied.insert(key.to_owned(), distinct.into_values().collect());
        self.varied.sort_by(|a, _, b, _| is_search(a).cmp(&is_search(b)));
        Ok(())
    }

    /// The command that runs this experiment.
    pub fn command(&self) -> String {
        format!("wavemill compare {}", [self.words.clone(), self.effort.flags()].concat().join(" "))
    }

    /// `source` and each varied option, with how many values each has. The last changes fastest.
    pub(super) fn axes(&self) -> Vec<(String, usize)> {
        let varied = self.varied.iter().map(|(key, values)| (key.clone(), values.len()));
        [("source".to_owned(), self.entries.len())].into_iter().chain(varied).collect()
    }

    /// A row's options, with the items that every row has put before those of each varied list.
    fn with_fixed_items(&self, options: &Recipe) -> Result<Recipe> {
        let fixed = self.fixed.to_json();
        let mut own = options.to_json();
        for key in self.varied.keys() {
            if let (Some(shared), Some(items)) = (fixed[key].as_array(), own[key].as_array()) {
                own[key] = Value::Array([&shared[..], items].concat());
            }
        }
        serde_json::from_value(own).map_err(Error::input)
    }

    /// Every combination, with no job run yet.
    pub(super) fn rows(&self) -> Result<Vec<Row>> {
        let count = self.axes().iter().fold(1_usize, |count, axis| count.saturating_mul(axis.1));
        if !(1..=MAX_ROWS).contains(&count) {
            let error = Error::input(format!("the grid has {count} rows, and there can be from 1 to {MAX_ROWS}"));
            return Err(error.help("name at least one source, and split a large experiment"));
        }
        let mut models = self.varied.get("model").into_iter().flatten().chain([&self.fixed]);
        if self.varied.contains_key("pattern-size")
            && models.any(|each| each.learning.model == Some(ModelKind::Adjacent))
        {
            let error = Error::input("the adjacent model has no pattern size to vary");
            return Err(error.help("compare the adjacent model in a study of its own"));
        }
        let mut choices = vec![(Vec::new(), Recipe::default())];
        for values in self.varied.values() {
            let widen = |(place, options): &(Vec<usize>, Recipe)| -> Vec<_> {
                (0..).zip(values).map(|(index, value)| ([place, &[index][..]].concat(), value.over(options))).collect()
            };
            choices = choices.iter().flat_map(widen).collect();
        }
        let (mut rows, mut uses) = (Vec::new(), IndexMap::<&str, usize>::new());
        for (index, entry) in self.entries.iter().enumerate() {
            let name = match *uses.entry(&entry.name).and_modify(|uses| *uses += 1).or_insert(1) {
                1 => entry.name.clone(),
                nth => format!("{} ({nth})", entry.name),
            };
            for (place, options) in &choices {
                let mut options = options.clone();
                options.solving.recover = options.solving.recover.or(entry.source.recipe.solving.recover);
                // Rows that recover are still compared under the rules of those that do not.
                if *options.solving.recover.get_or_insert(Recover::None) != Recover::None {
                    let own = &entry.source.recipe.refining;
                    options.refining.resemble = options.refining.resemble.or(own.resemble);
                    options.refining.edges = options.refining.edges.or(own.edges);
                    options.turn_off_default_refinement();
                }
                let mut row = Row::new(
                    &name,
                    entry.with(&self.with_fixed_items(&options)?)?.source,
                    [&[index][..], place].concat(),
                );
                for key in self.varied.keys() {
                    row.settings.insert(key.clone(), value_text(&options, key));
                }
                rows.push(row);
            }
        }
        Ok(rows)
    }
}

/// The entries of a `samples.xml`, or else the one source of this name.
pub(super) fn entries(name: &Path) -> Result<Vec<Entry>> {
    if files::extension(name) == "xml" && samples::is_list(name)? {
        return samples(name);
    }
    let source = Source::open(name, Recipe::default())?;
    // A mistyped name should stop the experiment before any row has run.
    source.recipe.source.iter().try_for_each(|path| Files::default().bytes(path).map(drop))?;
    Ok(vec![source.into()])
}

/// A recipe that sets one option.
pub(super) fn option(key: &str, value: Value) -> Result<Recipe> {
    let known = Recipe::keys().into_iter().filter(|known| known != "source").collect::<Vec<_>>();
    if !known.iter().any(|known| known == key) {
        return Err(Error::unknown("option", key, known));
    }
    // As in a recipe file, an empty list drops what the source says.
    if value.as_array().is_some_and(Vec::is_empty) && key != "clear" {
        return Ok(Recipe { clear: vec![key.to_owned()], ..Recipe::default() });
    }
    serde_json::from_value(Value::Object(Map::from_iter([(key.to_owned(), value)])))
        .map_err(|error| Error::input(format!("`{key}`: {error}")))
}

fn is_search(key: &str) -> bool {
    SEARCH.contains(&key)
}

/// An option's value, as a flag would have it.
fn value_text(recipe: &Recipe, key: &str) -> String {
    let value = &recipe.to_json()[key];
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter();
    let texts = items.map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned));
    if value.is_null() { "unset".to_owned() } else { texts.collect::<Vec<_>>().join(" ") }
}

//! The generator of a stored run, from what its manifest recorded.
//!
//! Readers and defaults change between versions, and a run's maps must not. So the manifest decides the size and
//! the tiles' names and numbers, and the copies of the source supply only what today's readers still make of them.

use std::path::Path;

use serde_json::{Map, Value, json};
use wavemill_engine::Grid;

use super::{MANIFEST, Manifest, damaged, tiles};
use wavemill_core::base::{Error, Result, files};
use wavemill_core::generate::{Definition, Generator};
use wavemill_core::model::Model;
use wavemill_core::recipe::{Bundle, Periodic, Recipe, Source};

/// The name under which the manifest's recipe is opened.
const RECIPE_FILE: &str = "manifest-recipe.toml";
/// The options that decide which tiles a source has, and how they look.
const MODEL_KEYS: &[&str] = &[
    "source",
    "tiles",
    "melody",
    "axes",
    "grid",
    "stagger",
    "size",
    "model",
    "pattern-size",
    "symmetry",
    "periodic-input",
    "sample-weights",
    "header",
    "subset",
    "track",
    "tile-size",
    "tile-margin",
    "tile-spacing",
    "picture",
    "seam-tolerance",
    "wang-set",
    "blocking",
    "layout",
    "rooms",
];

/// A run's recipe, as JSON.
type Options = Map<String, Value>;

/// What could be rebuilt of a run.
pub(super) struct Recorded {
    /// It always has the run's size and tiles. It refuses to generate unless the whole recipe could be rebuilt.
    pub generator: Generator,
    /// Whether its rules and sample are those of the source, and not placeholders.
    pub has_rules: bool,
}

pub(super) fn rebuild(manifest: &Manifest, folder: &Path) -> Result<Recorded> {
    rebuild_from(manifest, &manifest.bundle(folder)?, folder)
}

/// The same from files that are read already. `folder` is only for messages.
pub(super) fn rebuild_from(manifest: &Manifest, bundle: &Bundle, folder: &Path) -> Result<Recorded> {
    let options = migrate(manifest);
    let reason = match whole_generator(manifest, bundle, &options) {
        Ok(generator) => return Ok(Recorded { generator, has_rules: true }),
        Err(error) => error,
    };
    let refusal = Error::input(format!("the run's maps can be read, but no more can be made: {}", reason.message()))
        .in_file(folder)
        .help("start another run from the source");
    let recorded = without_solver(manifest, bundle, options, refusal);
    recorded.map_err(|error| damaged(&folder.join(MANIFEST), error.message()))
}

/// The run's recipe, with each default that applied to it written out.
fn migrate(manifest: &Manifest) -> Options {
    let mut options = manifest.recipe.as_object().cloned().unwrap_or_default();
    for key in ["size", "model", "pattern-size", "symmetry", "periodic-input"] {
        let Some(text) = manifest.identity.get(key) else { continue };
        let value = match key {
            "size" | "model" => json!(text),
            "periodic-input" => json!(text != "false"),
            _ => json!(text.parse::<usize>().ok()),
        };
        options.insert(key.to_owned(), value);
    }
    if manifest.identity.get("model") == Some("adjacent") {
        options.shift_remove("pattern-size");
    }
    options.insert("resemble".to_owned(), json!(manifest.identity.get("resemble").is_some()));
    options.insert("edges".to_owned(), json!(manifest.identity.get("edges").unwrap_or("free")));
    // A picture that was learned by the pixel is so again, however tiled it looks.
    if options.get("source").and_then(Value::as_str).is_some_and(|path| files::extension(Path::new(path)) == "png") {
        options.entry("tile-size").or_insert(json!(1));
    }
    options.retain(|_, value| !value.is_null());
    options
}

fn whole_generator(manifest: &Manifest, bundle: &Bundle, options: &Options) -> Result<Generator> {
    if manifest.identity.has_custom_code() {
        return Err(Error::input("a Rust program added code of its own to the solver"));
    }
    let source = if manifest.is_current() { Source::from_bundle(bundle)? } else { open(bundle, options)? };
    let generator = Generator::new(source)?;
    let names = generator.tileset().tiles.iter().map(|tile| &tile.name);
    if !names.eq(&manifest.tiles) || generator.grid().size() != manifest.size {
        return Err(Error::input("its source no longer gives the same tiles and size"));
    }
    Ok(generator)
}

/// Opens these options over the run's files. No recipe file is laid under them: they are resolved already.
fn open(bundle: &Bundle, options: &Options) -> Result<Source> {
    let mut files = bundle.files.clone();
    files.insert(RECIPE_FILE.to_owned(), toml::to_string(options).map_err(Error::input)?.into_bytes());
    let mut source = Source::from_bundle(&Bundle { name: RECIPE_FILE.to_owned(), options: String::new(), files })?;
    source.name.clone_from(&bundle.name);
    source.options = Recipe::from_toml(&bundle.options).unwrap_or_default();
    Ok(source)
}

/// A generator that can measure, draw and save the run's maps, with no constraint compiled.
fn without_solver(manifest: &Manifest, bundle: &Bundle, mut options: Options, refusal: Error) -> Result<Recorded> {
    let axes = manifest.axes();
    let wrap = manifest.identity.get("periodic").and_then(|text| text.parse::<Periodic>().ok());
    let grid = Grid::new(&manifest.size[..axes])?.wrapping(wrap.unwrap_or_default().0);

    options.retain(|key, _| MODEL_KEYS.contains(&key.as_str()));
    let (placeholder_source, placeholder) = placeholder_model(bundle, axes)?;
    let source = open(bundle, &options).unwrap_or(placeholder_source);
    let model = lenient_model(bundle, options);
    let tileset = tiles::stored_tileset(manifest, &source, model.as_ref().map(|model| &model.tileset))?;

    let model = model.filter(|model| model.rules.axes() == axes && tiles::is_numbered_alike(manifest, &model.tileset));
    let grid = grid.on(tileset.lattice);
    let has_rules = model.is_some();
    let model = Model { tileset, ..model.unwrap_or(placeholder) };
    let void = manifest.void_tile();
    Ok(Recorded { generator: Generator::without_solver(source, model, grid, void, refusal), has_rules })
}

/// The source's model, leaving out each option that the run's version ignored and this one refuses.
fn lenient_model(bundle: &Bundle, mut options: Options) -> Option<Model> {
    loop {
        let error = match open(bundle, &options).and_then(|source| Definition::read(&source)) {
            Ok(definition) => return Some(definition.model),
            Err(error) => error,
        };
        let key = error.blamed_key().0.first().filter(|key| *key != "source")?;
        options.shift_remove(key)?;
    }
}

/// A source of one tile, whose rules say nothing.
fn placeholder_model(bundle: &Bundle, axes: usize) -> Result<(Source, Model)> {
    let options = json!({ "axes": axes, "tiles": { "any": { "neighbours": ["any"] } } });
    let source = open(bundle, &options.as_object().cloned().unwrap_or_default())?;
    let model = Model::build(&source)?;
    Ok((source, model))
}

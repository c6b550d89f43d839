//! A source, opened: its recipe with the caller's options laid over it, and the files behind it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Recipe, samples};
use crate::base::files::{self, Files};
use crate::base::{Error, Result, shell};
use crate::recipe::{self};

/// How deeply recipes may be nested through `source`.
const MAX_NESTING: usize = 16;

/// A built-in dataset or a file, with options.
#[derive(Debug, Clone)]
pub struct Source {
    /// The name or path as it was given. Several samples have a description here, and their paths in `options`.
    pub name: String,
    /// The options that were given with it.
    pub options: Recipe,
    /// The options laid over the source's own. Its `source` is the tileset or each sample, if any.
    pub recipe: Recipe,
    /// What has been read for it.
    pub files: Files,
    /// The recipe files, outermost first.
    recipe_files: Vec<PathBuf>,
}

/// A source with all its files, which opens again on any machine.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bundle {
    /// [`Source::name`].
    pub name: String,
    /// [`Source::options`], as TOML.
    pub options: String,
    /// Each file's bytes, by the path under which it was read.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Source {
    /// A recipe that was made in code. Its paths are relative to the current folder.
    pub fn of_recipe(recipe: Recipe) -> Result<Self> {
        let (files, name) = (Files::default(), Path::new("recipe-in-code.toml"));
        files.insert(name, recipe.to_toml().into_bytes());
        Self::open_in(files, name, Recipe::default())
    }

    /// Opens a built-in dataset by name, or a recipe, tileset or sample by path.
    pub fn open(name: impl AsRef<Path>, options: Recipe) -> Result<Self> {
        Self::open_in(Files::default(), name.as_ref(), options)
    }

    /// Opens several samples, or folders of them, as one source. One name may be any source.
    pub fn open_all(files: Files, names: &[PathBuf], mut options: Recipe) -> Result<Self> {
        match names {
            [] => Err(Error::input("there is no source").help("name a dataset, a recipe or at least one sample")),
            [only] => Self::open_in(files, only, options),
            [first, others @ ..] => {
                options.source = names.iter().map(|name| recipe::resolve(Path::new(""), name)).collect();
                Self::open_in(files, Path::new(&format!("{} and {} more", first.display(), others.len())), options)
            }
        }
    }

    /// Opens a source through `files`, into which a caller may have put files that are on no disk. If the options
    /// name several samples, those are the source, and `name` only describes them.
    pub fn open_in(files: Files, name: &Path, options: Recipe) -> Result<Self> {
        files::check_name(name)?;
        if name.as_os_str().is_empty() {
            return Err(Error::input("the source's name is empty").help("name a dataset, a recipe or a sample"));
        }
        // The options may name files too.
        serde_json::to_value(&options).map_err(|error| Error::input(error).help("rename that file"))?;
        let mut paths = options.source.clone();
        if paths.len() < 2 {
            let path = recipe::resolve(Path::new(""), name);
            if files::extension(&path).is_empty() && !files.is_folder(&path) {
                let names = files::datasets::names();
                return Err(Error::unknown("dataset", &name.to_string_lossy(), names));
            }
            paths = vec![path];
        }
        let name = name.to_string_lossy().into_owned();
        let mut source = Self { name, recipe: options.clone(), options, files, recipe_files: Vec::new() };
        source.recipe.source.clear();
        while let [path] = &paths[..]
            && files::extension(path) == "toml"
        {
            if source.recipe_files.len() == MAX_NESTING {
                let error = Error::input(format!("recipes are nested more than {MAX_NESTING} deep"));
                return Err(
                    source.locate(error.at_key(&["source"]).help("see that no recipe names itself as its source"))
                );
            }
            let text = source.files.text(path)?;
            let mut below = Recipe::parse(path, &text)?;
            source.recipe_files.push(path.clone());
            paths = std::mem::take(&mut below.source);
            source.recipe = source.recipe.over(&below);
        }
        source.complete(paths)
    }

    /// Ends the opening, once the bottom of the recipes has been reached: the file of rules or the samples, if any.
    fn complete(mut self, paths: Vec<PathBuf>) -> Result<Self> {
        let known = Recipe::keys();
        if let Some(key) = std::mem::take(&mut self.recipe.clear).iter().find(|key| !known.contains(key)) {
            return Err(self.locate(Error::unknown("key", key, &known).at_key(&["clear"])));
        }
        // A level to start from may well be a sample too, which a mask or a guide is not.
        let level = self.recipe.refining.from.take();
        let others = self.recipe.input_paths().into_iter().map(|path| path.clone()).collect::<Vec<_>>();
        self.recipe.refining.from = level;
        self.recipe.source = samples::expand(&self.files, paths, &others).map_err(|error| self.locate(error))?;
        Ok(self)
    }

    /// The source with every file read so far. Take it once a [`Generator`](crate::Generator) is built.
    pub fn bundle(&self) -> Bundle {
        let files = self.files.contents().into_iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
        Bundle { name: self.name.clone(), options: self.options.to_toml(), files }
    }

    /// Opens a bundle, without touching the disk.
    pub fn from_bundle(bundle: &Bundle) -> Result<Self> {
        let files = Files::sealed(bundle.files.iter().map(|(path, bytes)| (path.clone(), bytes[..].into())));
        Self::open_in(files, Path::new(&bundle.name), Recipe::from_toml(&bundle.options)?)
    }

    /// The source and its options as words for a shell, to follow `wavemill COMMAND`. Options that
    /// have no flag are left out.
    pub fn arguments(&self) -> String {
        let mut words = match &self.options.source[..] {
            [] | [_] => vec![shell::path(&self.name)],
            several => several.iter().map(|path| shell::path(&path.to_string_lossy())).collect(),
        };
        words.extend(self.options.flags().iter().map(|word| shell::quoted(word)));
        words.join(" ")
    }

    /// Gives an error its place: the flag or recipe line of the key that it blames, or else the source.
    pub fn locate(&self, error: Error) -> Error {
        let (key, subject) = error.blamed_key();
        if let Some(option) = key.first().filter(|option| *option != "source" && self.options.sets(option)) {
            let flag = format!("--{option}");
            return error.in_place(flag);
        }
        let found = self.recipe_files.iter().find_map(|path| {
            let text = self.files.text(path).ok()?;
            Some((path, recipe::span_of(&text, key, subject)?, text))
        });
        match found {
            Some((path, span, text)) => error.at(path, &text, span),
            None => error.in_place(&self.name),
        }
    }
}

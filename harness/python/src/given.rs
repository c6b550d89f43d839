//! A source as Python gives it: a name, or a recipe and arrays that are on no disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use wavemill::import::array::{self, Array};
use wavemill::recipe::Keywords;
use wavemill::{Error, Files, Recipe, Result, Source};

use crate::level::tiles_of;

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
            let mut keys = Keywords::parse(text)?.within(&self.name);
            let recipe = keys.recipe()?;
            keys.finish()?;
            files.insert(&self.name, recipe.to_toml().into_bytes());
        }
        Source::open_in(files, &self.name, options)
    }
}

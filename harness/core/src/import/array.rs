//! Samples, masks and paint that a program holds in memory.
//!
//! Each is put among a source's [`Files`], so a run stores it and a cluster's workers get it like any other
//! input. Its file there says the size outright, and nothing about it is guessed.

use std::path::Path;

use image::RgbaImage;
use serde::{Deserialize, Serialize};
use wavemill_engine::{Map, TileId};

use crate::base::{Error, Files, Result};

/// The extension under which an [`Array`] is read.
pub const EXTENSION: &str = "array";

/// A box of tiles' names.
///
/// ```
/// use wavemill_core::import::array::Array;
/// use wavemill_core::{Files, Generator, Recipe, Source};
///
/// let names = vec!["sea".to_owned(), "land".to_owned()];
/// let sample = Array { names, size: [2, 2, 1], cells: vec![0, 1, 1, 0] };
/// let (files, name) = (Files::default(), "chequers.array".as_ref());
/// sample.insert(&files, name)?;
/// let source = Source::open_in(files, name, Recipe::from_toml("model = 'adjacent'")?)?;
/// let level = Generator::new(source)?.generate(0)?;
/// assert_ne!(level.map.tiles[0], level.map.tiles[1]);
/// # Ok::<(), wavemill_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Array {
    /// The tiles' names. In paint, `?` is a free cell; in a mask, `0` lies outside.
    pub names: Vec<String>,
    /// The width, the height and the number of layers.
    pub size: [usize; 3],
    /// Each cell's index into `names`, row by row.
    pub cells: Vec<TileId>,
}

impl Array {
    /// Makes it the content of `path`, which must end in `.array`.
    pub fn insert(&self, files: &Files, path: &Path) -> Result<()> {
        self.validate().map_err(|error| error.in_file(path))?;
        files.insert(path, serde_json::to_vec(self).map_err(Error::input)?);
        Ok(())
    }

    /// The names that are used, in reading order as a file's would be, and the map of them.
    pub(super) fn read(files: &Files, path: &Path) -> Result<(Vec<String>, Map)> {
        let array: Self = serde_json::from_slice(&files.bytes(path)?).map_err(Error::input)?;
        array.validate()?;
        let mut names = indexmap::IndexSet::new();
        let mut ids = vec![None; array.names.len()];
        let mut tiles = array.cells;
        for tile in &mut tiles {
            let index = usize::from(*tile);
            *tile = *ids[index].get_or_insert_with(|| names.insert_full(array.names[index].clone()).0 as TileId);
        }
        Ok((names.into_iter().collect(), Map { size: array.size, tiles }))
    }

    fn validate(&self) -> Result<()> {
        let wanted = self.size.into_iter().fold(1, usize::saturating_mul);
        if wanted == 0 || wanted != self.cells.len() {
            let error = Error::input(format!("{} cells do not make a box of {:?}", self.cells.len(), self.size));
            return Err(error.help("give it at least one cell, and as many as its sides multiply to"));
        }
        if let Some(cell) = self.cells.iter().find(|&&cell| usize::from(cell) >= self.names.len()) {
            return Err(Error::input(format!("a cell holds {cell}, which has no name")).help("name every tile"));
        }
        let is_odd = |name: &&String| {
            *name != " " && (name.is_empty() || name.trim() != *name || name.contains(char::is_control))
        };
        if let Some(name) = self.names.iter().find(is_odd) {
            let error = Error::input(format!("{name:?} cannot name a tile"));
            return Err(error.help("use a name with no space at its ends, and no control character"));
        }
        Ok(())
    }
}

/// Makes a picture the content of `path`, which must end in `.png`.
pub fn insert_picture(files: &Files, path: &Path, picture: &RgbaImage) -> Result<()> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).map_err(Error::input)?;
    files.insert(path, bytes.into_inner());
    Ok(())
}

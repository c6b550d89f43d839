//! Several samples over one set of tiles.

use std::path::Path;

use wavemill_engine::{Map, TileId};

use super::{Sample, read};
use crate::base::{Error, Result};
use crate::recipe::{Learning, Source};
use crate::tiles::{Art, Native, Tile, Tileset};

/// The most cells in several samples together.
const MAX_CELLS: usize = 1 << 24;

/// The maps that one model learns from. What suits the first, such as its size, is taken for all.
#[derive(Debug, Clone)]
pub struct Samples {
    /// The tiles that they hold.
    pub tileset: Tileset,
    /// A map for each path of the recipe's `source`.
    pub maps: Vec<Map>,
    /// 1, 2 or 3.
    pub axes: usize,
    /// [`Sample::defaults`].
    pub defaults: Learning,
    /// The size of a map when none is asked for.
    pub default_size: [usize; 3],
}

impl From<Sample> for Samples {
    fn from(Sample { tileset, map, axes, defaults, default_size }: Sample) -> Self {
        Self { tileset, maps: vec![map], axes, defaults, default_size }
    }
}

/// Reads the samples that a source names. It must name at least one.
pub fn read_all(source: &Source) -> Result<Samples> {
    let paths = &source.recipe.source;
    #[cfg(feature = "tiled")]
    if paths.iter().any(|path| super::tiled::is_map(path)) {
        if let Some(other) = paths.iter().find(|path| !super::tiled::is_map(path)) {
            return Err(another_kind(other, paths.iter().find(|path| super::tiled::is_map(path)).unwrap_or(other)));
        }
        return super::tiled::read(source, paths);
    }
    let (first, others) = paths.split_first().ok_or_else(|| Error::input("there is no sample"))?;
    let mut all = Samples::from(read(source, first)?);
    for path in others {
        let sample = read(source, path)?;
        if !is_same_kind(&all.tileset.native, &sample.tileset.native) {
            return Err(another_kind(path, first));
        } else if sample.tileset.lattice != all.tileset.lattice {
            let error = Error::input(format!("this sample is not staggered as {} is", first.display()));
            return Err(error.in_file(path).help("set in the same rows of both"));
        } else if sample.axes != all.axes {
            let message = format!("this sample is {}D, and {} is {}D", sample.axes, first.display(), all.axes);
            return Err(Error::input(message).in_file(path).help("leave one of them out"));
        }
        all.add(sample).map_err(|error| error.in_file(path))?;
        check_cells(&all.maps, path)?;
    }
    Ok(all)
}

/// Refuses the last of several maps, from `path`, if it takes them past the limit.
pub(super) fn check_cells(maps: &[Map], path: &Path) -> Result<()> {
    if maps.len() > 1 && maps.iter().map(|map| map.tiles.len()).sum::<usize>() > MAX_CELLS {
        let error = Error::input(format!("with this one the samples are past the limit of {MAX_CELLS} cells"));
        return Err(error.in_file(path).help("learn from fewer, or crop them"));
    }
    Ok(())
}

fn another_kind(path: &Path, first: &Path) -> Error {
    let error =
        Error::input(format!("this is another kind of sample than {}, so they share no tiles", first.display()));
    error.in_file(path).help("give samples of one kind, or set these side by side with `wavemill compare`")
}

fn is_same_kind(a: &Native, b: &Native) -> bool {
    use Native::{Csv, Melody, Picture, Pixels, Text, Voxels};
    matches!(
        (a, b),
        (Text | Csv, Text | Csv)
            | (Pixels, Pixels)
            | (Picture, Picture)
            | (Voxels(_), Voxels(_))
            | (Melody(_), Melody(_))
    )
}

impl Samples {
    /// Adds a sample, whose tiles are ours where their names are.
    fn add(&mut self, sample: Sample) -> Result<()> {
        let Sample { tileset: theirs, mut map, defaults, default_size, .. } = sample;
        let known = self.tileset.tiles.len();
        let mut ids = Vec::new();
        for tile in &theirs.tiles {
            ids.push(self.add_tile(tile, &theirs.native)?);
        }
        for tile in &mut map.tiles {
            *tile = ids[usize::from(*tile)];
        }
        match (&mut self.tileset.native, &theirs.native) {
            (Native::Voxels(slots), Native::Voxels(their_slots)) => {
                let added = ids.iter().zip(their_slots.iter()).filter(|&(&id, _)| usize::from(id) >= known);
                *slots = slots.iter().copied().chain(added.map(|(_, &slot)| slot)).collect();
            }
            // Only CSV can hold names of any length.
            (native, Native::Csv) => *native = Native::Csv,
            (Native::Text, _) => self.tileset.complete_glyphs(),
            _ => {}
        }
        if defaults.ground != self.defaults.ground {
            self.defaults.ground = None;
        }
        self.default_size[2] = self.default_size[2].max(default_size[2]);
        self.maps.push(map);
        Ok(())
    }

    fn add_tile(&mut self, tile: &Tile, native: &Native) -> Result<TileId> {
        let is_new = self.tileset.id(&tile.name).is_none();
        let id = self.tileset.intern(&tile.name)?;
        let ours = &mut self.tileset[id];
        // A name alone gets its colour and its glyph by its number, which has changed.
        let is_name_alone = matches!(native, Native::Text | Native::Csv) && matches!(tile.art, Art::None);
        if is_new && !is_name_alone {
            *ours = Tile { mirrors: [id; 2], ..tile.clone() };
        }
        for group in &tile.groups {
            if !ours.groups.contains(group) {
                ours.groups.push(group.clone());
            }
        }
        Ok(id)
    }
}

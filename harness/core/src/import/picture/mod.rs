//! A PNG as a source: a texture of pixels or, cut into tiles, a level or a sheet.

mod cut;
mod detect;
mod kind;

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use xxhash_rust::xxh3::xxh3_64;

pub use self::cut::Cut;
use self::detect::Tiling;
pub use self::kind::is_blank;
use super::{Sample, grid, level_model, png, sample};
use crate::base::{Error, Result, files};
use crate::recipe::{PictureKind, Pixels, Source};
use crate::tiles::{Art, Colour, Native, Tileset};

/// The tile size of a texture.
const ONE_PIXEL: Pixels = Pixels([1; 2]);

/// Whether the file is a picture that the options cut into tiles.
pub fn is_cut(source: &Source, path: &Path) -> bool {
    files::extension(path) == "png" && source.recipe.pictures.tile_size.is_some_and(|size| size != ONE_PIXEL)
}

/// Reads a PNG as a sample.
pub(super) fn read(source: &Source, path: &Path) -> Result<Sample> {
    if !is_cut(source, path) {
        check_texture(source, path)?;
        return sample::read(source, path);
    }
    match open(source, path)? {
        (PictureKind::Level, cut) => level(source, cut),
        (PictureKind::Sheet, _) => {
            let error = Error::input("it is a sheet of tiles, which shows no level to learn from");
            Err(error.help("give it as the only source, or add --picture level if it is a screenshot"))
        }
    }
}

/// Cuts a picture of which [`is_cut`] holds, and says what it shows.
pub fn open(source: &Source, path: &Path) -> Result<(PictureKind, Cut)> {
    let options = &source.recipe.pictures;
    let size = options.tile_size.unwrap_or(ONE_PIXEL);
    if size.0.contains(&0) {
        let error = Error::input("a tile cannot be 0 pixels wide or high").at_key(&["tile-size"]);
        return Err(source.locate(error.help("give a tile's side in pixels, such as 16")));
    }
    let image = png::image(&source.files, path)?;
    let cut = cut::cut(&image, size, options).map_err(|error| match detect::tiling(&image) {
        Some(tiling) if !is_asked(source, tiling) => error.help(format!("its tiles repeat with {tiling}")),
        _ => error,
    });
    let cut = cut.map_err(|error| error.in_file(path))?;
    if cut.tiles.iter().all(is_blank) {
        let error = Error::input("every pixel of its tiles is transparent").in_file(path);
        return Err(error.help("save it again with its layers shown"));
    }
    if let Some(kind) = options.picture {
        return Ok((kind, cut));
    }
    let kind = kind::judge(&cut);
    // Cut along the wrong grid, a screenshot has few repeats, and looks like a sheet.
    if !matches!(kind, Ok(PictureKind::Level))
        && let Some(tiling) = detect::tiling(&image).filter(|&tiling| !tiling.is_enlargement && !fits(source, tiling))
    {
        let error = Error::input(format!("few of its tiles repeat when it is cut so, but they do with {tiling}"));
        return Err(error.in_file(path).help("use that, or add --picture sheet or --picture level to cut it as it is"));
    }
    Ok((kind.map_err(|error| error.in_file(path))?, cut))
}

/// The distance from one tile to the next, and where the first begins, across and down.
fn asked_grid(source: &Source) -> [(usize, usize); 2] {
    let options = &source.recipe.pictures;
    let [size, spacing, margin] =
        [options.tile_size, options.tile_spacing, options.tile_margin].map(|pixels| pixels.unwrap_or_default().0);
    [0, 1].map(|axis| ((size[axis] + spacing[axis]) as usize, margin[axis] as usize))
}

fn is_asked(source: &Source, tiling: Tiling) -> bool {
    let offsets = tiling.offset.map(|offset| (tiling.side, offset));
    asked_grid(source) == offsets && source.recipe.pictures.tile_margin.is_some()
}

/// Whether the options cut along lines of this grid. The tiles of a sheet may share their quarters.
fn fits(source: &Source, tiling: Tiling) -> bool {
    let has_spacing = source.recipe.pictures.tile_spacing.is_some();
    asked_grid(source).into_iter().zip(tiling.offset).all(|((step, margin), offset)| {
        step.is_multiple_of(tiling.side) && (has_spacing || margin % tiling.side == offset)
    })
}

/// Refuses a picture whose pixels are plainly not its tiles, since windows of them would give noise.
fn check_texture(source: &Source, path: &Path) -> Result<()> {
    if source.recipe.pictures.tile_size.is_some() {
        return Ok(());
    }
    // The header alone decides, since decoding so large a picture may take more memory than there is.
    grid::check_pixels(png::dimensions(&source.files, path)?).map_err(|error| {
        error.in_file(path).help("use a part of it or, if it is made of tiles, give their side with --tile-size")
    })?;
    let Some(tiling) = detect::tiling(&png::image(&source.files, path)?) else { return Ok(()) };
    let side = tiling.side;
    if source.recipe.learning.pattern_size.is_some_and(|pattern| pattern > side) {
        return Ok(());
    }
    let message = match tiling.is_enlargement {
        true => format!("the picture is enlarged: it is made of squares of {side}×{side} pixels"),
        false => format!("the picture is made of tiles of {side}×{side} pixels"),
    };
    Err(Error::input(message)
        .help(format!("add {tiling} to learn from those, or --tile-size 1 to learn from its pixels")))
}

/// A screenshot as a sample.
pub fn level(source: &Source, Cut { tiles, map }: Cut) -> Result<Sample> {
    if source.recipe.learning.symmetry.is_some_and(|symmetry| symmetry > 1) && !tiles.iter().all(kind::is_flat) {
        let error = Error::input("a screenshot cannot be turned or mirrored: its tiles would face the wrong way");
        return Err(source.locate(error.at_key(&["symmetry"]).help("leave `symmetry` out")));
    }
    let mut tileset = Tileset::new(Native::Picture);
    for tile in tiles {
        let id = tileset.intern(&name(&tile, &tileset))?;
        tileset[id].set_art(Art::Image(Arc::new(tile)));
    }
    let defaults = level_model::defaults(std::slice::from_ref(&map));
    Ok(Sample { tileset, default_size: map.size, map, axes: 2, defaults })
}

/// A tile is named for its pixels, so it has the same name in any picture: by its colour if it has only one.
fn name(tile: &RgbaImage, known: &Tileset) -> String {
    if kind::is_flat(tile) {
        return Colour(tile[(0, 0)].0).to_string();
    }
    let hash = xxh3_64(tile);
    let short = format!("t{:08x}", hash >> 32);
    if known.id(&short).is_none() { short } else { format!("t{hash:016x}") }
}

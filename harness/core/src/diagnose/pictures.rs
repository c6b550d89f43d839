//! Pictures for a diagnosis: labelled tiles and patterns, and a partial map with its dead cell.

use std::borrow::Cow;

use image::{Rgba, RgbaImage, imageops};
use wavemill_engine::{Map, TileId};

use crate::analysis::faults::attempts::Attempts;
use crate::analysis::faults::words;
use crate::base::Result;
use crate::base::text::number;
use crate::model::Model;
use crate::render::animation::{Canvas, View};
use crate::render::picture;
use crate::render::sheet::sheet;
use crate::tiles::{Art, Level, Tile, Tileset};

/// The colour that marks a dead cell.
pub const RED: Rgba<u8> = Rgba([224, 32, 48, 255]);
/// The most tiles or patterns on a sheet.
const MAX_ON_SHEET: usize = 600;
/// The longest side of a partial map, and of a close-up, in pixels.
pub const MAP_SIDE: u32 = 512;
const CLOSE_SIDE: u32 = 280;
/// The cells across a close-up, besides those that a pattern covers.
const CLOSE_CELLS: usize = 6;

/// The tiles, with those whose art cannot be read drawn in their colour.
pub fn drawable(tileset: &Tileset) -> Cow<'_, Tileset> {
    let mut tileset = Cow::Borrowed(tileset);
    for at in 0..tileset.tiles.len() {
        if matches!(tileset.tiles[at].art, Art::Unreadable(_)) {
            tileset.to_mut().tiles[at].art = Art::None;
        }
    }
    tileset
}

/// Pictures, each with its label.
pub type Labelled = Vec<(String, RgbaImage)>;

fn labelled(tileset: &Tileset, maps: Vec<(String, Map)>) -> Result<Labelled> {
    let tileset = drawable(tileset);
    // Drawing a map prepares every tile's sprite, so flat ones share that work.
    let is_flat = maps.iter().all(|(_, map)| picture::is_flat(&tileset, map.size));
    let (width, height) = picture::cell_size(&tileset, 1);
    let sprites = picture::sprites(&tileset, (width, height))?;
    let draw = |map: Map| {
        if !is_flat {
            return picture::draw(&Level { map, ..Level::default() }, &tileset);
        }
        let mut image = picture::canvas(map.size[0] as u64 * u64::from(width), map.size[1] as u64 * u64::from(height))?;
        for (at, &tile) in map.positions().zip(&map.tiles) {
            imageops::replace(
                &mut image,
                &sprites[usize::from(tile)],
                at[0] as i64 * i64::from(width),
                at[1] as i64 * i64::from(height),
            );
        }
        Ok(image)
    };
    maps.into_iter().map(|(label, map)| Ok((label, draw(map)?))).collect()
}

/// The first tiles, each with its name and glyph.
pub fn tiles(model: &Model) -> Result<Labelled> {
    let entry = |(id, tile): (TileId, &Tile)| {
        (format!("{}\n{}", words::plain(&tile.name), tile.glyph), Map { size: [1; 3], tiles: vec![id] })
    };
    labelled(&model.tileset, model.tileset.iter().take(MAX_ON_SHEET).map(entry).collect())
}

/// The heaviest patterns, each with its weight.
pub fn patterns(model: &Model) -> Result<Labelled> {
    let (rules, mut values) = (&model.rules, Vec::from_iter(0..model.rules.values()));
    values.sort_by(|&a, &b| rules.weights()[b].total_cmp(&rules.weights()[a]));
    let entry = |&value: &usize| {
        (
            format!("x{}", number(rules.weights()[value])),
            Map { size: rules.footprint(), tiles: rules.tiles_of(value).to_vec() },
        )
    };
    labelled(&model.tileset, values.iter().take(MAX_ON_SHEET).map(entry).collect())
}

/// The partial map and a close-up, side by side.
pub fn scene(stopped: &Attempts<'_>, seed: u64, dead: usize) -> Result<RgbaImage> {
    let grid = *stopped.solver.wave().grid();
    let whole = partial(stopped, View::within(grid, [MAP_SIDE as usize; 2]), dead, MAP_SIDE)?;
    let close = close_up(stopped, dead)?;
    let panels = [(format!("seed {seed}"), whole), (format!("the dead cell, {}", words::cell(&grid, dead)), close)];
    // A sheet gives each picture the same room, so each is put on one of its own.
    let [whole, close] = panels.map(|panel| sheet(&[panel]));
    let (whole, close) = (whole?, close?);
    let mut both = RgbaImage::from_pixel(
        whole.width() + close.width(),
        whole.height().max(close.height()),
        *whole.get_pixel(0, 0),
    );
    imageops::replace(&mut both, &whole, 0, 0);
    imageops::replace(&mut both, &close, whole.width().into(), 0);
    Ok(both)
}

/// The cells round a dead one.
pub fn close_up(stopped: &Attempts<'_>, dead: usize) -> Result<RgbaImage> {
    let wave = stopped.solver.wave();
    let [width, height, _] = wave.rules().footprint().map(|side| CLOSE_CELLS + 2 * side - 1);
    partial(stopped, View::around(*wave.grid(), dead, [width, height]), dead, CLOSE_SIDE)
}

/// A view of the wave, about `side` pixels long, with a frame round the tiles of the dead cell.
fn partial(stopped: &Attempts<'_>, view: View, dead: usize, side: u32) -> Result<RgbaImage> {
    let (tileset, wave) = (drawable(&stopped.request.model.tileset), stopped.solver.wave());
    let (width, height) = picture::cell_size(&tileset, 1);
    let grow = (side / (view.size[0] as u32 * width).max(view.size[1] as u32 * height)).max(1);
    let mut canvas = Canvas::new(&tileset, view, (grow * width, grow * height), side)?;
    canvas.draw_wave(wave);

    let (corner, cell) = (canvas.corner(canvas.view.cell(dead)), [canvas.cell.0, canvas.cell.1].map(i64::from));
    let span = |axis: usize| {
        let (start, length) = (corner[axis], wave.rules().footprint()[axis] as i64 * cell[axis]);
        // On a large map the frame is wider than the cell, or it would not be seen.
        let margin = 2 + (12 - length).max(0) / 2;
        start - margin..start + length + margin
    };
    let (across, down) = (span(0), span(1));
    let is_rim = |at: i64, span: &std::ops::Range<i64>| at < span.start + 3 || at >= span.end - 3;
    for (x, y) in down.clone().flat_map(|y| across.clone().map(move |x| (x, y))) {
        if let Some(pixel) =
            canvas.picture.get_pixel_mut_checked(x as u32, y as u32).filter(|_| is_rim(x, &across) || is_rim(y, &down))
        {
            *pixel = RED;
        }
    }
    Ok(canvas.picture)
}

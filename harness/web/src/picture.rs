//! Pictures for a `<canvas>`: of levels, of tiles, and of a job's cells.

use image::RgbaImage;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wavemill_core::diagnose::pictures::drawable;
use wavemill_core::engine::Map;
use wavemill_core::render::animation::{Canvas, View};
use wavemill_core::render::picture;
use wavemill_core::{Generator, Level, Result, Tileset};

use crate::convert::{JsResult, to_js};

/// The longest side of a picture of cells, in pixels, and in cells.
const MAX_SIDE: u32 = 1536;
const MAX_CELLS: usize = 768;

#[derive(Serialize)]
pub struct Picture<'a> {
    width: u32,
    height: u32,
    #[serde(with = "serde_bytes")]
    data: &'a [u8],
}

impl<'a> Picture<'a> {
    pub fn of(image: &'a RgbaImage) -> Self {
        Self { width: image.width(), height: image.height(), data: image }
    }
}

/// A canvas for all of a generator's cells.
pub fn canvas(generator: &Generator) -> Result<Canvas> {
    let (tileset, grid) = (drawable(generator.tileset()), *generator.grid());
    let cell = picture::cell_size(&tileset, grid.sites());
    Ok(Canvas::new(&tileset, View::within(grid, [MAX_CELLS; 2]), cell, MAX_SIDE)?.darkening_blends())
}

/// `CellLayout` in `package/types.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CellLayout {
    width: u32,
    height: u32,
    columns: usize,
    rows: usize,
    cell_size: (u32, u32),
}

pub fn layout(canvas: &Canvas) -> JsResult<JsValue> {
    let [columns, rows] = canvas.view.size;
    let (width, height) = canvas.picture.dimensions();
    to_js(&CellLayout { width, height, columns, rows, cell_size: canvas.cell })
}

/// For each cell of the canvas: its site, or -1 in a gap, and its left and top in pixels.
pub fn cells(canvas: &Canvas) -> Vec<i32> {
    let mut numbers = Vec::new();
    for [x, y] in canvas.cells() {
        numbers.push(canvas.view.site(x, y).map_or(-1, |site| site as i32));
        numbers.extend(canvas.corner([x, y]).map(|at| at as i32));
    }
    numbers
}

/// Each tile by itself.
pub fn tiles(tileset: &Tileset) -> Result<Vec<RgbaImage>> {
    let tileset = drawable(tileset);
    if picture::is_flat(&tileset, [1; 3]) || tileset.native.score().is_some() {
        return picture::sprites(&tileset, picture::cell_size(&tileset, 1));
    }
    let alone = |tile| Level { map: Map { size: [1; 3], tiles: vec![tile] }, ..Level::default() };
    tileset.iter().map(|(tile, _)| picture::draw(&alone(tile), &tileset)).collect()
}

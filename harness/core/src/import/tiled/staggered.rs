//! What is particular to hexagonal and staggered maps.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use wavemill_engine::Stagger;

use super::origin::Origin;
use crate::base::Result;
use crate::tiles::honeycomb::Honeycomb;
use crate::tiles::tiled::sprite::Sprite;
use crate::tiles::tiled::{Element, Gid};

/// Reads how a `<map>` is staggered.
pub fn honeycomb(origin: &Origin, map: &Element) -> Result<Honeycomb> {
    let choose = |key: &str, [usual, other]: [&str; 2]| match map.get(key).unwrap_or(usual) {
        word if word == usual || word == other => Ok(word == other),
        word => {
            Err(origin.blame(map, format!("`{key}` cannot be `{word:.40}`")).help(format!("write {usual} or {other}")))
        }
    };
    let odd = if choose("staggeraxis", ["y", "x"])? { Stagger::OddColumns } else { Stagger::OddRows };
    let stagger = if choose("staggerindex", ["odd", "even"])? { odd.other() } else { odd };
    // Tiled rounds both sides down to even numbers.
    let cell = origin.tile_size(map)?.map(|side| side & !1);
    let side =
        if map.string("orientation") == "hexagonal" { origin.number(map, "hexsidelength", Some(0))? } else { 0 };
    if cell.contains(&0) || side > cell[stagger.axis()] + 1 {
        let error = origin.blame(map, format!("cells of {}×{} pixels cannot have sides of {side}", cell[0], cell[1]));
        return Err(error.help("make the tiles at least 2×2, and `hexsidelength` no longer than they are"));
    }
    Ok(Honeycomb { stagger, cell, side })
}

/// Restates the stagger of an infinite map, whose first drawn cell, at `corner`, is now at 0,0.
pub fn crop(map: &mut Element, honeycomb: &mut Honeycomb, corner: [i64; 2]) {
    if corner[honeycomb.stagger.axis()] % 2 != 0 {
        honeycomb.stagger = honeycomb.stagger.other();
        map.set("staggerindex", if honeycomb.stagger.is_moved(0) { "even" } else { "odd" });
    }
}

/// A hexagon's sprite, turned about its middle as the gid says.
pub fn turned(upright: Sprite, gid: Gid) -> Sprite {
    let sixths = u8::from(gid.has(Gid::DIAGONAL)) + 2 * u8::from(gid.has(Gid::TURNED));
    if sixths == 0 {
        return upright;
    }
    let (sin, cos) = libm::sincos(f64::from(sixths) * std::f64::consts::FRAC_PI_3);
    let [width, height] = upright.size().map(|side| side as f64);
    let reach = [width * cos.abs() + height * sin, width * sin + height * cos.abs()];
    let margin = [reach[0] - width, reach[1] - height].map(|growth| (growth / 2.0).ceil());
    let pixels = upright.sheet.as_chunks::<4>().0;
    let image = RgbaImage::from_fn((width + 2.0 * margin[0]) as u32, (height + 2.0 * margin[1]) as u32, |x, y| {
        let x = f64::from(x) + 0.5 - margin[0] - width / 2.0;
        let y = f64::from(y) + 0.5 - margin[1] - height / 2.0;
        let (column, row) = (x * cos + y * sin + width / 2.0, y * cos - x * sin + height / 2.0);
        if !(0.0..width).contains(&column) || !(0.0..height).contains(&row) {
            return Rgba([0; 4]);
        }
        Rgba(pixels[(upright.columns[column as usize] + upright.rows[row as usize]) as usize])
    });
    Sprite { shift: [0, 1].map(|axis| upright.shift[axis] - margin[axis] as i64), ..Sprite::whole(Arc::new(image)) }
}

//! Which marks of a mask lie inside the map.

use std::path::Path;

use unicode_segmentation::UnicodeSegmentation;
use wavemill_engine::Map;

use crate::base::{Error, Result};
use crate::import::grid::{NameGrid, Role, number};
use crate::tiles::{Colour, Native};

/// From this level a channel counts as opaque, or as light.
const HALF: u8 = 128;
/// Below this level in every channel a pixel is black.
const BLACK: u8 = 32;

/// The mask as a map of 1 inside and 0 outside.
pub fn inside(drawn: NameGrid, path: &Path) -> Result<Map> {
    let inside = match drawn.format {
        Native::Pixels => inside_colours(&drawn)?,
        _ => inside_names(&drawn, path)?,
    };
    if inside.len() > 1 && !inside.contains(&false) {
        let (first, second) = (&drawn.names[0], &drawn.names[1]);
        let error = Error::input(format!("no mark means outside: `{first}` and `{second}` are both inside the map"));
        let help = "draw the outside with `.` or `0`, or in a PNG leave it transparent or black";
        return Err(error.in_file(path).help(help));
    }
    let mut map = drawn.map;
    for mark in &mut map.tiles {
        *mark = inside[usize::from(*mark)].into();
    }
    Ok(map)
}

fn inside_names(drawn: &NameGrid, path: &Path) -> Result<Vec<bool>> {
    // Where -1 is the empty cell, as in a level that a game saved, 0 is a tile like any other.
    let has_minus_one = drawn.names.iter().any(|name| number(name) == Some(-1.0));
    let is_inside = |name: &String| match name.trim() {
        "" => false,
        name if number(name) == Some(0.0) => has_minus_one,
        name => !Role::Mask.spells_blank(name),
    };
    let inside: Vec<bool> = drawn.names.iter().map(is_inside).collect();
    if let Some(index) = stray_mark(drawn, &inside) {
        let error = Error::input(format!("`{}` is unlike the other marks of this mask", drawn.names[index]));
        let help = "if it is a title or a note, remove its line; else write `1` inside the map and `0` outside";
        return Err(error.in_place(drawn.first_place(index, path)).help(help));
    }
    Ok(inside)
}

/// A mark that would count as inside, but is more likely a title, a note or a slip: a word among
/// numbers or single characters, or one that stands just once, in the first or the last row.
fn stray_mark(drawn: &NameGrid, inside: &[bool]) -> Option<usize> {
    let is_word = |name: &str| {
        name.graphemes(true).nth(1).is_some() && number(name).is_none() && !name.eq_ignore_ascii_case("true")
    };
    let marks = || (0..inside.len()).filter(|&index| inside[index]);
    let mut words = marks().filter(|&index| is_word(&drawn.names[index]));
    if marks().any(|index| !is_word(&drawn.names[index])) {
        return words.next();
    }
    let Map { size: [width, ..], tiles } = &drawn.map;
    let counts = count_names(drawn, |_| true);
    let ends = || tiles[..*width].iter().chain(&tiles[tiles.len() - width..]).map(|&id| usize::from(id));
    if counts.iter().zip(inside).any(|(&count, &inside)| inside && count > 1) {
        return ends().find(|&index| inside[index] && counts[index] == 1);
    }
    None
}

/// Transparency marks the outside. So does darkness, where the background is black more than clear.
fn inside_colours(drawn: &NameGrid) -> Result<Vec<bool>> {
    let colours = drawn.names.iter().map(|name| name.parse().map_err(Error::input)).collect::<Result<Vec<Colour>>>()?;
    let is_clear = |colour: &Colour| colour.0[3] < HALF;
    let is_below = |colour: &Colour, level: u8| colour.0[..3].iter().all(|&channel| channel < level);
    let is_light = |colour: &Colour| !is_clear(colour) && !is_below(colour, HALF);
    let is_black = |colour: &Colour| !is_clear(colour) && is_below(colour, BLACK);

    let [width, height, _] = drawn.map.size;
    let on_rim = count_names(drawn, |[x, y, _]| x == 0 || y == 0 || x + 1 == width || y + 1 == height);
    let in_all = count_names(drawn, |_| true);
    // The rim decides, and the whole picture where the rim does not.
    let extent = |is_kind: &dyn Fn(&Colour) -> bool| {
        let of_kind = || (0..colours.len()).filter(|&index| is_kind(&colours[index]));
        [&on_rim, &in_all].map(|counts| of_kind().map(|index| counts[index]).sum::<usize>())
    };
    let dark_is_outside =
        !colours.iter().any(is_clear) || colours.iter().any(is_light) && extent(&is_black) > extent(&is_clear);
    Ok(colours.iter().map(|colour| if dark_is_outside { is_light(colour) } else { !is_clear(colour) }).collect())
}

/// How many of the cells that `is_counted` picks hold each name.
fn count_names(drawn: &NameGrid, is_counted: impl Fn([usize; 3]) -> bool) -> Vec<usize> {
    let mut counts = vec![0; drawn.names.len()];
    for (at, &id) in drawn.map.positions().zip(&drawn.map.tiles) {
        counts[usize::from(id)] += usize::from(is_counted(at));
    }
    counts
}

//! Showing a level's markers on its picture and in the terminal.

use image::{Rgba, RgbaImage};
use indexmap::IndexMap;

use crate::tiles::honeycomb::Honeycomb;
use crate::tiles::level::{GOAL, KEY, LOCK, START, lock_number};
use crate::tiles::{Level, Tileset};

const OUTLINE: Rgba<u8> = Rgba([20, 16, 28, 255]);
const START_COLOUR: [u8; 4] = [60, 230, 110, 255];
const GOAL_COLOUR: [u8; 4] = [255, 70, 70, 255];
/// The colours of other names, in the order in which they first appear.
const COLOURS: [[u8; 4]; 6] = [
    [255, 210, 40, 255],
    [214, 120, 255, 255],
    [70, 220, 255, 255],
    [255, 150, 50, 255],
    [255, 150, 200, 255],
    [255, 255, 255, 255],
];

/// How the markers of one name look.
pub struct Look {
    pub colour: [u8; 4],
    /// A character that no tile and no other name has.
    pub glyph: char,
}

/// The look of each name on the level, in the order in which they first appear.
pub fn looks<'a>(level: &'a Level, tileset: &Tileset) -> IndexMap<&'a str, Look> {
    let mut looks = IndexMap::<&str, Look>::new();
    let mut colours = COLOURS.into_iter().cycle();
    for name in level.markers.iter().map(|marker| marker.name.as_str()) {
        if !looks.contains_key(name) {
            let key = lock_number(name).and_then(|(_, number)| looks.get(format!("{KEY}{number}").as_str()));
            let colour = match (name, key) {
                (START, _) => START_COLOUR,
                (GOAL, _) => GOAL_COLOUR,
                (_, Some(key)) => key.colour,
                _ => colours.next().unwrap_or_default(),
            };
            let letters = name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase());
            let is_free = |glyph: &char| {
                let by_tile = tileset.tiles.iter().any(|tile| tile.glyph.chars().eq([*glyph]));
                !by_tile && looks.values().all(|look| look.glyph != *glyph)
            };
            let glyph = lock_letter(name)
                .into_iter()
                .chain(letters)
                .chain("@$&%!*^<>".chars())
                .chain('α'..='ω')
                .find(is_free)
                .unwrap_or('?');
            looks.insert(name, Look { colour, glyph });
        }
    }
    looks
}

/// `a` for the first key and `A` for its lock, and so on.
fn lock_letter(name: &str) -> Option<char> {
    let (kind, number) = lock_number(name)?;
    let letter = ('a'..='z').nth(number as usize - 1)?;
    Some(if kind == LOCK { letter.to_ascii_uppercase() } else { letter })
}

/// Draws the markers on a picture of a flat map.
pub fn draw(level: &Level, picture: &mut RgbaImage) {
    let [width, height] = [picture.width(), picture.height()].map(i64::from);
    let [across, down] = [width / level.map.size[0] as i64, height / level.map.size[1] as i64];
    let side = across.min(down).max(1);
    let corner = |[x, y, _]: [usize; 3]| [x as i64 * across + (across - side) / 2, y as i64 * down + (down - side) / 2];
    draw_discs(level, picture, side, corner);
}

/// Draws the markers on a picture of hexagons, whose map begins at the pixel `origin`.
pub fn draw_hexagons(level: &Level, picture: &mut RgbaImage, honeycomb: Honeycomb, origin: [f64; 2]) {
    let side = i64::from(honeycomb.cell[0].min(honeycomb.cell[1])) * 7 / 8;
    let corner = |position| [0, 1].map(|axis| (origin[axis] + honeycomb.centre(position)[axis]) as i64 - side / 2);
    draw_discs(level, picture, side, corner);
}

/// Draws the markers on an isometric picture, in front of all else. `floor` gives the pixel at the
/// middle of a cell's floor.
pub fn draw_isometric(level: &Level, picture: &mut RgbaImage, floor: impl Fn([usize; 3]) -> [i64; 2]) {
    let side = (floor([1, 0, 0])[0] - floor([0; 3])[0]).abs().clamp(6, 24);
    draw_discs(level, picture, side, |position| [floor(position)[0] - side / 2, floor(position)[1] - side]);
}

/// Draws each marker in a square of `side` pixels: a disc, or for a lock a square, with an outline and a letter, as room allows.
fn draw_discs(level: &Level, picture: &mut RgbaImage, side: i64, corner: impl Fn([usize; 3]) -> [i64; 2]) {
    // On a picture no tile's character is in the way.
    let looks = looks(level, &Tileset::default());
    let inner = if side < 5 { side } else { side - 2 * (side / 16).max(1) };
    for marker in &level.markers {
        let (look, [left, top]) = (&looks[marker.name.as_str()], corner(marker.position));
        let letter = font8x8::legacy::BASIC_LEGACY.get(look.glyph as usize).filter(|_| side >= 12);
        let is_lock = matches!(lock_number(&marker.name), Some((LOCK, _)));
        let is_ink = |x: i64, y: i64| {
            let scale = (side / 14).max(1);
            let [x, y] = [x, y].map(|at| (at - (side + 1 - 7 * scale) / 2).div_euclid(scale) as usize);
            x < 8 && letter.and_then(|rows| rows.get(y)).is_some_and(|row| row >> x & 1 == 1)
        };
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let [across, down] = [x, y].map(|at| (2 * at + 1 - side).pow(2));
            let from_centre = if is_lock { across.max(down) } else { across + down };
            let pixel = picture.get_pixel_mut_checked((left + x) as u32, (top + y) as u32);
            if let Some(pixel) = pixel.filter(|_| from_centre <= side * side) {
                *pixel = if from_centre > inner * inner || is_ink(x, y) { OUTLINE } else { Rgba(look.colour) };
            }
        }
    }
}

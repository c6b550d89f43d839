//! Lists, tiles, cells and sizes as they stand in a sentence.

use indexmap::IndexSet;
use wavemill_engine::{Direction, Grid, Lattice, TileId, Windows};

use crate::base::text::{count, number, shortened};
use crate::model::Learned;
use crate::recipe::Size;
use crate::tiles::transform::MAX_TRANSFORMS;
use crate::tiles::{Native, Tileset};

/// The longest that a name is shown.
const MAX_LETTERS: usize = 40;

/// `a, b and c`, or `a, b and 5 more` when there are more than `most`.
pub fn list(items: impl IntoIterator<Item = impl ToString>, last: &str, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most + 1 {
        let more = items.drain(most..).count();
        items.push(format!("{} more", count(more as u64)));
    }
    match items.split_last() {
        Some((end, [])) => end.clone(),
        Some((end, rest)) => format!("{} {last} {end}", rest.join(", ")),
        None => "nothing".to_owned(),
    }
}

/// `1 tile` or `2 tiles`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number as u64), if number == 1 { "" } else { "s" })
}

/// A user's name for something, safe to print.
pub fn plain(name: &str) -> String {
    shortened(&name.replace(char::is_control, "\u{fffd}"), MAX_LETTERS)
}

/// The same in backticks.
pub fn quoted(name: &str) -> String {
    format!("`{}`", plain(name))
}

/// The tiles' names, in the order given. The variants of a tile go by one name if all are there.
pub fn names(tileset: &Tileset, tiles: impl IntoIterator<Item = TileId>) -> IndexSet<&str> {
    let tiles: IndexSet<TileId> = tiles.into_iter().collect();
    let name = |&id: &TileId| {
        let whole = variants(tileset, id).all(|variant| tiles.contains(&variant));
        if whole { tileset[id].family() } else { &*tileset[id].name }
    };
    tiles.iter().map(name).collect()
}

/// The variants of a tile, itself among them. They are numbered in a row.
pub fn variants(tileset: &Tileset, id: TileId) -> impl Iterator<Item = TileId> + Clone {
    let near =
        id.saturating_sub(MAX_TRANSFORMS as TileId)..(id + MAX_TRANSFORMS as TileId).min(tileset.tiles.len() as TileId);
    near.filter(move |&other| tileset[other].family() == tileset[id].family())
}

/// A few of the tiles' names, with `last` before the last one.
pub fn tiles(tileset: &Tileset, tiles: impl IntoIterator<Item = TileId>, last: &str) -> String {
    list(names(tileset, tiles).into_iter().map(quoted), last, 3)
}

/// `to the north, east and above`.
pub fn toward(lattice: Lattice, ways: &[Direction], last: &str) -> String {
    let name = |way: Direction| match lattice.name(way) {
        "up" => "above",
        "down" => "below",
        name => name,
    };
    let names =
        list(lattice.clockwise().into_iter().filter(|way| ways.contains(way)).map(name), last, Direction::ALL.len());
    if ways.iter().any(|&way| lattice.axis_of(way) < 2) { format!("to the {names}") } else { names }
}

/// A site's position, as a pin writes it.
pub fn cell(grid: &Grid, site: usize) -> String {
    grid.position(site)[..grid.axes()].iter().map(usize::to_string).collect::<Vec<_>>().join(",")
}

/// `40x20`, or `periodic 40x20`.
pub fn shape(grid: &Grid) -> String {
    let periodic = if grid.wrap().contains(&true) { "periodic " } else { "" };
    format!("{periodic}{}{}", Size::of(grid), if grid.axes() == 1 { "-cell" } else { "" })
}

/// `first`, and then those options that would get more rules out of this sample. A melody is not played backwards.
pub fn or_learn_more(first: &str, learned: &Learned, tileset: &Tileset) -> String {
    // Turned, the tiles of a Tiled map would face the wrong way.
    let can_turn = !matches!(tileset.native, Native::Tiled(_));
    let Windows { size, wrap, symmetry } = learned.windows;
    let options = [
        (!wrap[0], "--periodic-input"),
        (can_turn && symmetry < 2 * tileset.lattice.turns() && learned.samples[0].size[1] > 1, "a higher --symmetry"),
        (size[0] > 2, "a lower --pattern-size"),
    ];
    let options: Vec<String> = options.iter().filter(|(helps, _)| *helps).map(|(_, name)| name.to_string()).collect();
    if options.is_empty() { first.to_owned() } else { format!("{first}, or try {}", list(options, "or", 3)) }
}

/// `12.5 MB`.
pub fn bytes(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).clamp(1, 3);
    format!("{} {}", number(bytes as f64 / (1u64 << (10 * power)) as f64), ["kB", "MB", "GB"][power as usize - 1])
}

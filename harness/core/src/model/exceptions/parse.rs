//! Reading the values of `forbid` and `allow`.

use indexmap::IndexSet;
use wavemill_engine::{Direction, Grid, TileId};

use super::{PairException, Verdict};
use crate::base::{Error, Result};
use crate::recipe::Constraints;
use crate::tiles::Tileset;

/// A value with more colons than this is not searched for the one between its tiles.
const MAX_COLONS: usize = 64;

/// A side's name and its direction.
type Side = (&'static str, Direction);

/// Each exception that is asked for, side by side.
pub fn all(asked: &Constraints, tileset: &Tileset, grid: &Grid) -> Result<Vec<PairException>> {
    let ways: Vec<Side> = grid.directions().iter().map(|&way| (grid.lattice().name(way), way)).collect();
    let mut pairs = Vec::new();
    for (verdict, texts) in [(Verdict::Forbid, &asked.forbid), (Verdict::Allow, &asked.allow)] {
        for text in texts {
            pairs.extend(parse(verdict, text, tileset, &ways).map_err(|error| error.at_key(&[verdict.key()]))?);
        }
    }
    Ok(pairs)
}

/// Reads `A:B` or `A:B:SIDE`. A name may have colons of its own, as `layer:walls` has.
fn parse(verdict: Verdict, text: &str, tileset: &Tileset, ways: &[Side]) -> Result<Vec<PairException>> {
    let exception = |(first, second): (Vec<TileId>, Vec<TileId>), sides: Vec<Direction>| {
        // The joins within a large tile are no meeting of two tiles, and nothing may undo them.
        let outer =
            |tiles: &[TileId], side| Vec::from_iter(tiles.iter().copied().filter(|&tile| !tileset.joins(tile, side)));
        let breadth = first.len() * second.len() * sides.len();
        let on_side = |side: Direction| {
            let (first, second) = (outer(&first, side), outer(&second, side.opposite()));
            PairException { verdict, text: text.to_owned(), first, second, side, breadth }
        };
        sides.into_iter().map(on_side).collect()
    };
    let (names, last) = text.rsplit_once(':').unwrap_or((text, ""));
    let sides = sides(last, ways);
    match (two_tiles(names, tileset), sides) {
        (Ok(tiles), Ok(sides)) => Ok(exception(tiles, sides)),
        (sided, sides) => match two_tiles(text, tileset) {
            Ok(tiles) => Ok(exception(tiles, ways.iter().map(|&(_, way)| way).collect())),
            // The fault is in whichever part could not be read, if the rest could.
            Err(error) => Err(match (sided, sides) {
                (Ok(_), Err(error)) => error,
                (Err(error), Ok(_)) if names.contains(':') => error,
                _ => error,
            }),
        },
    }
}

/// The directions in a text such as `north|south`.
fn sides(text: &str, ways: &[Side]) -> Result<Vec<Direction>> {
    let mut sides = IndexSet::new();
    for name in text.split(['|', ',']).map(str::trim) {
        let way = ways.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        sides.insert(way.ok_or_else(|| Error::unknown("side", name, ways.iter().map(|(known, _)| known)))?.1);
    }
    Ok(sides.into_iter().collect())
}

/// The tiles before and after the one colon that has names on both sides.
fn two_tiles(text: &str, tileset: &Tileset) -> Result<(Vec<TileId>, Vec<TileId>)> {
    let mut readings = Vec::new();
    let mut fault = None;
    for (colon, _) in text.match_indices(':').take(MAX_COLONS) {
        match (tileset.select(&text[..colon]), tileset.select(&text[colon + 1..])) {
            (Ok(first), Ok(second)) => readings.push((first, second)),
            (Ok(_), Err(error)) | (Err(error), Ok(_)) => fault = Some(error),
            (Err(error), Err(_)) => fault = fault.or(Some(error)),
        }
    }
    if readings.len() > 1 {
        let error = Error::input(format!("`{text}` can be read as more than one pair of tiles")).about(text);
        return Err(error.help("give those tiles a tag with no colon, in a recipe's [tiles] table"));
    }
    readings.pop().ok_or_else(|| {
        fault.unwrap_or_else(|| {
            let error = Error::input(format!("`{text}` is not a pair of tiles")).about(text);
            error.help("write A:B, or A:B:SIDE for B on that side of A, such as sand:water:north")
        })
    })
}

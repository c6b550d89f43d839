//! Checking that every large tile is whole. Nothing excuses a missing part: no mask, filler or forced cell.

use wavemill_engine::Map;

use crate::tiles::Part;
use crate::verify::{Statement, Violation};

pub fn check(statement: &Statement<'_>, map: &Map) -> Result<(), Violation> {
    let part_at = |at: [usize; 3]| statement.model.tileset[map.at(at)].part.as_ref();
    for position in map.positions() {
        let Some(part) = part_at(position) else { continue };
        for offset in (Map { size: part.size, tiles: Vec::new() }).positions() {
            let is_there = match place(statement, position, part, offset) {
                Some(at) => part_at(at).is_some_and(|other| other.whole == part.whole && other.offset == offset),
                // A world goes on past its window.
                None => !statement.has_sides,
            };
            if !is_there {
                return Err(Violation { position, reason: format!("`{}` is not whole", part.whole) });
            }
        }
    }
    Ok(())
}

/// Where the part at `offset` must be, given that `part` is at `position`. `None` past an edge.
fn place(statement: &Statement<'_>, position: [usize; 3], part: &Part, offset: [usize; 3]) -> Option<[usize; 3]> {
    let mut place = [0; 3];
    for axis in 0..3 {
        let side = statement.grid.size()[axis] as i64;
        let at = (position[axis] + offset[axis]) as i64 - part.offset[axis] as i64;
        if !statement.grid.wrap()[axis] && !(0..side).contains(&at) {
            return None;
        }
        place[axis] = at.rem_euclid(side) as usize;
    }
    Some(place)
}

/// Where the first cell of the tile at `position` is, which tells one large tile from another.
pub fn corner(statement: &Statement<'_>, position: [usize; 3], part: Option<&Part>) -> Option<[usize; 3]> {
    part.map_or(Some(position), |part| place(statement, position, part, [0; 3]))
}

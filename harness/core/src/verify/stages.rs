//! Checking a map in stages: its layout, each room by its own source, and the borders and doors.
//!
//! The level says where its rooms are, and none of that is taken on trust.

use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::{Direction, Map, TileId};

use super::{Violation, verify};
use crate::generate::Generator;
use crate::generate::stages::{Kind, Staged};
use crate::tiles::{Level, Room};

fn fault<T>([x, y]: [usize; 2], reason: impl Into<String>) -> Result<T, Violation> {
    Err(Violation { position: [x, y, 0], reason: reason.into() })
}

/// A site's room, that room's kind, and its tile as the kind numbers it.
#[derive(Clone, Copy)]
struct Site<'a> {
    room: usize,
    kind: &'a Kind,
    tile: TileId,
}

impl Site<'_> {
    fn is_open(&self, way: Direction) -> bool {
        self.kind.tileset[self.tile].is_open(way)
    }

    fn is_joined_to(&self, other: &Self) -> bool {
        self.room == other.room || self.kind.joins && std::ptr::eq(self.kind, other.kind)
    }
}

/// Checks a level of the right size, if the generator's recipe has stages.
pub fn check(generator: &Generator, level: &Level) -> Result<(), Violation> {
    let Some(staged) = Staged::of(generator) else { return Ok(()) };
    let Some(layout) = &level.layout else { return fault([0, 0], "the level does not say where its rooms are") };
    let (scale, [width, height, _]) = (staged.stages.scale, level.map.size);
    verify(&staged.layout, &layout.coarse).or_else(|Violation { position: [x, y, _], reason }| {
        fault([x * scale[0], y * scale[1]], format!("in the layout, {reason}"))
    })?;
    let coarse_at = |[x, y]: [usize; 2]| layout.coarse.map.at([x / scale[0], y / scale[1], 0]);
    let kind_at = |place| &staged.stages.kinds[staged.stages.kind_of[usize::from(coarse_at(place))]];

    let mut sites = vec![None; width * height];
    for (index, room) in layout.rooms.iter().enumerate() {
        let fits = |axis: usize| {
            let (start, side) = (room.corner[axis], room.size[axis]);
            start % scale[axis] + side % scale[axis] == 0
                && side > 0
                && side <= level.map.size[axis].saturating_sub(start)
        };
        if !(fits(0) && fits(1)) {
            return fault(room.corner, "a room is not made of coarse cells");
        }
        let kind = kind_at(room.corner);
        let own = check_room(kind, room, scale, &level.map)?;
        for ([x, y, _], &tile) in own.positions().zip(&own.tiles) {
            let place = [room.corner[0] + x, room.corner[1] + y];
            let taken = sites[place[1] * width + place[0]].replace(Site { room: index, kind, tile }).is_some();
            if taken || !std::ptr::eq(kind, kind_at(place)) {
                return fault(place, "a room lies over another, or over a cell of another kind");
            }
        }
    }
    if let Some(site) = sites.iter().position(Option::is_none) {
        return fault([site % width, site / width], "no room lies here");
    }
    let at = |x: usize, y: usize| if x < width && y < height { sites[y * width + x] } else { None };
    let is_open_in_layout = |place, way| staged.layout.tileset()[coarse_at(place)].is_open(way);
    let doors = check_seams(&level.map, &at, &is_open_in_layout)?;
    check_borders(&level.map, &at, &doors, &is_open_in_layout)
}

/// The room in its own tiles, once its own source accepts it.
fn check_room(kind: &Kind, room: &Room, scale: [usize; 2], map: &Map) -> Result<Map, Violation> {
    let ([left, top], [width, height]) = (room.corner, room.size);
    let mut own = Map { size: [width, height, 1], tiles: Vec::new() };
    for [x, y, _] in own.positions() {
        match kind.finished.iter().position(|&tile| tile == map.at([left + x, top + y, 0])) {
            Some(tile) => own.tiles.push(tile as TileId),
            None => return fault([left + x, top + y], format!("this is no tile of room `{}`", kind.name)),
        }
    }
    if width > kind.merge * scale[0] || height > kind.merge * scale[1] {
        return fault(room.corner, format!("room `{}` is too large", kind.name));
    }
    let level = Level { map: own, layout: room.layout.clone(), ..Level::default() };
    if let Some(generator) = kind.generators.iter().find(|generator| generator.grid().size() == level.map.size) {
        verify(generator, &level).or_else(|Violation { position: [x, y, _], reason }| {
            fault([left + x, top + y], format!("in room `{}`, {reason}", kind.name))
        })?;
    }
    Ok(level.map)
}

/// Checks where rooms touch: joined ones keep to their rules, and two that the layout links have
/// doors that meet. Returns the places of all doors that meet, with the two rooms.
fn check_seams<'a>(
    map: &Map,
    at: &impl Fn(usize, usize) -> Option<Site<'a>>,
    is_open_in_layout: &impl Fn([usize; 2], Direction) -> bool,
) -> Result<FxHashSet<[usize; 2]>, Violation> {
    let (mut links, mut doors) = (FxHashMap::default(), FxHashSet::default());
    for [x, y, _] in map.positions() {
        for (way, next) in [(Direction::East, [x + 1, y]), (Direction::South, [x, y + 1])] {
            let Some((a, b)) = at(x, y).zip(at(next[0], next[1])).filter(|(a, b)| a.room != b.room) else { continue };
            let joined = a.is_joined_to(&b);
            let stated = a.kind.generators.first().map(|generator| &generator.model().stated);
            if joined && stated.is_some_and(|stated| !stated.has_pair(a.tile, way.axis(), b.tile)) {
                return fault(
                    [x, y],
                    format!("two joined `{}` rooms meet in a pair that their rules lack", a.kind.name),
                );
            }
            if is_open_in_layout([x, y], way) && is_open_in_layout(next, way.opposite()) {
                let is_door = |site: Site<'_>, way: Direction| match joined {
                    true => site.is_open(way),
                    false => site.is_open(way) && site.kind.doors[way.index()].contains(&site.tile),
                };
                let meet = is_door(a, way) && is_door(b, way.opposite());
                links.entry((a.room, b.room)).or_insert(([x, y], false)).1 |= meet;
                doors.extend([[x, y], next].into_iter().filter(|_| meet));
            }
        }
    }
    let unmet = links.values().filter(|(_, met)| !met).map(|(place, _)| *place).min();
    unmet.map_or(Ok(doors), |place| fault(place, "the layout links two rooms here, and no doors meet between them"))
}

/// Checks that every tile on the rim of a room, or of a group of joined rooms, is border or door.
fn check_borders<'a>(
    map: &Map,
    at: &impl Fn(usize, usize) -> Option<Site<'a>>,
    doors: &FxHashSet<[usize; 2]>,
    is_open_in_layout: &impl Fn([usize; 2], Direction) -> bool,
) -> Result<(), Violation> {
    let [width, height, _] = map.size;
    for [x, y, _] in map.positions() {
        let Some(site) = at(x, y).filter(|site| !site.kind.border.is_empty()) else { continue };
        let mut around = (0..9).map(|k| at((x + k % 3).wrapping_sub(1), (y + k / 3).wrapping_sub(1)));
        let is_inner = around.all(|other| other.is_some_and(|other| site.is_joined_to(&other)));
        // A map that is itself a room has doors in its edge, which the map around it answers for.
        let mut edges = Direction::ALL.into_iter().zip([x + 1 == width, x == 0, y + 1 == height, y == 0]);
        let is_exit = edges.any(|(way, on_edge)| {
            on_edge && is_open_in_layout([x, y], way) && site.kind.doors[way.index()].contains(&site.tile)
        });
        if !(is_inner || is_exit || doors.contains(&[x, y]) || site.kind.border.contains(&site.tile)) {
            return fault(
                [x, y],
                format!("the border of room `{}` has a gap, or a door that meets none", site.kind.name),
            );
        }
    }
    Ok(())
}

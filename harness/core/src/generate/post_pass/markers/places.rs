//! `--place`: the sites at which the markers of each name may stand.

use wavemill_engine::{Direction, Grid, TileId};

use super::steps;
use crate::analysis::walk::{GOAL, Routes, START};
use crate::base::{Error, Result};
use crate::generate::Stages;
use crate::recipe::{PlaceSpec, PostPassSettings};
use crate::tiles::level::{KEY, LOCK};
use crate::tiles::{Layout, Level, Tile, Tileset};

const DEAD_END: &str = "dead-end";
const OFF_RIM: &str = "off-rim";
const ROOM: &str = "room:";
/// A walkable tile is a door if its name, or one of its tags, has one of these words.
const DOOR_WORDS: [&str; 6] = ["door", "doors", "doorway", "gate", "gateway", "+"];

/// What a site must be, for a marker to stand there. The default allows any.
#[derive(Clone, Default)]
pub struct Place(Vec<Condition>);

#[derive(Clone)]
enum Condition {
    /// By tile, whether the marker may be in it or, in 3D, stand on it.
    Tiles(Vec<bool>),
    Room(RoomChoice),
    DeadEnd,
    /// With the tile that lies outside the mask.
    OffRim(Option<TileId>),
}

/// Some kinds of room of a map in stages.
#[derive(Clone)]
struct RoomChoice {
    scale: [usize; 2],
    /// By tile of the layout: whether its rooms are chosen, and the choice among their own rooms.
    kinds: Vec<(bool, Option<RoomChoice>)>,
}

/// What the words of `--place` can refer to.
pub struct Scope<'a> {
    pub grid: Grid,
    pub tileset: &'a Tileset,
    pub void: Option<TileId>,
    pub stages: Option<&'a Stages>,
}

impl Scope<'_> {
    /// Where the markers of this name may stand.
    pub fn place(&self, options: &PostPassSettings, name: &str) -> Result<Place> {
        let mut place = Place::default();
        for spec in options.places.iter().filter(|spec| spec.marker.as_deref().is_none_or(|marker| marker == name)) {
            let conditions = self.conditions(spec).map_err(|error| error.at_key(&["place"]).about(&spec.to_string()));
            place.0.extend(conditions?);
        }
        Ok(place)
    }

    /// Where locks may stand: on doors, unless there are none or other tiles are named.
    pub fn place_of_locks(&self, options: &PostPassSettings) -> Result<Place> {
        let mut place = self.place(options, LOCK)?;
        if place.0.iter().any(|condition| matches!(condition, Condition::DeadEnd)) {
            let error = Error::input("a lock in a dead end would bar nothing").at_key(&["place"]);
            return Err(error.help("name the markers that are meant, as in --place key=dead-end"));
        }
        let doors = self.doors();
        if doors.contains(&true) && !place.0.iter().any(|condition| matches!(condition, Condition::Tiles(_))) {
            place.0.push(Condition::Tiles(doors));
        }
        Ok(place)
    }

    /// By tile, whether it is a door. In stages whose tiles' names do not tell, the rooms' `door` keys do.
    fn doors(&self) -> Vec<bool> {
        let mut doors: Vec<bool> = self.tileset.tiles.iter().map(is_door).collect();
        if let Some(stages) = self.stages
            && !doors.contains(&true)
        {
            for kind in stages.kinds.iter().filter(|kind| !kind.border.is_empty()) {
                for &tile in kind.doors.iter().flatten() {
                    doors[usize::from(kind.finished[usize::from(tile)])] = true;
                }
            }
        }
        doors
    }

    fn conditions(&self, spec: &PlaceSpec) -> Result<Vec<Condition>> {
        // A tile's name may have a comma.
        if let Ok(condition) = self.condition(&spec.place) {
            return Ok(vec![condition]);
        }
        spec.place.split(',').map(|word| self.condition(word.trim())).collect()
    }

    fn condition(&self, word: &str) -> Result<Condition> {
        match (word, word.strip_prefix(ROOM), self.stages) {
            (DEAD_END, ..) => Ok(Condition::DeadEnd),
            (OFF_RIM, ..) => Ok(Condition::OffRim(self.void)),
            (_, Some(kind), Some(stages)) => RoomChoice::new(stages, kind).map(Condition::Room),
            (_, Some(_), None) if self.tileset.select(word).is_err() => {
                Err(Error::input("only a map in stages has kinds of room").help("name a tile of the room's floor"))
            }
            _ => self.tiles(word),
        }
    }

    fn tiles(&self, names: &str) -> Result<Condition> {
        let named = self.tileset.select(names).map_err(|error| {
            let tiles = error.help_text().map(|help| format!("{help}\n")).unwrap_or_default();
            error.help(format!("{tiles}a place is a tile, {ROOM}KIND, {DEAD_END} or {OFF_RIM}"))
        })?;
        if self.grid.axes() < 3 && !named.iter().any(|&tile| self.tileset[tile].walkable) {
            let error = Error::input(format!("no walk can reach a marker on `{names}`"));
            return Err(error.help(format!("name a walkable tile, or add --walkable '{names}'")));
        }
        Ok(Condition::Tiles(self.tileset.iter().map(|(id, _)| named.contains(&id)).collect()))
    }
}

/// Refuses a place for a marker that the maps do not have.
pub fn check_names(options: &PostPassSettings) -> Result<()> {
    let mut known: Vec<&str> = options.markers.iter().map(|spec| spec.name.as_str()).collect();
    if options.start_goal {
        known.extend([START, GOAL]);
    }
    if options.locks > 0 {
        known.extend([KEY, LOCK]);
    }
    let mut named = options.places.iter().filter_map(|spec| spec.marker.as_deref());
    match named.find(|name| !known.contains(name)) {
        Some(name) => Err(Error::unknown("marker", name, known).at_key(&["place"]).about(name)),
        None => Ok(()),
    }
}

fn is_door(tile: &Tile) -> bool {
    let has_door_word = |name: &String| {
        let mut words = name.split(|letter: char| !letter.is_alphabetic()).chain([name.as_str()]);
        words.any(|word| DOOR_WORDS.iter().any(|door| word.eq_ignore_ascii_case(door)))
    };
    tile.walkable && (has_door_word(&tile.name) || tile.groups.iter().any(has_door_word))
}

impl Place {
    /// Whether it allows every site.
    pub fn is_anywhere(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a marker may be at a site, where a walker can stand.
    pub fn allows(&self, site: usize, grid: &Grid, level: &Level, routes: &Routes) -> bool {
        let tile_at = |site: usize| level.map.tiles[site];
        self.0.iter().all(|condition| match condition {
            Condition::Tiles(tiles) => {
                let below = site.checked_sub(grid.size()[0] * grid.size()[1]);
                [site].into_iter().chain(below).any(|site| tiles[usize::from(tile_at(site))])
            }
            Condition::Room(choice) => {
                let [x, y, _] = grid.position(site);
                level.layout.as_ref().is_some_and(|layout| choice.contains(layout, [x, y]))
            }
            Condition::DeadEnd => steps(grid, routes, site).count() == 1,
            Condition::OffRim(void) => {
                let is_inside =
                    |way: Direction| grid.neighbour(site, way).is_some_and(|next| Some(tile_at(next)) != *void);
                super::level_directions(grid).all(is_inside)
            }
        })
    }
}

impl RoomChoice {
    /// The rooms that fill the tiles of these names, in the layout or in those of rooms within it.
    fn new(stages: &Stages, names: &str) -> Result<Self> {
        let tileset = stages.layout_tileset();
        let chosen = tileset.select(names);
        let mut kinds = Vec::new();
        for (tile, _) in tileset.iter() {
            let kind = &stages.kinds[stages.kind_of[usize::from(tile)]];
            let inner = kind.generators.first().and_then(|generator| generator.stages());
            let within = inner.and_then(|inner| Self::new(inner, names).ok());
            kinds.push((chosen.as_ref().is_ok_and(|chosen| chosen.contains(&tile)), within));
        }
        if chosen.is_err() && kinds.iter().all(|(_, within)| within.is_none()) {
            return Err(Error::unknown("kind of room", names, stages.kinds.iter().map(|kind| &kind.name)));
        }
        Ok(Self { scale: stages.scale, kinds })
    }

    fn contains(&self, layout: &Layout, at: [usize; 2]) -> bool {
        let tile = layout.coarse.map.at([at[0] / self.scale[0], at[1] / self.scale[1], 0]);
        let (is_chosen, within) = &self.kinds[usize::from(tile)];
        let Some(within) = within.as_ref().filter(|_| !is_chosen) else { return *is_chosen };
        layout.rooms.iter().any(|room| {
            let inner = [0, 1].map(|axis| at[axis].wrapping_sub(room.corner[axis]));
            let is_in_room = inner[0] < room.size[0] && inner[1] < room.size[1];
            is_in_room && room.layout.as_ref().is_some_and(|layout| within.contains(layout, inner))
        })
    }
}

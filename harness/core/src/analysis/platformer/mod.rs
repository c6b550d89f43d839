//! Walking under gravity, in a side view. A fall cannot be taken back, so reach is one-way.

mod graph;
mod reach;
mod terrain;

use wavemill_engine::{Map, TileId};

use self::graph::Graph;
pub use self::reach::{Reach, Way};
pub use self::terrain::Terrain;
use crate::constraints::End;
use crate::tiles::level::{GOAL, START};
use crate::tiles::{Level, Tileset};

/// Where a leg ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// At any place in this column, or east of it.
    Column(usize),
    /// Where a walker at this site comes to rest.
    Site(usize),
}

impl Target {
    /// How many cells lie between a site and the target, along and up or down. 0 only if it is there.
    pub fn distance(self, terrain: &Terrain, site: usize) -> usize {
        let width = terrain.width;
        match self {
            Self::Column(column) => column.saturating_sub(site % width),
            Self::Site(goal) => {
                let goal = terrain.landing(goal).unwrap_or(goal);
                (goal % width).abs_diff(site % width) + (goal / width).abs_diff(site / width)
            }
        }
    }
}

/// A stretch that a walker has to cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Leg {
    /// The site where the walker is put, and from which it falls.
    pub start: usize,
    /// Where it has to get to.
    pub target: Target,
}

/// Walks under gravity on one map after another, reusing its memory.
#[derive(Clone)]
pub struct Platforms {
    terrain: Terrain,
    reach: Reach,
    margins: [usize; 2],
    region_sizes: Option<Vec<usize>>,
}

impl Platforms {
    /// Walks on maps of these tiles, if they are those of a platformer.
    pub fn new(tileset: &Tileset) -> Option<Self> {
        let platformer = tileset.platformer.as_ref()?;
        let terrain = Terrain::new(platformer, tileset);
        Some(Self { terrain, reach: Reach::default(), margins: platformer.margins, region_sizes: None })
    }

    /// Turns to another map.
    pub fn read(&mut self, map: &Map) {
        self.terrain.read(map);
        self.region_sizes = None;
    }

    /// Puts a tile at a site of that map, and says whether that matters to a walker.
    pub fn set(&mut self, site: usize, tile: TileId) -> bool {
        self.region_sizes = None;
        self.terrain.set(site, tile)
    }

    /// The footing of the map that was last read.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The leg from the lowest place at the west edge to any at the east edge. Walls at an edge are no part of it.
    pub fn west_to_east(&self) -> Leg {
        let terrain = &self.terrain;
        let last = terrain.width - 1;
        let west = (0..=last).find(|&x| terrain.has_room(x)).unwrap_or(0).max(self.margins[0].min(last));
        let east = (0..=last).rfind(|&x| terrain.has_room(x)).unwrap_or(last).min(last.saturating_sub(self.margins[1]));
        let place = (0..=west).flat_map(|x| terrain.column(x)).find(|&site| terrain.is_place(site));
        let bottom = terrain.sites() - terrain.width + west;
        let start = place.map_or(bottom, |place| self.foot_of_wall(place).unwrap_or(place));
        Leg { start, target: Target::Column(east) }
    }

    /// Where a step east leads, if that is a fall of half the map: no level begins on top of its wall.
    fn foot_of_wall(&self, place: usize) -> Option<usize> {
        let terrain = &self.terrain;
        if (place + 1).is_multiple_of(terrain.width) {
            return None;
        }
        terrain.landing(place + 1).filter(|foot| 2 * (foot - place - 1) >= terrain.sites())
    }

    /// The legs from each end of a path to the next, or without a path the one from west to east. An
    /// end that is a tile stands for every site that holds it, from west to east.
    pub fn legs(&self, path: &[End], map: &Map) -> Vec<Leg> {
        if path.is_empty() {
            return vec![self.west_to_east()];
        }
        let mut sites = Vec::new();
        for end in path {
            match end {
                End::Site(site) => sites.push(*site),
                End::Tiles(tiles) => {
                    let by_column = (0..self.terrain.width).flat_map(|x| self.terrain.column(x));
                    sites.extend(by_column.filter(|&site| tiles.contains(&map.tiles[site])));
                }
            }
        }
        sites.windows(2).map(|pair| Leg { start: pair[0], target: Target::Site(pair[1]) }).collect()
    }

    /// The leg between a level's start and goal markers, if it has both.
    pub fn marked_leg(level: &Level) -> Option<Leg> {
        let site = |name: &str| {
            let [x, y, _] = level.markers.iter().find(|marker| marker.name == name)?.position;
            Some(y * level.map.size[0] + x)
        };
        Some(Leg { start: site(START)?, target: Target::Site(site(GOAL)?) })
    }

    /// Searches from the leg's start, and returns the place in reach that is closest to its target.
    pub fn closest(&mut self, leg: Leg) -> Option<usize> {
        let start = self.terrain.landing(leg.start);
        self.reach.search(&self.terrain, start.as_slice(), |_| true);
        self.reach.places().iter().copied().min_by_key(|&place| leg.target.distance(&self.terrain, place))
    }

    /// The same, if that place is at the target.
    pub fn arrival(&mut self, leg: Leg) -> Option<usize> {
        self.closest(leg).filter(|&place| leg.target.distance(&self.terrain, place) == 0)
    }

    /// What the last search reached.
    pub fn reach(&self) -> &Reach {
        &self.reach
    }

    /// The shortest way along all the legs, if there is one.
    pub fn way(&mut self, legs: &[Leg]) -> Option<Way> {
        let mut whole = Way::default();
        for &leg in legs {
            let goal = self.arrival(leg)?;
            let way = self.reach.way(&self.terrain, goal)?;
            whole.sites.pop();
            whole.sites.extend(way.sites);
            whole.steps += way.steps;
            whole.jumps += way.jumps;
        }
        Some(whole)
    }

    /// The places in reach of the leg's start, nearest first: those that lead on to its target, and the traps.
    pub fn sort_reach(&mut self, leg: Leg) -> (Vec<usize>, Vec<usize>) {
        self.closest(leg);
        let places = self.reach.places().iter().copied();
        let goals = places.clone().filter(|&place| leg.target.distance(&self.terrain, place) == 0);
        let leads_on = Graph::new(&self.terrain).leads_to(goals);
        places.partition(|&place| leads_on[place])
    }

    /// The size of each set of places that all lead to each other.
    pub fn region_sizes(&mut self) -> &[usize] {
        self.region_sizes.get_or_insert_with(|| Graph::new(&self.terrain).region_sizes())
    }
}

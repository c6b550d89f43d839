//! Spacing out named markers among those that are already placed.

use wavemill_engine::{Grid, Random};

use super::places::Place;
use crate::analysis::walk::Routes;
use crate::base::{Cancel, Result};
use crate::recipe::MarkerSpec;
use crate::tiles::{Level, Marker};

/// Markers that may stand at the same sites.
#[derive(Clone)]
struct Group {
    place: Place,
    /// Its markers in the order in which they are placed, as indices into [`Scatter::markers`].
    turns: Vec<usize>,
    candidates: Vec<u32>,
}

/// Scatters markers on one map after another.
#[derive(Clone)]
pub struct Scatter {
    grid: Grid,
    min_steps: u32,
    /// In the order of the recipe.
    markers: Vec<Marker>,
    groups: Vec<Group>,
    in_reach: Vec<u32>,
}

impl Scatter {
    pub fn new(grid: Grid, min_steps: u32, specs: Vec<(&MarkerSpec, Place)>) -> Self {
        let mut markers = Vec::new();
        let mut groups = Vec::new();
        // The names that may stand anywhere take turns in proportion to their counts, so that each is spread over the map.
        let mut due = Vec::new();
        for (spec, place) in specs {
            let count = u64::from(spec.count);
            let own = markers.len()..markers.len() + spec.count as usize;
            markers.resize(own.end, Marker { name: spec.name.clone(), position: [0; 3] });
            if place.is_anywhere() {
                due.extend((0..count).map(|index| ((2 * index + 1) << 32) / count).zip(own));
            } else {
                groups.push(Group { place, turns: own.collect(), candidates: Vec::new() });
            }
        }
        due.sort_unstable();
        let turns = due.into_iter().map(|(_, marker)| marker).collect();
        groups.push(Group { place: Place::default(), turns, candidates: Vec::new() });
        groups.retain(|group| !group.turns.is_empty());
        Self { grid, min_steps, markers, groups, in_reach: Vec::new() }
    }

    /// Adds the markers to the level, within reach of the site `within`. `span` is about the longest walk
    /// there. Returns those for which there is no room, in words, if there are any.
    pub fn run(
        &mut self,
        level: &mut Level,
        routes: &mut Routes,
        (within, span): (usize, u32),
        mut random: Random,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        if self.groups.is_empty() {
            return Ok(None);
        }
        self.in_reach.clear();
        self.in_reach.extend(routes.distances_from(within));
        let farthest = self.in_reach.last().map_or(0, |&site| routes.distances()[site as usize]);
        for index in 1..self.in_reach.len() {
            self.in_reach.swap(index, random.below(index + 1));
        }
        routes.forget();
        for marker in &level.markers {
            routes.spread(self.grid.site(marker.position));
        }
        for Group { place, candidates, .. } in &mut self.groups {
            candidates.clear();
            candidates
                .extend(self.in_reach.iter().filter(|&&site| place.allows(site as usize, &self.grid, level, routes)));
        }
        // Those with the fewest sites to choose from go first.
        self.groups.sort_by_key(|group| (group.candidates.len(), group.turns[0]));
        for group in 0..self.groups.len() {
            if !self.space_out(group, routes, span.max(farthest), cancel)? {
                let Group { place, turns, .. } = &self.groups[group];
                return Ok(Some(match place.is_anywhere() {
                    true => format!("{} markers", self.markers.len()),
                    false => format!("{} `{}` where --place asks", turns.len(), self.markers[turns[0]].name),
                }));
            }
        }
        level.markers.extend_from_slice(&self.markers);
        Ok(None)
    }

    /// Goes through a group's candidates, taking each that is far enough from all markers so far, and
    /// lowers "far enough" from `spacing` until there are enough. False if there never are.
    fn space_out(&mut self, group: usize, routes: &mut Routes, mut spacing: u32, cancel: &Cancel) -> Result<bool> {
        let Group { turns, candidates, .. } = &self.groups[group];
        let mut placed = 0;
        loop {
            spacing = (spacing - spacing.div_ceil(4)).max(self.min_steps);
            for site in candidates.iter().map(|&site| site as usize) {
                if routes.distances()[site] >= spacing {
                    cancel.check()?;
                    routes.spread(site);
                    self.markers[turns[placed]].position = self.grid.position(site);
                    placed += 1;
                    if placed == turns.len() {
                        return Ok(true);
                    }
                }
            }
            if spacing == self.min_steps {
                return Ok(false);
            }
        }
    }
}

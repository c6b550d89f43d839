//! Markers under gravity: each stands where a walker can get to from the start, and go on to the goal.

use wavemill_engine::{Grid, Random};

use super::no_level;
use crate::analysis::platformer::{Leg, Platforms, Target};
use crate::base::Result;
use crate::constraints::End;
use crate::recipe::PostPassSettings;
use crate::tiles::level::{GOAL, START};
use crate::tiles::{Level, Marker};

/// Places markers on one platformer's level after another.
pub struct PlatformMarkers {
    pub platforms: Platforms,
    pub options: PostPassSettings,
    pub grid: Grid,
    /// The ends of the recipe's first path, if it has one.
    pub path: Vec<End>,
}

impl PlatformMarkers {
    pub fn run(&mut self, level: &mut Level, mut random: Random) -> Result<()> {
        let seed = level.seed;
        let no_room = |what: &str| {
            let help = "add --finishable, or ask for fewer markers, a lower --marker-spacing or a larger --size";
            no_level(seed, &format!("no room within reach for {what}")).help(help)
        };
        let min_steps = self.options.marker_spacing.unwrap_or(1).max(1) as usize;
        self.platforms.read(&level.map);
        let ends =
            self.ends(level).filter(|&[start, goal]| !self.options.start_goal || self.apart(start, goal) >= min_steps);
        let [start, goal] = ends.ok_or_else(|| no_room("a start and a goal"))?;
        let mut placed = if self.options.start_goal { vec![(START, start), (GOAL, goal)] } else { Vec::new() };

        let (mut places, _traps) = self.platforms.sort_reach(Leg { start, target: Target::Site(goal) });
        for index in 1..places.len() {
            places.swap(index, random.below(index + 1));
        }
        // Each marker takes the place that is farthest from those before it.
        let nearest =
            |&place: &usize| placed.iter().map(|&(_, site)| self.apart(place, site)).min().unwrap_or(usize::MAX);
        let mut room: Vec<usize> = places.iter().map(nearest).collect();
        for spec in &self.options.markers {
            for _ in 0..spec.count {
                let best = (0..places.len()).max_by_key(|&index| room[index]).filter(|&index| room[index] >= min_steps);
                let site = places[best.ok_or_else(|| no_room(&format!("{} of `{}`", spec.count, spec.name)))?];
                placed.push((&spec.name, site));
                for (room, &place) in room.iter_mut().zip(&places) {
                    *room = self.apart(place, site).min(*room);
                }
            }
        }
        let marker = |(name, site): (&str, usize)| Marker { name: name.into(), position: self.grid.position(site) };
        level.markers.extend(placed.into_iter().map(marker));
        Ok(())
    }

    /// The start, and the place in its reach that is closest to where the level ends.
    fn ends(&mut self, level: &Level) -> Option<[usize; 2]> {
        let legs = self.platforms.legs(&self.path, &level.map);
        let leg = Leg { start: legs.first()?.start, target: legs.last()?.target };
        Some([self.platforms.terrain().landing(leg.start)?, self.platforms.closest(leg)?])
    }

    /// The cells between two sites, along and up or down. No way between them is shorter.
    fn apart(&self, site: usize, other: usize) -> usize {
        let [a, b] = [site, other].map(|site| self.grid.position(site));
        a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
    }
}

//! Placing a start, a goal and named markers, all within reach of each other and spaced out.

use wavemill_engine::{Grid, Random};

use super::no_level;
use crate::analysis::walk::{GOAL, Routes, START, Walk};
use crate::base::{Cancel, Result};
use crate::recipe::PostPassSettings;
use crate::tiles::{Level, Marker};

/// Places markers on one map after another.
pub struct MarkerPlacer {
    grid: Grid,
    start_goal: bool,
    min_steps: u32,
    names: Vec<String>,
    /// For each marker in the order of the recipe, the index of its name and its turn to be placed.
    turns: Vec<(usize, usize)>,
    candidates: Vec<u32>,
    placed: Vec<u32>,
}

impl MarkerPlacer {
    pub fn new(options: &PostPassSettings, grid: Grid) -> Self {
        // The names take turns in proportion to their counts, so that each is spread over the map.
        let mut due = Vec::new();
        for (name, spec) in options.markers.iter().enumerate() {
            let count = u64::from(spec.count);
            due.extend((0..count).map(|index| (((2 * index + 1) << 32) / count, name)));
        }
        due.sort_unstable();
        let mut turns: Vec<_> = due.iter().enumerate().map(|(turn, &(_, name))| (name, turn)).collect();
        turns.sort_unstable();
        Self {
            grid,
            start_goal: options.start_goal,
            min_steps: options.marker_spacing.unwrap_or(1).max(1),
            names: options.markers.iter().map(|spec| spec.name.clone()).collect(),
            turns,
            candidates: Vec::new(),
            placed: Vec::new(),
        }
    }

    /// `walk` is on the level's map.
    pub fn run(
        &mut self,
        level: &mut Level,
        walk: &mut Walk,
        path_ends: Option<[usize; 2]>,
        random: Random,
        cancel: &Cancel,
    ) -> Result<()> {
        let grid = self.grid;
        let (seed, least) = (level.seed, self.min_steps);
        let no_room = |what: String| {
            let apart = if least > 1 { format!(", {least} steps apart") } else { String::new() };
            no_level(seed, &format!("no room within reach for {what}{apart}")).help(
                "ask for fewer markers, a lower --marker-spacing or a larger --size, or join regions with --fix carve",
            )
        };
        let ends = match path_ends {
            Some([start, goal]) => walk.routes().distance(start, goal).map(|steps| ([start, goal], steps)),
            None => walk.across(),
        };
        let ends = ends.filter(|&(_, steps)| !self.start_goal || steps >= least);
        let ([start, goal], steps) = ends.ok_or_else(|| no_room("a start and a goal".into()))?;
        let marker = |name: &str, site: usize| Marker { name: name.into(), position: grid.position(site) };
        let taken = if self.start_goal { &[start, goal][..] } else { &[] };
        level.markers.extend([START, GOAL].into_iter().zip(taken).map(|(name, &site)| marker(name, site)));
        cancel.check()?;
        if !self.turns.is_empty() && !self.scatter(walk.routes(), start, taken, steps, random, cancel)? {
            return Err(no_room(format!("{} markers", self.turns.len())));
        }
        let named = self.turns.iter().map(|&(name, turn)| marker(&self.names[name], self.placed[turn] as usize));
        level.markers.extend(named);
        Ok(())
    }

    /// Goes through the sites in reach in a random order, taking each that is far enough from all
    /// taken so far, and lowers "far enough" until there are enough. False if there never are.
    fn scatter(
        &mut self,
        routes: &mut Routes,
        within: usize,
        taken: &[usize],
        span: u32,
        mut random: Random,
        cancel: &Cancel,
    ) -> Result<bool> {
        self.candidates.clear();
        self.candidates.extend(routes.distances_from(within));
        let farthest = self.candidates.last().map_or(0, |&site| routes.distances()[site as usize]);
        (1..self.candidates.len()).for_each(|index| self.candidates.swap(index, random.below(index + 1)));
        routes.forget();
        taken.iter().for_each(|&site| routes.spread(site));
        self.placed.clear();
        let mut spacing = span.max(farthest);
        loop {
            spacing = (spacing - spacing.div_ceil(4)).max(self.min_steps);
            for &site in &self.candidates {
                if routes.distances()[site as usize] >= spacing {
                    self.placed.push(site);
                    if self.placed.len() == self.turns.len() {
                        return Ok(true);
                    }
                    cancel.check()?;
                    routes.spread(site as usize);
                }
            }
            if spacing == self.min_steps {
                return Ok(false);
            }
        }
    }
}

//! The places that a walker under gravity can get to, and the shortest way to each (Dijkstra).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::terrain::Terrain;

const UNREACHED: u32 = u32::MAX;

/// The way from one place to another.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Way {
    /// Every site that it passes, in the air too, from the first place to the last.
    pub sites: Vec<usize>,
    /// The cells that it covers, along and up or down.
    pub steps: u32,
    /// How many of its moves are jumps.
    pub jumps: u32,
}

/// One search after another. Each takes time in proportion to what it reaches.
#[derive(Clone, Default)]
pub struct Reach {
    /// For each site, its steps from the start and the place before it.
    visits: Vec<(u32, u32)>,
    places: Vec<usize>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Reach {
    /// Searches from some places, keeping to those that are `allowed`.
    pub fn search(&mut self, terrain: &Terrain, starts: &[usize], allowed: impl Fn(usize) -> bool) {
        for place in self.places.drain(..) {
            self.visits[place].0 = UNREACHED;
        }
        self.visits.resize(terrain.sites(), (UNREACHED, 0));
        for &start in starts {
            self.visits[start] = (0, start as u32);
            self.open.push(Reverse((0, start as u32)));
        }
        while let Some(Reverse((steps, place))) = self.open.pop() {
            if steps > self.visits[place as usize].0 {
                continue;
            }
            self.places.push(place as usize);
            terrain.each_move(place as usize, |next| {
                let steps = steps + next.steps;
                if steps < self.visits[next.to].0 && allowed(next.to) {
                    self.visits[next.to] = (steps, place);
                    self.open.push(Reverse((steps, next.to as u32)));
                }
            });
        }
    }

    /// The places in reach, nearest first.
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// The steps to a place, if it is in reach.
    pub fn steps(&self, place: usize) -> Option<u32> {
        Some(self.visits[place].0).filter(|&steps| steps != UNREACHED)
    }

    /// The shortest way to a place, if it is in reach.
    pub fn way(&self, terrain: &Terrain, goal: usize) -> Option<Way> {
        let mut way = Way { steps: self.steps(goal)?, ..Way::default() };
        let mut place = goal;
        while self.visits[place].0 > 0 {
            let before = self.visits[place].1 as usize;
            let steps = self.visits[place].0 - self.visits[before].0;
            let mut taken = None;
            terrain.each_move(before, |next| {
                if taken.is_none() && next.to == place && next.steps == steps {
                    taken = Some(next);
                }
            });
            let taken = taken.expect("the search took this move");
            way.jumps += u32::from(taken.is_jump);
            way.sites.extend(terrain.trace(before, &taken).into_iter().rev());
            place = before;
        }
        way.sites.push(place);
        way.sites.reverse();
        Some(way)
    }
}

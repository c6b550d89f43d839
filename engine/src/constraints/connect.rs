//! All walkable sites form one region, and there is at least one.
//!
//! The constraint keeps the graph of sites that may be walkable. Invariant, while some site must be
//! walkable: that graph is connected. When it loses a site or an edge, searches from the two sides
//! run in turn until they meet or the smaller side is exhausted, so the work is nearly always local.
//!
//! The region is grown outwards before anything else is decided. Left to the heuristic, walls spread
//! faster than floor and strand one piece after another.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Conflict, Constraint, Passage};
use crate::{Direction, Grid, TileMask, Wave, bits};

const MAY: u8 = Passage::MAY;
const MUST: u8 = Passage::MUST;

/// All walkable sites form one region, and there is at least one.
///
/// Walling a small region off from the rest of the map would satisfy this with a near-blank level,
/// so that counts as a conflict that is not firm.
#[derive(Clone)]
pub struct Connect {
    passage: Passage,
    directions: usize,
    /// Each site's neighbours. One site past the last stands in for those that the grid lacks.
    neighbours: Arc<[u32]>,
    /// Each site's [`Passage::state`], as far as it has been taken into the graph.
    states: Vec<u8>,
    possible: usize,
    certain: usize,
    connected: bool,
    /// The two searches' sites, and for each site the mark of the last search to reach it.
    found: [Vec<u32>; 2],
    marks: Vec<u32>,
    mark: u32,
    changes: Changes,
    /// Sites that must be walkable and may have a neighbour still in doubt, oldest first.
    frontier: VecDeque<u32>,
}

/// Scratch space for one check.
#[derive(Clone, Default)]
struct Changes {
    /// Sites that came back into the graph.
    revived: Vec<u32>,
    /// Sites that have lost sides, with their new states.
    shrunk: Vec<(u32, u8)>,
}

impl Connect {
    /// The constraint for maps of this shape.
    pub fn new(grid: &Grid, passage: Passage) -> Self {
        let neighbours = (0..grid.sites()).flat_map(|site| {
            grid.directions().iter().map(move |&way| grid.neighbour(site, way).unwrap_or(grid.sites()) as u32)
        });
        Self {
            passage,
            directions: grid.directions().len(),
            neighbours: neighbours.collect(),
            states: vec![0; grid.sites() + 1],
            possible: 0,
            certain: 0,
            connected: false,
            found: Default::default(),
            marks: vec![0; grid.sites() + 1],
            mark: 0,
            changes: Changes::default(),
            frontier: VecDeque::new(),
        }
    }

    #[inline]
    fn neighbour(&self, site: usize, direction: usize) -> usize {
        self.neighbours[site * self.directions + direction] as usize
    }

    /// The directions in which the graph has an edge from the site.
    #[inline]
    fn edges(&self, site: usize) -> u8 {
        let facing = |way: usize| (self.states[self.neighbour(site, way)] >> (way ^ 1) & 1) << way;
        self.states[site] & (0..self.directions).fold(0, |edges, way| edges | facing(way))
    }

    #[inline]
    fn set(&mut self, site: usize, state: u8) {
        let old = std::mem::replace(&mut self.states[site], state);
        self.possible = self.possible + usize::from(state & MAY != 0) - usize::from(old & MAY != 0);
        self.certain = self.certain + usize::from(state & MUST != 0) - usize::from(old & MUST != 0);
        if state & !old & MUST != 0 {
            self.frontier.push_back(site as u32);
        } else if (state & !old) | (old & !state & MUST) != 0 {
            for way in 0..self.directions {
                let next = self.neighbour(site, way);
                if self.states[next] & MUST != 0 {
                    self.frontier.push_back(next as u32);
                }
            }
        }
    }

    fn begin_searches(&mut self, from: [usize; 2]) {
        if self.mark > u32::MAX - 4 {
            self.marks.fill(0);
            self.mark = 0;
        }
        self.mark += 2;
        for (side, site) in from.into_iter().enumerate().rev() {
            self.found[side].clear();
            self.found[side].push(site as u32);
            self.marks[site] = self.mark + side as u32;
        }
    }

    /// Takes one search a step further. True if it met the other.
    #[inline]
    fn expand(&mut self, side: usize, index: usize) -> bool {
        let (site, mark) = (self.found[side][index] as usize, self.mark + side as u32);
        for way in bits::ones(self.edges(site).into()) {
            let next = self.neighbour(site, way);
            if self.marks[next] == mark ^ 1 {
                return true;
            }
            if std::mem::replace(&mut self.marks[next], mark) != mark {
                self.found[side].push(next as u32);
            }
        }
        false
    }

    /// Lists the site's whole component in `found[0]`.
    fn flood(&mut self, wave: &mut Wave, site: usize) {
        self.begin_searches([site, self.states.len() - 1]);
        let mut index = 0;
        while index < self.found[0].len() {
            self.expand(0, index);
            index += 1;
        }
        wave.spend(index);
    }

    /// If no walk joins two sites, lists the smaller one's component in `found[0]`.
    fn are_apart(&mut self, wave: &mut Wave, a: usize, b: usize) -> bool {
        if a == b {
            return false;
        }
        self.begin_searches([a, b]);
        let mut index = 0;
        let apart = loop {
            if let Some(side) = (0..2).find(|&side| index == self.found[side].len()) {
                self.found.swap(0, side);
                break true;
            }
            if self.expand(0, index) || self.expand(1, index) {
                break false;
            }
            index += 1;
        };
        wave.spend(2 * index);
        apart
    }

    fn certain_found(&self) -> usize {
        self.found[0].iter().filter(|&&site| self.states[site as usize] & MUST != 0).count()
    }

    /// Takes a site out of the graph and makes it unwalkable.
    fn close(&mut self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        wave.ban(site, &self.passage.walkable)?;
        self.set(site, 0);
        Ok(())
    }

    fn close_found(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (0..self.found[0].len()).try_for_each(|index| self.close(wave, self.found[0][index] as usize))
    }

    /// `found[0]` holds all that must be walkable: closes the rest, unless that is most of the map.
    fn keep_only_found(&mut self, wave: &mut Wave, cause: Conflict) -> Result<(), Conflict> {
        if 2 * self.found[0].len() < self.possible && !wave.is_lenient() {
            return Err(Conflict { firm: false, ..cause });
        }
        if self.found[0].len() == self.possible {
            return Ok(());
        }
        let kept = self.marks[self.found[0][0] as usize];
        wave.spend(self.states.len() / 8);
        for site in 0..self.states.len() {
            if self.states[site] != 0 && self.marks[site] != kept {
                self.close(wave, site)?;
            }
        }
        Ok(())
    }

    /// Takes sides, or the whole site, out of the graph, and keeps what is left connected.
    fn shrink(&mut self, wave: &mut Wave, site: usize, state: u8) -> Result<(), Conflict> {
        let (old, edges) = (self.states[site], self.edges(site));
        self.set(site, state);
        if !self.connected {
            return Ok(());
        }
        let mut anchor = (state != 0).then_some(site);
        for way in bits::ones((edges & !state).into()) {
            let other = self.neighbour(site, way);
            if self.states[other] == 0 {
                continue;
            }
            let Some(from) = anchor.filter(|&anchor| self.states[anchor] != 0) else {
                anchor = Some(other);
                continue;
            };
            if !self.are_apart(wave, from, other) {
                continue;
            }
            let mend: &Arc<TileMask> = self.passage.open(Direction::ALL[way]);
            let cause = Conflict { site, mend: Some(mend.clone()), firm: true };
            let result = match self.certain_found() {
                0 => self.close_found(wave),
                certain if certain == self.certain => self.keep_only_found(wave, cause),
                _ => Err(cause),
            };
            if result.is_err() {
                self.set(site, old);
                return result;
            }
            if self.states[from] == 0 {
                anchor = Some(other);
            }
        }
        Ok(())
    }

    /// Makes the invariant true from nothing.
    fn establish(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        let Some(first) = self.states.iter().position(|state| state & MUST != 0) else { return Ok(()) };
        self.flood(wave, first);
        if self.certain_found() < self.certain {
            let stray = |site: &usize| self.states[*site] & MUST != 0 && self.marks[*site] != self.mark;
            let stray = (0..self.states.len()).find(stray).unwrap_or(first);
            // Reopen the smaller part.
            return Err(Conflict::at(if 2 * self.found[0].len() < self.possible { first } else { stray }));
        }
        self.keep_only_found(wave, Conflict::at(first))?;
        self.connected = true;
        Ok(())
    }

    /// Closes the sites that came back into the graph with no way to the rest of it.
    fn close_strays(&mut self, wave: &mut Wave, revived: &[u32]) -> Result<(), Conflict> {
        // Flood the revived sites from those that touch the old graph.
        let nowhere = self.states.len() - 1;
        self.begin_searches([nowhere; 2]);
        let (reached, waiting) = (self.mark, self.mark + 1);
        revived.iter().for_each(|&site| self.marks[site as usize] = waiting);
        self.found[0].clear();
        for &site in revived {
            let is_old = |way| self.marks[self.neighbour(site as usize, way)] != waiting;
            if bits::ones(self.edges(site as usize).into()).any(is_old) {
                self.found[0].push(site);
            }
        }
        self.found[0].iter().for_each(|&site| self.marks[site as usize] = reached);
        while let Some(site) = self.found[0].pop() {
            for way in bits::ones(self.edges(site as usize).into()) {
                let next = self.neighbour(site as usize, way);
                if self.marks[next] == waiting {
                    self.marks[next] = reached;
                    self.found[0].push(next as u32);
                }
            }
        }
        let mut result = Ok(());
        for &site in revived {
            if self.marks[site as usize] == waiting {
                result = result.and(wave.ban(site as usize, &self.passage.walkable));
                self.set(site as usize, 0);
            }
        }
        result
    }

    /// Brings the graph up to date with the wave.
    fn take_in(
        &mut self,
        wave: &mut Wave,
        changed: &[u32],
        Changes { revived, shrunk }: &mut Changes,
    ) -> Result<(), Conflict> {
        // Growth first, which cannot break the graph apart.
        for &site in changed {
            let (old, new) = (self.states[site as usize], self.passage.state(wave, site as usize));
            if old == new {
                continue;
            }
            if old == 0 {
                revived.push(site);
            }
            self.set(site as usize, (old & !MUST) | new);
            if old & !new & !MUST != 0 {
                shrunk.push((site, new));
            }
        }
        // The old graph is the one to join only while it holds a site that must be walkable.
        self.connected &= self.certain > revived.iter().filter(|&&site| self.states[site as usize] & MUST != 0).count();
        if self.connected && !revived.is_empty() {
            self.close_strays(wave, revived)?;
        }
        for &(site, state) in shrunk.iter() {
            if self.states[site as usize] & !state != 0 {
                self.shrink(wave, site as usize, state)?;
            }
        }
        if self.possible == 0 {
            let site = changed.last().map_or(0, |&site| site as usize);
            return Err(Conflict { site, mend: Some(self.passage.walkable.clone()), firm: true });
        }
        if !self.connected && self.certain > 0 {
            self.establish(wave)?;
        }
        Ok(())
    }
}

impl Constraint for Connect {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        self.states.fill(0);
        self.frontier.clear();
        (self.possible, self.certain) = (0, 0);
        for site in 0..wave.grid().sites() {
            self.set(site, self.passage.state(wave, site));
        }
        self.connected = false;
        self.check(wave, &[])
    }

    fn next_site(&mut self) -> Option<usize> {
        loop {
            let site = *self.frontier.front()? as usize;
            let edges = if self.states[site] & MUST == 0 { 0 } else { self.edges(site) };
            match bits::ones(edges.into())
                .map(|way| self.neighbour(site, way))
                .find(|&next| self.states[next] & MUST == 0)
            {
                Some(in_doubt) => return Some(in_doubt),
                None => self.frontier.pop_front(),
            };
        }
    }

    fn steers(&mut self) -> bool {
        self.certain == 0
    }

    /// The region should begin before the walls have taken the room for it.
    fn steer(&mut self, wave: &Wave, _: usize, odds: &mut [(usize, f64)]) {
        for (value, odds) in odds {
            if wave.rules().tiles_of(*value).iter().any(|&tile| self.passage.walkable.contains(tile)) {
                *odds *= 1000.0;
            }
        }
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        let mut changes = std::mem::take(&mut self.changes);
        changes.revived.clear();
        changes.shrunk.clear();
        let result = self.take_in(wave, changed, &mut changes);
        self.changes = changes;
        result
    }
}

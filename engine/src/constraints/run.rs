//! No more than so many of some tiles stand in a line. It keeps no state: a run is short, and is
//! read from the wave.

use std::sync::Arc;

use super::{Conflict, Constraint};
use crate::{Direction, Rules, TileId, TileMask, Wave};

/// No more than so many of some tiles stand in a line. A run goes on across an edge that wraps.
#[derive(Clone)]
pub struct Run {
    tiles: Arc<TileMask>,
    longest: usize,
    axes: [bool; 3],
    /// The forward direction of each limited line that has room for too long a run.
    lines: Vec<Direction>,
}

impl Run {
    /// At most `longest` of `tiles` in a line along each of the chosen axes. On hexagons, the axis that
    /// crosses the staggered lines stands for both slanted directions.
    pub fn new(rules: &Rules, tiles: &[TileId], longest: usize, axes: [bool; 3]) -> Self {
        Self { tiles: Arc::new(rules.mask(tiles.iter().copied())), longest, axes, lines: Vec::new() }
    }

    /// How many sites past this one must be in the run, up to the limit, and the site after them.
    fn reach(&self, wave: &Wave, site: usize, way: Direction) -> (usize, Option<usize>) {
        let (mut length, mut next) = (0, wave.grid().neighbour(site, way));
        while let Some(site) = next.filter(|&site| length < self.longest && wave.must(site, &self.tiles)) {
            (length, next) = (length + 1, wave.grid().neighbour(site, way));
        }
        (length, next)
    }

    /// Bans the tiles at the site if they would make too long a run, and otherwise at the ends of
    /// the run that it is in.
    fn enforce(&self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let (true, must) = wave.may_and_must(site, &self.tiles) else { return Ok(()) };
        for &way in &self.lines {
            let ways = [way, way.opposite()];
            let sides = ways.map(|way| self.reach(wave, site, way));
            let length = sides[0].0 + 1 + sides[1].0;
            wave.spend(length / 4);
            if length > self.longest {
                return wave.ban(site, &self.tiles);
            }
            for (way, (_, end)) in ways.into_iter().zip(sides).filter(|_| must) {
                if let Some(end) = end.filter(|&end| wave.may(end, &self.tiles))
                    && length + 1 + self.reach(wave, end, way).0 > self.longest
                {
                    wave.ban(end, &self.tiles)?;
                }
            }
        }
        Ok(())
    }
}

impl Constraint for Run {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        let grid = wave.grid();
        let is_limited =
            |&way: &Direction| self.axes[grid.lattice().axis_of(way)] && grid.line_length(way) > self.longest;
        self.lines.clear();
        self.lines.extend(grid.directions().iter().copied().step_by(2).filter(is_limited));
        (0..wave.grid().sites()).try_for_each(|site| self.enforce(wave, site))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        changed.iter().try_for_each(|&site| self.enforce(wave, site as usize))
    }
}

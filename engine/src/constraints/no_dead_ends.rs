//! Every place to stand has two exits or more. Each check looks only at the sites that changed, and those beside them.

use std::sync::Arc;

use super::network::Sides;
use super::walker::{self, Walker};
use super::{Conflict, Constraint, Passage};
use crate::{Rules, TileMask, Wave, bits};

const MIN_EXITS: u32 = 2;

/// Every place to stand has two exits or more.
#[derive(Clone)]
pub struct NoDeadEnds {
    walker: Walker,
    /// The walkable tiles, grouped by their open sides.
    shapes: Arc<[(u16, TileMask)]>,
    sides: Vec<Sides>,
}

impl NoDeadEnds {
    /// The constraint for walks over these tiles.
    pub fn new(rules: &Rules, passage: Passage) -> Self {
        let shapes = passage.shapes().map(|(sides, tiles)| (sides, rules.mask(tiles))).collect();
        Self { walker: Walker::new(passage), shapes, sides: Vec::new() }
    }

    fn check_site(&self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let own = self.sides[site];
        if !own.is_possible() {
            return Ok(());
        }
        let grid = *wave.grid();
        let neighbours = self.walker.neighbours(&grid);
        let is_faced = |&way: &usize| self.sides[neighbours.of(site, way)].may >> (way ^ 1) & 1 == 1;
        let ways = bits::ones((own.may & !Sides::NODE).into()).filter(is_faced);
        let exits = ways.clone().fold(0u16, |exits, way| exits | 1 << way);
        if exits.count_ones() < MIN_EXITS {
            return self.walker.forbid(wave, site);
        }
        // In 3D an exit depends on several tiles, and no one of them can be held to it.
        if grid.axes() == 3 {
            return Ok(());
        }
        for (_, tiles) in self.shapes.iter().filter(|(sides, _)| (sides & exits).count_ones() < MIN_EXITS) {
            wave.ban(site, tiles)?;
        }
        if own.is_certain() && exits.count_ones() == MIN_EXITS {
            for way in ways {
                wave.keep(neighbours.of(site, way), self.walker.passage.open(walker::direction(&grid, way ^ 1)))?;
            }
        }
        Ok(())
    }
}

impl Constraint for NoDeadEnds {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        let sites = wave.grid().sites();
        self.sides.clear();
        self.sides.extend((0..sites).map(|site| self.walker.sides(wave, site)));
        self.sides.push(Sides::default());
        (0..sites).try_for_each(|site| self.check_site(wave, site))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        let grid = *wave.grid();
        let affected = changed.iter().flat_map(|&site| walker::affected(&grid, site as usize));
        for site in affected.clone() {
            self.sides[site] = self.walker.sides(wave, site);
        }
        let neighbours = self.walker.neighbours(&grid);
        for site in affected {
            self.check_site(wave, site)?;
            neighbours.around(site).try_for_each(|next| self.check_site(wave, next))?;
        }
        Ok(())
    }
}

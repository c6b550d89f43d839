//! A walk joins some sites, and every site that holds certain tiles.
//!
//! The constraint keeps a witness: sites that may be walkable, among them all the ends. Invariant:
//! walks within the witness join all of it. Changes elsewhere cost nothing. When it is cut, searches
//! from the two sides run in turn until they meet, and the detour is added to it.
//!
//! Left alone, the decided part of the map would push the witness ahead of it until it is pinched
//! against an edge. So the more often it has been cut, the more decisions are steered to spare it.

use std::sync::Arc;

use super::{Conflict, Constraint, Passage};
use crate::grid::positions;
use crate::{Direction, Rules, TileId, TileMask, Wave, bits};

/// A walk joins some sites, and every site that holds certain tiles.
///
/// While such tiles may still be placed, walling the ends into a small part of the map counts as a
/// conflict that is not firm.
#[derive(Clone)]
pub struct Route {
    passage: Passage,
    fixed: Vec<usize>,
    /// The tiles that make a site an end, and all the others.
    tiles: Option<[Arc<TileMask>; 2]>,
    sites: Vec<Site>,
    ends: usize,
    /// The two searches' sites, and the mark of the first; that of the second is one more.
    found: [Vec<u32>; 2],
    mark: u32,
    cut: Vec<(usize, u8)>,
    /// In this attempt: the steps that joined new ends to the witness, and how often it was cut.
    length: usize,
    cuts: usize,
}

#[derive(Clone, Copy, Default)]
struct Site {
    /// Its [`Passage::state`], as far as it has been taken in.
    state: u8,
    witness: bool,
    /// Whether it is an end that the witness holds.
    end: bool,
    /// The last search to reach it, and the direction of the site that it came from.
    mark: u32,
    back: Option<Direction>,
}

impl Route {
    /// The sites `fixed` are walkable, and a walk joins them and all sites that hold one of `tiles`.
    pub fn new(rules: &Rules, passage: Passage, fixed: &[usize], tiles: &[TileId]) -> Self {
        let others = (0..rules.values()).flat_map(|value| rules.tiles_of(value)).filter(|tile| !tiles.contains(tile));
        let masks = || [rules.mask(tiles.iter().copied()), rules.mask(others.copied())].map(Arc::new);
        Self {
            passage,
            fixed: fixed.to_vec(),
            tiles: (!tiles.is_empty()).then(masks),
            sites: Vec::new(),
            ends: 0,
            found: Default::default(),
            mark: 0,
            cut: Vec::new(),
            length: 0,
            cuts: 0,
        }
    }

    /// The site that a walk may reach in one step.
    #[inline]
    fn step(&self, wave: &Wave, site: usize, way: Direction) -> Option<usize> {
        let is_open = |site: usize, way: Direction| self.sites[site].state >> way.index() & 1 == 1;
        is_open(site, way).then(|| wave.grid().neighbour(site, way))?.filter(|&next| is_open(next, way.opposite()))
    }

    /// Adds to the witness the way by which a search reached the site.
    fn retrace(&mut self, wave: &Wave, site: usize, is_new: bool) {
        let mut next = Some(site);
        while let Some(site) = next {
            self.sites[site].witness = true;
            self.length += usize::from(is_new);
            next = self.sites[site].back.and_then(|back| wave.grid().neighbour(site, back));
        }
    }

    /// Adds to the witness a walk from `from` to `to`, or with no `to`, to any of the witness. If
    /// there is none, lists in `found[0]` the whole region of the search that ran out first.
    fn join(&mut self, wave: &mut Wave, from: usize, to: Option<usize>) -> bool {
        if self.mark > u32::MAX - 4 {
            self.sites.iter_mut().for_each(|site| site.mark = 0);
            self.mark = 0;
        }
        self.mark += 2;
        self.cuts += usize::from(to.is_some());
        let sides = 1 + usize::from(to.is_some());
        for (side, site) in [from].into_iter().chain(to).enumerate() {
            self.found[side].clear();
            self.found[side].push(site as u32);
            (self.sites[site].mark, self.sites[site].back) = (self.mark + side as u32, None);
        }
        let mut turn = 0;
        let joined = 'search: loop {
            let (side, index) = (turn & (sides - 1), turn >> (sides - 1));
            let Some(site) = self.found[side].get(index).map(|&site| site as usize) else {
                self.found.swap(0, side);
                break false;
            };
            let mark = self.mark + side as u32;
            for &way in wave.grid().directions() {
                let Some(next) = self.step(wave, site, way) else { continue };
                let met = self.sites[next].mark == mark ^ 1;
                if met || to.is_none() && self.sites[next].witness {
                    [site].into_iter().chain(met.then_some(next)).for_each(|site| self.retrace(wave, site, !met));
                    break 'search true;
                } else if std::mem::replace(&mut self.sites[next].mark, mark) != mark {
                    self.sites[next].back = Some(way.opposite());
                    self.found[side].push(next as u32);
                }
            }
            turn += 1;
        };
        wave.spend(turn);
        joined
    }

    /// Takes sides, or the whole site, out of the witness, and joins up what is left.
    fn shrink(&mut self, wave: &mut Wave, site: usize, state: u8) -> Result<(), Conflict> {
        let old = self.sites[site];
        let beside = Direction::ALL.map(|way| self.step(wave, site, way).filter(|_| old.witness));
        self.sites[site] = Site { state, witness: old.witness && state != 0, ..old };
        let mut anchor = site;
        for way in bits::ones((old.state & !state & !(Passage::MAY | Passage::MUST)).into()) {
            let Some(other) = beside[way].filter(|&other| self.sites[other].witness) else { continue };
            if self.sites[anchor].witness && anchor != other && !self.join(wave, anchor, Some(other)) {
                let mend = Some(self.passage.open(Direction::ALL[way]).clone());
                if let Err(firm) = self.drop_part(wave) {
                    self.sites[site] = old;
                    return Err(Conflict { site, mend, firm });
                }
            }
            if !self.sites[anchor].witness {
                anchor = other;
            }
        }
        beside.into_iter().flatten().chain([site]).for_each(|site| self.prune(wave, site));
        Ok(())
    }

    /// The directions in which the witness goes on from the site, each with the next site.
    fn onward(&self, wave: &Wave, site: usize) -> impl Iterator<Item = (Direction, usize)> + Clone {
        let steps = wave.grid().directions().iter().filter_map(move |&way| Some((way, self.step(wave, site, way)?)));
        steps.filter(|&(_, next)| self.sites[next].witness)
    }

    /// Drops the blind alley of the witness that ends at the site, if there is one.
    fn prune(&mut self, wave: &Wave, mut site: usize) {
        while self.sites[site].witness && !self.sites[site].end && self.onward(wave, site).count() == 1 {
            self.sites[site].witness = false;
            site = self.onward(wave, site).next().map_or(site, |(_, next)| next);
        }
    }

    /// `found[0]` is cut off: drops from the witness the side with no ends. Fails with whether the
    /// conflict is firm.
    fn drop_part(&mut self, wave: &mut Wave) -> Result<(), bool> {
        let ends = self.found[0].iter().filter(|&&site| self.sites[site as usize].end).count();
        if ends == 0 {
            self.found[0].iter().for_each(|&site| self.sites[site as usize].witness = false);
        } else if ends < self.ends {
            return Err(true);
        } else if self.tiles.is_some() && 8 * self.found[0].len() < self.sites.len() && !wave.is_lenient() {
            return Err(false);
        } else {
            let kept = self.sites[self.found[0][0] as usize].mark;
            self.sites.iter_mut().for_each(|site| site.witness &= site.mark == kept);
            wave.spend(self.sites.len() / 8);
        }
        Ok(())
    }

    fn is_end(&self, wave: &Wave, site: usize) -> bool {
        self.fixed.contains(&site) || self.tiles.as_ref().is_some_and(|[tiles, _]| wave.must(site, tiles))
    }

    fn add_end(&mut self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        if self.ends == 0 {
            self.sites.iter_mut().for_each(|site| site.witness = false);
        } else if !self.sites[site].witness && !self.join(wave, site, None) {
            return Err(Conflict { mend: self.tiles.as_ref().map(|[_, others]| others.clone()), ..Conflict::at(site) });
        }
        (self.sites[site].witness, self.sites[site].end) = (true, true);
        self.ends += 1;
        Ok(())
    }

    fn take_in(&mut self, wave: &mut Wave, changed: impl Iterator<Item = usize> + Clone) -> Result<(), Conflict> {
        // Growth first, and losses outside the witness, none of which can cut it.
        self.cut.clear();
        for site in changed.clone() {
            let (state, is_end) = (self.passage.state(wave, site) & !Passage::MUST, self.is_end(wave, site));
            if is_end && state == 0 {
                return Err(Conflict::at(site));
            }
            let known = &mut self.sites[site];
            self.ends -= usize::from(known.end && !is_end);
            known.end &= is_end;
            known.state = if known.witness { known.state | state } else { state };
            if known.state != state {
                self.cut.push((site, state));
            }
        }
        for index in 0..self.cut.len() {
            let (site, state) = self.cut[index];
            self.shrink(wave, site, state)?;
        }
        for site in changed {
            if !self.sites[site].end && self.is_end(wave, site) {
                self.add_end(wave, site)?;
            }
        }
        Ok(())
    }
}

impl Constraint for Route {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        self.fixed.iter().try_for_each(|&site| wave.keep(site, &self.passage.walkable))?;
        self.sites.clear();
        self.sites.resize(wave.grid().sites(), Site::default());
        (self.ends, self.mark, self.length, self.cuts) = (0, 0, 0, 0);
        self.take_in(wave, 0..self.sites.len())
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        self.take_in(wave, changed.iter().map(|&site| site as usize))
    }

    fn steers(&mut self) -> bool {
        self.cuts > 0
    }

    fn steer(&mut self, wave: &Wave, site: usize, odds: &mut [(usize, f64)]) {
        let strain = 1.0 + (8.0 * self.cuts as f64 / (self.length + 1) as f64).min(15.0);
        let (penalty, corner) = (1.0 / (strain * strain * strain), wave.grid().position(site));
        for (offset, at) in positions(wave.rules().footprint()).enumerate() {
            let site = wave.grid().shifted(corner, at.map(|at| at as isize));
            let Some(site) = site.filter(|&site| self.sites[site].witness) else { continue };
            let sides = self.onward(wave, site).fold(0, |sides, (way, _)| sides | 1 << way.index());
            for (value, odds) in odds.iter_mut() {
                let tile = wave.rules().tiles_of(*value)[offset];
                if bits::ones(sides).any(|way| !self.passage.open(Direction::ALL[way]).contains(tile)) {
                    *odds = (*odds * penalty).max(1e-100);
                }
            }
        }
    }
}

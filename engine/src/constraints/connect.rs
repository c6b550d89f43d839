//! All places to stand form one region, and there is at least one.
//!
//! Every site where a walker must stand is an end of a [`Network`]. The region is grown outwards before
//! anything else is decided, so that nearly every new end is joined from the start. Once it can grow no
//! more, the sites that are still in doubt lie in [`Pockets`] out of its reach, and are closed.

mod pockets;
mod site_queue;

use self::pockets::{Pockets, Region};
use self::site_queue::SiteQueue;
use super::network::{Break, Network};
use super::walker::{self, Walker};
use super::{Conflict, Constraint, Passage};
use crate::Wave;

/// What the odds of a walkable tile are multiplied by while there is none, so that the region begins
/// before the walls have taken the room for it.
const FIRST_TILE_BOOST: f64 = 1000.0;
/// What the odds of a tile are multiplied by if it would cut the witness.
const CUT_PENALTY: f64 = 0.03;

/// All places to stand form one region, and there is at least one.
///
/// Walling a small region off from the rest of the map would satisfy this with a near-blank level,
/// so that counts as a conflict that is not firm.
#[derive(Clone)]
pub struct Connect {
    walker: Walker,
    network: Network,
    /// At how many sites a walker may stand, and must.
    possible: usize,
    certain: usize,
    /// Oldest first, the certain sites, among them all with an edge to one in doubt.
    frontier: SiteQueue,
    /// The last site to leave the frontier.
    last_grown: usize,
    pockets: Pockets,
    /// The site to decide next.
    next: Option<usize>,
    /// Whether that decision could cut the witness.
    is_next_risky: bool,
    /// Whether the last check failed.
    has_failed: bool,
}

impl Connect {
    /// The constraint for this kind of walk.
    pub fn new(passage: Passage) -> Self {
        Self {
            walker: Walker::new(passage),
            network: Network::default(),
            possible: 0,
            certain: 0,
            frontier: SiteQueue::default(),
            last_grown: 0,
            pockets: Pockets::default(),
            next: None,
            is_next_risky: false,
            has_failed: false,
        }
    }

    #[inline]
    fn read(&mut self, wave: &Wave, site: usize) {
        let (old, new) = (self.network.sides(site), self.walker.sides(wave, site));
        if new.is_in_doubt() {
            self.pockets.note_doubt(site);
        }
        // Only a check that failed can have left a certain site out of the witness.
        if new == old && !self.has_failed {
            return;
        }
        self.network.update(site, new, new.is_certain());
        self.possible = self.possible + usize::from(new.is_possible()) - usize::from(old.is_possible());
        self.certain = self.certain + usize::from(new.is_certain()) - usize::from(old.is_certain());
        let has_grown = new.may & !old.may != 0;
        if new.is_certain() {
            if has_grown || !old.is_certain() {
                self.frontier.push(site);
            }
        } else if has_grown || old.is_certain() {
            for next in self.network.around(site).filter(|&next| self.network.sides(next).is_certain()) {
                self.frontier.push(next);
            }
        }
    }

    /// Acts on what was read. `last` is a site that changed.
    fn respond(&mut self, wave: &mut Wave, last: usize) -> Result<(), Conflict> {
        self.next = None;
        self.network.rejoin(wave, 0).map_err(|failure| match failure {
            Break::Cut { node, way } | Break::Confined { node, way } => self.walker.blocked(wave, node, way, true),
            Break::Stranded { node } => Conflict::at(node),
        })?;
        if self.possible == 0 {
            return Err(Conflict { mend: Some(self.walker.passage.walkable.clone()), ..Conflict::at(last) });
        }
        while let Some(site) = self.frontier.front() {
            let mut edges = self.network.edges(site);
            if self.network.sides(site).is_certain()
                && let Some((_, next)) = edges.find(|&(_, next)| self.network.sides(next).is_in_doubt())
            {
                self.next = self.walker.undecided(wave, site).or_else(|| self.walker.undecided(wave, next));
                self.is_next_risky = self.next.is_some_and(|next| walker::may_cut(&self.network, wave, next));
                return Ok(());
            }
            self.last_grown = site;
            self.frontier.take(site);
        }
        if self.certain == 0 {
            return Ok(());
        }
        self.pockets.close(
            wave,
            &self.walker,
            &self.network,
            Region { sites: self.certain, last_grown: self.last_grown },
        )
    }
}

impl Constraint for Connect {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        let sites = wave.grid().sites();
        self.network.reset(self.walker.neighbours(wave.grid()));
        self.frontier.reset(sites);
        self.pockets.reset(sites);
        (self.possible, self.certain, self.last_grown) = (0, 0, 0);
        (0..sites).for_each(|site| self.read(wave, site));
        self.respond(wave, 0)
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        for &site in changed {
            self.read(wave, site as usize);
            walker::column(wave.grid(), site as usize).for_each(|site| self.read(wave, site));
        }
        let result = self.respond(wave, changed.last().map_or(0, |&site| site as usize));
        self.has_failed = result.is_err();
        result
    }

    fn next_site(&mut self) -> Option<usize> {
        self.next
    }

    fn steers(&mut self) -> bool {
        self.certain == 0 || self.next.is_some() && self.is_next_risky
    }

    fn steer(&mut self, wave: &Wave, site: usize, odds: &mut [(usize, f64)]) {
        let passage = &self.walker.passage;
        if self.certain == 0 {
            for (value, odds) in odds {
                if wave.rules().tiles_of(*value).iter().any(|&tile| passage.walkable.contains(tile)) {
                    *odds *= FIRST_TILE_BOOST;
                }
            }
            return;
        }
        self.walker.spare(&self.network, wave, site, CUT_PENALTY, odds);
    }
}

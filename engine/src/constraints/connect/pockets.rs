//! Closing the pockets that the region has left out of its reach, or sending it into one that is too large.

use super::site_queue::SiteQueue;
use crate::constraints::Conflict;
use crate::constraints::network::Network;
use crate::constraints::walker::Walker;
use crate::{Random, Wave};

/// A pocket is too large if it outnumbers the region, or both this and the map's area divided by the next.
const LARGE_POCKET: usize = 1024;
const LARGE_POCKET_DIVISOR: usize = 16;
/// After this many refusals in a row that leave the region no larger, it is taken to be walled in for
/// good, and only a pocket that outnumbers it is too large.
const MAX_FRUITLESS_REFUSALS: u32 = 6;
/// A pocket that was refused is refused again, unmeasured, if this many sites drawn from it are all still in doubt.
const SAMPLES: usize = 32;

/// A region that can grow no more.
#[derive(Clone, Copy)]
pub struct Region {
    pub sites: usize,
    pub last_grown: usize,
}

#[derive(Clone, Default)]
pub struct Pockets {
    /// Among them, all sites in doubt that have changed since they were last closed.
    in_doubt: SiteQueue,
    /// The last pocket, or as much of it as showed that it is too large.
    pocket: Vec<u32>,
    was_refused: bool,
    refusals: u64,
    fruitless_refusals: u32,
    /// The most sites that the region has had at a refusal.
    largest_region: usize,
}

impl Pockets {
    pub fn reset(&mut self, sites: usize) {
        self.in_doubt.reset(sites);
        (self.was_refused, self.refusals, self.fruitless_refusals, self.largest_region) = (false, 0, 0, 0);
    }

    #[inline]
    pub fn note_doubt(&mut self, site: usize) {
        self.in_doubt.push(site);
    }

    /// Closes pockets until one narrows the wave. One at a time, a pocket that cannot be closed is all
    /// that repair has to reopen.
    pub fn close(
        &mut self,
        wave: &mut Wave,
        walker: &Walker,
        network: &Network,
        region: Region,
    ) -> Result<(), Conflict> {
        let max_sites = self.max_sites(wave, region);
        if std::mem::take(&mut self.was_refused) && self.pocket.len() > max_sites / 2 && self.seems_untouched(network) {
            return Err(self.refuse(wave, walker, network, region));
        }
        while wave.queue.is_empty()
            && let Some(first) = self.in_doubt.front()
        {
            self.in_doubt.take(first);
            if !network.sides(first).is_in_doubt() {
                continue;
            }
            self.list_pocket(network, first, max_sites);
            wave.spend(self.pocket.len());
            let result = if self.pocket.len() > max_sites {
                Err(self.refuse(wave, walker, network, region))
            } else {
                wave.queue.clear();
                self.pocket.iter().try_for_each(|&site| walker.forbid(wave, site as usize))
            };
            if result.is_err() {
                self.pocket.iter().for_each(|&site| self.in_doubt.push(site as usize));
                return result;
            }
        }
        Ok(())
    }

    /// The size of the largest pocket that may be closed.
    fn max_sites(&self, wave: &Wave, region: Region) -> usize {
        let [width, height, _] = wave.grid().size();
        if wave.is_lenient() {
            usize::MAX
        } else if self.fruitless_refusals >= MAX_FRUITLESS_REFUSALS {
            region.sites
        } else {
            region.sites.min(LARGE_POCKET.max(width * height / LARGE_POCKET_DIVISOR))
        }
    }

    fn seems_untouched(&self, network: &Network) -> bool {
        let mut random = Random::new(self.refusals, 1);
        (0..SAMPLES).all(|_| network.sides(self.pocket[random.below(self.pocket.len())] as usize).is_in_doubt())
    }

    /// Moves the pocket of a site from the queue to `pocket`, stopping once it has more than `max_sites`.
    fn list_pocket(&mut self, network: &Network, first: usize, max_sites: usize) {
        self.pocket.clear();
        self.pocket.push(first as u32);
        let mut index = 0;
        while index < self.pocket.len() && self.pocket.len() <= max_sites {
            for (_, next) in network.edges(self.pocket[index] as usize) {
                if self.in_doubt.take(next) {
                    self.pocket.push(next as u32);
                }
            }
            index += 1;
        }
    }

    /// Asks the region to open towards the pocket, where a line from that first meets it.
    fn refuse(&mut self, wave: &mut Wave, walker: &Walker, network: &Network, region: Region) -> Conflict {
        self.was_refused = true;
        self.refusals += 1;
        self.fruitless_refusals = if region.sites > self.largest_region { 0 } else { self.fruitless_refusals + 1 };
        self.largest_region = self.largest_region.max(region.sites);

        let grid = *wave.grid();
        let target = grid.position(region.last_grown);
        let remoteness = |site: usize| {
            let along = grid.position(site).into_iter().zip(target);
            along.map(|(at, target)| (at.abs_diff(target) as u64).pow(2)).sum::<u64>()
        };
        let mut site = self.pocket[Random::new(self.refusals, 0).below(self.pocket.len())] as usize;
        loop {
            wave.spend(1);
            if let Some((way, next)) =
                network.around(site).enumerate().find(|&(_, next)| network.sides(next).is_certain())
            {
                return walker.blocked(wave, next, way ^ 1, false);
            }
            let nearest = network.around(site).filter(|&next| next < grid.sites()).min_by_key(|&next| remoteness(next));
            match nearest.filter(|&next| remoteness(next) < remoteness(site)) {
                Some(next) => site = next,
                None => return Conflict { firm: false, ..Conflict::at(region.last_grown) },
            }
        }
    }
}

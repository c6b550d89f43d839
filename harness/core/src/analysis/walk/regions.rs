//! A map's regions, by union-find over runs: stretches of a row that can be walked from end to end.

use std::cmp::Reverse;

use super::bits::{self, shifted};
use super::ground::Ground;

/// The parts of a map that no walk joins, numbered from 0 in the order of their first sites.
#[derive(Clone, Default)]
pub struct Regions {
    standing: Vec<u64>,
    /// For each word of sites, those that begin a run, and how many runs begin before it.
    starts: Vec<(u64, u32)>,
    /// Each run's first site.
    firsts: Vec<u32>,
    /// While runs are being joined, each one's parent, which is never a later run. Then its region.
    owners: Vec<u32>,
    sizes: Vec<u32>,
    first_sites: Vec<u32>,
}

impl Regions {
    pub(super) fn read(&mut self, ground: &Ground) {
        let east = &ground.links[0];
        self.standing.clone_from(&ground.standing);
        self.starts.clear();
        self.firsts.clear();
        for (word, standing) in ground.standing.iter().enumerate() {
            let starts = standing & !shifted(east, word, -1);
            self.starts.push((starts, self.firsts.len() as u32));
            bits::each(word, starts, |site| self.firsts.push(site as u32));
        }
        self.owners.clear();
        self.owners.extend(0..self.firsts.len() as u32);
        for (step, links) in ground.steps.iter().zip(&ground.links).skip(1) {
            for (word, link) in links.iter().enumerate() {
                // Of the links side by side between two runs, the first is enough.
                let repeats = (link & east[word] & shifted(east, word, step.offset)) << 1;
                bits::each(word, link & !repeats, |site| self.join(site, site.wrapping_add_signed(step.offset)));
            }
        }
        self.number(east);
    }

    #[inline]
    fn run(&self, site: usize) -> usize {
        let (starts, before) = self.starts[site / 64];
        (before + (starts << (63 - site % 64)).count_ones() - 1) as usize
    }

    #[inline]
    fn root(&mut self, mut run: usize) -> usize {
        loop {
            let parent = self.owners[run] as usize;
            let above = self.owners[parent];
            if above as usize == parent {
                return parent;
            }
            self.owners[run] = above;
            run = above as usize;
        }
    }

    #[inline]
    fn join(&mut self, site: usize, other: usize) {
        let (a, b) = (self.root(self.run(site)), self.root(self.run(other)));
        self.owners[a.max(b)] = a.min(b) as u32;
    }

    /// Turns parents into region numbers, and adds up the runs' lengths.
    fn number(&mut self, east: &[u64]) {
        let Self { standing, firsts, owners, sizes, first_sites, .. } = self;
        sizes.clear();
        first_sites.clear();
        let mut run = 0;
        for (word, (standing, east)) in standing.iter().zip(east).enumerate() {
            bits::each(word, standing & !east, |last| {
                let parent = owners[run] as usize;
                owners[run] = if parent == run {
                    first_sites.push(firsts[run]);
                    sizes.push(0);
                    sizes.len() as u32 - 1
                } else {
                    owners[parent]
                };
                sizes[owners[run] as usize] += last as u32 + 1 - firsts[run];
                run += 1;
            });
        }
    }

    /// How many sites each region has.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The region with the most sites, or the first of several such.
    pub fn largest(&self) -> Option<usize> {
        (0..self.sizes.len()).min_by_key(|&region| Reverse(self.sizes[region]))
    }

    /// A region's site with the lowest number.
    pub fn first_site(&self, region: usize) -> usize {
        self.first_sites[region] as usize
    }

    /// The region of a site, if a walker can stand there.
    #[inline]
    pub fn of(&self, site: usize) -> Option<usize> {
        bits::contains(&self.standing, site).then(|| self.owners[self.run(site)] as usize)
    }
}

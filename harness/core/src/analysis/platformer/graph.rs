//! All moves of a map at once, for what needs them backward: regions, and the places that lead to a goal.

use super::terrain::Terrain;

/// Moves listed by the site at one of their ends.
struct Links {
    /// Where each site's links begin, and then where the last ends.
    firsts: Vec<usize>,
    others: Vec<u32>,
}

impl Links {
    fn new(sites: usize, mut pairs: Vec<[u32; 2]>) -> Self {
        pairs.sort_unstable();
        let mut firsts = vec![0; sites + 1];
        for &[site, _] in &pairs {
            firsts[site as usize + 1] += 1;
        }
        for site in 0..sites {
            firsts[site + 1] += firsts[site];
        }
        Self { firsts, others: pairs.into_iter().map(|[_, other]| other).collect() }
    }

    fn of(&self, site: usize) -> &[u32] {
        &self.others[self.firsts[site]..self.firsts[site + 1]]
    }

    /// Marks what `start` leads to and is not yet seen, and lists each site after all that it leads to.
    fn visit(&self, start: usize, is_seen: &mut [bool], finished: &mut Vec<usize>) {
        if std::mem::replace(&mut is_seen[start], true) {
            return;
        }
        let mut stack = vec![(start, self.of(start).iter())];
        while let Some((site, others)) = stack.last_mut() {
            if let Some(next) = others.map(|&next| next as usize).find(|&next| !is_seen[next]) {
                is_seen[next] = true;
                stack.push((next, self.of(next).iter()));
            } else {
                finished.push(*site);
                stack.pop();
            }
        }
    }
}

/// The places of a map, and the moves between them.
pub struct Graph {
    sites: usize,
    places: Vec<usize>,
    forward: Links,
    backward: Links,
}

impl Graph {
    pub fn new(terrain: &Terrain) -> Self {
        let sites = terrain.sites();
        let places: Vec<usize> = (0..sites).filter(|&site| terrain.is_place(site)).collect();
        let mut pairs = Vec::new();
        let mut ends = Vec::new();
        for &place in &places {
            terrain.each_move(place, |next| ends.push(next.to as u32));
            ends.sort_unstable();
            ends.dedup();
            pairs.extend(ends.drain(..).map(|end| [place as u32, end]));
        }
        let backward = Links::new(sites, pairs.iter().map(|&[from, to]| [to, from]).collect());
        Self { sites, places, forward: Links::new(sites, pairs), backward }
    }

    /// The size of each set of places that all lead to each other (Kosaraju).
    pub fn region_sizes(&self) -> Vec<usize> {
        let mut is_seen = vec![false; self.sites];
        let mut order = Vec::new();
        for &place in &self.places {
            self.forward.visit(place, &mut is_seen, &mut order);
        }
        is_seen.fill(false);
        let mut sizes = Vec::new();
        let mut region = Vec::new();
        for &place in order.iter().rev() {
            self.backward.visit(place, &mut is_seen, &mut region);
            if !region.is_empty() {
                sizes.push(region.len());
                region.clear();
            }
        }
        sizes
    }

    /// For each site, whether a way leads from it to one of the goals.
    pub fn leads_to(&self, goals: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut is_seen = vec![false; self.sites];
        for goal in goals {
            self.backward.visit(goal, &mut is_seen, &mut Vec::new());
        }
        is_seen
    }
}
